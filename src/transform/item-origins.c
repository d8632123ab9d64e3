/* SPDX-License-Identifier: MIT */
#include "transform/item-origins.h"

#include "transform/budget.h"

/* Arrays are known by the address of their items, so one keeps its lineage through pipes, choices,
 * variables and whatever else only hands it on. */
struct PstItemOrigins
{
  GHashTable *lineages;
  GHashTable *computed; /* a set of Computed */
};

typedef struct
{
  const PstExpr *expr;
  PstValue current;
  PstValue result;
} Computed;

static guint
hash_computed (gconstpointer data)
{
  const Computed *computed = data;

  return g_int64_hash (&computed->current.integer) * 31 + computed->expr->size;
}

static gboolean
is_computed_alike (gconstpointer first, gconstpointer second)
{
  const Computed *a = first, *b = second;

  return a->current.kind == b->current.kind && a->current.length == b->current.length
         && a->current.integer == b->current.integer && pst_expr_equal (a->expr, b->expr);
}

void
pst_origins_start (PstEvaluator *evaluator)
{
  PstArena *arena = evaluator->arena;
  GDestroyNotify unref = (GDestroyNotify) g_hash_table_unref;

  evaluator->node_funcs = pst_tracking_node_funcs;
  evaluator->origins = pst_arena_array (arena, PstItemOrigins, 1);
  *evaluator->origins = (PstItemOrigins){
    pst_arena_adopt (arena, g_hash_table_new (NULL, NULL), unref),
    pst_arena_adopt (arena, g_hash_table_new (hash_computed, is_computed_alike), unref),
  };
}

PstLineage *
pst_origins_get_lineage (PstEvaluator *evaluator, PstValue array)
{
  if (array.kind < PST_ARRAY)
    return NULL;

  PstLineage *lineage = g_hash_table_lookup (evaluator->origins->lineages, array.items);

  /* An empty array may have the address of the one that was made after it. */
  if (array.length == 0)
    return lineage && lineage->kind != PST_LINEAGE_SOURCE && lineage->length == 0 ? lineage : NULL;
  if (!lineage)
    {
      lineage = pst_arena_new0 (evaluator->arena, PstLineage, 1);
      g_hash_table_insert (evaluator->origins->lineages, (gpointer) array.items, lineage);
    }
  return lineage;
}

static const PstItemOrigin *
new_origin (PstEvaluator *evaluator, PstItemOrigin origin)
{
  return pst_arena_memdup (evaluator->arena, &origin, sizeof origin);
}

const PstItemOrigin *
pst_origins_get (PstEvaluator *evaluator, PstLineage *lineage, guint index)
{
  if (!lineage)
    return NULL;
  return lineage->origins ? lineage->origins[index]
                          : new_origin (evaluator, (PstItemOrigin){ lineage, index });
}

const PstItemOrigin *
pst_item_origin_find (const PstItemOrigin *origin, const PstLineage *source)
{
  while (origin && origin->source != source)
    origin = origin->next;
  return origin;
}

/* It names each source once. */
static const PstItemOrigin *
combine (PstEvaluator *evaluator, const PstItemOrigin *inner, const PstItemOrigin *outer)
{
  if (!inner || !outer)
    return inner ? inner : outer;

  const PstItemOrigin *rest = combine (evaluator, inner->next, outer);

  for (const PstItemOrigin *known = outer; known; known = known->next)
    if (known->source == inner->source || !pst_budget_take_steps (evaluator, NULL, 1))
      return rest;
  return pst_evaluator_reserve (evaluator, NULL, sizeof *inner)
             ? new_origin (evaluator, (PstItemOrigin){ inner->source, inner->index, rest })
             : rest;
}

/* The caller fills in its origins. */
static PstLineage *
derive (PstEvaluator *evaluator, PstLineageKind kind, PstValue *result, const PstValue *inputs,
        guint n_inputs)
{
  PstArena *arena = evaluator->arena;
  PstLineage *lineage = pst_arena_array (arena, PstLineage, 1);

  *lineage = (PstLineage){
    .kind = kind,
    .length = result->length,
    .origins = pst_arena_new0 (arena, const PstItemOrigin *, result->length),
    .inputs = pst_arena_array (arena, PstLineage *, n_inputs),
    .n_inputs = n_inputs,
  };
  for (guint i = 0; i < n_inputs; i++)
    lineage->inputs[i] = pst_origins_get_lineage (evaluator, inputs[i]);
  if (result->length == 0)
    result->items = pst_arena_array (arena, PstValue, 1);
  g_hash_table_insert (evaluator->origins->lineages, (gpointer) result->items, lineage);
  return lineage;
}

