/* SPDX-License-Identifier: MIT */
#include "value/text.h"

#include <math.h>

#include "value/datetime.h"
#include "value/number.h"

#define DESCRIPTION_LENGTH 60

static const char hex_digits[] = "0123456789abcdef";

/* GLib's own append is a call, with checks that cost more than copying a short value. */
static inline char *
make_room (GString *out, gsize size)
{
  gsize length = out->len;

  if (G_UNLIKELY (length + size >= out->allocated_len))
    g_string_truncate (g_string_set_size (out, length + size), length);
  return out->str + length;
}

static inline void
advance (GString *out, gsize length)
{
  out->len += length;
  out->str[out->len] = '\0';
}

static inline void
append (GString *out, const char *text, gsize length)
{
  if (length > 0)
    memcpy (make_room (out, length), text, length);
  advance (out, length);
}

static void
append_escape (GString *out, guchar byte)
{
  static const char letters[] = {
    ['"'] = '"', ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'
  };

  if (letters[byte])
    append (out, (char[]){ '\\', letters[byte] }, 2);
  else
    append (out, (char[]){ '\\', 'u', '0', '0', hex_digits[byte >> 4], hex_digits[byte & 15] }, 6);
}

static void
append_escaped (GString *out, PstValue string)
{
  gsize done = 0;

  if (string.length == 0)
    return;
  if (!(string.flags & PST_VALUE_PLAIN))
    for (gsize i = 0; i < string.length; i++)
      {
        guchar byte = (guchar) string.text[i];

        if (byte >= ' ' && byte != '"' && byte != '\\')
          continue;
        append (out, string.text + done, i - done);
        append_escape (out, byte);
        done = i + 1;
      }
  append (out, string.text + done, string.length - done);
}

static void
append_hex (GString *out, PstValue bytes)
{
  append (out, "0x", 2);
  for (guint i = 0; i < bytes.length; i++)
    {
      guchar byte = (guchar) bytes.text[i];

      append (out, (char[]){ hex_digits[byte >> 4], hex_digits[byte & 15] }, 2);
    }
}

/* Containers stop early once `out` is longer than `limit`. */
static void append_json (GString *out, PstValue value, gsize limit);

static void
append_container (GString *out, PstValue container, gsize limit)
{
  gboolean is_object = container.kind == PST_OBJECT;

  append (out, is_object ? "{" : "[", 1);
  for (guint i = 0; i < container.length && out->len <= limit; i++)
    {
      if (i > 0)
        append (out, ",", 1);
      if (is_object)
        {
          append_json (out, container.members[i].key, limit);
          append (out, ":", 1);
        }
      append_json (out, is_object ? container.members[i].value : container.items[i], limit);
    }
  append (out, is_object ? "}" : "]", 1);
}

void
pst_value_append_text (GString *out, PstValue value)
{
  switch ((PstKind) value.kind)
    {
    case PST_NULL:
      append (out, "null", 4);
      break;
    case PST_BOOLEAN:
      append (out, value.boolean ? "true" : "false", value.boolean ? 4 : 5);
      break;
    case PST_INTEGER:
      advance (out, pst_integer_format (value.integer, make_room (out, PST_NUMBER_TEXT_SIZE)));
      break;
    case PST_DOUBLE:
      advance (out, pst_double_format (value.real, value.flags & PST_VALUE_SINGLE,
                                       make_room (out, PST_NUMBER_TEXT_SIZE)));
      break;
    case PST_DECIMAL:
    case PST_STRING:
      append (out, value.text, value.length);
      break;
    case PST_BYTES:
      append_hex (out, value);
      break;
    case PST_TIMESTAMP:
    case PST_DATE:
    case PST_TIME:
      advance (out, pst_time_format_iso (value, make_room (out, PST_TIME_TEXT_SIZE)));
      break;
    case PST_ARRAY:
    case PST_OBJECT:
      append_container (out, value, G_MAXSIZE);
      break;
    }
}

static gboolean
is_quoted_in_json (PstValue scalar)
{
  if (scalar.kind == PST_DOUBLE)
    return !isfinite (scalar.real);
  return scalar.kind >= PST_STRING;
}

static void
append_json (GString *out, PstValue value, gsize limit)
{
  if (value.kind == PST_ARRAY || value.kind == PST_OBJECT)
    append_container (out, value, limit);
  else if (!is_quoted_in_json (value))
    pst_value_append_text (out, value);
  else
    {
      append (out, "\"", 1);
      if (value.kind == PST_STRING)
        append_escaped (out, value);
      else
        pst_value_append_text (out, value);
      append (out, "\"", 1);
    }
}

void
pst_value_append_json (GString *out, PstValue value)
{
  append_json (out, value, G_MAXSIZE);
}

char *
pst_value_to_json (PstValue value)
{
  GString *out = g_string_new (NULL);

  pst_value_append_json (out, value);
  return g_string_free (out, FALSE);
}

char *
pst_value_to_text (PstValue value)
{
  GString *out = g_string_new (NULL);

  pst_value_append_text (out, value);
  return g_string_free (out, FALSE);
}

PstValue
pst_value_stringify (PstValue value, PstArena *arena)
{
  if (value.kind == PST_STRING)
    return value;
  if (value.kind == PST_DECIMAL)
    return pst_string (value.text, value.length);
  if (value.kind == PST_INTEGER)
    {
      char *text = pst_arena_alloc (arena, PST_NUMBER_TEXT_SIZE);

      return pst_string (text, pst_integer_format (value.integer, text));
    }

  g_autoptr (GString) out = g_string_new (NULL);

  pst_value_append_text (out, value);
  return pst_string_copy (arena, out->str, out->len);
}

char *
pst_value_describe (PstValue value)
{
  const gsize most_bytes = (gsize) 4 * DESCRIPTION_LENGTH;
  GString *out = g_string_new (NULL);

  append_json (out, value, most_bytes);
  if (g_utf8_strlen (out->str, (gssize) MIN (out->len, 2 * most_bytes)) > DESCRIPTION_LENGTH)
    {
      const char *cut = g_utf8_offset_to_pointer (out->str, DESCRIPTION_LENGTH - 1);

      g_string_append (g_string_truncate (out, (gsize) (cut - out->str)), "…");
    }
  return g_string_free (out, FALSE);
}

gboolean
pst_text_is_utf8 (const char *text, gsize length)
{
  const char *stop;

  while (length > 0 && !g_utf8_validate_len (text, length, &stop))
    {
      if (*stop != '\0')
        return FALSE;
      length -= (gsize) (stop + 1 - text);
      text = stop + 1;
    }
  return TRUE;
}

int
pst_compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}
