/* SPDX-License-Identifier: MIT */
#include "preview/compare/comparison.h"

#include <math.h>

#include "preview/compare/places.h"
#include "preview/compare/row-match.h"
#include "value/arena-lists.h"
#include "value/text.h"

typedef struct
{
  PstSnapshot *snapshot;
  guint *numbers; /* for each record of its sample, the index in the comparison */
} Side;

struct PstComparison
{
  PstArena *arena;
  Side old;
  Side new;
  const PstRecord **records;
  guint n_records;
  guint8 *is_read; /* for each record */
  GArray *tables;  /* of PstTablePair */
};

static void
list_records (PstComparison *self, const Side *side)
{
  for (guint i = 0; i < pst_sample_get_length (side->snapshot->sample); i++)
    self->records[side->numbers[i]] = &pst_sample_get (side->snapshot->sample, i)->record;
}

static void
number_records (PstComparison *self)
{
  g_autoptr (PstPlaces) places = pst_places_new ();
  const PstSample *sample = self->new.snapshot->sample;

  if (sample == self->old.snapshot->sample)
    {
      self->n_records = pst_sample_get_length (sample);
      self->old.numbers = self->new.numbers = pst_arena_array (self->arena, guint, self->n_records);
      for (guint i = 0; i < self->n_records; i++)
        self->new.numbers[i] = i;
    }
  else
    {
      self->new.numbers = pst_arena_adopt (self->arena, pst_places_add (places, sample), g_free);
      self->old.numbers = pst_arena_adopt (
          self->arena, pst_places_add (places, self->old.snapshot->sample), g_free);
      self->n_records = pst_places_count (places);
    }
  self->records = pst_arena_array (self->arena, const PstRecord *, self->n_records);
  self->is_read = pst_arena_new0 (self->arena, guint8, self->n_records);
  list_records (self, &self->old);
  list_records (self, &self->new);
}

static guint
count_columns (const PstSnapshotTable *table)
{
  return table ? table->columns->len : 0;
}

static const PstSnapshotColumn *
get_column (const PstSnapshotTable *table, guint index)
{
  return index != PST_NO_COLUMN ? &g_array_index (table->columns, PstSnapshotColumn, index) : NULL;
}

static guint
find_column (const PstSnapshotTable *table, const char *name)
{
  for (guint i = 0; i < count_columns (table); i++)
    if (g_str_equal (get_column (table, i)->name, name))
      return i;
  return PST_NO_COLUMN;
}

static void
add_column (PstTablePair *table, guint old_index, guint new_index)
{
  const PstSnapshotColumn *old = get_column (table->old, old_index);
  const PstSnapshotColumn *new = get_column (table->new, new_index);
  PstColumnPair column = { (new ? new : old)->name, old_index, new_index, old, new };

  if (old && new ? !old->unavailable != !new->unavailable : !(new ? new : old)->is_placeholder)
    table->has_same_rows = FALSE;
  if (old && new)
    column.is_retyped = !old->unavailable != !new->unavailable
                        || (old->type && new->type && !g_str_equal (old->type, new->type));
  table->is_same &= old && new && !column.is_retyped;
  g_array_append_val (table->columns, column);
}

/* The fewest columns count as moved: those outside the longest run that keeps its order. */
static void
mark_moved_columns (PstTablePair *table)
{
  PstColumnPair *columns = (PstColumnPair *) table->columns->data;
  guint n_columns = count_columns (table->new), wanted = 0, least = 0;
  g_autofree guint *run_from = g_new0 (guint, n_columns);

  for (guint i = n_columns; i-- > 0;)
    if (columns[i].old)
      {
        run_from[i] = 1;
        for (guint j = i + 1; j < n_columns; j++)
          if (columns[j].old_index > columns[i].old_index)
            run_from[i] = MAX (run_from[i], run_from[j] + 1);
        wanted = MAX (wanted, run_from[i]);
      }
  for (guint i = 0; i < n_columns; i++)
    if (columns[i].old && run_from[i] == wanted && columns[i].old_index >= least)
      {
        least = columns[i].old_index;
        wanted--;
      }
    else if (columns[i].old)
      {
        columns[i].is_moved = TRUE;
        table->is_same = FALSE;
      }
}

static void
compare_columns (PstTablePair *table)
{
  for (guint i = 0; i < count_columns (table->new); i++)
    add_column (table, find_column (table->old, get_column (table->new, i)->name), i);
  for (guint i = 0; i < count_columns (table->old); i++)
    if (find_column (table->new, get_column (table->old, i)->name) == PST_NO_COLUMN)
      add_column (table, i, PST_NO_COLUMN);
  mark_moved_columns (table);
}

