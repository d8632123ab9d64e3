/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "cli/command.h"
#include "cli/output.h"
#include "language/language.h"
#include "language/layout.h"
#include "preview/compare/report.h"

static gboolean writes;
static gboolean checks;

static const GOptionEntry options[] = {
  { "write", 'w', 0, G_OPTION_ARG_NONE, &writes, N_ ("Rewrite the files, and list those changed") },
  { "check", 0, 0, G_OPTION_ARG_NONE, &checks,
    N_ ("List the files that would change, and fail if there are any") },
  G_OPTION_ENTRY_NULL,
};

static void
deliver (const char *path, const char *text, const char *result, GError **error)
{
  if (!writes && !checks)
    pst_print_exactly (result);
  else if (!g_str_equal (text, result) && (checks || pst_file_rewrite (path, result, error)))
    pst_print ("%s\n", path);
}

static gboolean
lay_out_file (const char *path)
{
  g_autoptr (PstDiagnostics) diagnostics = pst_diagnostics_new ();
  g_autoptr (GError) error = NULL;
  gsize length;
  g_autofree char *text = pst_pipeline_read (path, &length, &error);
  g_autofree char *result = text ? pst_lay_out (text, length, diagnostics) : NULL;

  if (result)
    deliver (path, text, result, &error);
  if (error)
    pst_diagnose_error (diagnostics, PST_NOWHERE, text ? "unwritable" : "unreadable", "%s",
                        error->message);
  if (!result || error)
    pst_print_diagnostics (diagnostics, path, text);
  return result && !error && (!checks || g_str_equal (text, result));
}

static PstExit
run_fmt (const char *const *paths)
{
  gboolean is_done = TRUE;

  if (writes && checks)
    return pst_command_refuse (&pst_command_fmt, _ ("give --write or --check, not both"));
  if (paths[1] && !writes && !checks)
    return pst_command_refuse (&pst_command_fmt, _ ("several files need --write or --check"));
  for (const char *const *path = paths; *path; path++)
    is_done &= lay_out_file (*path);
  return is_done ? PST_EXIT_DONE : PST_EXIT_FAILED;
}

const PstCommand pst_command_fmt = {
  .name = "fmt",
  .operand = "PIPELINE…",
  .summary = N_ ("Format a pipeline’s text"),
  .example = "penstock fmt --write pipeline.json",
  .options = { options },
  .run_many = run_fmt,
};
