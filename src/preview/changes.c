/* SPDX-License-Identifier: MIT */
#include "preview/changes.h"

static guint
find_earlier_column (const PstPreviewTable *table, guint column, const PstPreviewTable *before)
{
  guint found;

  if (pst_table_find_column (before->table, table->columns[column].name, &found))
    return found;
  /* It has been renamed. */
  return table->n_columns == before->n_columns ? column : PST_NO_COLUMN;
}

void
pst_mark_changes (const PstPreviewTable *table, PstPreviewColumn *columns,
                  const PstPreviewTable *before, PstArena *arena)
{
  g_autofree guint *earlier = g_new (guint, table->n_columns);
  guint next = 0;

  for (guint i = 0; i < table->n_columns; i++)
    earlier[i] = find_earlier_column (table, i, before);

  /* A record's nth row is compared with the nth that it gave before. */
  for (guint row = 0; row < table->n_rows; row++)
    {
      const PstValue *old = NULL;

      while (next < before->n_rows && before->rows[next].record < table->rows[row].record)
        next++;
      if (next < before->n_rows && before->rows[next].record == table->rows[row].record)
        old = before->rows[next++].cells;
      for (guint i = 0; i < table->n_columns; i++)
        if (!old || earlier[i] == PST_NO_COLUMN
            || !pst_value_identical (old[earlier[i]], table->rows[row].cells[i]))
          {
            guint8 *changed = columns[i].changed ? (guint8 *) columns[i].changed
                                                 : pst_arena_new0 (arena, guint8, table->n_rows);

            changed[row] = TRUE;
            columns[i].changed = changed;
          }
    }
}