/* As it is when its JSON is read again. */
static PstValue
reduce_to_json (PstValue value, PstArena *arena)
{
  if (value.kind == PST_ARRAY)
    {
      PstValue *items = pst_arena_array (arena, PstValue, value.length);

      for (guint i = 0; i < value.length; i++)
        items[i] = reduce_to_json (value.items[i], arena);
      return pst_array (items, value.length);
    }
  if (value.kind == PST_OBJECT)
    {
      PstMember *members = pst_arena_array (arena, PstMember, value.length);

      for (guint i = 0; i < value.length; i++)
        members[i] =
            (PstMember){ value.members[i].key, reduce_to_json (value.members[i].value, arena) };
      return pst_object (members, value.length);
    }
  if (value.kind >= PST_BYTES || (value.kind == PST_DOUBLE && !isfinite (value.real)))
    return pst_value_stringify (value, arena);
  return value;
}

static gboolean
has_summarized_rows (const PstSnapshotTable *table)
{
  for (guint i = 0; table && i < table->rows->len; i++)
    if (g_array_index (table->rows, PstPreviewRow, i).record == PST_NO_RECORD)
      return TRUE;
  return FALSE;
}

static int
compare_by_record (gconstpointer first, gconstpointer second)
{
  guint a = ((const PstPreviewRow *) first)->record, b = ((const PstPreviewRow *) second)->record;

  return (a > b) - (a < b);
}

/* In the comparison's order of records, and with its numbers for them. */
static PstRowRun
list_rows (PstComparison *self, const Side *side, const PstSnapshotTable *table,
           gboolean is_summarized)
{
  GArray *rows = pst_arena_new_array (self->arena, sizeof (PstPreviewRow));
  gboolean as_json = self->old.snapshot->is_from_json || self->new.snapshot->is_from_json;

  for (guint i = 0; table && i < table->rows->len; i++)
    {
      PstPreviewRow row = g_array_index (table->rows, PstPreviewRow, i);

      row.record = is_summarized ? PST_NO_RECORD : side->numbers[row.record];
      if (as_json)
        row.cells = reduce_to_json (pst_array (row.cells, table->columns->len), self->arena).items;
      g_array_append_val (rows, row);
    }
  g_array_sort (rows, compare_by_record);
  return (PstRowRun){ (const PstPreviewRow *) rows->data, rows->len };
}

static PstRowRun
take_rows (PstRowRun *rest, guint record)
{
  PstRowRun taken = { rest->rows };

  for (; rest->n_rows > 0 && rest->rows->record == record; rest->rows++, rest->n_rows--)
    taken.n_rows++;
  return taken;
}

static guint
get_first_record (PstRowRun run)
{
  return run.n_rows > 0 ? run.rows->record : PST_NO_RECORD;
}

static void
compare_rows (PstComparison *self, PstTablePair *table)
{
  gboolean is_summarized = has_summarized_rows (table->old) || has_summarized_rows (table->new);
  PstRowRun old = list_rows (self, &self->old, table->old, is_summarized);
  PstRowRun new = list_rows (self, &self->new, table->new, is_summarized);

  while (old.n_rows > 0 || new.n_rows > 0)
    {
      guint record = MIN (get_first_record (old), get_first_record (new));

      pst_match_rows (table, record, take_rows (&old, record), take_rows (&new, record),
                      self->arena);
    }
  table->has_same_rows &= table->n_added == 0 && table->n_removed == 0;
}

static int
weigh_fate (const PstSnapshotFate *fate)
{
  return !fate ? 0 : fate->kind == PST_FATE_FILTERED ? 1 : fate->kind == PST_FATE_LOADED ? 2 : 3;
}

static const PstSnapshotFate **
list_fates (PstComparison *self, const Side *side, const PstSnapshotTable *table)
{
  const PstSnapshotFate **fates = g_new0 (const PstSnapshotFate *, self->n_records + 1);

  for (guint i = 0; table && i < table->fates->len; i++)
    {
      const PstSnapshotFate *fate = &g_array_index (table->fates, PstSnapshotFate, i);
      guint record = side->numbers[fate->record];

      self->is_read[record] = TRUE;
      if (weigh_fate (fate) > weigh_fate (fates[record]))
        fates[record] = fate;
    }
  return fates;
}

static gboolean
fail_differently (const PstSnapshotFate *old, const PstSnapshotFate *new)
{
  return old && new && old->message &&new->message
         && (!g_str_equal (old->message, new->message)
             || g_strcmp0 (old->column, new->column) != 0);
}

