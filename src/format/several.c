/* SPDX-License-Identifier: MIT */
#include "format/several.h"

#include <glib/gi18n.h>

#include "format/format-private.h"

/* Up to the end of the first object or line. */
static gsize
measure_first (const char *text, gsize length, const PstFormatSpec *spec)
{
  gboolean is_json = spec->kind == PST_FORMAT_JSON, is_quoted = FALSE;
  char quote = is_json ? '"' : spec->delimited.quote;
  gssize depth = 0;

  for (gsize i = 0; i < length; i++)
    if (quote && text[i] == quote)
      is_quoted = !is_quoted;
    else if (is_quoted)
      i += is_json && text[i] == '\\';
    else if (is_json && text[i] == '{')
      depth++;
    else if (is_json ? text[i] == '}' && --depth == 0 : text[i] == '\n')
      return i + 1;
  return length;
}

static gboolean
is_blank (const char *text, gsize length)
{
  while (length > 0 && g_ascii_isspace (text[length - 1]))
    length--;
  return length == 0;
}

gboolean
pst_message_decode_several (const PstRecord *text, const PstFormatSpec *spec,
                            const PstSelection *selection, PstArena *arena, PstValue *value,
                            GError **error)
{
  const char *end = text->bytes + text->length;
  PstGathering records = { 0 };
  PstRecord piece = *text;

  if ((spec->kind != PST_FORMAT_JSON && spec->kind != PST_FORMAT_DELIMITED)
      || measure_first (text->bytes, text->length, spec) == text->length)
    return FALSE;
  g_clear_error (error);
  for (; piece.bytes < end; piece.bytes += piece.length)
    {
      piece.length = measure_first (piece.bytes, (gsize) (end - piece.bytes), spec);
      if (is_blank (piece.bytes, piece.length))
        continue;
      if (records.length == PST_MAX_ROWS_PER_RECORD)
        return pst_fail_record (error,
                                _ ("the message holds more than the limit of 65,536 records"));
      if (!pst_format_get (spec->kind)->decode (&piece, spec, selection, arena, value, error))
        {
          g_prefix_error (error, _ ("record %u of the message: "), records.length + 1);
          return FALSE;
        }
      pst_gather (&records, *value, arena);
    }
  *value = pst_gathering_to_array (&records);
  value->flags = PST_VALUE_SEVERAL;
  for (guint i = 0; i < value->length; i++)
    value->flags |= value->items[i].flags & PST_VALUE_DISPUTED;
  return TRUE;
}
