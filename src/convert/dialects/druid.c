/* SPDX-License-Identifier: MIT */
/* Druid reads each top-level field as a declared type. One that the sample does not show to be
 * plain text or a number is read as JSON, which keeps whatever it holds. */

#include "language/sql/druid.h"
#include "convert/translation.h"
#include "transform/functions/json-path.h"
#include "value/text.h"

#define JSON_TYPE "TYPE('COMPLEX<json>')"
#define ARRAY PST_OR_NULL (PST_TAKES_ARRAY)

static const char *
name_type (PstTypeKind type)
{
  return type == PST_TYPE_VARCHAR   ? "VARCHAR"
         : type == PST_TYPE_BIGINT  ? "BIGINT"
         : type == PST_TYPE_DOUBLE  ? "DOUBLE"
         : type == PST_TYPE_BOOLEAN ? "BOOLEAN"
                                    : JSON_TYPE;
}

PstPhrase *
pst_convert_druid_read_input (PstConversion *self, const char *name, const char *type,
                              const char *path)
{
  return pst_phrase_remark (
      self, pst_phrase_word (self, pst_emitter_quote_name (self->emitter, name)),
      (PstRemark){ PST_REMARK_INPUT, .text = name, .input_type = type, .input_path = path });
}

static PstPhrase *
as_json (PstPhrase *phrase, const PstPhrase *document, const char *path)
{
  phrase->flags |= PST_PHRASE_RAW;
  phrase->type = PST_TYPE_JSON;
  phrase->document = document;
  phrase->path = path;
  return phrase;
}

static PstPhrase *
as_document (PstConversion *self, const PstPhrase *phrase)
{
  return as_json (pst_phrase_copy (self, phrase), phrase, "$");
}

static gboolean
is_in_every_record (PstConversion *self, PstValue key, const PstTrait *trait)
{
  PstValue records = pst_evidence_get_records (self->evidence);
  gboolean is_shown = FALSE;

  for (guint i = 0; i < records.length; i++)
    {
      const PstMember *member = pst_value_find_member (records.items[i], key);

      if (member && !pst_trait_holds (trait, member->value))
        return FALSE;
      is_shown |= member && member->value.kind != PST_NULL;
    }
  return is_shown;
}

static const PstPhrase *
read_field (PstConversion *self, const PstExpr *field, const char *name)
{
  static const struct
  {
    const PstTrait *trait;
    PstTypeKind type;
  } types[] = { { &pst_trait_text, PST_TYPE_VARCHAR },
                { &pst_trait_whole, PST_TYPE_BIGINT },
                { &pst_trait_fits_double, PST_TYPE_DOUBLE } };
  gboolean is_delimited = self->stream->format.kind == PST_FORMAT_DELIMITED;

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (is_delimited || is_in_every_record (self, field->value, types[i].trait))
      {
        PstPhrase *input =
            pst_convert_druid_read_input (self, name, name_type (types[i].type), NULL);

        input->type = types[i].type;
        input->kinds = types[i].trait->kinds & pst_convert_get_field_kinds (self);
        return is_delimited ? input
                            : pst_phrase_remark (
                                self, input,
                                (PstRemark){ PST_REMARK_SEEN, field->span,
                                             pst_arena_printf (self->arena, _ ("%s is %s"), name,
                                                               _ (types[i].trait->words)) });
      }
  return pst_phrase_giving (
      as_document (self, pst_convert_druid_read_input (self, name, JSON_TYPE, NULL)),
      pst_convert_get_field_kinds (self));
}

const char *
pst_convert_druid_write_step (PstConversion *self, PstValue key_or_index)
{
  const char *text = pst_emitter_keep (self->emitter, pst_value_to_text (key_or_index));

  if (key_or_index.kind == PST_INTEGER)
    return pst_arena_printf (self->arena, "[%s]", text);
  if (strlen (text) != key_or_index.length || strchr (text, '\''))
    return NULL;
  return pst_arena_printf (
      self->arena,
      g_regex_match_simple ("\\A[A-Za-z_]\\w*\\z", text, G_REGEX_RAW, 0) ? ".%s" : "['%s']", text);
}

static const PstPhrase *
step_into (PstConversion *self, const PstExpr *step, const PstPhrase *subject)
{
  const char *written = pst_convert_druid_write_step (self, step->value);

  if (!subject->document || !written)
    return pst_phrase_lacking (self, step, _ ("this step into a value that is not JSON"));

  const char *path = pst_arena_printf (self->arena, "%s%s", subject->path, written);
  PstPhrase *query = pst_phrase (self, OPERAND, "JSON_QUERY(%1, %2)", subject->document,
                                 pst_convert_text (self, path));

  return pst_phrase_giving (as_json (query, subject->document, path),
                            pst_convert_get_field_kinds (self));
}

