/* SPDX-License-Identifier: MIT */
#include "runner/run.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/pipeline-file.h"
#include "cli/progress.h"
#include "language/language.h"
#include "target/failure-row.h"

#define MAX_THREADS 256
#define COUNT_WIDTH 11

static char *records_path;
static char *stream_name;
static char *target_uri;
static gboolean until_end;
static char *max_errors_text;
static char *threads_text;

static const GOptionEntry options[] = {
  { "target", 0, 0, G_OPTION_ARG_FILENAME, &target_uri,
    N_ ("Load into sqlite:FILE or jsonl:DIR (a SQLite file beside the pipeline)"), N_ ("URI") },
  { "records", 0, 0, G_OPTION_ARG_FILENAME, &records_path,
    N_ ("Read this file of records in place of the source"), N_ ("FILE") },
  { "stream", 0, 0, G_OPTION_ARG_STRING, &stream_name, N_ ("Read only this topic or file group"),
    N_ ("NAME") },
  { "until-end", 0, 0, G_OPTION_ARG_NONE, &until_end,
    N_ ("Stop at the end that a topic has now, and wait for no more") },
  { "max-errors", 0, 0, G_OPTION_ARG_STRING, &max_errors_text,
    N_ ("Stop once more than N records have failed (no limit)"), N_ ("N") },
  { "threads", 0, 0, G_OPTION_ARG_STRING, &threads_text,
    N_ ("Transform on N threads (one for each core)"), N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static guint64
count_rows (const PstRunProgress *progress)
{
  guint64 n_rows = 0;

  for (guint i = 0; i < progress->n_tables; i++)
    n_rows += progress->tables[i].rows;
  return n_rows;
}

static void
progress_cb (const PstRunProgress *progress, gpointer bar)
{
  double rate = (double) progress->n_bytes / MAX (progress->seconds, 0.001) / 1e6;
  g_autofree char *label = g_strdup_printf (_ ("%llu records, %llu rows, %llu failed, %.0f MB/s"),
                                            (unsigned long long) progress->n_records,
                                            (unsigned long long) count_rows (progress),
                                            (unsigned long long) progress->n_set_aside, rate);

  pst_progress_bar_update (bar, progress->fraction, label);
}

/* The names come last, so that no name can push the numbers out of line. */
static void
print_counts (const PstPlan *plan, const PstRunProgress *totals)
{
  const char *headings[] = { _ ("rows"), _ ("loaded"), _ ("filtered"), _ ("failed") };

  for (gsize i = 0; i < G_N_ELEMENTS (headings); i++)
    pst_print ("%*s%s", (int) MAX (COUNT_WIDTH - g_utf8_strlen (headings[i], -1), 1), "",
               headings[i]);
  pst_print ("  %s\n", _ ("table"));

  for (guint i = 0; i < totals->n_tables; i++)
    {
      const PstCounts *counts = &totals->tables[i];
      const PstTable *table = plan->tables->pdata[i];
      guint64 numbers[] = { counts->rows, counts->loaded, counts->filtered, counts->failed };

      for (gsize j = 0; j < G_N_ELEMENTS (numbers); j++)
        pst_print (" %*" G_GUINT64_FORMAT, COUNT_WIDTH - 1, numbers[j]);
      pst_print ("  %s\n", table->name);
    }
}

static void
print_summary (const PstPlan *plan, const PstRunReport *report)
{
  const PstRunProgress *totals = &report->totals;
  unsigned long long n_records = totals->n_records;
  unsigned long long n_set_aside = totals->n_set_aside;

  pst_print (ngettext ("Read %llu record into %s in %.1f s.\n",
                       "Read %llu records into %s in %.1f s.\n", n_records),
             n_records, report->target, totals->seconds);
  print_counts (plan, totals);
  if (n_set_aside > 0)
    pst_print (ngettext ("%llu record failed, and is set aside in %s.\n",
                         "%llu records failed, and are set aside in %s.\n", n_set_aside),
               n_set_aside, PST_FAILURES_TABLE);
}

static void
print_ending (const PstRunReport *report)
{
  if (report->stopped)
    pst_print ("%s\n", _ ("Stopped. The next run goes on from here."));
  else if (report->totals.n_records == 0 && report->resumed)
    pst_print (_ ("Nothing new: %s already has every record.\n%s\n"), report->target,
               report->start_over);
  else if (report->totals.n_records == 0)
    pst_print ("%s\n", _ ("Nothing to load: the source has no records."));
}

static void
print_problems (const PstPipelineFile *file, const PstRunReport *report)
{
  g_autoptr (PstDiagnostics) notices = pst_diagnostics_new ();

  pst_explain_notices (file->plan, report->notices, notices);
  pst_diagnostics_sort (notices);
  pst_print_diagnostics (notices, file->path, file->text);
  for (guint i = 0; i < report->first_failures->len; i++)
    pst_print_note ("%s", (const char *) report->first_failures->pdata[i]);
  if (report->error)
    pst_print_error ("%s", report->error->message);
}

static PstRunReport *
run_plan (PstPlan *plan, PstRunOptions *wanted)
{
  g_autoptr (PstInterrupt) interrupt = pst_interrupt_new ();
  g_autoptr (PstProgressBar) bar = pst_progress_bar_new ();

  wanted->progress = progress_cb;
  wanted->progress_data = bar;
  return pst_run (plan, wanted, pst_interrupt_get_cancellable (interrupt));
}

static PstExit
run_file (const char *path, PstRunOptions *wanted)
{
  g_autoptr (PstPipelineFile) file =
      pst_pipeline_file_open (path, records_path ? PST_SKIP_SOURCES : PST_CHECK_SOURCES);
  gboolean can_run = file->plan && pst_run_check (file->plan, file->diagnostics);
  g_autoptr (PstRunReport) report = NULL;

  pst_pipeline_file_print_diagnostics (file);
  if (!can_run)
    return PST_EXIT_FAILED;

  report = run_plan (file->plan, wanted);
  if (report->totals.n_records > 0)
    print_summary (file->plan, report);
  if (!report->error)
    print_ending (report);
  pst_print_flush ();
  print_problems (file, report);

  if (report->error)
    return PST_EXIT_FAILED;
  return report->totals.n_set_aside > 0 ? PST_EXIT_SET_ASIDE : PST_EXIT_DONE;
}

static PstExit
run_command (const char *path)
{
  const PstCommand *command = &pst_command_run;
  g_autoptr (GError) error = NULL;
  guint max_errors = 0;
  guint64 error_limit;
  PstRunOptions wanted = {
    .target = target_uri,
    .records = records_path,
    .stream = stream_name,
    .until_end = until_end,
    .max_errors = max_errors_text ? &error_limit : NULL,
  };

  if (!pst_command_read_number (command, "--max-errors", max_errors_text, 0, G_MAXUINT, &max_errors)
      || !pst_command_read_number (command, "--threads", threads_text, 1, MAX_THREADS,
                                   &wanted.n_threads))
    return PST_EXIT_USAGE;
  if (target_uri && !pst_target_check_uri (target_uri, &error))
    return pst_command_refuse (command, "%s", error->message);
  error_limit = max_errors;
  return run_file (path, &wanted);
}

const PstCommand pst_command_run = {
  .name = "run",
  .operand = "PIPELINE",
  .summary = N_ ("Load a pipeline’s records into a target, from where the last run stopped"),
  .example = "penstock run pipeline.json --target sqlite:shop.db --until-end",
  .options = options,
  .run = run_command,
};
