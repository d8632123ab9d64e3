/* SPDX-License-Identifier: MIT */
#include "transform/drift.h"

#include <glib/gi18n.h>

#include "transform/difference.h"
#include "transform/item-origins.h"
#include "value/arena-lists.h"

typedef struct
{
  const PstExpr *expr;
  PstValue array;
  PstLineage *lineage;
  guint n_filled; /* up to its last value; the nulls after that are as good as padding */
} Explosion;

/* The explosions that go through one source. */
typedef struct
{
  GPtrArray *explosions;
  guint n_rows_checked;
} Readers;

typedef struct
{
  PstEvaluator evaluator; /* a copy, so that the check costs the record none of its budget */
  Explosion *explosions;
  guint n_explosions;
  GHashTable *readers; /* by source */

  /* What was found: on `row`, `holder` has a value of `item`, and `other` is at `other_item`. */
  guint row;
  const Explosion *holder, *other;
  const PstItemOrigin *item, *other_item;
} Check;

/* Whether they are projections of the same items. */
static gboolean
project_alike (const GPtrArray *exploded)
{
  const PstExpr *first = ((const PstExpr *) exploded->pdata[0])->operands[0];

  for (guint i = 0; i < exploded->len; i++)
    {
      const PstExpr *array = ((const PstExpr *) exploded->pdata[i])->operands[0];

      if (array->kind != PST_EXPR_PROJECT || array->n_operands != first->n_operands)
        return FALSE;
      for (guint j = 0; i > 0 && j < array->n_operands; j += 2)
        if (!pst_expr_equal (array->operands[j], first->operands[j]))
          return FALSE;
    }
  return TRUE;
}

static void
add_reader (Check *check, const PstLineage *source, Explosion *explosion)
{
  Readers *readers = g_hash_table_lookup (check->readers, source);

  if (!readers)
    {
      readers = pst_arena_new0 (check->evaluator.arena, Readers, 1);
      readers->explosions = pst_arena_new_list (check->evaluator.arena);
      g_hash_table_insert (check->readers, (gpointer) source, readers);
    }
  g_ptr_array_add (readers->explosions, explosion);
}

static void
find_sources (Check *check, Explosion *explosion)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  g_ptr_array_add (pending, explosion->lineage);
  while (pending->len > 0)
    {
      PstLineage *lineage = g_ptr_array_steal_index (pending, pending->len - 1);

      if (!lineage || !g_hash_table_add (seen, lineage))
        continue;
      if (lineage->kind == PST_LINEAGE_SOURCE)
        add_reader (check, lineage, explosion);
      for (guint i = 0; i < lineage->n_inputs; i++)
        g_ptr_array_add (pending, lineage->inputs[i]);
    }
}

static void
trace_explosion (Check *check, Explosion *explosion, const PstExpr *expr, PstValue record)
{
  PstValue array = pst_evaluate (&check->evaluator, expr->operands[0], record);

  *explosion = (Explosion){ expr };
  if (array.kind != PST_ARRAY)
    return;
  *explosion =
      (Explosion){ expr, array, pst_origins_get_lineage (&check->evaluator, array), array.length };
  while (explosion->n_filled > 0 && array.items[explosion->n_filled - 1].kind == PST_NULL)
    explosion->n_filled--;
  find_sources (check, explosion);
}

static const PstItemOrigin *
get_origin (Check *check, const Explosion *explosion, guint row)
{
  return pst_origins_get (&check->evaluator, explosion->lineage, row);
}

/* Whether `other` is within the same item of an array that holds the source of `item`. */
static gboolean
has_same_parent (const PstItemOrigin *item, const PstItemOrigin *other)
{
  const PstItemOrigin *parent =
      item->next ? pst_item_origin_find (other, item->next->source) : NULL;

  return parent && parent->index == item->next->index;
}

/* Whether all that go through the source of `check->item` are at that item on this row. */
static gboolean
readers_agree (Check *check)
{
  Readers *readers = g_hash_table_lookup (check->readers, check->item->source);

  if (readers->n_rows_checked > check->row)
    return TRUE;
  readers->n_rows_checked = check->row + 1;
  for (guint i = 0; i < readers->explosions->len; i++)
    {
      const Explosion *other = check->other = readers->explosions->pdata[i];

      if (check->row >= other->array.length)
        continue;

      const PstItemOrigin *origin = get_origin (check, other, check->row);
      const PstItemOrigin *item = pst_item_origin_find (origin, check->item->source);

      check->other_item = item;
      if (!item ? !has_same_parent (check->item, origin)
                : item->index < check->item->index
                      || (item->index > check->item->index && check->row < other->n_filled))
        return FALSE;
    }
  return TRUE;
}

static gboolean
find_drift (Check *check)
{
  guint n_rows = 0;

  for (guint i = 0; i < check->n_explosions; i++)
    n_rows = MAX (n_rows, check->explosions[i].n_filled);
  for (check->row = 0; check->row < n_rows; check->row++)
    for (guint i = 0; i < check->n_explosions; i++)
      {
        const Explosion *holder = check->holder = &check->explosions[i];

        if (check->row >= holder->n_filled || holder->array.items[check->row].kind == PST_NULL)
          continue;
        for (check->item = get_origin (check, holder, check->row); check->item;
             check->item = check->item->next)
          if (!readers_agree (check))
            return TRUE;
      }
  return FALSE;
}

static guint
hash_item (gconstpointer data)
{
  const PstItemOrigin *item = data;

  return g_direct_hash (item->source) * 31 + item->index;
}

static gboolean
is_same_item (gconstpointer first, gconstpointer second)
{
  const PstItemOrigin *a = first, *b = second;

  return a->source == b->source && a->index == b->index;
}

