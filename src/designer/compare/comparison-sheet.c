/* SPDX-License-Identifier: MIT */
#include "designer/compare/comparison-sheet.h"

#include <glib/gi18n.h>

#include "designer/widgets/present.h"
#include "preview/compare/comparison-words.h"
#include "preview/display.h"
#include "value/arena-lists.h"

/* Of the rows added, removed and changed, in each table. */
#define MAX_LISTED 100
#define MAX_FATE_GROUPS 20
#define MAX_FATE_RECORDS 6
#define MAX_COLUMNS 40
#define MAX_NAME_WIDTH 60
#define GAP 3

/* A cell that changed has both texts. */
typedef struct
{
  const char *old;
  const char *text;
  guint styles;
} Cell;

/* Lines whose cells are aligned. The first cell of each is its sign. */
typedef struct
{
  PstArena *arena;
  guint n_columns;
  GArray *cells;
  GArray *line_styles;
} Grid;

static Grid
make_grid (PstArena *arena, guint n_columns)
{
  return (Grid){ arena, n_columns, pst_arena_new_array (arena, sizeof (Cell)),
                 pst_arena_new_array (arena, sizeof (guint)) };
}

static const char *
keep (Grid *grid, char *text)
{
  return pst_arena_adopt (grid->arena, text, g_free);
}

static void
add_cell (Grid *grid, Cell cell)
{
  g_array_append_val (grid->cells, cell);
}

static void
add_line (Grid *grid, const char *sign, guint sign_styles, guint line_styles)
{
  g_array_append_val (grid->line_styles, line_styles);
  add_cell (grid, (Cell){ .text = sign, .styles = sign_styles });
}

static void
add_signed_line (Grid *grid, gconstpointer old, gconstpointer new)
{
  if (old && new)
    add_line (grid, "~", PST_SHEET_CHANGED | PST_SHEET_BOLD, 0);
  else
    add_line (grid, new ? "+" : "−", PST_SHEET_BOLD,
              new ? PST_SHEET_ADDED_LINE : PST_SHEET_REMOVED_LINE);
}

static gsize
measure (const Cell *cell)
{
  return pst_display_width (cell->text, strlen (cell->text))
         + (cell->old ? pst_display_width (cell->old, strlen (cell->old)) + 3 : 0);
}

static void
put_cell (PstSheet *self, const Cell *cell, gsize width, gboolean is_last)
{
  if (cell->old)
    {
      pst_sheet_put (self, cell->old, PST_SHEET_OLD_CELL);
      pst_sheet_put (self, " → ", PST_SHEET_DIM);
    }
  pst_sheet_put (self, cell->text, cell->old ? PST_SHEET_NEW_CELL : cell->styles);
  if (!is_last)
    pst_sheet_put_spaces (self, GAP + width - measure (cell));
}

static void
put_grid (PstSheet *self, const Grid *grid, guint n_left)
{
  const Cell *cells = (const Cell *) grid->cells->data;
  g_autofree gsize *widths = g_new0 (gsize, grid->n_columns);
  g_autofree char *more = pst_present_counted (_ ("… and %s more"), n_left);

  for (guint i = 0; i < grid->cells->len; i++)
    widths[i % grid->n_columns] = MAX (widths[i % grid->n_columns], measure (&cells[i]));
  for (guint line = 0; line < grid->line_styles->len; line++)
    {
      guint own = g_array_index (grid->line_styles, guint, line);
      gboolean is_tinted = (own & (PST_SHEET_ADDED_LINE | PST_SHEET_REMOVED_LINE)) != 0;

      pst_sheet_start_line (self, own | PST_SHEET_GRID
                                      | (line == 0 && !is_tinted ? PST_SHEET_SECTION : 0));
      pst_sheet_put_spaces (self, 1);
      for (guint i = 0; i < grid->n_columns; i++)
        put_cell (self, cells++, widths[i], i + 1 == grid->n_columns);
    }
  if (n_left > 0)
    {
      pst_sheet_start_line (self, PST_SHEET_GRID);
      pst_sheet_put_spaces (self, 2 + GAP);
      pst_sheet_put (self, more, PST_SHEET_DIM);
    }
}

static const char *
show_name (Grid *grid, const char *name)
{
  return keep (grid, pst_display_dup_line (name, strlen (name), MAX_NAME_WIDTH));
}

