/* SPDX-License-Identifier: MIT */
#include "transform/functions/letter-case.h"

/* g_utf8_strup() and g_utf8_strdown() stop at a NUL, and treat I, i and their accents differently
 * in Turkish and Lithuanian locales. */

#define CAPITAL_I_WITH_DOT 0x130
#define CAPITAL_SIGMA 0x3a3
#define FINAL_SIGMA 0x3c2

/* Upper-casing depends on the locale only at an ASCII `i`, so GLib can have all that is not ASCII.
 */
void
pst_append_upper_case (GString *out, PstValue text)
{
  const char *end = text.text + text.length;

  for (const char *at = text.text; at < end;)
    {
      const char *start = at;

      while (at < end && (guchar) *at >= 0x80)
        at++;
      if (at > start)
        {
          g_autofree char *upper = g_utf8_strup (start, at - start);

          g_string_append (out, upper);
        }
      else
        g_string_append_c (out, g_ascii_toupper (*at++));
    }
}

static gboolean
is_cased (gunichar character)
{
  return g_unichar_islower (character) || g_unichar_isupper (character)
         || g_unichar_istitle (character);
}

/* After a letter and not before one, whatever accents lie between. */
static gboolean
ends_word (const char *start, const char *at, const char *end)
{
  const char *after = g_utf8_next_char (at);
  const char *before = g_utf8_find_prev_char (start, at);

  while (before != NULL && g_unichar_ismark (g_utf8_get_char (before)))
    before = g_utf8_find_prev_char (start, before);
  while (after < end && g_unichar_ismark (g_utf8_get_char (after)))
    after = g_utf8_next_char (after);
  return before != NULL && is_cased (g_utf8_get_char (before))
         && (after == end || !is_cased (g_utf8_get_char (after)));
}

void
pst_append_lower_case (GString *out, PstValue text)
{
  const char *end = text.text + text.length;

  for (const char *at = text.text; at < end; at = g_utf8_next_char (at))
    {
      gunichar character = (guchar) *at < 0x80 ? (gunichar) *at : g_utf8_get_char (at);

      if (character < 0x80)
        g_string_append_c (out, g_ascii_tolower (*at));
      else if (character == CAPITAL_I_WITH_DOT)
        g_string_append (out, "i\u0307");
      else if (character == CAPITAL_SIGMA && ends_word (text.text, at, end))
        g_string_append_unichar (out, FINAL_SIGMA);
      else
        g_string_append_unichar (out, g_unichar_tolower (character));
    }
}
