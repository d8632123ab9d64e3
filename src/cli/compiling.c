/* SPDX-License-Identifier: MIT */
#include "cli/compiling.h"

#include <glib/gi18n.h>

#include "cli/output.h"
#include "pipeline/pipeline.h"
#include "transform/plugins.h"

static char *schema_path;
static char *schema;
static char **plugin_folders;
static char **vendor_functions;

const GOptionEntry pst_compile_entries[] = {
  { "schema", 0, 0, G_OPTION_ARG_FILENAME, &schema_path,
    N_ ("Read CREATE TABLE and CREATE PIPELINE FUNCTION statements, or saved schemas, from this "
        "file"),
    N_ ("FILE") },
  { "plugins", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &plugin_folders,
    N_ ("Load the plug-ins in this folder; may be repeated"), N_ ("FOLDER") },
  { "vendor-function", 0, 0, G_OPTION_ARG_STRING_ARRAY, &vendor_functions,
    N_ ("Declare a function that only the vendor’s system has; may be repeated"), N_ ("NAME") },
  G_OPTION_ENTRY_NULL,
};

gboolean
pst_prepare_to_compile (void)
{
  g_autoptr (PstDiagnostics) diagnostics = pst_diagnostics_new ();
  g_autoptr (GError) error = NULL;
  gsize length;

  if (!pst_plugins_load ((const char *const *) plugin_folders, &error))
    pst_print_error ("%s", error->message);
  else if (schema_path && !(schema = pst_pipeline_read (schema_path, &length, &error)))
    pst_print_error ("%s: %s", schema_path, error->message);
  else if (schema)
    pst_pipeline_check_schema (schema, diagnostics);
  if (!pst_diagnostics_have_errors (diagnostics))
    return !error;
  pst_print_diagnostics (diagnostics, schema_path, schema);
  return FALSE;
}

PstCompileOptions
pst_get_compile_options (const char *path)
{
  return (PstCompileOptions){ path, (const char *const *) vendor_functions, schema };
}
