/* SPDX-License-Identifier: MIT */
#include "cli/complete.h"

#include <glib/gi18n.h>

#include "cli/output.h"
#include "connect/connections.h"

static void
offer (const char *const *words)
{
  pst_print ("words\n");
  for (; words && *words; words++)
    pst_print ("%s\t\n", *words);
}

static void
offer_connections (void)
{
  g_autofree char *here = g_get_current_dir ();
  g_auto (GStrv) names = pst_connections_list (here);

  offer ((const char *const *) names);
}

static void
offer_commands (void)
{
  offer (NULL);
  for (const PstCommand *const *command = pst_commands; *command; command++)
    pst_print ("%s\t%s\n", (*command)->name, _ ((*command)->summary));
}

static void
offer_options (const PstCommand *command)
{
  offer (NULL);
  for (const GOptionEntry *const *table = command->options; *table; table++)
    for (const GOptionEntry *option = *table; option->long_name; option++)
      pst_print ("--%s\t%s\n", option->long_name, _ (option->description));
  pst_print ("--help\t%s\n", _ ("Show this help"));
}

static void
offer_values (const PstCommand *command, const GOptionEntry *option)
{
  const PstChoice *choice = command->choices;

  while (choice->option && !g_str_equal (choice->option, option->long_name))
    choice++;

  g_auto (GStrv) words = choice->words ? g_strsplit (choice->words, " ", -1) : NULL;

  if (g_str_equal (option->long_name, "connection"))
    offer_connections ();
  else if (g_str_equal (option->arg_description, "FOLDER"))
    pst_print ("folders\n");
  else if (option->arg == G_OPTION_ARG_FILENAME)
    pst_print ("files\n");
  else
    offer ((const char *const *) words);
}

static void
offer_operands (const PstCommand *command)
{
  if (command == &pst_command_connections)
    offer_connections ();
  else if (!command->operand)
    offer_options (command);
  else if (command == &pst_command_eval || strstr (command->operand, "NAME"))
    offer (NULL);
  else
    pst_print ("files\n");
}

/* The option that `word` names, if it takes a value. */
static const GOptionEntry *
find_open_option (const PstCommand *command, const char *word)
{
  for (const GOptionEntry *const *table = command->options; *table; table++)
    for (const GOptionEntry *option = *table; option->long_name; option++)
      if ((g_str_has_prefix (word, "--") && g_str_equal (word + 2, option->long_name))
          || (option->short_name && g_str_equal (word, ((char[]){ '-', option->short_name, 0 }))))
        return option->arg == G_OPTION_ARG_NONE ? NULL : option;
  return NULL;
}

PstExit
pst_complete (const char *const *words)
{
  guint n_words = g_strv_length ((char **) words);
  const PstCommand *command = n_words > 1 ? pst_command_find (words[0]) : NULL;
  const GOptionEntry *option = command ? find_open_option (command, words[n_words - 2]) : NULL;

  if (n_words == 1 && words[0][0] == '-')
    offer ((const char *[]){ "--help", "--version", NULL });
  else if (n_words == 1 || (n_words == 2 && g_str_equal (words[0], "help")))
    offer_commands ();
  else if (!command)
    offer (NULL);
  else if (option)
    offer_values (command, option);
  else if (words[n_words - 1][0] == '-')
    offer_options (command);
  else
    offer_operands (command);
  return PST_EXIT_DONE;
}
