/* SPDX-License-Identifier: MIT */
/* What each kind of node means. Calls are in call.c. */

#include <glib/gi18n.h>

#include "transform/budget.h"
#include "transform/difference.h"
#include "transform/item-origins.h"

gboolean
pst_value_is_truthy (PstValue value)
{
  switch (value.kind)
    {
    case PST_NULL:
      return FALSE;
    case PST_BOOLEAN:
      return value.boolean;
    case PST_STRING:
    case PST_BYTES:
    case PST_ARRAY:
    case PST_OBJECT:
      return value.length > 0;
    default:
      return TRUE;
    }
}

/* The null that a node gives for a value of the wrong kind. */
static inline PstValue
miss (PstEvaluator *evaluator, const PstExpr *expr, PstNoticeKind kind, PstValue value, char opener)
{
  if (G_UNLIKELY (value.kind == PST_STRING))
    pst_evaluator_notice_json (evaluator, expr, kind, value, opener);
  return pst_null ();
}

/* NULL if the record has failed, maybe for want of room. */
static inline PstValue *
new_items (PstEvaluator *evaluator, const PstExpr *expr, guint64 length)
{
  if (!pst_evaluator_reserve (evaluator, expr, length * sizeof (PstValue)))
    return NULL;
  return pst_arena_array (evaluator->arena, PstValue, length);
}

static PstValue
list_values (PstEvaluator *evaluator, const PstExpr *expr, PstValue object)
{
  PstValue *items = new_items (evaluator, expr, object.length);

  if (!items)
    return pst_null ();
  for (guint i = 0; i < object.length; i++)
    items[i] = object.members[i].value;
  return pst_items_mapped (evaluator, pst_array (items, object.length), object);
}

static gint64
slice_bound (PstValue bound, gint64 length, gint64 lowest, gint64 unsaid)
{
  if (bound.kind == PST_NULL)
    return unsaid;
  return CLAMP (bound.integer + (bound.integer < 0 ? length : 0), lowest, lowest + length);
}

static PstValue
evaluate_slice (PstEvaluator *evaluator, const PstExpr *expr, PstValue array)
{
  gboolean is_lenient = (expr->flags & PST_EXPR_AS_JACKSON) != 0;

  if (array.kind == PST_OBJECT && is_lenient)
    array = list_values (evaluator, expr, array);
  if (array.kind != PST_ARRAY)
    {
      miss (evaluator, expr, PST_NOTICE_WITHIN_JSON_TEXT, array, '[');
      if (!is_lenient)
        return pst_null ();
      array = pst_array (NULL, 0);
    }

  gint64 length = array.length;
  PstValue given_step = expr->operands[2]->value;
  gint64 step =
      given_step.kind == PST_NULL ? 1 : CLAMP (given_step.integer, -length - 1, length + 1);
  gint64 lowest = step > 0 ? 0 : -1;
  gint64 start = slice_bound (expr->operands[0]->value, length, lowest, step > 0 ? 0 : length - 1);
  gint64 stop = slice_bound (expr->operands[1]->value, length, lowest, step > 0 ? length : -1);

  /* Backwards, the library starts no earlier than at the first item, also if there is none. */
  if (is_lenient && start < 0 && length > 0)
    start = 0;
  else if (is_lenient && start < 0
           && expr->operands[0]->value.integer < (expr->operands[0]->value.kind == PST_NULL)
           && stop < 0)
    PST_DIFFERS (
        evaluator, expr, "%s",
        _ ("LAT’s library would fail the record, since it cannot slice an empty array backwards"));

  gint64 n_items = MAX ((stop - start + step + (step > 0 ? -1 : 1)) / step, 0);
  PstValue *items = new_items (evaluator, expr, (guint64) n_items);

  if (!items)
    return pst_null ();
  for (gint64 i = 0; i < n_items; i++)
    items[i] = array.items[start + i * step];
  return pst_items_sliced (evaluator, pst_array (items, (gsize) n_items), array, start, step);
}

