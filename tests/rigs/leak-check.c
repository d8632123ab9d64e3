/* SPDX-License-Identifier: MIT */
/* Preloaded into the sanitized designer, it looks for leaks at exit, and has SIGTERM end the
 * program that way. So a test need not first answer every question and close every window. */

#include <glib-object.h>
#include <glib-unix.h>
#include <sanitizer/lsan_interface.h>

/* These leak whenever they are used. A suppression cannot name them: the libraries have no frame
 * pointers, and whole stacks would make each test several times as slow. */
static const char *const leaking_types[] = {
  "GtkFileChooserWidget",
  "GdkX11Drop",
  "SecretService",
};

static void
check (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (leaking_types); i++)
    if (g_type_from_name (leaking_types[i]))
      {
        g_printerr ("leak-check: skipped for %s\n", leaking_types[i]);
        return;
      }
  g_printerr ("leak-check: start\n");
  __lsan_do_recoverable_leak_check ();
  g_printerr ("leak-check: end\n");
}

/* Other threads still run, so nothing is torn down. */
static gboolean
terminate_cb (gpointer data)
{
  check ();
  _exit (EXIT_SUCCESS);
}

__attribute__ ((constructor)) static void
install (void)
{
  g_unsetenv ("LD_PRELOAD");
  g_unix_signal_add (SIGTERM, terminate_cb, NULL);
  atexit (check);
}
