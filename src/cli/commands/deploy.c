/* SPDX-License-Identifier: MIT */
#include "cli/host-options.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/run-options.h"
#include "deploy/failure.h"
#include "deploy/vendor/vendor.h"

static char *name;
static gboolean only_checks;
static gboolean applies_ddl;
static char *druid_address;
static char *ocient_address;
static PstVendorLogin vendor;

static const GOptionEntry options[] = {
  { "name", 0, 0, G_OPTION_ARG_STRING, &name,
    N_ ("Name the deployment (default: the pipeline’s id)"), N_ ("NAME") },
  { "dry-run", 0, 0, G_OPTION_ARG_NONE, &only_checks,
    N_ ("Only run the checks and show the DDL; deploy nothing") },
  { "apply-ddl", 0, 0, G_OPTION_ARG_NONE, &applies_ddl,
    N_ ("Create the missing tables and columns, with the DDL that --dry-run shows") },
  { "druid", 0, 0, G_OPTION_ARG_STRING, &druid_address,
    N_ ("Submit it to this Druid Router, and follow the task"), N_ ("URL") },
  { "ocient", 0, 0, G_OPTION_ARG_STRING, &ocient_address,
    N_ ("Create and start it through this Ocient SQL node"), N_ ("URL") },
  { "database", 0, 0, G_OPTION_ARG_STRING, &vendor.database, N_ ("Ocient’s database"),
    N_ ("NAME") },
  { "user", 0, 0, G_OPTION_ARG_STRING, &vendor.user,
    N_ ("Log in to Druid or Ocient, with the password in PENSTOCK_VENDOR_PASSWORD"), N_ ("NAME") },
  G_OPTION_ENTRY_NULL,
};

/* Whether to go on. */
static gboolean
print_preflight (JsonObject *report)
{
  static void (*const printers[]) (const char *, ...) = { pst_print_note, pst_print_warning,
                                                          pst_print_error };
  JsonArray *findings = pst_json_get_array (report, "findings");
  JsonArray *changes = pst_json_get_array (report, "changes");
  const char *ddl = pst_json_show_text (report, "ddl");

  for (guint i = 0; i < pst_json_count (findings); i++)
    {
      JsonObject *finding = pst_json_object_at (findings, i);

      printers[pst_finding_get_severity (finding)]("%s", pst_json_show_text (finding, "message"));
    }
  for (guint i = 0; i < pst_json_count (changes); i++)
    pst_print (_ ("-- Change: %s\n"), pst_json_text_at (changes, i));
  if (*ddl && (only_checks || applies_ddl))
    pst_print ("%s", ddl);
  pst_print_flush ();
  return report && !pst_preflight_has_errors (report);
}

static PstExit
deploy_to_host (const PstPlan *plan, JsonObject *spec)
{
  g_autofree char *called = name ? g_strdup (name) : pst_suggest_deployment_name (plan);
  g_autoptr (JsonObject) body = pst_host_wrap_spec (&pst_given_host, spec);
  g_autoptr (JsonObject) report = pst_ask_host ("POST", called, "preflight", body);
  g_autoptr (JsonObject) status = NULL;

  if (!print_preflight (report))
    return PST_EXIT_FAILED;
  if (only_checks)
    return PST_EXIT_DONE;
  pst_json_set_text (body, "ddl", applies_ddl ? pst_json_get_text (report, "ddl") : NULL);
  status = pst_ask_host ("PUT", called, NULL, body);
  if (!status)
    return PST_EXIT_FAILED;
  pst_print (_ ("Deployed as %s. “penstock status %s” shows its progress.\n"), called, called);
  return PST_EXIT_DONE;
}

static void
progress_cb (const char *sentence, gpointer data)
{
  pst_print_note ("%s", sentence);
}

static PstExit
deploy_to_vendor (PstPlan *plan, JsonObject *spec, const char *records)
{
  g_autoptr (PstInterrupt) interrupt = pst_interrupt_new ();
  GCancellable *cancellable = pst_interrupt_get_cancellable (interrupt);
  g_autoptr (GError) error = NULL;
  g_autoptr (PstSample) sample = pst_sample_for_vendor (plan, records, &error);
  g_autoptr (JsonObject) report =
      error ? NULL : pst_vendor_preflight (&vendor, spec, sample, cancellable);
  const char *ddl = pst_json_show_text (report, "ddl");
  g_autofree char *outcome = NULL;

  if (error)
    return pst_command_fail (error);
  if (!print_preflight (report))
    return PST_EXIT_FAILED;
  if (!pst_check_accepted (pst_json_get_flag (report, "differs"), &error))
    return pst_command_fail (error);
  if (only_checks)
    return PST_EXIT_DONE;
  if (*ddl && !applies_ddl)
    pst_deploy_fail (
        &error,
        _ ("Tables or columns are missing. --dry-run shows the DDL, and --apply-ddl runs it."));
  else
    outcome = pst_vendor_deploy (&vendor, spec, ddl, progress_cb, NULL, cancellable, &error);
  if (!outcome)
    return pst_command_fail (error);
  pst_print ("%s\n", outcome);
  return PST_EXIT_DONE;
}

static PstExit
run_deploy (const char *path)
{
  const PstCommand *command = &pst_command_deploy;
  PstCompileOptions compiling = pst_get_compile_options (path);
  g_autoptr (PstPipelineFile) file = NULL;
  g_autoptr (JsonObject) spec = NULL;
  PstRunOptions running;

  if (!pst_read_run_options (command, &running))
    return PST_EXIT_USAGE;
  if (!!druid_address + !!ocient_address + !!pst_given_host.address > 1)
    return pst_command_refuse (command, _ ("give only one of --host, --druid and --ocient"));
  if (ocient_address && !vendor.database)
    return pst_command_refuse (command, _ ("--ocient needs --database"));
  vendor.dialect = druid_address ? PST_DIALECT_DRUID : PST_DIALECT_OCIENT;
  vendor.address = druid_address ? druid_address : ocient_address;
  vendor.authorities = pst_given_host.authorities;
  if (vendor.address && running.target)
    return pst_command_refuse (
        command,
        _ ("--target cannot be used with --druid or --ocient, which load their own tables"));

  file = pst_pipeline_file_open (path, running.records ? PST_SKIP_SOURCES : PST_CHECK_SOURCES);
  if (!file->plan)
    {
      pst_pipeline_file_print_diagnostics (file);
      return PST_EXIT_FAILED;
    }
  spec = pst_spec_new (file->text, &compiling, &running);
  return vendor.address ? deploy_to_vendor (file->plan, spec, running.records)
                        : deploy_to_host (file->plan, spec);
}

const PstCommand pst_command_deploy = {
  .name = "deploy",
  .operand = "PIPELINE",
  .summary = N_ ("Check a pipeline, and send it to a runner host, Druid or Ocient to run"),
  .example = "penstock deploy pipeline.json --target sqlite:shop.db --apply-ddl",
  .options = { pst_host_entries, options, pst_vendor_entries, pst_target_entries, pst_run_entries,
               pst_compile_entries },
  .run = run_deploy,
};
