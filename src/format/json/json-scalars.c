/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "format/json/json-parser.h"
#include "format/json/json-scan-private.h"

/* Every integer of this many digits fits 64 bits without a sign. */
#define SAFE_UNSIGNED_DIGITS 19

#define UNICODE_ESCAPE_LENGTH 6

static int
read_unicode_escape (const char *at, const char *end)
{
  int unit = 0;

  if (end - at < UNICODE_ESCAPE_LENGTH || at[0] != '\\' || at[1] != 'u')
    return -1;
  for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++)
    {
      if (!g_ascii_isxdigit (at[i]))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (at[i]);
    }
  return unit;
}

static const char *
read_escape (const char **cursor, const char *end, gunichar *character)
{
  static const char letters[] = "\"\\/bfnrt";
  static const char meanings[] = "\"\\/\b\f\n\r\t";
  const char *at = *cursor;

  if (end - at < 2)
    return _ ("the string is not closed");

  const char *letter = memchr (letters, at[1], sizeof letters - 1);

  if (letter)
    {
      *character = (gunichar) meanings[letter - letters];
      *cursor += 2;
      return NULL;
    }
  if (at[1] != 'u')
    return _ ("JSON has no such escape; write a backslash as \\\\");

  int unit = read_unicode_escape (at, end);

  if (unit < 0)
    return _ ("\\u needs four hexadecimal digits");
  at += UNICODE_ESCAPE_LENGTH;
  if (unit >= 0xd800 && unit <= 0xdfff)
    {
      int low = read_unicode_escape (at, end);

      if (unit > 0xdbff || low < 0xdc00 || low > 0xdfff)
        return _ ("this \\u escape is half of a surrogate pair, and stands for no character");
      unit = 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
      at += UNICODE_ESCAPE_LENGTH;
    }
  *character = (gunichar) unit;
  *cursor = at;
  return NULL;
}

static const char *
skip_beyond_ascii (const char **cursor, const char *end)
{
  const char *stop = *cursor;

  while (stop < end && (guchar) *stop >= 0x80)
    stop++;
  if (!g_utf8_validate_len (*cursor, (gsize) (stop - *cursor), cursor))
    return _ ("the text is not UTF-8");
  return NULL;
}

static const char *
find_closing_quote (const char **cursor, const char *end, gboolean *has_escapes)
{
  for (;;)
    {
      const char *at = *cursor = pst_json_skip_plain_text (*cursor, end);
      const char *problem;
      gunichar character;

      if (at == end || *at == '\n' || *at == '\r')
        return _ ("the string is not closed");
      if (*at == '"')
        return NULL;
      if ((guchar) *at < ' ')
        return _ ("a tab or other control character in a string must be escaped");

      *has_escapes |= *at == '\\';
      problem =
          *at == '\\' ? read_escape (cursor, end, &character) : skip_beyond_ascii (cursor, end);
      if (problem)
        return problem;
    }
}

static PstValue
unescape (const char *at, const char *end, PstArena *arena)
{
  char *text = pst_arena_alloc (arena, (gsize) (end - at));
  char *out = text;

  while (at < end)
    if (*at == '\\')
      {
        gunichar character = 0;

        read_escape (&at, end, &character);
        out += g_unichar_to_utf8 (character, out);
      }
    else
      *out++ = *at++;
  return pst_string (text, (gsize) (out - text));
}

const char *
pst_json_read_string (const char **cursor, const char *end, PstArena *arena, PstValue *string)
{
  const char *text = ++*cursor;
  gboolean has_escapes = FALSE;
  const char *problem = find_closing_quote (cursor, end, &has_escapes);

  if (problem)
    return problem;
  if (string && has_escapes)
    *string = unescape (text, *cursor, arena);
  else if (string)
    {
      *string = pst_string (text, (gsize) (*cursor - text));
      string->flags = PST_VALUE_PLAIN;
    }
  ++*cursor;
  return NULL;
}

static inline gboolean
is_digit_at (const char *at, const char *end)
{
  return at < end && *at >= '0' && *at <= '9';
}

static inline gboolean
skip_digits (const char **cursor, const char *end)
{
  const char *at = *cursor;

  if (!is_digit_at (at, end))
    return FALSE;
  while (is_digit_at (at, end))
    at++;
  *cursor = at;
  return TRUE;
}

static const char *
skip_fraction_and_exponent (const char **cursor, const char *end)
{
  if (*cursor < end && **cursor == '.')
    {
      ++*cursor;
      if (!skip_digits (cursor, end))
        return _ ("expected a digit after the decimal point");
    }
  if (*cursor < end && (**cursor == 'e' || **cursor == 'E'))
    {
      ++*cursor;
      *cursor += *cursor < end && (**cursor == '+' || **cursor == '-');
      if (!skip_digits (cursor, end))
        return _ ("expected a digit in the exponent");
    }
  return NULL;
}

const char *
pst_json_read_number (const char **cursor, const char *end, PstValue *number)
{
  const char *start = *cursor;
  gboolean negative = *start == '-';
  const char *digits = start + negative;
  const char *point = digits;
  guint64 size = 0;

  for (; is_digit_at (point, end); point++)
    size = size * 10 + (guint64) (*point - '0');

  *cursor = digits;
  if (point == digits)
    return _ ("expected a digit");
  if (*digits == '0' && point - digits > 1)
    return _ ("a number cannot start with a zero");

  *cursor = point;
  const char *problem = skip_fraction_and_exponent (cursor, end);
  gboolean fits = point - digits <= SAFE_UNSIGNED_DIGITS && size - (guint64) negative <= G_MAXINT64;

  if (*cursor == point && fits)
    *number = pst_integer ((gint64) (negative ? -size : size));
  else
    *number = pst_decimal (start, (gsize) (*cursor - start));
  return problem;
}
