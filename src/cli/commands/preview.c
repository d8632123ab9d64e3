/* SPDX-License-Identifier: MIT */
#include "base/messages.h"
#include "cli/output.h"
#include "cli/previewing.h"
#include "cli/run-options.h"
#include "preview/compare/report.h"

static char *target_uri;
static gboolean as_json;

static const GOptionEntry options[] = {
  { "target", 0, 0, G_OPTION_ARG_FILENAME, &target_uri,
    N_ ("Also show what this target would refuse; nothing is written"), N_ ("URI") },
  { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print the result as JSON") },
  G_OPTION_ENTRY_NULL,
};

/* FALSE if a run could not start. */
static gboolean
bind_to_target (PstPipelineFile *file, const PstTrial *trial)
{
  g_autoptr (GError) error = trial->error ? g_error_copy (trial->error) : NULL;

  if (trial->schemas)
    {
      g_autoptr (PstPlan) unbound = file->plan;

      file->plan = pst_plan_bind (unbound, trial->schemas);
    }

  gboolean can_start =
      !(error && trial->is_offline) && pst_plan_check_columns (file->plan, error ? NULL : &error);

  if (error)
    pst_diagnose_error (file->diagnostics, PST_NOWHERE, "target", "%s", error->message);
  for (guint i = 0; can_start && i < trial->unchecked->len; i++)
    pst_diagnose_warning (file->diagnostics, PST_NOWHERE, "unchecked", "%s",
                          (const char *) trial->unchecked->pdata[i]);
  return can_start;
}

/* NULL if there is nothing to show. Adds what it finds to the file's diagnostics. */
static PstPreview *
compute_preview (PstPipelineFile *file)
{
  g_autoptr (PstSample) sample = pst_previewing_sample (file, pst_previewing.stream);
  g_autoptr (PstTrial) trial =
      sample && (target_uri || pst_plan_get_schemas (file->plan))
          ? pst_trial_run (file->plan, sample, target_uri, pst_previewing.now, NULL)
          : NULL;

  return sample && (!trial || bind_to_target (file, trial))
             ? pst_previewing_preview_sample (file, sample, trial)
             : NULL;
}

static void
print_preview (const PstPipelineFile *file, const PstPreview *preview)
{
  g_autoptr (GString) out = g_string_new (NULL);

  if (as_json)
    {
      pst_preview_append_json (out, preview, file->diagnostics, file->text);
      g_string_append_c (out, '\n');
    }
  else if (preview)
    {
      pst_preview_append_text (out, preview);
      pst_previewing_append_limit_note (out);
    }
  pst_print_text (out);

  /* Last, so that a long table does not scroll them away. */
  pst_print_flush ();
  pst_pipeline_file_print_diagnostics (file);
}

static PstExit
preview_file (const char *path)
{
  g_autoptr (PstPipelineFile) file = pst_pipeline_file_open (
      path, pst_previewing_has_records () ? PST_SKIP_SOURCES : PST_CHECK_SOURCES);
  g_autoptr (PstPreview) preview = file->plan ? compute_preview (file) : NULL;

  print_preview (file, preview);
  return pst_diagnostics_have_errors (file->diagnostics) ? PST_EXIT_FAILED : PST_EXIT_DONE;
}

static PstExit
run_preview (const char *path)
{
  if (as_json)
    pst_messages_use_english ();
  if (!pst_previewing_check_options (&pst_command_preview)
      || !pst_command_check_target (&pst_command_preview, target_uri))
    return PST_EXIT_USAGE;
  return preview_file (path);
}

const PstCommand pst_command_preview = {
  .name = "preview",
  .operand = "PIPELINE",
  .summary = N_ ("Show the rows that a pipeline gives for a sample of its records"),
  .example = "penstock preview pipeline.json --records orders.jsonl --limit 20",
  .options = { pst_previewing_entries, options, pst_connection_entries, pst_compile_entries },
  .run = run_preview,
};
