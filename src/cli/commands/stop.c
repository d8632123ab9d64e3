/* SPDX-License-Identifier: MIT */
/* `stop`, and `start`, which undoes it. */

#include <glib/gi18n.h>

#include "cli/host-options.h"
#include "cli/output.h"

static gboolean removes;

static const GOptionEntry options[] = {
  { "remove", 0, 0, G_OPTION_ARG_NONE, &removes,
    N_ ("Also have the host forget it; its rows and its position stay in the target") },
  G_OPTION_ENTRY_NULL,
};

static PstExit
change (const char *name, const char *action)
{
  g_autoptr (JsonObject) status = pst_ask_host (action ? "POST" : "DELETE", name, action, NULL);

  if (status && action)
    pst_print_deployment (status);
  else if (status)
    pst_print (_ ("%s is removed.\n"), name);
  return status ? PST_EXIT_DONE : PST_EXIT_FAILED;
}

static PstExit
run_stop (const char *name)
{
  return change (name, removes ? NULL : "stop");
}

static PstExit
run_start (const char *name)
{
  return change (name, "start");
}

const PstCommand pst_command_stop = {
  .name = "stop",
  .operand = "NAME",
  .summary = N_ ("Stop a deployment, once it has committed what it has read"),
  .example = "penstock stop orders",
  .options = { pst_host_entries, options },
  .run = run_stop,
};

const PstCommand pst_command_start = {
  .name = "start",
  .operand = "NAME",
  .summary = N_ ("Start a deployment again, from where it stopped"),
  .example = "penstock start orders",
  .options = { pst_host_entries },
  .run = run_start,
};
