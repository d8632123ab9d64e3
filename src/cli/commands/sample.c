/* SPDX-License-Identifier: MIT */
#include "base/sandbox.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/pipeline-file.h"
#include "cli/progress.h"
#include "source/sample/sample-file.h"

#define MAX_SECONDS 86400

static char *stream_name;
static char *limit_text;
static char *from_text;
static char *timeout_text;
static char *output_path;
static gboolean spreads;
static gboolean all_columns;

static const GOptionEntry options[] = {
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path, N_ ("Save the sample in this file"),
    N_ ("FILE") },
  { "stream", 0, 0, G_OPTION_ARG_STRING, &stream_name, N_ ("Read only this topic or file group"),
    N_ ("NAME") },
  { "limit", 0, 0, G_OPTION_ARG_STRING, &limit_text,
    N_ ("Read at most N records of each stream (default: 1000)"), N_ ("N") },
  { "from", 0, 0, G_OPTION_ARG_STRING, &from_text,
    N_ ("Start at oldest, newest, an offset or a time"), N_ ("START") },
  { "spread", 0, 0, G_OPTION_ARG_NONE, &spreads,
    N_ ("Sample from many files and folders, instead of the first few") },
  { "all-columns", 0, 0, G_OPTION_ARG_NONE, &all_columns,
    N_ ("For Parquet in S3, also fetch the columns that the pipeline does not read") },
  { "timeout", 0, 0, G_OPTION_ARG_STRING, &timeout_text,
    N_ ("Stop after this long, and keep what arrived (default: 15)"), N_ ("SECONDS") },
  G_OPTION_ENTRY_NULL,
};

static void
progress_cb (guint n_records, guint n_wanted, gpointer bar)
{
  g_autofree char *label =
      g_strdup_printf (ngettext ("%u record", "%u records", n_records), n_records);

  pst_progress_bar_update (bar, (double) n_records / n_wanted, label);
}

static PstSample *
take (PstPlan *plan, PstSampleOptions *wanted, GError **error)
{
  g_autoptr (PstInterrupt) interrupt = pst_interrupt_new ();
  g_autoptr (PstProgressBar) bar = pst_progress_bar_new ();

  wanted->progress = progress_cb;
  wanted->progress_data = bar;
  return pst_sample_take (plan, wanted, pst_interrupt_get_cancellable (interrupt), error);
}

/* Whatever arrived is saved, but no records never replace an earlier sample. */
static PstExit
sample_plan (PstPlan *plan, PstSampleOptions *wanted)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PstSample) sample = take (plan, wanted, &error);
  guint n_records = sample ? pst_sample_get_length (sample) : 0;

  if (!sample || !pst_sandbox_check_path (output_path, &error)
      || (n_records > 0 && !pst_sample_save (sample, output_path, &error)))
    return pst_command_fail (error);

  g_autofree char *problems = pst_sample_describe_problems (sample);
  gboolean failed = n_records == 0 || pst_sample_get_end (sample) == PST_SAMPLE_END_FAILED;

  if (problems)
    (failed ? pst_print_error : pst_print_warning) ("%s", problems);
  if (n_records > 0)
    pst_print (ngettext ("Saved %u record in %s\n", "Saved %u records in %s\n", n_records),
               n_records, output_path);
  return failed ? PST_EXIT_FAILED : PST_EXIT_DONE;
}

static PstExit
run_sample (const char *path)
{
  const PstCommand *command = &pst_command_sample;
  PstSampleOptions wanted = { .stream = stream_name,
                              .spreads = spreads,
                              .all_columns = all_columns };
  g_autoptr (GError) error = NULL;
  guint seconds = PST_SAMPLE_DEFAULT_SECONDS;

  if (!output_path)
    return pst_command_refuse (command, _ ("-o is missing: say which file to save the sample in"));
  if (!pst_command_read_number (command, "--limit", limit_text, 1, G_MAXINT, &wanted.limit)
      || !pst_command_read_number (command, "--timeout", timeout_text, 1, MAX_SECONDS, &seconds))
    return PST_EXIT_USAGE;
  if (from_text && !pst_start_parse (from_text, &wanted.start, &error))
    return pst_command_refuse (command, "%s", error->message);
  wanted.timeout_ms = seconds * 1000;

  g_autoptr (PstPipelineFile) file = pst_pipeline_file_open (path, PST_CHECK_SOURCES);

  pst_pipeline_file_print_diagnostics (file);
  return file->plan ? sample_plan (file->plan, &wanted) : PST_EXIT_FAILED;
}

const PstCommand pst_command_sample = {
  .name = "sample",
  .operand = "PIPELINE",
  .summary = N_ ("Save records from a pipeline’s source, for work offline"),
  .example = "penstock sample pipeline.json --limit 500 -o orders.sample",
  .options = { options, pst_connection_entries, pst_compile_entries },
  .choices = { { "from", "oldest newest" } },
  .run = run_sample,
};
