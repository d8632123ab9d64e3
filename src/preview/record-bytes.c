/* SPDX-License-Identifier: MIT */
#include "preview/record-bytes.h"

#include <glib/gi18n.h>

#include "preview/display.h"
#include "preview/record-text.h"
#include "value/text.h"

#define BYTES_PER_LINE 8
#define MAX_HEX_BYTES ((gsize) 32 * 1024)
#define MAX_ENVELOPE_WIDTH 200
#define MAX_HEADERS 20

char *
pst_record_dup_raw (const PstRecord *record)
{
  GString *out = g_string_new (NULL);

  pst_display_append (out, record->bytes, MIN (record->length, PST_RECORD_TEXT_LIMIT),
                      PST_DISPLAY_MANY_LINES);
  if (record->length > PST_RECORD_TEXT_LIMIT)
    g_string_append (out, "…");
  return g_string_free (out, FALSE);
}

char *
pst_record_dup_hex (const PstRecord *record)
{
  GString *out = g_string_new (NULL);
  gsize length = MIN (record->length, MAX_HEX_BYTES);

  for (gsize line = 0; line < length; line += BYTES_PER_LINE)
    {
      g_string_append_printf (out, "%04x ", (guint) line);
      for (gsize i = line; i < line + BYTES_PER_LINE; i++)
        if (i < length)
          g_string_append_printf (out, " %02x", (guchar) record->bytes[i]);
        else
          g_string_append (out, "   ");
      g_string_append (out, "  ");
      for (gsize i = line; i < MIN (line + BYTES_PER_LINE, length); i++)
        g_string_append_c (out, g_ascii_isprint (record->bytes[i]) ? record->bytes[i] : '.');
      g_string_append_c (out, '\n');
    }
  if (length < record->length)
    g_string_append (out, "…");
  return g_string_free (out, FALSE);
}

char *
pst_record_dup_short_place (const PstRecord *record)
{
  g_autofree char *place = pst_record_describe_place (record);
  const char *name = strrchr (place, '/') ? strrchr (place, '/') + 1 : place;

  return pst_display_dup_line (name, strlen (name), MAX_ENVELOPE_WIDTH);
}

static char *
show (PstValue bytes)
{
  return bytes.kind == PST_NULL
             ? g_strdup ("NULL")
             : pst_display_dup_line (bytes.text, bytes.length, MAX_ENVELOPE_WIDTH);
}

char *
pst_record_describe_envelope (const PstRecord *record)
{
  if (record->origin->kind != PST_ORIGIN_PARTITION)
    return g_strdup ("");

  GString *out = g_string_new (NULL);
  g_autofree char *key = show (record->key);
  g_autofree char *time = pst_value_to_text (record->timestamp);

  g_string_append_printf (out, _ ("Key: %s"), key);
  if (record->timestamp.kind != PST_NULL)
    g_string_append_printf (out, _ ("\nTime: %s"), time);
  for (guint i = 0; i < MIN (record->headers.length, MAX_HEADERS); i++)
    {
      g_autofree char *name = show (record->headers.items[i].items[0]);
      g_autofree char *value = show (record->headers.items[i].items[1]);

      g_string_append_printf (out, _ ("\nHeader %s: %s"), name, value);
    }
  if (record->headers.length > MAX_HEADERS)
    g_string_append (out, "\n…");
  return g_string_free (out, FALSE);
}
