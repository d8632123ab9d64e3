/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/evaluator-private.h"

/* What one table may take from one record, besides memory: steps, and the size of its rows.
 * Values share their parts, so a small one can be endless to go through or to write out. */

/* Going through less text, or searching fewer keys, is part of the step that asks for it. */
#define PST_SHORT_TEXT 256
#define PST_FEW_KEYS 32

/* Whether going through it may take more than a step. */
static inline gboolean
pst_value_is_large (PstValue value)
{
  return value.kind >= PST_ARRAY || (value.length > PST_SHORT_TEXT && value.kind != PST_TIMESTAMP);
}

/* Those that return a gboolean return FALSE if the record has failed. */

void pst_budget_refuse_steps (PstEvaluator *evaluator, const PstExpr *expr);

static inline gboolean
pst_budget_take_steps (PstEvaluator *evaluator, const PstExpr *expr, gint64 n_steps)
{
  if (G_UNLIKELY ((evaluator->steps_left -= n_steps) < 0))
    pst_budget_refuse_steps (evaluator, expr);
  return !evaluator->failure;
}

/* Takes the steps for all that is in `value`. */
gboolean pst_budget_go_through (PstEvaluator *evaluator, const PstExpr *expr, PstValue value);
/* The same for an array that is to be ordered, in which each item may meet the longest number. */
gboolean pst_budget_order (PstEvaluator *evaluator, const PstExpr *expr, PstValue array);
/* Takes at least the room that `value` has as text from that for the rows. */
gboolean pst_budget_write (PstEvaluator *evaluator, const PstExpr *expr, PstValue value);

const PstMember *pst_budget_search_keys (PstEvaluator *evaluator, const PstExpr *expr,
                                         PstValue object, PstValue key);

/* pst_value_find_member(), which takes its steps. */
static inline const PstMember *
pst_budget_find_member (PstEvaluator *evaluator, const PstExpr *expr, PstValue object, PstValue key)
{
  if (G_UNLIKELY (object.length > PST_FEW_KEYS) && object.kind == PST_OBJECT)
    return pst_budget_search_keys (evaluator, expr, object, key);
  return pst_value_find_member (object, key);
}
