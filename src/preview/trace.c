/* SPDX-License-Identifier: MIT */
#include "preview/trace-private.h"

#define MAX_STEPS 1000000

static void
observe (const PstExpr *expr, PstValue value, const PstMember *member, gpointer steps)
{
  if (((GArray *) steps)->len < MAX_STEPS)
    g_array_append_vals (steps, &(PstTraceStep){ expr, value, member }, 1);
}

PstTrace *
pst_trace_new (PstPreview *preview, guint record)
{
  const PstPreviewRecord *traced = pst_preview_get_record (preview, record);
  g_autoptr (PstTransformer) transformer = NULL;
  PstTrace *self = g_new (PstTrace, 1);

  *self = (PstTrace){ pst_preview_ref (preview), pst_arena_new (),
                      g_array_new (FALSE, FALSE, sizeof (PstTraceStep)) };
  if (traced->n_outcomes == 0 || !traced->record->bytes || traced->problem)
    return self;

  transformer = pst_transformer_new (pst_preview_get_plan (preview), pst_preview_get_now (preview));
  pst_evaluator_set_observer (pst_transformer_get_evaluator (transformer), observe, self->steps);
  for (guint i = 0; i < traced->n_outcomes; i++)
    {
      const PstStream *stream = traced->outcomes[i].route->stream;

      if (i == 0 || stream != traced->outcomes[i - 1].route->stream)
        pst_transformer_run (transformer, stream, traced->record,
                             (PstValue[]){ pst_preview_get_value (preview, stream, record) },
                             self->arena);
    }
  return self;
}

void
pst_trace_free (PstTrace *trace)
{
  g_array_unref (trace->steps);
  pst_arena_free (trace->arena);
  pst_preview_unref (trace->preview);
  g_free (trace);
}

static gboolean
collect_node (const PstExpr *expr, gpointer nodes)
{
  g_hash_table_add (nodes, (gpointer) expr);
  return FALSE;
}

static GHashTable *
collect_nodes (const PstExpr *expr)
{
  GHashTable *nodes = g_hash_table_new (NULL, NULL);

  pst_expr_find (expr, collect_node, nodes);
  return nodes;
}

/* What gives each item of an exploded array, if the array is a plain projection or map(). */
static const PstExpr *
find_item_expr (const PstExpr *array, gboolean *keeps_nulls)
{
  while (array->kind == PST_EXPR_CHAIN)
    array = array->operands[1];
  *keeps_nulls = array->kind != PST_EXPR_PROJECT || (array->flags & PST_EXPR_KEEPS_NULLS);
  if (array->kind == PST_EXPR_PROJECT)
    return array->operands[1];
  if (array->kind == PST_EXPR_CALL && g_str_equal (array->function->name, "map"))
    return array->operands[0]->operands[0];
  return NULL;
}

typedef struct
{
  const PstTrace *trace;
  guint nth_row;
  GHashTable *members;
} Lineage;

static gboolean
drop_other_items (const PstExpr *expr, gpointer data)
{
  Lineage *lineage = data;
  gboolean keeps_nulls = FALSE;
  const PstExpr *item =
      expr->kind == PST_EXPR_EXPLODED ? find_item_expr (expr->operands[0], &keeps_nulls) : NULL;
  g_autoptr (GHashTable) nodes = item ? collect_nodes (item) : NULL;
  guint row = 0, first = 0;

  for (guint i = 0; item && i < lineage->trace->steps->len; i++)
    {
      const PstTraceStep *step = pst_trace_get_step (lineage->trace, i);
      gboolean gives_row = keeps_nulls || step->value.kind != PST_NULL;

      if (step->expr != item)
        continue;
      for (guint j = first; j <= i && !(gives_row && row == lineage->nth_row); j++)
        if (g_hash_table_contains (nodes, pst_trace_get_step (lineage->trace, j)->expr))
          g_hash_table_remove (lineage->members, pst_trace_get_step (lineage->trace, j)->member);
      row += gives_row;
      first = i + 1;
    }
  return FALSE;
}

static gboolean
holds_any (PstValue value, GHashTable *members)
{
  for (guint i = 0; value.kind == PST_ARRAY && i < value.length; i++)
    if (holds_any (value.items[i], members))
      return TRUE;
  for (guint i = 0; value.kind == PST_OBJECT && i < value.length; i++)
    if (g_hash_table_contains (members, &value.members[i]))
      return TRUE;
  return FALSE;
}

/* A grouped column reads the record only through its keys and its aggregates' arguments. */
static void
collect_grouped_nodes (const PstGrouping *grouping, const PstExpr *column, GHashTable *nodes)
{
  for (guint i = 0; i < grouping->inputs->len; i++)
    {
      guint slot =
          i < grouping->n_keys
              ? grouping->key_slot + i
              : ((const PstAggregate *) grouping->aggregates->pdata[i - grouping->n_keys])->slot;

      if (pst_expr_find (column, pst_expr_reads_slot, &slot))
        pst_expr_find (grouping->inputs->pdata[i], collect_node, nodes);
    }
}

GPtrArray *
pst_trace_list_members (const PstTrace *trace, const PstPlanPart *part, guint nth_row)
{
  const PstExpr *expr = part->expr;
  g_autoptr (GHashTable) nodes = collect_nodes (expr);
  g_autoptr (GHashTable) read = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) of_row = g_hash_table_new (NULL, NULL);
  GPtrArray *innermost = g_ptr_array_new ();

  if (part->route && part->route->grouping)
    collect_grouped_nodes (part->route->grouping, expr, nodes);
  for (guint i = 0; i < trace->steps->len; i++)
    {
      const PstTraceStep *step = pst_trace_get_step (trace, i);

      if (step->member && g_hash_table_contains (nodes, step->expr))
        {
          g_hash_table_add (read, (gpointer) step->member);
          g_hash_table_add (of_row, (gpointer) step->member);
        }
    }
  pst_expr_find (expr, drop_other_items, &(Lineage){ trace, nth_row, of_row });
  for (guint i = 0; i < trace->steps->len; i++)
    {
      const PstMember *member = pst_trace_get_step (trace, i)->member;

      if (member && g_hash_table_remove (of_row, member) && !holds_any (member->value, read))
        g_ptr_array_add (innermost, (gpointer) member);
    }
  return innermost;
}
