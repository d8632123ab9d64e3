/* SPDX-License-Identifier: MIT */
/* Takes each dialect's paths and array functions apart into the five steps of a PstPathWriter. */

#include "convert/translation.h"
#include "transform/function.h"

PstPhrase *
pst_convert_keep_nulls_by_assumption (PstConversion *self, const PstExpr *expr,
                                      const PstPhrase *loose)
{
  PstPhrase *whole = pst_phrase_copy (self, loose);

  whole->origin = expr;
  whole->flags &= ~PST_PHRASE_COMPACT;
  whole = pst_phrase_copy (self, pst_convert_assumed (self, whole, &pst_trait_compact));
  whole->loose = loose;
  return whole;
}

static const PstPhrase *
project (PstConversion *self, const PstProjection *projection, gboolean keeps_nulls)
{
  const PstPathWriter *writer = &self->to->paths;
  PstPhrase *array = pst_phrase_copy (self, writer->project (self, projection));

  array->origin = keeps_nulls ? projection->expr : NULL;
  array->kinds = PST_OR_NULL (PST_TAKES_ARRAY);
  return keeps_nulls ? array : writer->drop_nulls (self, array);
}

static const PstPhrase *
translate_projection (PstConversion *self, const PstExpr *expr)
{
  const PstExpr *array = expr->operands[0];
  gboolean flattens = array->kind == PST_EXPR_FLATTEN && !self->from->is_sql;
  PstProjection projection = {
    expr,
    pst_convert_expr (self, flattens ? array->operands[0] : array),
    expr->operands[1]->kind == PST_EXPR_CURRENT ? NULL : expr->operands[1],
    expr->n_operands > 2 ? expr->operands[2] : NULL,
    flattens,
  };

  return project (self, &projection, (expr->flags & PST_EXPR_KEEPS_NULLS) != 0);
}

static gboolean
reads_current (const PstExpr *expr, gpointer data)
{
  return expr->kind == PST_EXPR_CURRENT || expr->kind == PST_EXPR_FIELD
         || expr->kind == PST_EXPR_INDEX || expr->kind == PST_EXPR_SLICE;
}

static const PstPhrase *
translate_chain (PstConversion *self, const PstExpr *expr)
{
  const PstExpr *step = expr->operands[1];
  const PstPhrase *subject = expr->operands[0]->kind == PST_EXPR_CURRENT && !self->current.phrase
                                 ? NULL
                                 : pst_convert_expr (self, expr->operands[0]);

  if (subject && !pst_expr_find (step, reads_current, NULL))
    return pst_phrase_lacking (self, expr, _ ("a pipe that drops its left side"));
  if (!subject || !(expr->flags & PST_EXPR_MAPS_ARRAYS))
    return pst_convert_against (self, step, subject);

  const PstPhrase *array =
      subject->kinds == PST_KIND_NULL ? NULL : pst_convert_known (self, subject, &pst_trait_array);

  if (array)
    return project (self, &(PstProjection){ expr, array, step, .flattens_first = TRUE }, FALSE);
  if (step->kind == PST_EXPR_FIELD)
    return self->to->paths.select_key (self, step, subject, TRUE);
  return pst_convert_against (self, step,
                              pst_convert_assumed (self, subject, &pst_trait_not_array));
}

static gboolean
find_field (const PstConversion *self, PstValue name, guint *position)
{
  const char *const *dropped = self->stream->format.delimited.dropped_names;

  for (*position = 0; self->field_names[*position]; (*position)++)
    if (pst_text_equal (name, pst_cstring (self->field_names[*position])))
      return name.length > 0
             && !(dropped && g_strv_contains (dropped, self->field_names[*position]));
  return FALSE;
}

