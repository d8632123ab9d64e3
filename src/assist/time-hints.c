/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "assist/hints-private.h"
#include "value/datetime.h"
#include "value/number.h"
#include "value/text.h"

/* Seconds up to the year 2100 that are taken for milliseconds fall within these days of 1970. */
#define MISREAD_DAYS 48
/* A smaller number is more likely a placeholder than a time in another unit. */
#define MIN_MISREAD_COUNT 1000

typedef struct
{
  GHashTable *nodes; /* that have read such a number, or its text, from the record */
  PstArena *arena;
} Counts;

static void
note_count (const PstExpr *expr, PstValue value, const PstMember *member, gpointer data)
{
  Counts *counts = data;

  if (expr->kind == PST_EXPR_LITERAL
      || (value.kind == PST_STRING
          && !pst_number_parse (value.text, value.length, counts->arena, &value)))
    return;
  if (pst_value_is_number (value) && pst_number_to_double (value) >= MIN_MISREAD_COUNT
      && (expr->n_operands == 0 || expr->kind == PST_EXPR_EXPLODED
          || (expr->kind == PST_EXPR_CALL && g_str_has_prefix (expr->function->name, "JSON_"))))
    g_hash_table_add (counts->nodes, (gpointer) expr);
}

static gboolean
is_count (const PstExpr *expr, gpointer nodes)
{
  return g_hash_table_contains (nodes, expr);
}

/* The row with the latest time in 1970, if the column's times there are suspect; or NULL. */
static const PstPreviewRow *
find_row_in_1970 (const PstPreviewTable *table, guint column)
{
  const PstPreviewRow *latest = NULL, *latest_early = NULL;
  gboolean has_others = FALSE;

  for (const PstPreviewRow *row = table->rows; row < table->rows + table->n_rows; row++)
    {
      PstValue cell = row->cells[column];

      if (cell.kind == PST_NULL)
        continue;
      if (cell.kind != PST_TIMESTAMP && cell.kind != PST_DATE)
        return NULL;

      gint64 day =
          cell.kind == PST_DATE ? cell.days : pst_floor_div (cell.seconds, PST_SECONDS_PER_DAY);

      if (day < 0 || day >= 365)
        has_others = TRUE;
      else if (!latest || pst_value_compare (cell, latest->cells[column]) > 0)
        latest = row;
      if (day >= 0 && day < MISREAD_DAYS
          && (!latest_early || pst_value_compare (cell, latest_early->cells[column]) > 0))
        latest_early = row;
    }
  return has_others ? latest_early : latest;
}

void
pst_hint_1970 (PstHinter *self, const PstRoute *route, const PstPreviewTable *table, guint column)
{
  const PstExpr *expr = route->columns->pdata[column];
  const PstPreviewRow *row = find_row_in_1970 (table, column);
  guint record = row ? pst_hinter_find_record (self, route, row) : PST_NO_RECORD;

  if (record == PST_NO_RECORD)
    return;

  g_autoptr (GHashTable) nodes = g_hash_table_new (NULL, NULL);
  g_autofree char *time = pst_value_to_text (row->cells[column]);

  pst_hinter_run_again (self, route, record, note_count, &(Counts){ nodes, self->arena });
  if (pst_expr_find (pst_hinter_find_input (route, expr), is_count, nodes))
    pst_diagnose_warning (
        self->diagnostics, expr->span, "time-in-1970",
        _ ("this makes a time in 1970 from a number, such as %s; the number "
           "probably counts a larger unit, such as seconds, or spells out a date"),
        time);
}

static gboolean
is_finer (PstValue value, guint32 step)
{
  for (guint i = 0; value.kind == PST_ARRAY && i < value.length; i++)
    if (is_finer (value.items[i], step))
      return TRUE;
  return (value.kind == PST_TIMESTAMP && value.nanos % step != 0)
         || (value.kind == PST_TIME && value.nanos_of_day % step != 0);
}

/* A record that gives the column a time that is finer than `step`, or PST_NO_RECORD. It has failed
 * only if the target was tried. */
static guint
find_finer_time (PstHinter *self, const PstRoute *route, const PstPreviewTable *table, guint column,
                 guint32 step)
{
  for (guint row = 0; row < table->n_rows; row++)
    if (is_finer (pst_preview_table_get_cell (table, row, column), step))
      {
        guint record = pst_hinter_find_record (self, route, &table->rows[row]);

        if (record == table->rows[row].record || route->grouping)
          return record;
      }
  for (guint i = 0; i < pst_preview_get_n_failures (self->preview) && !route->grouping; i++)
    {
      const PstOutcome *failed = pst_preview_get_failure (self->preview, i);

      if (failed->route != route || failed->fate.failure->stage != PST_STAGE_LOAD)
        continue;

      PstFate fate = pst_hinter_run_again (self, route, failed->record, NULL, NULL);

      for (gsize row = 0; row < fate.n_rows; row++)
        if (is_finer (fate.cells[row * table->n_columns + column], step))
          return failed->record;
    }
  return PST_NO_RECORD;
}

typedef struct
{
  const PstExpr *expr;
  PstKind kind;
} KindSearch;

static void
note_kind (const PstExpr *expr, PstValue value, const PstMember *member, gpointer data)
{
  KindSearch *search = data;

  if (expr == search->expr && value.kind != PST_NULL)
    search->kind = value.kind;
}

static void
hint_rounded_time (PstHinter *self, const PstRoute *route, guint index, guint record)
{
  const PstColumn *column = route->table->columns->pdata[index];
  PstTimeCut cut = { column->name, route->columns->pdata[index], .n_digits = 9 };
  KindSearch search = { pst_hinter_find_input (route, cut.expr), PST_TIMESTAMP };

  for (guint32 step = column->stored->time_step; step > 1; step /= 10)
    cut.n_digits--;
  pst_hinter_run_again (self, route, record, note_kind, &search);
  cut.kind = search.kind;

  PstDiagnostic *hint = pst_diagnose_warning (
      self->diagnostics, cut.expr->span, "time-rounded",
      ngettext ("the target’s column keeps %u digit of a second, so a finer time fails its record; "
                "cut off the rest here",
                "the target’s column keeps %u digits of a second, so a finer time fails its "
                "record; cut off the rest here",
                cut.n_digits),
      cut.n_digits);

  if (pst_type_get_kind (column->type) != PST_TYPE_ARRAY && cut.kind != PST_ARRAY)
    pst_hint_set_fix (hint, self->dialect->cut_time (self->tokens, &cut));
}

void
pst_hint_rounded_times (PstHinter *self, const PstRoute *route, const PstPreviewTable *table)
{
  for (guint i = 0; i < route->columns->len; i++)
    {
      const PstSchemaColumn *stored = ((const PstColumn *) route->table->columns->pdata[i])->stored;
      guint record = route->columns->pdata[i] && stored && stored->time_step > 0
                         ? find_finer_time (self, route, table, i, stored->time_step)
                         : PST_NO_RECORD;

      if (record != PST_NO_RECORD)
        hint_rounded_time (self, route, i, record);
    }
}
