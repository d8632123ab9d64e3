/* SPDX-License-Identifier: MIT */
#include "convert/translation.h"
#include "value/text.h"

#define ARRAY PST_OR_NULL (PST_TAKES_ARRAY)

static PstPhrase *
as_selector (PstConversion *self, PstPhrase *phrase, const PstPhrase *subject)
{
  phrase->flags |= PST_PHRASE_RAW | PST_PHRASE_SELECTOR;
  return pst_phrase_giving (phrase, subject && !(subject->flags & PST_PHRASE_RAW)
                                        ? PST_KINDS_ALL
                                        : pst_convert_get_field_kinds (self));
}

/* Ours projects over an array, as LAT does. The vendor's is not known to. */
static const PstPhrase *
doubt_dot (PstConversion *self, const PstExpr *field, const PstPhrase *subject)
{
  if (!pst_convert_is_refuted (self, subject, &pst_trait_not_array)
      && pst_evidence_get_first_record (self->evidence))
    return subject;
  return pst_phrase_remark (
      self, subject,
      (PstRemark){ PST_REMARK_ASSUMPTION, field->span,
                   _ ("where a dot follows an array, Ocient’s own system needs [] before it; "
                      "that is written only for fields that all the records show to be arrays") });
}

static const PstPhrase *
select_key (PstConversion *self, const PstExpr *field, const PstPhrase *subject,
            gboolean maps_arrays)
{
  const char *name = pst_convert_get_constant_text (
      self, pst_expr_new_leaf (self->arena, PST_EXPR_LITERAL, field->span, field->value));

  if (!name || !*name)
    return pst_phrase_lacking (self, field, _ ("selecting this key"));

  const PstPhrase *key = pst_phrase_word (self, pst_emitter_quote_name (self->emitter, name));

  if (!subject)
    return as_selector (self, pst_phrase (self, OPERAND, "$%1", key), NULL);
  if (maps_arrays == ((subject->flags & PST_PHRASE_ITEM) != 0))
    subject = pst_convert_assumed (self, subject, &pst_trait_not_array);
  else if (maps_arrays)
    subject = doubt_dot (self, field, subject);
  return as_selector (self, pst_phrase (self, OPERAND, "%>1.%2", subject, key), subject);
}

static guint
count_namesakes (const char *const *names, const char *name)
{
  guint count = 0;

  for (; *names; names++)
    count += g_ascii_strcasecmp (*names, name) == 0;
  return count;
}

static const PstPhrase *
select_delimited_field (PstConversion *self, gint64 index)
{
  const char *name = *self->field_names ? self->field_names[index] : NULL;
  PstPhrase *field =
      pst_phrase_word (self, name && count_namesakes (self->field_names, name) == 1
                                 ? pst_arena_printf (self->arena, "$%s",
                                                     pst_emitter_quote_name (self->emitter, name))
                                 : pst_arena_printf (self->arena, "$%" G_GINT64_FORMAT, index + 1));

  field->flags = PST_PHRASE_RAW;
  return field;
}

static const PstPhrase *
select_index (PstConversion *self, const PstExpr *index, const PstPhrase *subject)
{
  gint64 position = index->value.integer + (index->value.integer >= 0);
  const PstPhrase *number = pst_convert_literal (self, index, pst_integer (position));

  if (!subject)
    return select_delimited_field (self, index->value.integer);
  if (self->stream->format.kind == PST_FORMAT_DELIMITED)
    subject = pst_convert_assumed (self, subject, &pst_trait_array);
  if (position > 0)
    return as_selector (self, pst_phrase (self, OPERAND, "%>1[%2]", subject, number), subject);

  PstPhrase *item = pst_phrase (self, OPERAND, "ELEMENT_AT(%1, %2)",
                                pst_convert_take (self, subject, &pst_trait_array), number);

  item->flags |= PST_PHRASE_RAW;
  return item;
}

static const PstPhrase *
flatten (PstConversion *self, const PstExpr *expr, const PstPhrase *array)
{
  return pst_phrase_giving (
      pst_phrase (self, OPERAND, "FLATTEN(%1)", pst_convert_take (self, array, &pst_trait_array)),
      ARRAY);
}

/* In `xs[].a` the brackets are seldom meant to flatten, and FLATTEN fails on what is no array. */
static const PstPhrase *
flatten_if_need_be (PstConversion *self, const PstProjection *projection, const PstPhrase *array)
{
  const PstPhrase *known = pst_convert_known (self, projection->array, &pst_trait_flat);
  gboolean is_unlikely = projection->each && (array->flags & PST_PHRASE_RAW)
                         && !pst_convert_is_refuted (self, array, &pst_trait_flat);

  if (array != projection->array)
    return known ? known : flatten (self, projection->expr, array);
  return known || is_unlikely ? pst_convert_assumed (self, array, &pst_trait_flat)
                              : flatten (self, projection->expr, array);
}

