/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "preview/compare/comparison-words.h"
#include "preview/display.h"

/* Of a row that was added or removed. */
#define MAX_ROW_WIDTH 120

static void
append_name (GString *out, const char *before, const char *name, const char *after)
{
  g_string_append (out, before);
  pst_display_append (out, name, strlen (name), PST_DISPLAY_ONE_LINE);
  g_string_append (out, after);
}

static const char *
get_sign (gconstpointer old, gconstpointer new)
{
  return !old ? "  + " : !new ? "  - " : "  ~ ";
}

static void
append_columns (GString *out, const PstTablePair *table)
{
  for (guint i = 0; table->old && table->new &&i < table->columns->len; i++)
    {
      const PstColumnPair *column = &g_array_index (table->columns, PstColumnPair, i);
      g_autofree char *change = pst_column_pair_describe (column);

      if (!change)
        continue;
      g_string_append (out, get_sign (column->old, column->new));
      append_name (out, _ ("column "), column->name, ": ");
      g_string_append_printf (out, "%s\n", change);
    }
}

static void
append_whole_row (GString *out, const PstTablePair *table, const PstRowChange *row)
{
  g_autoptr (GString) cells = g_string_new (NULL);
  g_autofree char *line = NULL;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const PstColumnPair *pair = &g_array_index (table->columns, PstColumnPair, i);
      const PstSnapshotColumn *column = row->new ? pair->new : pair->old;
      g_autofree char *text = NULL;

      if (!column || column->unavailable)
        continue;
      text = pst_cell_describe (row->new ? row->new[pair->new_index] : row->old[pair->old_index]);
      g_string_append_printf (cells, "%s%s %s", cells->len > 0 ? ", " : "", pair->name, text);
    }
  line = pst_display_dup_line (cells->str, cells->len, MAX_ROW_WIDTH);
  g_string_append_printf (out, " %s\n", line);
}

static void
append_changed_cells (GString *out, const PstTablePair *table, const PstRowChange *row)
{
  guint n_changed = 0;

  for (guint i = 0; i < table->columns->len; i++)
    n_changed += row->matches[i] != PST_CELLS_SAME;
  for (guint i = 0; i < table->columns->len; i++)
    {
      const PstColumnPair *column = &g_array_index (table->columns, PstColumnPair, i);
      g_autofree char *old = NULL, *new = NULL;

      if (row->matches[i] == PST_CELLS_SAME)
        continue;
      pst_cell_describe_change (row->old[column->old_index], row->new[column->new_index], &old,
                                &new);
      append_name (out, n_changed > 1 ? "\n      " : " ", column->name, " ");
      g_string_append_printf (out, "%s → %s", old, new);
    }
  g_string_append_c (out, '\n');
}

static void
append_row (GString *out, const PstComparison *self, const PstTablePair *table,
            const PstRowChange *row)
{
  g_autofree char *place = pst_comparison_describe_place (self, row->record, row->position);

  g_string_append_printf (out, "%s%s:", get_sign (row->old, row->new), place);
  if (row->matches)
    append_changed_cells (out, table, row);
  else
    append_whole_row (out, table, row);
}

static void
append_rows (GString *out, const PstComparison *self, const PstTablePair *table, guint max_listed)
{
  g_autoptr (GPtrArray) rows = pst_table_pair_list_rows (table, max_listed);
  guint n_left = table->rows->len - rows->len;

  for (guint i = 0; i < rows->len; i++)
    append_row (out, self, table, rows->pdata[i]);
  if (n_left > 0)
    g_string_append_printf (
        out, ngettext ("  … and %u more row\n", "  … and %u more rows\n", n_left), n_left);
}

static void
append_fates (GString *out, const PstComparison *self, const PstTablePair *table, guint max_listed)
{
  guint n_listed = MIN (table->fates->len, max_listed), n_left = table->fates->len - n_listed;

  for (guint i = 0; i < n_listed; i++)
    {
      const PstFateChange *fate = &g_array_index (table->fates, PstFateChange, i);
      g_autofree char *place = pst_comparison_describe_place (self, fate->record, 0);
      g_autofree char *old = pst_snapshot_fate_describe (fate->old);
      g_autofree char *new = pst_snapshot_fate_describe (fate->new);

      g_string_append_printf (out, "  ! %s: %s → %s\n", place, old, new);
    }
  if (n_left > 0)
    g_string_append_printf (
        out, ngettext ("  … and %u more fate\n", "  … and %u more fates\n", n_left), n_left);
}

void
pst_comparison_append_text (GString *out, const PstComparison *self, guint max_listed)
{
  g_autofree char *verdict = pst_comparison_summarize (self);

  for (guint i = 0; i < pst_comparison_get_n_tables (self); i++)
    {
      const PstTablePair *table = pst_comparison_get_table (self, i);
      g_autofree char *summary = pst_table_pair_summarize (table);

      append_name (out, "", table->name, ": ");
      g_string_append_printf (out, "%s\n", summary);
      append_columns (out, table);
      append_fates (out, self, table, max_listed);
      append_rows (out, self, table, max_listed);
    }
  g_string_append_printf (out, "%s\n", verdict);
}
