/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>
#include <locale.h>

#include "base/messages.h"
#include "cli/complete.h"
#include "cli/output.h"
#include "plan/spelling.h"

static char *
dup_help (void)
{
  GString *help = g_string_new (NULL);

  g_string_append_printf (help, "%s\n  penstock %s\n\n%s\n\n%s\n", _ ("Usage:"),
                          _ ("COMMAND [OPTION…]"), _ ("Check, preview and run ingestion pipelines"),
                          _ ("Commands:"));
  for (const PstCommand *const *command = pst_commands; *command; command++)
    g_string_append_printf (help, "  %-13s%s\n", (*command)->name, _ ((*command)->summary));

  g_string_append_printf (help, "\n%s\n", _ ("Examples:"));
  for (const PstCommand *const *command = pst_commands; *command; command++)
    g_string_append_printf (help, "  %s\n", (*command)->example);

  g_string_append_printf (
      help, "\n%s",
      _ ("“penstock COMMAND --help” lists a command’s options, and “penstock --version” the "
         "version."));
  return g_string_free (help, FALSE);
}

static PstExit
refuse_unknown (const char *name)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  const char *nearest;

  for (const PstCommand *const *command = pst_commands; *command; command++)
    g_ptr_array_add (names, (gpointer) (*command)->name);
  nearest = pst_nearest_name (name, (const char *const *) names->pdata);

  if (nearest)
    pst_print_error (_ ("there is no command “%s”; did you mean “%s”?"), name, nearest);
  else
    pst_print_error (_ ("there is no command “%s”"), name);
  pst_print_note (_ ("Try “penstock --help”."));
  return PST_EXIT_USAGE;
}

static PstExit
dispatch (char **args)
{
  g_autofree char *help = dup_help ();
  const char *name = args[0];
  const PstCommand *command = pst_command_find (name);

  if (!name)
    {
      pst_print_note ("%s", help);
      return PST_EXIT_USAGE;
    }
  if (g_str_equal (name, "help") && args[1])
    return dispatch ((char *[]){ args[1], "--help", NULL });
  if (g_strv_contains ((const char *[]){ "--help", "-h", "help", NULL }, name))
    {
      pst_print ("%s\n", help);
      return PST_EXIT_DONE;
    }
  if (g_str_equal (name, "--version"))
    {
      pst_print ("penstock %s\n", PST_VERSION);
      return PST_EXIT_DONE;
    }

  /* No help lists these two: they are for the runner host and for shells. */
  if (g_str_equal (name, pst_command_work.name))
    return pst_command_invoke (&pst_command_work, args);
  if (g_str_equal (name, "complete"))
    return pst_complete ((const char *const *) args + 1);
  return command ? pst_command_invoke (command, args) : refuse_unknown (name);
}

/* The user's locale picks the language of messages and nothing else: text is always UTF-8. */
static void
set_up_locale (void)
{
  (void) setlocale (LC_MESSAGES, "");
  (void) setlocale (LC_CTYPE, "C.UTF-8");
  pst_messages_init ();
}

int
main (int argc, char **argv)
{
  PstExit status;

  set_up_locale ();
  status = dispatch (argv + MIN (argc, 1));
  return (int) (pst_print_flush () ? status : PST_EXIT_FAILED);
}
