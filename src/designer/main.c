/* SPDX-License-Identifier: MIT */
#include <locale.h>

#include "base/messages.h"
#include "designer/application.h"

int
main (int argc, char **argv)
{
  (void) setlocale (LC_ALL, "");
  pst_messages_init ();

  g_autoptr (PstApplication) application = pst_application_new ();

  return g_application_run (G_APPLICATION (application), argc, argv);
}