static const PstPhrase *
select_key (PstConversion *self, const PstExpr *field, const PstPhrase *subject,
            gboolean maps_arrays)
{
  const char *name = pst_emitter_keep (self->emitter, pst_value_to_text (field->value));

  if (subject)
    return step_into (self, field,
                      maps_arrays ? pst_convert_assumed (self, subject, &pst_trait_not_array)
                                  : subject);
  if (!*name || strlen (name) != field->value.length || g_str_equal (name, PST_DRUID_TIME_COLUMN))
    return pst_phrase_lacking (self, field, _ ("selecting this key"));
  return read_field (self, field, name);
}

const PstPhrase *
pst_convert_druid_cast (PstConversion *self, const PstPhrase *phrase, PstTypeKind type)
{
  if (phrase->type == type)
    return phrase;

  const PstPhrase *name = pst_phrase_word (self, name_type (type));
  PstPhrase *typed =
      phrase->document ? pst_phrase (self, OPERAND,
                                     type == PST_TYPE_VARCHAR ? "JSON_VALUE(%1, %2)"
                                                              : "JSON_VALUE(%1, %2 RETURNING %3)",
                                     phrase->document, pst_convert_text (self, phrase->path), name)
                       : pst_phrase (self, OPERAND, "CAST(%1 AS %2)", phrase, name);

  typed->origin = phrase->origin;
  typed->type = type;
  return pst_phrase_giving (typed, phrase->kinds);
}

const PstPhrase *
pst_convert_druid_take_for_unnest (PstConversion *self, const PstPhrase *phrase)
{
  if (!phrase->document)
    return pst_convert_assumed (self, phrase, &pst_trait_array);

  PstPhrase *array = pst_phrase (self, OPERAND, "JSON_QUERY_ARRAY(%1, %2)", phrase->document,
                                 pst_convert_text (self, phrase->path));

  array->origin = phrase->origin;
  return pst_phrase_giving (array, phrase->kinds);
}

const PstPhrase *
pst_convert_druid_name_item (PstConversion *self)
{
  PstPhrase *item = as_document (self, pst_phrase_word (self, "\"unnested\".\"item\""));

  return pst_phrase_giving (item, pst_convert_get_field_kinds (self) | PST_KINDS_JSON);
}

static const PstPhrase *
flatten (PstConversion *self, const PstExpr *expr, const PstPhrase *array)
{
  return pst_convert_assumed (self, pst_convert_assumed (self, array, &pst_trait_array),
                              &pst_trait_flat);
}

static const PstRemark *
find_input (const PstPhrase *phrase)
{
  for (const PstRemark *remark = phrase ? phrase->remarks : NULL; remark; remark = remark->next)
    if (remark->kind == PST_REMARK_INPUT)
      return remark;
  return NULL;
}

/* In jq, a step that meets the wrong kind of value gives none. */
static const char *
write_jq_steps (PstConversion *self, const char *path)
{
  const char *written = "";
  PstValue steps;

  pst_json_path_parse (pst_cstring (path), PST_JSON_PATH_FUNCTION, self->arena, &steps);
  for (guint i = 0; i < steps.length; i++)
    written =
        pst_arena_printf (self->arena, "%s[%s]?", written,
                          pst_emitter_keep (self->emitter, pst_value_to_json (steps.items[i])));
  return written;
}

/* Outside UNNEST, only a flattenSpec can go into each item. JsonPath would keep the nulls. */
static const PstPhrase *
read_from_each (PstConversion *self, const PstExpr *expr, const PstPhrase *array,
                const PstPhrase *item)
{
  const PstRemark *input = find_input (array->document);
  const char *first = input ? pst_convert_druid_write_step (self, pst_cstring (input->text)) : NULL;

  if (!first || input->input_path || !item->document || find_input (item->document)
      || self->stream->format.kind == PST_FORMAT_PARQUET)
    return pst_phrase_lacking (self, expr, _ ("this projection"));

  const char *path =
      pst_arena_printf (self->arena, "$%s%s[*]%s", first, array->path + 1, item->path + 1);
  const char *query = pst_arena_printf (
      self->arena, "(.%s | select(type == \"array\") | map(.%s | values)) // null",
      write_jq_steps (self, pst_arena_printf (self->arena, "$%s%s", first, array->path + 1)),
      write_jq_steps (self, item->path));
  PstPhrase *column =
      pst_convert_druid_read_input (self, path + 1 + (path[1] == '.'), JSON_TYPE, query);

  for (guint i = 0; i < 2; i++)
    for (const PstRemark *remark = (i ? item : array)->document->remarks; remark;
         remark = remark->next)
      if (remark->kind != PST_REMARK_INPUT)
        column = pst_phrase_remark (self, column, *remark);
  column = as_document (self, column);
  column->flags |= PST_PHRASE_COMPACT;
  return pst_phrase_giving (column, ARRAY);
}