G_GNUC_NO_INLINE static PstValue
open_inner_arrays (PstEvaluator *evaluator, const PstExpr *expr, PstValue array)
{
  guint64 length = 0;

  for (guint i = 0; i < array.length; i++)
    length += array.items[i].kind == PST_ARRAY ? array.items[i].length : 1;

  PstValue *items = new_items (evaluator, expr, length);
  PstValue *next = items;

  if (!items)
    return pst_null ();
  for (guint i = 0; i < array.length; i++)
    if (array.items[i].kind != PST_ARRAY)
      *next++ = array.items[i];
    else
      for (guint j = 0; j < array.items[i].length; j++)
        *next++ = array.items[i].items[j];
  return pst_items_joined (evaluator, pst_array (items, length), array, TRUE);
}

static inline PstValue
flatten (PstEvaluator *evaluator, const PstExpr *expr, PstValue array)
{
  if (G_UNLIKELY (array.kind != PST_ARRAY))
    return miss (evaluator, expr->operands[0], PST_NOTICE_JSON_TEXT, array, '[');
  if (!pst_budget_take_steps (evaluator, expr, array.length))
    return pst_null ();
  for (guint i = 0; i < array.length; i++)
    if (array.items[i].kind == PST_ARRAY)
      return open_inner_arrays (evaluator, expr, array);
  return array;
}

static PstValue
evaluate_flatten (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  return flatten (evaluator, expr, pst_evaluate (evaluator, expr->operands[0], current));
}

static PstValue
evaluate_values (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  PstValue object = pst_evaluate (evaluator, expr->operands[0], current);

  return object.kind == PST_OBJECT
             ? list_values (evaluator, expr, object)
             : miss (evaluator, expr->operands[0], PST_NOTICE_JSON_TEXT, object, '{');
}

/* `losses` is NULL unless origins are kept. */
G_ALWAYS_INLINE static inline PstValue
project (PstEvaluator *evaluator, const PstExpr *expr, PstValue array, guint8 *losses)
{
  PstValue *items = array.kind == PST_ARRAY ? new_items (evaluator, expr, array.length) : NULL;
  const PstExpr *filter = expr->n_operands > 2 ? expr->operands[2] : NULL;
  const PstExpr *body = expr->operands[1];
  guint length = 0;
  PstItemMoves dropped = 0, moves = 0;

  if (!items)
    return miss (evaluator, expr->operands[0], PST_NOTICE_JSON_TEXT, array, '[');
  for (guint i = 0; i < array.length && !evaluator->failure; i++)
    {
      PstItemMoves loss = PST_ITEMS_FILTERED;

      if (G_LIKELY (!filter)
          || pst_value_is_truthy (pst_evaluate (evaluator, filter, array.items[i])))
        {
          PstValue item = pst_evaluate (evaluator, body, array.items[i]);

          if (item.kind != PST_NULL || (expr->flags & PST_EXPR_KEEPS_NULLS))
            {
              items[length++] = item;
              moves = dropped;
              continue;
            }
          loss = PST_ITEMS_WERE_NULL;
        }
      dropped |= loss;
      if (losses)
        losses[i] = (guint8) loss;
    }
  evaluator->moves |= evaluator->last_moves = moves;
  return losses ? pst_origins_thin (evaluator, expr, pst_array (items, length), array, losses)
                : pst_array (items, length);
}

static PstValue
evaluate_projection (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  return project (evaluator, expr, pst_evaluate (evaluator, expr->operands[0], current), NULL);
}

G_GNUC_NO_INLINE static PstValue
project_tracking (PstEvaluator *evaluator, const PstExpr *expr, PstValue array)
{
  return project (evaluator, expr, array,
                  array.kind == PST_ARRAY ? pst_items_new_losses (evaluator, array) : NULL);
}

G_GNUC_NO_INLINE static PstValue
project_implicitly (PstEvaluator *evaluator, const PstExpr *expr, PstValue array)
{
  pst_evaluator_notice (evaluator, expr, PST_NOTICE_IMPLICIT_PROJECTION);
  return project_tracking (evaluator, expr, flatten (evaluator, expr, array));
}

static PstValue
evaluate_chain (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  PstValue left = pst_evaluate (evaluator, expr->operands[0], current);

  if (G_UNLIKELY (left.kind == PST_ARRAY) && (expr->flags & PST_EXPR_MAPS_ARRAYS))
    return project_implicitly (evaluator, expr, left);
  return pst_evaluate (evaluator, expr->operands[1], left);
}