static GHashTable *
collect_items_with_rows (Check *check, const GPtrArray *explosions)
{
  GHashTable *items = g_hash_table_new (hash_item, is_same_item);

  for (guint i = 0; i < explosions->len; i++)
    {
      const Explosion *explosion = explosions->pdata[i];

      for (guint row = 0; row < explosion->array.length; row++)
        for (const PstItemOrigin *item = get_origin (check, explosion, row); item;
             item = item->next)
          g_hash_table_add (items, (gpointer) item);
    }
  return items;
}

/* How `thinned` lost items that have rows. A loss at the end moves nothing, unless the array is
 * rearranged afterwards. */
static PstItemMoves
find_harmful_losses (Check *check, const PstLineage *thinned, GHashTable *items_with_rows,
                     gboolean is_last, gboolean is_rearranged)
{
  PstItemMoves losses = 0, harmful = 0;

  for (guint i = 0; i < thinned->n_losses; i++)
    {
      const PstItemOrigin *item = pst_origins_get (&check->evaluator, thinned->inputs[0], i);

      if (thinned->losses[i] == 0)
        harmful = losses;
      /* Once the others keep their nulls, this one's would matter too. */
      else if ((is_last && thinned->losses[i] == PST_ITEMS_WERE_NULL)
               || (item && g_hash_table_contains (items_with_rows, item)))
        losses |= thinned->losses[i];
    }
  return is_rearranged ? losses : harmful;
}

/* Notices the first node of `explosion` that would mend it by keeping the places of what it drops.
 */
static gboolean
notice_loss (Check *check, const Explosion *explosion, GHashTable *items_with_rows)
{
  const PstExpr *culprit = NULL;
  PstItemMoves its_losses = 0;
  gboolean is_last = TRUE, is_rearranged = FALSE;

  for (const PstLineage *lineage = explosion->lineage;
       lineage && lineage->kind >= PST_LINEAGE_MAPPED && lineage->kind <= PST_LINEAGE_THINNED;
       lineage = lineage->inputs[0], is_last = FALSE)
    {
      PstItemMoves losses =
          find_harmful_losses (check, lineage, items_with_rows, is_last, is_rearranged);

      is_rearranged |= lineage->kind == PST_LINEAGE_SLICED;
      if (losses && lineage->expr->span.start >= explosion->expr->span.start
          && lineage->expr->span.end <= explosion->expr->span.end)
        {
          culprit = lineage->expr;
          its_losses = losses;
        }
    }
  if (culprit)
    pst_evaluator_notice (&check->evaluator, culprit,
                          its_losses & PST_ITEMS_FILTERED ? PST_NOTICE_DRIFT_BY_FILTER
                                                          : PST_NOTICE_DRIFT_BY_NULLS);
  return culprit != NULL;
}

/* Of the two that disagree, the one to mend. */
static const Explosion *
blame (Check *check)
{
  const Readers *readers = g_hash_table_lookup (check->readers, check->item->source);
  g_autoptr (GHashTable) items = collect_items_with_rows (check, readers->explosions);
  gboolean holder_moved = check->item->index != check->row;
  const Explosion *moved = holder_moved ? check->holder : check->other;
  const Explosion *blamed = NULL;

  for (guint i = 0; i < readers->explosions->len; i++)
    {
      const Explosion *explosion = readers->explosions->pdata[i];

      if (notice_loss (check, explosion, items) && blamed != moved)
        blamed = explosion;
    }
  if (!blamed)
    pst_evaluator_notice (&check->evaluator, moved->expr, PST_NOTICE_DRIFT);
  return blamed ? blamed : moved;
}

static const char *
describe_drift (const Check *check, PstArena *arena)
{
  guint one = check->item->index + 1;

  if (!check->other_item)
    return pst_arena_printf (
        arena, _ ("item %u of an exploded array would share its row with another array’s item"),
        one);

  guint other = check->other_item->index + 1;

  return pst_arena_printf (
      arena,
      _ ("a value would land on the wrong row: items %u and %u of an exploded array would share "
         "one"),
      MIN (one, other), MAX (one, other));
}

const PstExpr *
pst_drift_check (PstEvaluator *evaluator, const GPtrArray *exploded, PstValue record,
                 PstItemMoves last_moves)
{
  if (exploded->len < 2 || (!(last_moves & PST_ITEMS_WERE_NULL) && project_alike (exploded)))
    return NULL;

  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autoptr (GHashTable) readers = g_hash_table_new (NULL, NULL);
  Check check = { *evaluator, pst_arena_array (arena, Explosion, exploded->len), exploded->len,
                  readers };

  check.evaluator.arena = arena;
  check.evaluator.observer = NULL;
  pst_evaluator_begin_result (&check.evaluator);
  pst_origins_start (&check.evaluator);
  for (guint i = 0; i < exploded->len; i++)
    {
      const PstExpr *expr = exploded->pdata[i];

      trace_explosion (&check, &check.explosions[i], expr, record);
      if (check.evaluator.failure)
        {
          pst_evaluator_fail (
              evaluator, expr, pst_null (),
              pst_arena_strdup (evaluator->arena, check.evaluator.failure->message));
          return expr;
        }
    }
  if (!find_drift (&check))
    return NULL;

  const PstExpr *blamed = blame (&check)->expr;

  PST_DIFFERS (evaluator, blamed, "%s",
               _ ("the vendor’s system would put a value on another item’s row, where the record "
                  "fails here"));
  pst_evaluator_fail (
      evaluator, blamed, pst_null (),
      pst_arena_printf (evaluator->arena, "%s (explode-drift)", describe_drift (&check, arena)));
  return blamed;
}
