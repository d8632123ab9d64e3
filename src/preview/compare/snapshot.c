/* SPDX-License-Identifier: MIT */
#include "preview/compare/snapshot.h"

#include "language/sql/druid.h"
#include "value/arena-lists.h"

PstSnapshot *
pst_snapshot_new (PstSample *sample)
{
  PstSnapshot *self = g_atomic_rc_box_new0 (PstSnapshot);

  self->arena = pst_arena_new ();
  self->sample =
      pst_arena_adopt (self->arena, pst_sample_ref (sample), (GDestroyNotify) pst_sample_unref);
  self->tables = pst_arena_new_list (self->arena);
  return self;
}

PstSnapshot *
pst_snapshot_ref (PstSnapshot *snapshot)
{
  return g_atomic_rc_box_acquire (snapshot);
}

static void
snapshot_clear (gpointer data)
{
  pst_arena_free (((PstSnapshot *) data)->arena);
}

void
pst_snapshot_unref (PstSnapshot *snapshot)
{
  g_atomic_rc_box_release_full (snapshot, snapshot_clear);
}

PstSnapshotTable *
pst_snapshot_add_table (PstSnapshot *snapshot, const char *name)
{
  PstSnapshotTable *table = pst_arena_new0 (snapshot->arena, PstSnapshotTable, 1);

  table->name = pst_arena_strdup (snapshot->arena, name);
  table->columns = pst_arena_new_array (snapshot->arena, sizeof (PstSnapshotColumn));
  table->rows = pst_arena_new_array (snapshot->arena, sizeof (PstPreviewRow));
  table->fates = pst_arena_new_array (snapshot->arena, sizeof (PstSnapshotFate));
  g_ptr_array_add (snapshot->tables, table);
  return table;
}

const PstSnapshotTable *
pst_snapshot_find_table (const PstSnapshot *snapshot, const char *name)
{
  for (guint i = 0; i < snapshot->tables->len; i++)
    if (g_str_equal (((const PstSnapshotTable *) snapshot->tables->pdata[i])->name, name))
      return snapshot->tables->pdata[i];
  return NULL;
}

static gboolean
is_group_key (const PstGrouping *grouping, const PstExpr *expr)
{
  if (!grouping || !pst_expr_find_kind (expr, PST_EXPR_VARIABLE))
    return FALSE;
  for (guint i = 0; i < grouping->aggregates->len; i++)
    if (pst_expr_find (expr, pst_expr_reads_slot,
                       &((PstAggregate *) grouping->aggregates->pdata[i])->slot))
      return FALSE;
  return TRUE;
}

static void
mark_columns (PstSnapshot *self, const PstRoute *route)
{
  const PstSnapshotTable *table = self->tables->pdata[route->table->index];

  for (guint i = 0; i < route->columns->len; i++)
    {
      PstSnapshotColumn *column = &g_array_index (table->columns, PstSnapshotColumn, i);
      const PstExpr *expr = route->columns->pdata[i];

      if (!expr)
        continue;
      column->is_key |= is_group_key (route->grouping, expr);
      column->is_placeholder &=
          expr->kind == PST_EXPR_LITERAL && pst_value_equal (expr->value, pst_timestamp (0, 0));
    }
}

static void
copy_table (PstSnapshot *self, const PstPreviewTable *previewed)
{
  PstSnapshotTable *table = pst_snapshot_add_table (self, previewed->table->name);

  for (guint i = 0; i < previewed->n_columns; i++)
    {
      const PstPreviewColumn *from = &previewed->columns[i];
      PstSnapshotColumn column = { from->name, .is_placeholder = g_str_equal (
                                                   from->name, PST_DRUID_TIME_COLUMN) };

      table->has_few_types |= column.is_placeholder;
      if (from->unavailable)
        column.unavailable = pst_arena_strndup (self->arena, from->unavailable->value.text,
                                                from->unavailable->value.length);
      else if (from->type)
        column.type = pst_arena_adopt (self->arena, pst_type_to_string (from->type), g_free);
      g_array_append_val (table->columns, column);
    }
  g_array_append_vals (table->rows, previewed->rows, previewed->n_rows);
}

static void
copy_fate (PstSnapshot *self, const PstOutcome *outcome)
{
  PstSnapshotTable *table = self->tables->pdata[outcome->route->table->index];
  PstSnapshotFate fate = { outcome->record, outcome->fate.kind };

  if (fate.kind == PST_FATE_FAILED)
    {
      fate.column = outcome->fate.failure->column;
      fate.message = outcome->fate.failure->message;
    }
  g_array_append_val (table->fates, fate);
}

PstSnapshot *
pst_snapshot_of_preview (PstPreview *preview)
{
  PstSnapshot *self = pst_snapshot_new (pst_preview_get_sample (preview));
  const PstPlan *plan = pst_preview_get_plan (preview);

  pst_arena_adopt (self->arena, pst_preview_ref (preview), (GDestroyNotify) pst_preview_unref);
  for (guint i = 0; i < pst_preview_get_n_tables (preview); i++)
    copy_table (self, pst_preview_get_table (preview, i));
  for (guint i = 0; plan && i < plan->streams->len; i++)
    {
      const PstStream *stream = plan->streams->pdata[i];

      for (guint j = 0; j < stream->routes->len; j++)
        mark_columns (self, stream->routes->pdata[j]);
    }
  for (guint i = 0; i < pst_preview_get_n_records (preview); i++)
    {
      const PstPreviewRecord *record = pst_preview_get_record (preview, i);

      for (guint j = 0; j < record->n_outcomes; j++)
        copy_fate (self, &record->outcomes[j]);
    }
  return self;
}