static const PstPhrase *
apply (PstConversion *self, const char *function, const PstPhrase *array, const PstExpr *lambda)
{
  const char *name = self->level < 3 ? (const char *[]){ "x", "y", "z" }[self->level]
                                     : pst_arena_printf (self->arena, "x%u", self->level);
  PstPhrase *item = pst_phrase_giving (pst_phrase_word (self, name), PST_KINDS_ALL);

  item->flags = PST_PHRASE_ITEM | PST_PHRASE_RAW;

  const PstPhrase *body = pst_convert_for_item (self, lambda, item);

  return pst_phrase_giving (
      pst_phrase (self, OPERAND, "%1(%2, %3 -> %4)", pst_phrase_word (self, function),
                  pst_convert_take (self, array, &pst_trait_array), item,
                  g_str_equal (function, "FILTER") ? pst_convert_if_true (self, body) : body),
      ARRAY);
}

static const PstPhrase *
project (PstConversion *self, const PstProjection *projection)
{
  const PstExpr *each = projection->each;
  const PstExpr *body = each && each->kind == PST_EXPR_LAMBDA ? each->operands[0] : each;
  gboolean drops_null_items = !projection->condition
                              && (each ? pst_convert_is_plain_path (body)
                                       : !(projection->expr->flags & PST_EXPR_KEEPS_NULLS))
                              && projection->expr->kind != PST_EXPR_CALL;
  const PstPhrase *array =
      drops_null_items && projection->array->loose ? projection->array->loose : projection->array;

  if (projection->flattens_first)
    array = flatten_if_need_be (self, projection, array);
  if (projection->condition)
    array = apply (self, "FILTER", array, projection->condition);
  if (!each)
    return pst_convert_take (self, array, &pst_trait_array);
  if (!pst_convert_is_plain_path (body))
    return apply (self, "TRANSFORM", array, each);

  /* After a key, the brackets give null for what is no array. */
  PstPhrase *item = pst_phrase (self, OPERAND, "%>1[]",
                                array->flags & PST_PHRASE_SELECTOR
                                    ? array
                                    : pst_convert_assumed (self, array, &pst_trait_array));

  item->flags |= PST_PHRASE_ITEM | PST_PHRASE_RAW;
  return pst_phrase (self, PROJECTION, "%1",
                     pst_convert_for_item (self, each, pst_phrase_giving (item, PST_KINDS_ALL)));
}

static const PstPhrase *
drop_nulls (PstConversion *self, const PstPhrase *array)
{
  if (array->loose)
    return array;

  PstPhrase *compact = pst_phrase (self, OPERAND, "ARRAY_COMPACT(%1)", array);

  compact->flags |= PST_PHRASE_COMPACT;
  compact->loose = array;
  return pst_phrase_giving (compact, ARRAY);
}

static const PstPhrase *
cast (PstConversion *self, const PstType *type, const PstPhrase *value, const PstPhrase *model)
{
  const char *name = pst_emitter_keep (self->emitter, pst_type_to_string (type));

  if (type->kind == PST_TYPE_VARCHAR && !pst_convert_is_refuted (self, model, &pst_trait_text))
    return value;
  if (type->kind == PST_TYPE_ARRAY)
    return pst_phrase (self, OPERAND, "CAST(%1 AS %2)", value, pst_phrase_word (self, name));
  return pst_convert_write_call (self, type->kind == PST_TYPE_VARCHAR ? "CHAR" : name, &value, 1);
}

static const PstPhrase *
wrap (PstConversion *self, const char *pattern, const PstPhrase *phrase)
{
  PstPhrase *wrapped = pst_phrase (self, OPERAND, pattern, phrase);

  wrapped->origin = phrase->origin;
  wrapped->flags |= phrase->flags & PST_PHRASE_COMPACT;
  return pst_phrase_giving (wrapped, phrase->kinds);
}

/* The vendor reads every field as text. DECIMAL keeps each digit, but would make a double exact. */
static const PstPhrase *
cast_raw (PstConversion *self, const PstPhrase *phrase, const PstTrait *trait)
{
  if (pst_convert_is_only (phrase, PST_KIND_BOOLEAN))
    return wrap (self, "BOOLEAN(%1)", phrase);
  if (pst_convert_is_only (phrase, PST_KIND_WHOLE))
    return wrap (self, "BIGINT(%1)", phrase);
  if (pst_convert_is_only (phrase, PST_TAKES_NUMBER))
    return wrap (self,
                 phrase->kinds & pst_convert_get_field_kinds (self) & PST_KIND_DOUBLE
                     ? "TO_NUMBER(%1)"
                     : "DECIMAL(%1)",
                 phrase);
  if (pst_convert_is_only (phrase, PST_TAKES_ARRAY) && (phrase->flags & PST_PHRASE_SELECTOR))
    return wrap (self, "%1[]", phrase);
  return phrase;
}

const PstConvertDialect pst_convert_ocient = {
  .is_sql = TRUE,
  .converts_text = TRUE,
  .concat_skips_nulls = TRUE,
  .time_patterns = PST_TIME_PATTERNS_OCIENT,
  .can_name_java_patterns = TRUE,
  .translate_logic = pst_convert_sql_logic,
  .paths = { select_key, select_index, flatten, project, drop_nulls },
  .cast = cast,
  .cast_raw = cast_raw,
};
