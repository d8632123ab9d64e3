/* SPDX-License-Identifier: MIT */
#include "preview/compare/comparison-words.h"

#include <glib/gi18n.h>

#include "preview/display.h"
#include "value/text.h"

#define MAX_CELL_WIDTH 60
#define MAX_LINE_WIDTH 300
/* The bytes that are kept before the first difference of two long values. */
#define LEAD_IN 16

static char *
dup_line (const char *text)
{
  return pst_display_dup_line (text, strlen (text), MAX_LINE_WIDTH);
}

G_GNUC_PRINTF (2, 3)
static void
add_clause (GString *out, const char *format, ...)
{
  va_list args;

  g_string_append (out, out->len > 0 ? ", " : "");
  va_start (args, format);
  g_string_append_vprintf (out, format, args);
  va_end (args);
}

static char *
summarize_rows (const PstComparison *self)
{
  guint n_records = pst_comparison_count_records_read (self), n_rows = 0, n_differing = 0;
  guint n_tables = pst_comparison_get_n_tables (self);
  g_autofree char *records =
      g_strdup_printf (ngettext ("%u record", "%u records", n_records), n_records);
  g_autofree char *rows = NULL;

  for (guint i = 0; i < n_tables; i++)
    {
      const PstTablePair *table = pst_comparison_get_table (self, i);

      n_rows += table->n_same + table->n_changed;
      n_differing += !table->has_same_rows;
    }
  rows = g_strdup_printf (ngettext ("%u row", "%u rows", n_rows), n_rows);
  if (n_records == 0)
    return g_strdup (_ ("No record reaches a table, so no rows were compared."));
  if (pst_comparison_is_same (self))
    return g_strdup_printf (_ ("The rows are identical: %s from %s."), rows, records);
  if (n_differing == 0)
    return g_strdup_printf (
        _ ("The rows have the same values: %s from %s. Only their form differs."), rows, records);
  return g_strdup_printf (ngettext ("The rows differ in %u of %u table (%s compared).",
                                    "The rows differ in %u of %u tables (%s compared).", n_tables),
                          n_differing, n_tables, records);
}

char *
pst_comparison_summarize (const PstComparison *self)
{
  GString *out = g_string_new (NULL);
  g_autofree char *rows = summarize_rows (self);
  guint n_unavailable = 0;

  for (guint i = 0; i < pst_comparison_get_n_tables (self); i++)
    {
      const GArray *columns = pst_comparison_get_table (self, i)->columns;

      for (guint j = 0; j < columns->len; j++)
        {
          const PstColumnPair *column = &g_array_index (columns, PstColumnPair, j);

          n_unavailable +=
              column->old && column->new && (column->old->unavailable || column->new->unavailable);
        }
    }
  g_string_append (out, rows);
  if (n_unavailable > 0)
    g_string_append_printf (g_string_append_c (out, ' '),
                            ngettext ("%u column could not be compared.",
                                      "%u columns could not be compared.", n_unavailable),
                            n_unavailable);
  return g_string_free (out, FALSE);
}

static void
add_column_counts (GString *out, const PstTablePair *table)
{
  guint n_added = table->columns->len - table->old->columns->len;
  guint n_removed = table->columns->len - table->new->columns->len;

  if (n_added > 0)
    add_clause (out, ngettext ("%u column added", "%u columns added", n_added), n_added);
  if (n_removed > 0)
    add_clause (out, ngettext ("%u column removed", "%u columns removed", n_removed), n_removed);
}

char *
pst_table_pair_summarize (const PstTablePair *table)
{
  GString *out = g_string_new (!table->old   ? _ ("new table")
                               : !table->new ? _ ("table removed")
                                             : "");

  if (table->old && table->new)
    add_column_counts (out, table);
  if (table->n_added > 0)
    add_clause (out, ngettext ("%u row added", "%u rows added", table->n_added), table->n_added);
  if (table->n_removed > 0)
    add_clause (out, ngettext ("%u row removed", "%u rows removed", table->n_removed),
                table->n_removed);
  if (table->n_changed > 0)
    add_clause (out, ngettext ("%u row changed", "%u rows changed", table->n_changed),
                table->n_changed);
  if (table->n_same > 0)
    add_clause (out, ngettext ("%u row the same", "%u rows the same", table->n_same),
                table->n_same);
  if (table->n_same == 0 && table->rows->len == 0)
    add_clause (out, "%s", _ ("no rows"));
  if (table->fates->len > 0)
    add_clause (out, ngettext ("%u fate changed", "%u fates changed", table->fates->len),
                table->fates->len);
  return g_string_free (out, FALSE);
}

static const char *
get_type (const PstSnapshotColumn *column)
{
  return column->unavailable ? _ ("unavailable") : column->type ? column->type : _ ("always NULL");
}