static void
put_columns (PstSheet *self, const PstTablePair *table, PstArena *arena)
{
  Grid grid = make_grid (arena, 3);

  for (guint i = 0; table->old && table->new &&i < table->columns->len; i++)
    {
      const PstColumnPair *column = &g_array_index (table->columns, PstColumnPair, i);
      char *change = pst_column_pair_describe (column);

      if (!change)
        continue;
      add_signed_line (&grid, column->old, column->new);
      add_cell (&grid, (Cell){ .text = show_name (&grid, column->name), .styles = PST_SHEET_BOLD });
      add_cell (&grid, (Cell){ .text = keep (&grid, change) });
    }
  put_grid (self, &grid, 0);
}

static void
add_place (Grid *grid, const PstComparison *comparison, guint record, guint position)
{
  add_cell (grid, (Cell){ .text = keep (
                              grid, pst_comparison_describe_place (comparison, record, position)),
                          .styles = PST_SHEET_DIM });
}

/* Records whose fates changed in the same way. */
typedef struct
{
  const char *old;
  const char *new;
  guint n_records;
  GString *numbers;
} FateGroup;

static FateGroup *
find_fate_group (Grid *grid, GPtrArray *groups, const PstFateChange *fate)
{
  FateGroup fresh = { keep (grid, pst_snapshot_fate_describe (fate->old)),
                      keep (grid, pst_snapshot_fate_describe (fate->new)) };

  for (guint i = 0; i < groups->len; i++)
    {
      FateGroup *group = groups->pdata[i];

      if (g_str_equal (group->old, fresh.old) && g_str_equal (group->new, fresh.new))
        return group;
    }
  if (groups->len == MAX_FATE_GROUPS)
    return NULL;
  fresh.numbers = g_string_new (NULL);

  FateGroup *added = pst_arena_memdup (grid->arena, &fresh, sizeof fresh);

  g_ptr_array_add (groups, added);
  return added;
}

static void
put_fates (PstSheet *self, const PstTablePair *table, PstArena *arena)
{
  GPtrArray *groups = pst_arena_new_list (arena);
  Grid grid = make_grid (arena, 3);
  guint n_left = 0;

  for (guint i = 0; i < table->fates->len; i++)
    {
      const PstFateChange *fate = &g_array_index (table->fates, PstFateChange, i);
      FateGroup *group = find_fate_group (&grid, groups, fate);

      if (!group)
        n_left++;
      else if (++group->n_records <= MAX_FATE_RECORDS)
        g_string_append_printf (group->numbers, "%s%u", group->n_records > 1 ? ", " : "",
                                fate->record + 1);
    }
  for (guint i = 0; i < groups->len; i++)
    {
      FateGroup *group = groups->pdata[i];
      const char *count = keep (&grid, pst_present_records (group->n_records));
      const char *numbers = keep (&grid, g_string_free (group->numbers, FALSE));

      add_line (&grid, "!", PST_SHEET_CHANGED | PST_SHEET_BOLD, 0);
      add_cell (&grid, (Cell){ .text = pst_arena_printf (
                                   arena, "%s (#%s%s)", count, numbers,
                                   group->n_records > MAX_FATE_RECORDS ? ", …" : "") });
      add_cell (&grid, (Cell){ group->old, group->new });
    }
  put_grid (self, &grid, n_left);
}

/* The first, which tends to tell the row; then those that changed, to be seen with no scrolling. */
static GArray *
order_columns (const PstTablePair *table)
{
  GArray *order = g_array_new (FALSE, FALSE, sizeof (guint));

  for (int wanted = TRUE; wanted >= FALSE; wanted--)
    for (guint i = 0; i < table->columns->len && order->len < MAX_COLUMNS; i++)
      {
        const PstColumnPair *column = &g_array_index (table->columns, PstColumnPair, i);

        if ((i == 0 || column->n_changed > 0 || !column->old || !column->new) == wanted)
          g_array_append_val (order, i);
      }
  return order;
}

