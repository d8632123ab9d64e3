/* SPDX-License-Identifier: MIT */
#include "preview/display.h"

#include <string.h>

/* The bytes that may go to one column of a cut line: marks take no room, and can be piled up. */
#define MAX_BYTES_PER_COLUMN 32

/* Besides the controls: line separators, marks that reorder the text after them, and the BOM. */
static gboolean
controls_display (gunichar c)
{
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e)
         || (c >= 0x2066 && c <= 0x2069) || c == 0xfeff;
}

/* Returns how many bytes it took. */
static gsize
append_character (GString *out, const char *bytes, gsize length, PstDisplayMode mode)
{
  gunichar c = *bytes ? g_utf8_get_char_validated (bytes, (gssize) length) : 0;
  gsize size = g_utf8_skip[(guchar) *bytes];

  if (!g_unichar_validate (c))
    {
      g_string_append_printf (out, "\\x%02x", (guchar) *bytes);
      return 1;
    }

  if (!controls_display (c) || (mode == PST_DISPLAY_MANY_LINES && (c == '\n' || c == '\t')))
    g_string_append_len (out, bytes, (gssize) size);
  else if (c == '\n' || c == '\t' || c == '\r')
    g_string_append (out, c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r");
  else
    g_string_append_printf (out, "\\u%04x", c);
  return size;
}

void
pst_display_append (GString *out, const char *bytes, gsize length, PstDisplayMode mode)
{
  for (gsize i = 0; i < length;)
    {
      gsize start = i;

      while (i < length && g_ascii_isprint (bytes[i]))
        i++;
      g_string_append_len (out, bytes + start, (gssize) (i - start));
      if (i < length)
        i += append_character (out, bytes + i, length - i, mode);
    }
}

char *
pst_display_dup_line (const char *bytes, gsize length, gsize max_width)
{
  GString *line = g_string_new (NULL);
  gsize cut = 0; /* the last length that leaves room for the ellipsis */
  gsize width = 0;

  for (gsize i = 0; i < length;)
    {
      gsize start = line->len;

      i += append_character (line, bytes + i, length - i, PST_DISPLAY_ONE_LINE);
      width += pst_display_width (line->str + start, line->len - start);
      if (width > max_width || line->len / MAX_BYTES_PER_COLUMN > max_width)
        {
          g_string_append (g_string_truncate (line, cut), "…");
          break;
        }
      if (width < max_width)
        cut = line->len;
    }
  return g_string_free (line, FALSE);
}

gsize
pst_display_width (const char *text, gsize length)
{
  gsize width = 0;

  for (const char *next = text; next < text + length; next = g_utf8_next_char (next))
    {
      gunichar c = g_utf8_get_char (next);

      if (c < 0x80)
        width++;
      else if (!g_unichar_iszerowidth (c))
        width += g_unichar_iswide (c) ? 2 : 1;
    }
  return width;
}