static void
compare_fates (PstComparison *self, PstTablePair *table)
{
  g_autofree const PstSnapshotFate **old = list_fates (self, &self->old, table->old);
  g_autofree const PstSnapshotFate **new = list_fates (self, &self->new, table->new);

  for (guint i = 0; table->old && table->new &&i < self->n_records; i++)
    {
      PstFateChange change = { i, old[i], new[i] };

      if (weigh_fate (old[i]) != weigh_fate (new[i]))
        table->has_same_rows = FALSE;
      else if (!fail_differently (old[i], new[i]))
        continue;
      g_array_append_val (table->fates, change);
    }
}

static void
add_table (PstComparison *self, const PstSnapshotTable *old, const PstSnapshotTable *new)
{
  PstTablePair table = {
    .name = (new ? new : old)->name,
    .old = old,
    .new = new,
    .columns = pst_arena_new_array (self->arena, sizeof (PstColumnPair)),
    .rows = pst_arena_new_array (self->arena, sizeof (PstRowChange)),
    .fates = pst_arena_new_array (self->arena, sizeof (PstFateChange)),
    .is_same = TRUE,
    .has_same_rows = old &&new,
  };

  compare_columns (&table);
  compare_rows (self, &table);
  compare_fates (self, &table);
  table.is_same &= table.has_same_rows && table.rows->len == 0 && table.fates->len == 0;
  g_array_append_val (self->tables, table);
}

PstComparison *
pst_comparison_new_for_snapshots (PstSnapshot *old, PstSnapshot *new)
{
  PstComparison *self = g_new0 (PstComparison, 1);

  self->arena = pst_arena_new ();
  self->old.snapshot = pst_snapshot_ref (old);
  self->new.snapshot = pst_snapshot_ref (new);
  self->tables = pst_arena_new_array (self->arena, sizeof (PstTablePair));
  number_records (self);

  for (guint i = 0; i < new->tables->len; i++)
    {
      const PstSnapshotTable *table = new->tables->pdata[i];

      add_table (self, pst_snapshot_find_table (old, table->name), table);
    }
  for (guint i = 0; i < old->tables->len; i++)
    {
      const PstSnapshotTable *table = old->tables->pdata[i];

      if (!pst_snapshot_find_table (new, table->name))
        add_table (self, table, NULL);
    }
  return self;
}

PstComparison *
pst_comparison_new (PstPreview *old, PstPreview *new)
{
  g_autoptr (PstSnapshot) before = pst_snapshot_of_preview (old);
  g_autoptr (PstSnapshot) after = pst_snapshot_of_preview (new);

  return pst_comparison_new_for_snapshots (before, after);
}

void
pst_comparison_free (PstComparison *self)
{
  pst_arena_free (self->arena);
  pst_snapshot_unref (self->old.snapshot);
  pst_snapshot_unref (self->new.snapshot);
  g_free (self);
}

gboolean
pst_comparison_is_same (const PstComparison *self)
{
  for (guint i = 0; i < self->tables->len; i++)
    if (!pst_comparison_get_table (self, i)->is_same)
      return FALSE;
  return TRUE;
}

gboolean
pst_comparison_has_same_rows (const PstComparison *self)
{
  for (guint i = 0; i < self->tables->len; i++)
    if (!pst_comparison_get_table (self, i)->has_same_rows)
      return FALSE;
  return TRUE;
}

guint
pst_comparison_get_n_tables (const PstComparison *self)
{
  return self->tables->len;
}

const PstTablePair *
pst_comparison_get_table (const PstComparison *self, guint index)
{
  g_return_val_if_fail (index < self->tables->len, NULL);

  return &g_array_index (self->tables, PstTablePair, index);
}

const PstRecord *
pst_comparison_get_record (const PstComparison *self, guint index)
{
  g_return_val_if_fail (index < self->n_records, NULL);

  return self->records[index];
}

guint
pst_comparison_count_records_read (const PstComparison *self)
{
  guint n_read = 0;

  for (guint i = 0; i < self->n_records; i++)
    n_read += self->is_read[i];
  return n_read;
}

GPtrArray *
pst_table_pair_list_rows (const PstTablePair *table, guint max_listed)
{
  GPtrArray *rows = g_ptr_array_new ();
  guint n_seen[3] = { 0 };

  for (guint i = 0; i < table->rows->len; i++)
    {
      PstRowChange *row = &g_array_index (table->rows, PstRowChange, i);

      if (n_seen[!row->old ? 0 : !row->new ? 1 : 2]++ < max_listed)
        g_ptr_array_add (rows, row);
    }
  return rows;
}