/* Ocient selects delimited fields by position, and the others by name. */
static const PstPhrase *
select_delimited_field (PstConversion *self, const PstExpr *step)
{
  const PstDelimitedSpec *spec = &self->stream->format.delimited;
  PstExpr *other = pst_expr_copy (self->arena, step, step->span);
  gboolean by_position = self->emitter->dialect->selects_by_position;
  guint position;

  if ((step->kind == PST_EXPR_FIELD) != (spec->names || spec->named_by_header)
      || (step->kind == PST_EXPR_INDEX && step->value.integer < 0))
    return pst_phrase_lacking (self, step, _ ("this way of selecting a delimited field"));
  if (!self->field_names)
    return pst_phrase_word (self, "$1"); /* the format has been refused */
  if (step->kind == PST_EXPR_FIELD && by_position)
    {
      if (!find_field (self, step->value, &position))
        return pst_convert_literal (self, step, pst_null ());
      other->value = pst_integer (position);
    }
  else if (step->kind == PST_EXPR_INDEX && !by_position)
    other->value = pst_cstring (self->field_names[step->value.integer]);
  return by_position ? self->to->paths.select_index (self, other, NULL)
                     : self->to->paths.select_key (self, other, NULL, FALSE);
}

static const PstPhrase *
translate_step (PstConversion *self, const PstExpr *step)
{
  const PstPathWriter *writer = &self->to->paths;
  const PstPhrase *subject = self->current.phrase;

  if (!self->to->is_sql && self->current.level != self->level)
    return pst_phrase_lacking (self, step, _ ("using an outer value inside a lambda"));
  if (!subject && self->stream->format.kind == PST_FORMAT_DELIMITED)
    return pst_phrase_giving (pst_phrase_copy (self, select_delimited_field (self, step)),
                              pst_convert_get_field_kinds (self));
  if (step->kind == PST_EXPR_FIELD)
    return writer->select_key (self, step, subject, FALSE);
  return subject
             ? writer->select_index (self, step, subject)
             : pst_phrase_lacking (self, step, _ ("selecting from the whole record by position"));
}

static const PstPhrase *
translate_slice (PstConversion *self, const PstExpr *slice)
{
  PstValue start = slice->operands[0]->value;
  PstValue stop = slice->operands[1]->value;
  const char *pattern = pst_convert_spell (self, .ocient = "ARRAY_CAP(%1, %2)");

  if (!pattern || !self->current.phrase || slice->operands[2]->value.kind != PST_NULL
      || start.integer != 0 || stop.integer <= 0)
    return pst_phrase_lacking (self, slice, _ ("this slice"));
  /* A slice of null is empty. */
  return pst_phrase_giving (
      pst_phrase (self, OPERAND, "COALESCE(%1, ARRAY[])",
                  pst_phrase (self, OPERAND, pattern,
                              pst_convert_take (self, self->current.phrase, &pst_trait_array),
                              pst_convert_literal (self, slice, stop))),
      PST_TAKES_ARRAY);
}

static const PstPhrase *
translate_array (PstConversion *self, const PstExpr *expr)
{
  const PstPhrase **items = pst_convert_operands (self, expr);
  const PstPhrase *subject = expr->flags & PST_EXPR_NULL_ON_NULL ? self->current.phrase : NULL;
  gboolean are_texts = expr->n_operands > 0;

  if (!self->to->is_sql && expr->n_operands == 0)
    return pst_convert_literal (self, expr, pst_array (NULL, 0));
  /* Its brackets give null for a null item. */
  if (!self->to->is_sql && self->level > 0 && !subject)
    return pst_phrase_lacking (self, expr, _ ("making an array inside a lambda"));
  pst_convert_take_branches (self, items, expr->n_operands);

  PstPhrase *array = pst_phrase (self, OPERAND, !self->to->is_sql ? "[%1]" : "ARRAY[%1]",
                                 pst_phrase_list (self, items, expr->n_operands));

  for (guint i = 0; self->to->is_typed && i < expr->n_operands && are_texts; i++)
    are_texts = !items[i]->document && pst_convert_is_only (items[i], PST_TAKES_STRING);
  array->type = self->to->is_typed && are_texts ? PST_TYPE_ARRAY : PST_TYPE_ANY;
  if (!subject)
    return pst_phrase_giving (array, PST_TAKES_ARRAY);
  return pst_phrase_giving (
      pst_phrase_copy (self,
                       !self->to->is_sql
                           ? pst_convert_pass_nulls (self, array, &subject, 1)
                           : pst_phrase (self, OPERAND, "CASE WHEN %1 THEN %2 END",
                                         pst_convert_test_for_null (self, subject, FALSE), array)),
      PST_OR_NULL (PST_TAKES_ARRAY));
}

