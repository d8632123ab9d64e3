/* SPDX-License-Identifier: MIT */
#include "transform/druid/java.h"

#include <math.h>

#include "transform/druid/values.h"
#include "value/number.h"

PstValue
pst_java_convert (PstValue value, PstArena *arena)
{
  if (value.kind == PST_BYTES)
    return pst_cstring (pst_arena_adopt (
        arena, g_base64_encode ((const guchar *) value.text, value.length), g_free));
  return value.kind == PST_DECIMAL || (value.kind >= PST_TIMESTAMP && value.kind <= PST_TIME)
             ? pst_druid_to_number (value, arena)
             : value;
}

static void
append_value (GString *out, PstValue value, PstArena *arena)
{
  if (value.kind < PST_ARRAY)
    {
      value = value.kind == PST_NULL ? pst_cstring ("null") : pst_java_to_string (value, arena);
      g_string_append_len (out, value.text, value.length);
      return;
    }
  g_string_append_c (out, value.kind == PST_ARRAY ? '[' : '{');
  for (guint i = 0; i < value.length; i++)
    {
      g_string_append (out, i > 0 ? ", " : "");
      if (value.kind == PST_OBJECT)
        g_string_append_c (
            g_string_append_len (out, value.members[i].key.text, value.members[i].key.length), '=');
      append_value (out, value.kind == PST_ARRAY ? value.items[i] : value.members[i].value, arena);
    }
  g_string_append_c (out, value.kind == PST_ARRAY ? ']' : '}');
}

PstValue
pst_java_to_string (PstValue value, PstArena *arena)
{
  if (value.kind == PST_STRING)
    return value;
  if (value.kind < PST_ARRAY)
    return pst_druid_to_text (pst_java_convert (value, arena), arena);

  g_autoptr (GString) out = g_string_new (NULL);

  append_value (out, value, arena);
  return pst_string_copy (arena, out->str, out->len);
}

PstValue
pst_java_list_strings (PstValue value, PstArena *arena)
{
  PstValue values = value.kind == PST_ARRAY ? value : pst_array (&value, 1);
  PstValue *texts = pst_arena_new0 (arena, PstValue, MAX (values.length, 1));

  for (guint i = 0; i < values.length; i++)
    texts[i] = pst_java_to_string (values.items[i], arena);
  return pst_array (texts, MAX (values.length, 1));
}

PstValue
pst_java_trim (PstValue text)
{
  while (text.length > 0 && (guint8) text.text[0] <= ' ')
    text = pst_string (text.text + 1, text.length - 1);
  while (text.length > 0 && (guint8) text.text[text.length - 1] <= ' ')
    text.length--;
  return text;
}

/* In UTF-16, the characters of four bytes come before those from U+E000 on. */
static guint
rank_byte (char byte)
{
  return (guint8) byte == 0xee || (guint8) byte == 0xef ? (guint8) byte + 0x10U : (guint8) byte;
}

int
pst_java_compare_texts (PstValue a, PstValue b)
{
  if (a.kind == PST_NULL || b.kind == PST_NULL)
    return (a.kind != PST_NULL) - (b.kind != PST_NULL);
  for (guint i = 0; i < MIN (a.length, b.length); i++)
    if (a.text[i] != b.text[i])
      return rank_byte (a.text[i]) < rank_byte (b.text[i]) ? -1 : 1;
  return (a.length > b.length) - (a.length < b.length);
}

guint
pst_java_measure_text (PstValue text)
{
  guint length = 0;

  for (guint i = 0; i < text.length; i++)
    length += (((guint8) text.text[i] & 0xc0) != 0x80) + ((guint8) text.text[i] >= 0xf0);
  return length;
}

int
pst_java_compare_doubles (double a, double b)
{
  if (isnan (a) || isnan (b))
    return (isnan (a) != 0) - (isnan (b) != 0);
  return a == b ? (signbit (b) != 0) - (signbit (a) != 0) : (a > b) - (a < b);
}

PstValue
pst_java_parse_long (PstValue text)
{
  const char *at = text.text, *end = at + text.length;
  gboolean is_negative;
  gint64 number = 0;

  at += at < end && *at == '+';
  is_negative = at < end && *at == '-';
  at += is_negative;
  if (at == end)
    return pst_null ();
  for (; at < end; at++)
    if (!g_ascii_isdigit (*at) || __builtin_mul_overflow (number, 10, &number)
        || __builtin_add_overflow (number, is_negative ? '0' - *at : *at - '0', &number))
      return pst_null ();
  return pst_integer (number);
}

PstValue
pst_java_parse_decimal (PstValue text, PstArena *arena)
{
  return pst_number_parse (text.text, text.length, arena, &text) ? text : pst_null ();
}

PstValue
pst_java_parse_exact_long (PstValue text, PstArena *arena)
{
  PstValue number = pst_java_parse_long (text);
  gint64 integer;

  if (number.kind != PST_NULL)
    return number;
  number = pst_java_parse_decimal (text, arena);
  return number.kind != PST_NULL && pst_number_to_integer (number, &integer) ? pst_integer (integer)
                                                                             : pst_null ();
}

PstValue
pst_java_parse_double (PstValue text, PstArena *arena)
{
  static GRegex *form;
  PstValue number = pst_java_parse_decimal (text, arena);

  if (number.kind != PST_NULL)
    return pst_double (copysign (pst_number_to_double (number), *text.text == '-' ? -1 : 1));
  if (g_once_init_enter (&form))
    g_once_init_leave (&form, g_regex_new ("\\A[+-]?(?:NaN|Infinity|(?:(?:\\d++\\.?\\d*+|\\.\\d++)"
                                           "(?:[eE][+-]?\\d++)?|0[xX](?:[[:xdigit:]]++\\.?"
                                           "[[:xdigit:]]*+|\\.[[:xdigit:]]++)[pP][+-]?\\d++)"
                                           "[fFdD]?)\\z",
                                           G_REGEX_RAW, 0, NULL));
  if (text.length == 0 || !g_regex_match_full (form, text.text, text.length, 0, 0, NULL, NULL))
    return pst_null ();
  return pst_double (g_ascii_strtod (pst_arena_strndup (arena, text.text, text.length), NULL));
}
