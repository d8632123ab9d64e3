/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/evaluator-private.h"

/* Which item of which array each item of a computed array stands for. Whatever makes one array from
 * another says so here. That is only written down while `evaluator->origins` is set, which is when
 * drift.c evaluates a record's explosions a second time. */

typedef struct PstLineage PstLineage;
typedef struct PstItemOrigin PstItemOrigin;

/* An item of nested arrays has one for each, the innermost first. */
struct PstItemOrigin
{
  PstLineage *source;
  guint index;
  const PstItemOrigin *next;
};

typedef enum
{
  PST_LINEAGE_SOURCE, /* made from no other array */
  PST_LINEAGE_MAPPED, /* each item in its place */
  PST_LINEAGE_SLICED,
  PST_LINEAGE_THINNED,
  PST_LINEAGE_SORTED,
  PST_LINEAGE_JOINED,
} PstLineageKind;

struct PstLineage
{
  PstLineageKind kind;
  const PstExpr *expr;
  guint length;
  const PstItemOrigin **origins; /* for each item; NULL in a source */
  PstLineage **inputs;           /* some may be NULL */
  guint n_inputs;
  const guint8 *losses; /* THINNED: a PstItemMoves for each item of the input, 0 if it was kept */
  guint n_losses;
};

/* Makes `evaluator` keep origins, in its arena. */
void pst_origins_start (PstEvaluator *evaluator);
/* NULL if it is no array, or was empty from the start. */
PstLineage *pst_origins_get_lineage (PstEvaluator *evaluator, PstValue array);
const PstItemOrigin *pst_origins_get (PstEvaluator *evaluator, PstLineage *lineage, guint index);
/* The part of `origin` that is about `source`, or NULL. */
const PstItemOrigin *pst_item_origin_find (const PstItemOrigin *origin, const PstLineage *source);

/* Each of these returns the array to use in place of `result`. */

/* Item i comes from item `start + i * step` of an array or an object. */
PstValue pst_origins_slice (PstEvaluator *evaluator, PstValue result, PstValue input, gint64 start,
                            gint64 step);
PstValue pst_origins_thin (PstEvaluator *evaluator, const PstExpr *expr, PstValue result,
                           PstValue input, const guint8 *losses);
/* Item i is item `places[i]`. */
PstValue pst_origins_sort (PstEvaluator *evaluator, PstValue result, PstValue input,
                           const guint *places);
/* The items of each part, where what is no array counts as one. `are_items` is whether the parts
 * are the items of an array themselves. */
PstValue pst_origins_join (PstEvaluator *evaluator, PstValue result, PstValue parts,
                           gboolean are_items);
PstValue pst_origins_zip (PstEvaluator *evaluator, PstValue result, PstValue left, PstValue right);
/* Each item is in its place, also in the arrays inside. */
PstValue pst_origins_convert (PstEvaluator *evaluator, PstValue result, PstValue input);
/* For a node that may have made an array from nothing, as by splitting a text: the same expression
 * then gives the same array wherever it is written. */
PstValue pst_origins_share (PstEvaluator *evaluator, const PstExpr *expr, PstValue current,
                            PstValue result);

static inline PstValue
pst_items_sliced (PstEvaluator *evaluator, PstValue result, PstValue input, gint64 start,
                  gint64 step)
{
  if (start != 0 || step != 1)
    evaluator->moves |= PST_ITEMS_REARRANGED;
  return G_UNLIKELY (evaluator->origins) ? pst_origins_slice (evaluator, result, input, start, step)
                                         : result;
}

static inline PstValue
pst_items_mapped (PstEvaluator *evaluator, PstValue result, PstValue input)
{
  return pst_items_sliced (evaluator, result, input, 0, 1);
}

static inline PstValue
pst_items_joined (PstEvaluator *evaluator, PstValue result, PstValue parts, gboolean are_items)
{
  evaluator->moves |= PST_ITEMS_REARRANGED;
  return G_UNLIKELY (evaluator->origins) ? pst_origins_join (evaluator, result, parts, are_items)
                                         : result;
}

/* For pst_origins_thin(); NULL unless origins are kept. */
static inline guint8 *
pst_items_new_losses (PstEvaluator *evaluator, PstValue input)
{
  return G_UNLIKELY (evaluator->origins) ? pst_arena_new0 (evaluator->arena, guint8, input.length)
                                         : NULL;
}