PstValue
pst_origins_slice (PstEvaluator *evaluator, PstValue result, PstValue input, gint64 start,
                   gint64 step)
{
  PstLineage *lineage =
      derive (evaluator, start == 0 && step == 1 ? PST_LINEAGE_MAPPED : PST_LINEAGE_SLICED, &result,
              &input, 1);

  for (guint i = 0; i < result.length; i++)
    lineage->origins[i] =
        pst_origins_get (evaluator, lineage->inputs[0], (guint) (start + i * step));
  return result;
}

PstValue
pst_origins_thin (PstEvaluator *evaluator, const PstExpr *expr, PstValue result, PstValue input,
                  const guint8 *losses)
{
  PstLineage *lineage = derive (evaluator, PST_LINEAGE_THINNED, &result, &input, 1);

  lineage->expr = expr;
  lineage->losses = losses;
  lineage->n_losses = input.length;
  for (guint i = 0, n_kept = 0; n_kept < result.length; i++)
    if (losses[i] == 0)
      lineage->origins[n_kept++] = pst_origins_get (evaluator, lineage->inputs[0], i);
  return result;
}

PstValue
pst_origins_sort (PstEvaluator *evaluator, PstValue result, PstValue input, const guint *places)
{
  PstLineage *lineage = derive (evaluator, PST_LINEAGE_SORTED, &result, &input, 1);

  for (guint i = 0; i < result.length; i++)
    lineage->origins[i] = pst_origins_get (evaluator, lineage->inputs[0], places[i]);
  return result;
}

PstValue
pst_origins_join (PstEvaluator *evaluator, PstValue result, PstValue parts, gboolean are_items)
{
  g_autofree PstValue *inputs = g_new0 (PstValue, parts.length + 1);

  for (guint i = 0; i < parts.length; i++)
    if (parts.items[i].kind == PST_ARRAY)
      inputs[i] = parts.items[i];
  if (are_items)
    inputs[parts.length] = parts;

  PstLineage *lineage = derive (evaluator, PST_LINEAGE_JOINED, &result, inputs, parts.length + 1);
  const PstItemOrigin **next = lineage->origins;

  for (guint i = 0; i < parts.length; i++)
    {
      const PstItemOrigin *outer = pst_origins_get (evaluator, lineage->inputs[parts.length], i);

      if (inputs[i].kind != PST_ARRAY)
        *next++ = outer;
      for (guint j = 0; j < inputs[i].length; j++)
        *next++ = combine (evaluator, pst_origins_get (evaluator, lineage->inputs[i], j), outer);
    }
  return result;
}

PstValue
pst_origins_zip (PstEvaluator *evaluator, PstValue result, PstValue left, PstValue right)
{
  PstLineage *lineage =
      derive (evaluator, PST_LINEAGE_JOINED, &result, (PstValue[]){ left, right }, 2);

  for (guint i = 0; i < result.length; i++)
    lineage->origins[i] = combine (
        evaluator, i < right.length ? pst_origins_get (evaluator, lineage->inputs[1], i) : NULL,
        i < left.length ? pst_origins_get (evaluator, lineage->inputs[0], i) : NULL);
  return result;
}

PstValue
pst_origins_convert (PstEvaluator *evaluator, PstValue result, PstValue input)
{
  if (result.kind != PST_ARRAY || input.kind != PST_ARRAY || result.length != input.length
      || result.items == input.items)
    return result;
  for (guint i = 0; i < result.length; i++)
    pst_origins_convert (evaluator, result.items[i], input.items[i]);
  return pst_origins_slice (evaluator, result, input, 0, 1);
}

PstValue
pst_origins_share (PstEvaluator *evaluator, const PstExpr *expr, PstValue current, PstValue result)
{
  if (result.kind < PST_ARRAY || g_hash_table_contains (evaluator->origins->lineages, result.items)
      || pst_expr_find_kind (expr, PST_EXPR_VARIABLE))
    return result;

  Computed computed = { expr, current, result };
  const Computed *earlier = g_hash_table_lookup (evaluator->origins->computed, &computed);

  if (earlier)
    return earlier->result;
  g_hash_table_add (evaluator->origins->computed,
                    pst_arena_memdup (evaluator->arena, &computed, sizeof computed));
  return result;
}