static Cell
make_cell (Grid *grid, const PstRowChange *row, const PstColumnPair *column, gboolean is_changed)
{
  const PstValue *old = row->old && column->old ? &row->old[column->old_index] : NULL;
  const PstValue *new = row->new && column->new ? &row->new[column->new_index] : NULL;
  const PstValue *value = new ? new : old;
  char *old_text, *new_text;

  if (!value || (new ? column->new : column->old)->unavailable)
    return (Cell){ .text = value ? "?" : "" };
  if (old && new &&is_changed)
    {
      pst_cell_describe_change (*old, *new, &old_text, &new_text);
      return (Cell){ keep (grid, old_text), keep (grid, new_text) };
    }
  return (Cell){ .text = keep (grid, pst_cell_describe (*value)),
                 .styles = row->matches && !old      ? PST_SHEET_NEW_CELL
                           : row->matches && !new    ? PST_SHEET_OLD_CELL
                           : value->kind == PST_NULL ? PST_SHEET_DIM
                                                     : 0 };
}

static void
put_rows (PstSheet *self, const PstComparison *comparison, const PstTablePair *table,
          PstArena *arena)
{
  const PstColumnPair *columns = (const PstColumnPair *) table->columns->data;
  g_autoptr (GArray) order = order_columns (table);
  const guint *shown = (const guint *) order->data;
  g_autoptr (GPtrArray) rows = pst_table_pair_list_rows (table, MAX_LISTED);
  Grid grid = make_grid (arena, 2 + order->len);

  if (rows->len == 0)
    return;
  add_line (&grid, "", 0, PST_SHEET_BOLD);
  add_cell (&grid, (Cell){ .text = "" });
  for (guint i = 0; i < order->len; i++)
    add_cell (&grid, (Cell){ .text = show_name (&grid, columns[shown[i]].name) });
  for (guint line = 0; line < rows->len; line++)
    {
      const PstRowChange *row = rows->pdata[line];

      add_signed_line (&grid, row->old, row->new);
      add_place (&grid, comparison, row->record, row->position);
      for (guint i = 0; i < order->len; i++)
        add_cell (&grid, make_cell (&grid, row, &columns[shown[i]],
                                    row->matches && row->matches[shown[i]] != PST_CELLS_SAME));
    }
  put_grid (self, &grid, table->rows->len - rows->len);
}

static void
put_heading (PstSheet *self, const PstTablePair *table, guint line_styles)
{
  g_autofree char *name = pst_display_dup_line (table->name, strlen (table->name), MAX_NAME_WIDTH);
  g_autofree char *summary = pst_table_pair_summarize (table);

  pst_sheet_start_line (self, line_styles);
  pst_sheet_put (self, table->has_same_rows ? "✓  " : "≠  ",
                 PST_SHEET_BOLD | (table->has_same_rows ? PST_SHEET_GOOD : PST_SHEET_CHANGED));
  pst_sheet_put (self, name, PST_SHEET_BOLD);
  pst_sheet_put_spaces (self, GAP);
  pst_sheet_put (self, summary, 0);
}

static void
put_table (PstSheet *self, const PstComparison *comparison, const PstTablePair *table)
{
  g_autoptr (PstArena) arena = pst_arena_new ();

  put_heading (self, table, PST_SHEET_HEADING);
  put_columns (self, table, arena);
  put_fates (self, table, arena);
  put_rows (self, comparison, table, arena);
}

/* The tables that would otherwise lie out of sight, below another's rows. */
static void
put_overview (PstSheet *self, const PstComparison *comparison)
{
  guint n_tables = pst_comparison_get_n_tables (comparison), n_long = 0;

  for (guint i = 0; i < n_tables; i++)
    n_long += pst_comparison_get_table (comparison, i)->rows->len > 0;
  for (guint i = 0; i < n_tables && n_long > 1; i++)
    put_heading (self, pst_comparison_get_table (comparison, i), i == 0 ? PST_SHEET_HEADING : 0);
  if (n_long > 1)
    pst_sheet_start_line (self, 0);
}

PstSheet *
pst_comparison_sheet_new (const PstComparison *comparison)
{
  PstSheet *self = pst_sheet_new ();

  put_overview (self, comparison);
  /* What differs comes first. */
  for (int is_same = FALSE; is_same <= TRUE; is_same++)
    for (guint i = 0; i < pst_comparison_get_n_tables (comparison); i++)
      if (pst_comparison_get_table (comparison, i)->is_same == is_same)
        put_table (self, comparison, pst_comparison_get_table (comparison, i));
  return self;
}