static const PstPhrase *
project (PstConversion *self, const PstProjection *projection)
{
  const PstPhrase *array = projection->array;

  if (projection->condition || self->level > 0)
    return pst_phrase_lacking (self, projection->expr, _ ("this projection"));
  if (projection->flattens_first)
    array = pst_convert_assumed (self, array, &pst_trait_flat);

  const PstPhrase *item =
      projection->each
          ? pst_convert_for_item (self, projection->each, pst_convert_druid_name_item (self))
          : pst_convert_druid_name_item (self);
  PstPhrase *whole = pst_convert_keep_nulls_by_assumption (
      self, projection->expr, read_from_each (self, projection->expr, array, item));

  whole->array = pst_convert_assumed (self, array, &pst_trait_array);
  whole->item = item;
  return whole;
}

static const PstPhrase *
drop_nulls (PstConversion *self, const PstPhrase *array)
{
  if (!array->loose)
    return pst_convert_assumed (self, array, &pst_trait_compact);

  PstPhrase *compact = pst_phrase_copy (self, array->loose);

  compact->array = array->item->origin
                       ? array->array
                       : pst_convert_assumed (self, array->array, &pst_trait_compact);
  compact->item = pst_convert_assumed (self, array->item, &pst_trait_present);
  return compact;
}

static const PstPhrase *
cast (PstConversion *self, const PstType *type, const PstPhrase *value, const PstPhrase *model)
{
  guint kinds = pst_convert_get_type_kinds (type);
  gboolean is_millis =
      kinds & PST_KIND_TIMESTAMP && pst_convert_known (self, model, &pst_trait_whole);

  if (kinds & PST_KIND_TIMESTAMP)
    return pst_phrase (
        self, OPERAND, is_millis ? "MILLIS_TO_TIMESTAMP(%1)" : "TIME_PARSE(%1)",
        pst_convert_druid_cast (self, value, is_millis ? PST_TYPE_BIGINT : PST_TYPE_VARCHAR));
  if (pst_convert_is_number_type (type))
    return pst_convert_druid_cast (self, value,
                                   kinds == pst_trait_whole.kinds
                                           || (type->kind == PST_TYPE_DECIMAL
                                               && pst_convert_known (self, model, &pst_trait_whole))
                                       ? PST_TYPE_BIGINT
                                       : PST_TYPE_DOUBLE);
  return kinds & (PST_KIND_BOOLEAN | PST_TAKES_STRING) ? pst_convert_druid_cast (
             self, value, kinds & PST_KIND_BOOLEAN ? PST_TYPE_BOOLEAN : PST_TYPE_VARCHAR)
                                                       : value;
}

static const PstPhrase *
cast_raw (PstConversion *self, const PstPhrase *phrase, const PstTrait *trait)
{
  const PstPhrase *whole = pst_convert_known (self, phrase, &pst_trait_whole);

  if (trait == &pst_trait_printable || pst_convert_is_only (phrase, PST_TAKES_STRING))
    return pst_convert_druid_cast (self, phrase, PST_TYPE_VARCHAR);
  if (pst_convert_is_only (phrase, PST_KIND_BOOLEAN))
    return pst_convert_druid_cast (self, phrase, PST_TYPE_BOOLEAN);
  if (pst_convert_is_only (phrase, PST_TAKES_ARRAY))
    return pst_convert_druid_take_for_unnest (self, phrase);
  if (!pst_convert_is_only (phrase, PST_TAKES_NUMBER))
    return phrase;
  return whole ? pst_convert_druid_cast (self, whole, PST_TYPE_BIGINT)
               : pst_convert_druid_cast (self,
                                         pst_convert_assumed (self, phrase, &pst_trait_fits_double),
                                         PST_TYPE_DOUBLE);
}

static const PstPhrase *
fit_column (PstConversion *self, const PstPhrase *value, const char *column)
{
  static const PstTrait storable = { N_ ("neither a time nor a boolean"),
                                     PST_KINDS_ALL & ~(PST_KINDS_TIME | PST_KIND_BOOLEAN) };
  static const PstTrait moment = { N_ ("a timestamp, and never null"), PST_KIND_TIMESTAMP };

  if (g_str_equal (column, PST_DRUID_TIME_COLUMN))
    return pst_convert_assumed (self, value, &moment);
  if (value->kinds != PST_KIND_NULL && !(value->kinds & storable.kinds & ~PST_KIND_NULL))
    return pst_phrase_refusal (
        self, value->origin,
        value->kinds & PST_KIND_BOOLEAN
            ? _ ("Druid would store this boolean as 0 or 1; write it as a number or as text first")
            : _ ("Druid would store this time as a number; name the column __time, or make it "
                 "milliseconds first"));
  return value->document ? pst_convert_take_branch (self, value)
                         : pst_convert_assumed (self, value, &storable);
}

const PstConvertDialect pst_convert_druid = {
  .is_sql = TRUE,
  .is_typed = TRUE,
  .unnests = TRUE,
  .counts_utf16 = TRUE,
  .split_drops_empty_end = TRUE,
  .time_patterns = PST_TIME_PATTERNS_JODA,
  .translate_logic = pst_convert_sql_logic,
  .paths = { select_key, step_into, flatten, project, drop_nulls },
  .cast = cast,
  .cast_raw = cast_raw,
  .fit_column = fit_column,
};
