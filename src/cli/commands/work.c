/* SPDX-License-Identifier: MIT */
/* What a runner host starts for each task. It is no command for people, so help leaves it out. */

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/interrupt.h"
#include "deploy/host/worker.h"

static void
send_line (JsonObject *message)
{
  g_autofree char *line = pst_json_write (message);

  (void) puts (line);
  (void) fflush (stdout);
}

static PstExit
run_work (const char *operand)
{
  g_autoptr (PstInterrupt) interrupt = pst_interrupt_new ();
  g_autoptr (GIOChannel) input = g_io_channel_unix_new (STDIN_FILENO);
  g_autoptr (JsonObject) request = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  gsize length;

  /* At once, or its last commit could fence off the worker of a host that has restarted. */
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  prctl (PR_SET_NAME, "penstock");
  /* Ctrl-C is for the host, which then stops its workers. */
  setpgid (0, 0);
  if (g_io_channel_read_to_end (input, &text, &length, &error) == G_IO_STATUS_ERROR
      || !(request = pst_json_read (text, length, &error)))
    return pst_command_fail (error);
  pst_work (request, send_line, pst_interrupt_get_cancellable (interrupt));
  return PST_EXIT_DONE;
}

const PstCommand pst_command_work = {
  .name = "work", .summary = "", .example = "", .run = run_work
};