static PstValue
evaluate_construction (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  if (current.kind == PST_NULL && (expr->flags & PST_EXPR_NULL_ON_NULL))
    return pst_null ();

  PstValue *items = new_items (evaluator, expr, expr->n_operands);

  if (!items)
    return pst_null ();
  for (guint i = 0; i < expr->n_operands; i++)
    items[i] = pst_evaluate (evaluator, expr->operands[i], current);

  if (expr->kind == PST_EXPR_ARRAY)
    return pst_array (items, expr->n_operands);
  return pst_object_from_repeated_keys ((PstMember *) items, expr->n_operands / 2);
}

static PstValue
evaluate_literal (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  return expr->value;
}

static PstValue
evaluate_current (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  return current;
}

G_GNUC_NO_INLINE static PstValue
search_for_field (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  const PstMember *member = pst_budget_find_member (evaluator, expr, current, expr->value);

  return member ? member->value : pst_null ();
}

/* A format that follows a selection gives a member the very key that the expression has. */
static PstValue
evaluate_field (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  if (current.kind != PST_OBJECT)
    return miss (evaluator, expr, PST_NOTICE_WITHIN_JSON_TEXT, current, '{');
  for (guint i = 0; current.length <= PST_FEW_KEYS && i < current.length; i++)
    if (current.members[i].key.text == expr->value.text
        && current.members[i].key.length == expr->value.length)
      return pst_value_load (&current.members[i].value);
  return search_for_field (evaluator, expr, current);
}

static PstValue
evaluate_index (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  if (current.kind != PST_ARRAY)
    return miss (evaluator, expr, PST_NOTICE_WITHIN_JSON_TEXT, current, '[');
  return pst_value_get_item (current, expr->value.integer);
}

static PstValue
evaluate_slot (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  return pst_value_load (&evaluator->slots[expr->slot]);
}

static PstValue
evaluate_to_null (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  return pst_null ();
}

PstNodeFunc *const pst_node_funcs[PST_N_EXPR_KINDS] = {
  [PST_EXPR_LITERAL] = evaluate_literal,     [PST_EXPR_CURRENT] = evaluate_current,
  [PST_EXPR_FIELD] = evaluate_field,         [PST_EXPR_INDEX] = evaluate_index,
  [PST_EXPR_SLICE] = evaluate_slice,         [PST_EXPR_CHAIN] = evaluate_chain,
  [PST_EXPR_FLATTEN] = evaluate_flatten,     [PST_EXPR_VALUES] = evaluate_values,
  [PST_EXPR_PROJECT] = evaluate_projection,  [PST_EXPR_ARRAY] = evaluate_construction,
  [PST_EXPR_OBJECT] = evaluate_construction, [PST_EXPR_CALL] = pst_evaluate_call,
  [PST_EXPR_LAMBDA] = evaluate_to_null,      [PST_EXPR_VARIABLE] = evaluate_slot,
  [PST_EXPR_EXPLODED] = evaluate_slot,       [PST_EXPR_UNAVAILABLE] = evaluate_to_null,
};

static PstValue
evaluate_observed (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  const PstMember *member = NULL;
  PstValue value = pst_null ();

  if (expr->kind != PST_EXPR_FIELD)
    value = pst_node_funcs[expr->kind](evaluator, expr, current);
  else if ((member = pst_budget_find_member (evaluator, expr, current, expr->value)))
    value = member->value;
  evaluator->observer (expr, value, member, evaluator->observer_data);
  return value;
}

PstNodeFunc *const pst_observed_node_funcs[PST_N_EXPR_KINDS] = {
  [0 ... PST_N_EXPR_KINDS - 1] = evaluate_observed,
};

static PstValue
evaluate_tracking (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  if (expr->kind == PST_EXPR_PROJECT)
    return project_tracking (evaluator, expr, pst_evaluate (evaluator, expr->operands[0], current));

  PstValue value = pst_node_funcs[expr->kind](evaluator, expr, current);

  return expr->kind == PST_EXPR_CALL || expr->kind == PST_EXPR_ARRAY
                 || expr->kind == PST_EXPR_LITERAL
             ? pst_origins_share (evaluator, expr, current, value)
             : value;
}

PstNodeFunc *const pst_tracking_node_funcs[PST_N_EXPR_KINDS] = {
  [0 ... PST_N_EXPR_KINDS - 1] = evaluate_tracking,
};