char *
pst_column_pair_describe (const PstColumnPair *column)
{
  g_autoptr (GString) out = g_string_new (NULL);
  const PstSnapshotColumn *either = column->new ? column->new : column->old;

  g_return_val_if_fail (either != NULL, NULL);

  if (!column->old || !column->new)
    add_clause (out, "%s", column->new ? _ ("added") : _ ("removed"));
  if (out->len > 0 && either->is_placeholder)
    add_clause (out, "%s", _ ("the constant that Druid gives a table with no time"));
  else if (out->len > 0 && either->type)
    add_clause (out, "%s", either->type);
  if (column->old && column->new && column->is_retyped)
    add_clause (out, "%s → %s", get_type (column->old), get_type (column->new));
  else if (column->old && column->new && either->unavailable)
    add_clause (out, _ ("not compared, since only the vendor’s system has %s"),
                either->unavailable);
  if (column->is_moved)
    add_clause (out, _ ("moved from place %u to %u"), column->old_index + 1, column->new_index + 1);
  if (column->n_changed > 0)
    add_clause (out, ngettext ("%u cell changed", "%u cells changed", column->n_changed),
                column->n_changed);
  return out->len > 0 ? dup_line (out->str) : NULL;
}

char *
pst_comparison_describe_place (const PstComparison *self, guint record, guint position)
{
  g_autoptr (GString) out = g_string_new (NULL);

  if (record != PST_NO_RECORD)
    {
      g_autofree char *place = pst_record_describe_place (pst_comparison_get_record (self, record));
      const char *slash = strrchr (place, '/');

      add_clause (out, _ ("record %u (%s)"), record + 1, slash ? slash + 1 : place);
    }
  if (position > 0)
    add_clause (out, _ ("row %u"), position);
  return dup_line (out->str);
}

char *
pst_snapshot_fate_describe (const PstSnapshotFate *fate)
{
  g_autofree char *text = NULL;

  if (!fate)
    return g_strdup (_ ("not read"));
  if (fate->kind != PST_FATE_FAILED)
    return g_strdup (fate->kind == PST_FATE_LOADED ? _ ("loaded") : _ ("filtered"));
  if (!fate->message)
    return g_strdup (_ ("failed"));
  text = fate->column ? g_strdup_printf (_ ("failed in %s: %s"), fate->column, fate->message)
                      : g_strdup_printf (_ ("failed: %s"), fate->message);
  return dup_line (text);
}

/* A time has no quotes, so that it is not taken for a text. */
static char *
write_cell (PstValue cell)
{
  if (cell.kind == PST_NULL)
    return g_strdup ("NULL");
  return cell.kind == PST_STRING ? pst_value_to_json (cell) : pst_value_to_text (cell);
}

static char *
cut_cell (const char *text, gsize start)
{
  g_autofree char *rest = g_strconcat (start > 0 ? "…" : "", text + start, NULL);

  return pst_display_dup_line (rest, strlen (rest), MAX_CELL_WIDTH);
}

char *
pst_cell_describe (PstValue cell)
{
  g_autofree char *text = write_cell (cell);

  return cut_cell (text, 0);
}

/* Of two values that are written alike: the kind of the first part in which they differ. */
static const char *
name_differing_kind (PstValue value, PstValue other)
{
  for (guint i = 0; value.kind == other.kind && value.kind >= PST_ARRAY && i < value.length; i++)
    {
      PstValue mine = value.kind == PST_ARRAY ? value.items[i] : value.members[i].value;
      PstValue theirs = value.kind == PST_ARRAY ? other.items[i] : other.members[i].value;

      if (!pst_value_equal (mine, theirs))
        return name_differing_kind (mine, theirs);
    }
  return pst_kind_name (value.kind);
}

static void
add_kind (char **text, PstValue value, PstValue other)
{
  g_autofree char *bare = *text;

  *text = g_strdup_printf ("%s (%s)", bare, name_differing_kind (value, other));
}

void
pst_cell_describe_change (PstValue old, PstValue new, char **old_text, char **new_text)
{
  g_autofree char *before = write_cell (old);
  g_autofree char *after = write_cell (new);
  gsize shared = 0, start = 0;

  while (before[shared] && before[shared] == after[shared])
    shared++;
  if (before[shared] != after[shared] && MAX (strlen (before), strlen (after)) > MAX_CELL_WIDTH
      && shared > 2 * LEAD_IN)
    start = (gsize) (g_utf8_prev_char (before + shared - LEAD_IN) - before);
  *old_text = cut_cell (before, start);
  *new_text = cut_cell (after, start);
  if (before[shared] == after[shared])
    {
      add_kind (old_text, old, new);
      add_kind (new_text, new, old);
    }
}
