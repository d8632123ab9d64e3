/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/evaluator.h"
#include "value/bounds.h"

typedef PstValue PstNodeFunc (PstEvaluator *evaluator, const PstExpr *expr, PstValue current);

typedef struct PstItemOrigins PstItemOrigins;

/* Why items of a computed array are not at the positions that they had. */
typedef enum
{
  PST_ITEMS_WERE_NULL = 1 << 0, /* some before them, which were dropped */
  PST_ITEMS_FILTERED = 1 << 1,
  PST_ITEMS_REARRANGED = 1 << 2,
} PstItemMoves;

/* A failure does not unwind. It is kept here, the first one only, and evaluation runs on with
 * nulls and no further calls until the expression is done. */
struct PstEvaluator
{
  PstNodeFunc *const *node_funcs;
  PstArena *arena;
  gsize arena_limit;
  gint64 steps_left; /* see budget.h */
  gsize row_room_left;
  guint last_key;      /* where a search of many keys ended */
  gint64 steps_spared; /* by such searches, thanks to their order */
  const PstRecord *record;
  PstFailure *failure;

  PstValue now;
  PstZone zone;
  guint row; /* among those of this record in this table */
  PstValue *slots;
  GString *buffer;
  GHashTable *compiled_arguments; /* the last for each call whose patterns come from the data */

  PstItemMoves moves;      /* in any array, since this was cleared */
  PstItemMoves last_moves; /* by the projection that was evaluated last */
  PstItemOrigins *origins; /* see item-origins.h; usually NULL */

  gboolean previews;
  guint64 record_serial;
  GArray *notices;

  PstObserver observer;
  gpointer observer_data;
};

/* Forgets the failure, and grants memory and steps anew. */
void pst_evaluator_begin_result (PstEvaluator *evaluator);

/* By PstExprKind. The second are the same, and then tell the observer. The third keep origins. */
extern PstNodeFunc *const pst_node_funcs[PST_N_EXPR_KINDS];
extern PstNodeFunc *const pst_observed_node_funcs[PST_N_EXPR_KINDS];
extern PstNodeFunc *const pst_tracking_node_funcs[PST_N_EXPR_KINDS];
PstNodeFunc pst_evaluate_call;
/* The same, with no regard for the node's flags and subjects. */
PstNodeFunc pst_evaluate_plain_call;

/* `message` must last as long as the arena. Returns null. */
PstValue pst_evaluator_fail (PstEvaluator *evaluator, const PstExpr *expr, PstValue value,
                             const char *message);
/* Gives that notice if `text` looks like JSON that starts with `opener`. */
__attribute__ ((cold, noinline)) void pst_evaluator_notice_json (PstEvaluator *evaluator,
                                                                 const PstExpr *expr,
                                                                 PstNoticeKind kind, PstValue text,
                                                                 char opener);
void pst_evaluator_refuse_size (PstEvaluator *evaluator, const PstExpr *expr);

static inline gboolean
pst_evaluator_reserve (PstEvaluator *evaluator, const PstExpr *expr, guint64 size)
{
  if (G_UNLIKELY (size > PST_MAX_COMPUTED_SIZE
                  || pst_arena_get_size (evaluator->arena) + size > evaluator->arena_limit))
    pst_evaluator_refuse_size (evaluator, expr);
  return !evaluator->failure;
}

GHashTable *pst_compiled_arguments_new (void);

static inline PstValue
pst_evaluate (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  return evaluator->node_funcs[expr->kind](evaluator, expr, current);
}
