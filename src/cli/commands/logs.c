/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "cli/host-options.h"
#include "cli/output.h"

static gboolean lists_errors;

static const GOptionEntry options[] = {
  { "errors", 0, 0, G_OPTION_ARG_NONE, &lists_errors,
    N_ ("List the first 1000 failed records instead of the log") },
  G_OPTION_ENTRY_NULL,
};

static void
print_failure (JsonObject *failure)
{
  const char *column = pst_json_get_text (failure, "column");

  pst_print ("%s %s: %s%s%s: %s\n", pst_json_show_text (failure, "failed_at"),
             pst_json_show_text (failure, "place"), pst_json_show_text (failure, "table"),
             column ? "." : "", column ? column : "", pst_json_show_text (failure, "reason"));
}

static void
print_entry (JsonObject *entry)
{
  pst_print ("%s %s\n", pst_json_show_text (entry, "time"), pst_json_show_text (entry, "message"));
}

static PstExit
run_logs (const char *name)
{
  const char *what = lists_errors ? "errors" : "log";
  g_autoptr (JsonObject) answer = pst_ask_host ("GET", name, what, NULL);
  JsonArray *entries = pst_json_get_array (answer, what);

  for (guint i = 0; i < pst_json_count (entries); i++)
    (lists_errors ? print_failure : print_entry) (pst_json_object_at (entries, i));
  return answer ? PST_EXIT_DONE : PST_EXIT_FAILED;
}

const PstCommand pst_command_logs = {
  .name = "logs",
  .operand = "NAME",
  .summary = N_ ("Show a deployment’s log, or its failed records"),
  .example = "penstock logs orders --errors",
  .options = { pst_host_entries, options },
  .run = run_logs,
};
