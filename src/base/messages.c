/* SPDX-License-Identifier: MIT */
#include "base/messages.h"

#include <libintl.h>

/* NULL unless the program is still at src/LAYER in its build folder, with its objects beside it. */
static char *
find_built_translations (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *objects = program ? g_strconcat (program, ".p", NULL) : NULL;

  if (!objects || !g_file_test (objects, G_FILE_TEST_IS_DIR))
    return NULL;
  return g_canonicalize_filename ("../../../po", program);
}

void
pst_messages_init (void)
{
  g_autofree char *built = find_built_translations ();

  bindtextdomain (GETTEXT_PACKAGE, built ? built : PST_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

/* In the C locale gettext also passes over $LANGUAGE. */
void
pst_messages_use_english (void)
{
  (void) setlocale (LC_MESSAGES, "C");
}

PstEnglish
pst_english_begin (void)
{
  static locale_t english;

  if (g_once_init_enter (&english))
    g_once_init_leave (&english, newlocale (LC_MESSAGES_MASK, "C", duplocale (LC_GLOBAL_LOCALE)));
  return uselocale (english);
}

/* The translation of "" is the catalogue's header. */
const char *
pst_message_translate (const char *english)
{
  return *english ? gettext (english) : english;
}
