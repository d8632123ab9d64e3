/* SPDX-License-Identifier: MIT */
#include "transform/budget.h"

#include <glib/gi18n.h>

#include "value/bounds.h"

#define BYTES_PER_STEP 8

void
pst_budget_refuse_steps (PstEvaluator *evaluator, const PstExpr *expr)
{
  pst_evaluator_fail (evaluator, expr, pst_null (),
                      _ ("the work on one record exceeds the limit of 50,000,000 steps plus 32 for "
                         "each of its bytes"));
}

gboolean
pst_budget_go_through (PstEvaluator *evaluator, const PstExpr *expr, PstValue value)
{
  gsize most = (gsize) MAX (evaluator->steps_left, 0) * BYTES_PER_STEP;
  gsize weight = evaluator->failure ? 0 : pst_value_weigh (value, BYTES_PER_STEP, most);

  return pst_budget_take_steps (evaluator, expr,
                                (gint64) ((weight + BYTES_PER_STEP - 1) / BYTES_PER_STEP));
}

gboolean
pst_budget_order (PstEvaluator *evaluator, const PstExpr *expr, PstValue array)
{
  guint longest = 0;

  for (guint i = 0; i < array.length; i++)
    if (array.items[i].kind == PST_DECIMAL && array.items[i].length > PST_SHORT_TEXT)
      longest = MAX (longest, array.items[i].length);
  return pst_budget_take_steps (evaluator, expr, (gint64) array.length * longest / BYTES_PER_STEP)
         && pst_budget_go_through (evaluator, expr, array);
}

gboolean
pst_budget_write (PstEvaluator *evaluator, const PstExpr *expr, PstValue value)
{
  gsize weight = evaluator->failure ? 0 : pst_value_weigh (value, 2, evaluator->row_room_left);

  if (weight <= evaluator->row_room_left)
    evaluator->row_room_left -= weight;
  else
    pst_evaluator_fail (evaluator, expr, pst_null (),
                        _ ("the rows of this record exceed the limit of 256 MiB"));
  return !evaluator->failure;
}

/* Columns tend to follow the order of the keys, so the search starts where the last one ended. */
const PstMember *
pst_budget_search_keys (PstEvaluator *evaluator, const PstExpr *expr, PstValue object, PstValue key)
{
  if (evaluator->failure)
    return NULL;

  guint start = evaluator->last_key < object.length ? evaluator->last_key : 0;
  const PstMember *found =
      pst_value_find_member (pst_object (object.members + start, object.length - start), key);

  if (!found)
    found = pst_value_find_member (pst_object (object.members, start), key);
  if (found)
    evaluator->last_key = (guint) (found - object.members);

  guint n_passed =
      found ? (evaluator->last_key + object.length - start) % object.length : object.length;

  evaluator->steps_spared += object.length - n_passed;
  pst_budget_take_steps (evaluator, expr, n_passed);
  return found;
}
