/* SPDX-License-Identifier: MIT */
#include "base/messages.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/pipeline-file.h"
#include "preview/compare/report.h"
#include "target/schemas.h"

static gboolean as_json;

static const GOptionEntry options[] = {
  { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print the diagnostics as JSON") },
  G_OPTION_ENTRY_NULL,
};

static void
print_json (const PstPipelineFile *file)
{
  g_autoptr (GString) out = g_string_new ("{\"diagnostics\":");

  pst_diagnostics_append_json (out, file->diagnostics, file->text);
  pst_print_text (g_string_append (out, "}\n"));
}

static void
print_verdict (const PstPipelineFile *file)
{
  guint n_warnings = file->diagnostics->len;

  if (n_warnings == 0)
    pst_print (_ ("%s: no errors or warnings\n"), file->path);
  else
    pst_print (ngettext ("%s: no errors, %u warning\n", "%s: no errors, %u warnings\n", n_warnings),
               file->path, n_warnings);
}

static PstExit
check (const char *path)
{
  if (as_json)
    pst_messages_use_english ();

  g_autoptr (PstPipelineFile) file = pst_pipeline_file_open (path, PST_CHECK_SOURCES);

  pst_pipeline_file_check_columns (file);
  pst_pipeline_file_print_diagnostics (file);
  if (as_json)
    print_json (file);
  else if (file->plan)
    print_verdict (file);
  return file->plan ? PST_EXIT_DONE : PST_EXIT_FAILED;
}

const PstCommand pst_command_check = {
  .name = "check",
  .operand = "PIPELINE",
  .summary = N_ ("Find the mistakes in a pipeline, without reading any record"),
  .example = "penstock check pipeline.json",
  .options = { options, pst_connection_entries, pst_compile_entries },
  .run = check,
};
