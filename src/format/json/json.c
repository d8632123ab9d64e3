/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "format/json/json-framing.h"
#include "format/json/json-parser.h"
#include "value/text.h"

static void
report (const PstRecord *record, const char *text, const PstJsonError *problem, GError **error)
{
  g_autofree char *before = g_strndup (text, problem->offset);
  PstLocation place = pst_text_locate (before, problem->offset);

  if (record->length == 0)
    g_set_error_literal (error, PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_RECORD,
                         _ ("the message is empty"));
  else if (!pst_text_is_utf8 (record->bytes, record->length))
    pst_fail_record (error, _ ("the record is not UTF-8; %s"), pst_format_advise_charset ());
  else if (place.line == 1)
    g_set_error (error, PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_RECORD,
                 _ ("invalid JSON at character %u: %s"), place.column, problem->message);
  else
    g_set_error (error, PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_RECORD,
                 _ ("invalid JSON at line %lld, column %u: %s"),
                 (long long) MAX (record->line, 1) + place.line - 1, place.column,
                 problem->message);
}

static gboolean
decode (const PstRecord *record, const PstFormatSpec *spec, const PstSelection *selection,
        PstArena *arena, PstValue *value, GError **error)
{
  gsize bom = strlen (PST_UTF8_BOM);
  gsize start = record->length >= bom && memcmp (record->bytes, PST_UTF8_BOM, bom) == 0 ? bom : 0;
  PstJsonError problem;

  if (!pst_json_parse (record->bytes + start, record->length - start, selection, arena, value,
                       &problem))
    {
      report (record, record->bytes + start, &problem, error);
      return FALSE;
    }
  if (G_LIKELY (problem.disputed.kind == PST_NULL))
    return TRUE;
  /* That matters only to a pipeline that reads the key. */
  value->flags |= PST_VALUE_DISPUTED;
  return !selection
         || pst_fail_record (error,
                             _ ("the key “%.*s” comes twice in one object, with different values; "
                                "remove one of them"),
                             (int) problem.disputed.length, problem.disputed.text);
}

const PstFormat pst_json_format = {
  .name = "JSON",
  .is_text = TRUE,
  .state_size = sizeof (PstJsonFraming),
  .cut = pst_json_cut,
  .decode = decode,
};