static const PstPhrase *
translate_object (PstConversion *self, const PstExpr *expr)
{
  const PstPhrase **parts = pst_convert_operands (self, expr);
  const PstPhrase *subject = expr->flags & PST_EXPR_NULL_ON_NULL ? self->current.phrase : NULL;

  for (guint i = 1; i < expr->n_operands; i += 2)
    parts[i] = pst_convert_take_branch (self, parts[i]);

  PstPhrase *object = pst_convert_druid_write_object (self, parts, expr->n_operands);

  if (subject)
    object = pst_phrase (self, OPERAND, "CASE WHEN %1 THEN %2 END",
                         pst_convert_test_for_null (self, subject, FALSE), object);
  pst_convert_druid_make_document (self, object);
  return pst_phrase_giving (object, PST_TAKES (PST_OBJECT) | (subject ? PST_KIND_NULL : 0));
}

/* FILTER inside TRANSFORM is one projection to JMESPath. */
static const PstPhrase *
translate_lambda_call (PstConversion *self, const PstExpr *call)
{
  gboolean transforms = pst_convert_is_call (call, "TRANSFORM");
  const PstExpr *array = call->operands[0];
  PstProjection projection = { call, .each = transforms ? call->operands[1] : NULL,
                               .condition = transforms ? NULL : call->operands[1] };

  if (transforms && pst_convert_is_call (array, "FILTER"))
    {
      projection.condition = array->operands[1];
      array = array->operands[0];
    }
  projection.array = pst_convert_assumed (self, pst_convert_expr (self, array), &pst_trait_array);
  return project (self, &projection, TRUE);
}

static const PstPhrase *
translate_array_call (PstConversion *self, const PstExpr *call)
{
  const PstPathWriter *writer = &self->to->paths;

  if (pst_convert_is_call (call, "map"))
    return project (
        self,
        &(PstProjection){
            call,
            pst_convert_require (
                self, pst_convert_assumed (self, pst_convert_expr (self, call->operands[1]),
                                           &pst_trait_array)),
            call->operands[0] },
        TRUE);
  if (pst_convert_is_call (call, "TRANSFORM") || pst_convert_is_call (call, "FILTER"))
    return translate_lambda_call (self, call);
  if (!pst_convert_is_call (call, "[]") && !pst_convert_is_call (call, "FLATTEN")
      && !pst_convert_is_call (call, "ARRAY_COMPACT"))
    return NULL;

  const PstPhrase *array =
      pst_convert_assumed (self, pst_convert_expr (self, call->operands[0]), &pst_trait_array);

  return pst_convert_is_call (call, "[]")        ? array
         : pst_convert_is_call (call, "FLATTEN") ? writer->flatten (self, call, array)
                                                 : writer->drop_nulls (self, array);
}

const PstPhrase *
pst_convert_path (PstConversion *self, const PstExpr *expr)
{
  switch (expr->kind)
    {
    case PST_EXPR_FIELD:
    case PST_EXPR_INDEX:
      return translate_step (self, expr);
    case PST_EXPR_SLICE:
      return translate_slice (self, expr);
    case PST_EXPR_CHAIN:
      return translate_chain (self, expr);
    case PST_EXPR_FLATTEN:
      return self->to->paths.flatten (self, expr, pst_convert_expr (self, expr->operands[0]));
    case PST_EXPR_PROJECT:
      return translate_projection (self, expr);
    case PST_EXPR_ARRAY:
      return translate_array (self, expr);
    case PST_EXPR_CALL:
      return translate_array_call (self, expr);
    case PST_EXPR_VALUES:
      return pst_phrase_lacking (self, expr, _ ("listing the values of an object"));
    default:
      return self->to->is_typed ? translate_object (self, expr)
                                : pst_phrase_lacking (self, expr, _ ("making an object"));
    }
}
