/* SPDX-License-Identifier: MIT */
#include "format/parquet/extent.h"

#include <glib/gi18n.h>

#include "format/format-private.h"
#include "format/json/json-parser.h"
#include "value/text.h"

static PstValue
describe (const PstSelection *selection, PstArena *arena)
{
  PstGathering members = { 0 };

  if (selection->whole)
    return pst_boolean (TRUE);
  for (const PstSelection *field = selection->fields; field; field = field->next)
    pst_gather_member (&members, field->key, describe (field, arena), arena);
  return pst_gathering_to_object (&members);
}

GBytes *
pst_parquet_describe_extent (const PstSelection *selection)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  char *text = pst_value_to_json (describe (selection, arena));

  return g_bytes_new_take (text, strlen (text));
}

/* If not, the decoder has the path of what is missing. */
static gboolean
covers (PstValue extent, const PstSelection *selection, PstDecoder *missing)
{
  if (extent.kind == PST_BOOLEAN)
    return TRUE;
  for (const PstSelection *field = selection->fields; field; field = field->next)
    {
      const PstMember *held = pst_value_find_member (extent, field->key);

      if (!held || !covers (held->value, field, missing))
        {
          pst_decoder_blame (missing, field->key);
          return FALSE;
        }
    }
  return !selection->whole;
}

gboolean
pst_origin_holds_selection (const PstOrigin *origin, const PstFormatSpec *spec,
                            const PstSelection *selection, GError **error)
{
  if (spec->kind != PST_FORMAT_PARQUET || !origin->header)
    return TRUE;

  g_autoptr (PstArena) arena = pst_arena_new ();
  PstValue header = pst_origin_get_header (origin);
  PstDecoder missing = { .arena = arena };
  PstJsonError problem;
  PstValue extent;

  return (pst_json_parse (header.text, header.length, NULL, arena, &extent, &problem)
          && covers (extent, selection, &missing))
         || pst_fail_record (error,
                             _ ("the row was read with only the columns that its pipeline used, "
                                "and so without “%s”. Sample its file again; or, to replay it, "
                                "take that field out of the pipeline or load the file anew"),
                             missing.path ? missing.path : _ ("the others"));
}
