/* SPDX-License-Identifier: MIT */
#include "preview/compare/json-writing-private.h"
#include "preview/compare/report.h"

static const char *
name_change (gconstpointer old, gconstpointer new, gboolean is_same)
{
  return !old ? "added" : !new ? "removed" : is_same ? "same" : "changed";
}

static void
append_column_side (GString *out, const PstSnapshotColumn *column, guint index)
{
  if (!column)
    {
      g_string_append (out, "null");
      return;
    }
  put_count (out, "{\"index\":", index);
  put_string (out, ",\"type\":", column->type);
  if (column->unavailable)
    put_string (out, ",\"unavailable\":", column->unavailable);
  g_string_append_c (out, '}');
}

static void
append_column_pair (GString *out, const PstColumnPair *column)
{
  gboolean is_same = !column->is_moved && !column->is_retyped && column->n_changed == 0;

  put_string (out, "{\"name\":", column->name);
  put_string (out, ",\"change\":", name_change (column->old, column->new, is_same));
  append_column_side (g_string_append (out, ",\"old\":"), column->old, column->old_index);
  append_column_side (g_string_append (out, ",\"new\":"), column->new, column->new_index);
  g_string_append_printf (out, ",\"moved\":%s", column->is_moved ? "true" : "false");
  put_count (out, ",\"cells_changed\":", column->n_changed);
  g_string_append_c (out, '}');
}

/* Opens an object. */
static void
append_record (GString *out, const PstComparison *comparison, guint record)
{
  g_autofree char *place = NULL;

  if (record == PST_NO_RECORD)
    g_string_append (out, "{\"record\":null");
  else
    {
      put_count (out, "{\"record\":", record);
      place = pst_record_describe_place (pst_comparison_get_record (comparison, record));
    }
  put_string (out, ",\"place\":", place);
}

static void
append_cells (GString *out, const PstSnapshotTable *table, const PstValue *cells)
{
  pst_value_append_json (out, cells ? pst_array (cells, table->columns->len) : pst_null ());
}

static void
append_row_change (GString *out, const PstComparison *comparison, const PstTablePair *table,
                   const PstRowChange *row)
{
  guint n_named = 0;

  append_record (out, comparison, row->record);
  put_string (out, ",\"change\":", name_change (row->old, row->new, FALSE));
  append_cells (g_string_append (out, ",\"old\":"), table->old, row->old);
  append_cells (g_string_append (out, ",\"new\":"), table->new, row->new);
  g_string_append (out, ",\"columns\":[");
  for (guint i = 0; row->matches && i < table->columns->len; i++)
    if (row->matches[i] != PST_CELLS_SAME)
      put_string (out, separator (n_named++),
                  g_array_index (table->columns, PstColumnPair, i).name);
  g_string_append (out, "]}");
}

static void
append_fate (GString *out, const PstSnapshotFate *fate)
{
  static const char *const names[] = { "loaded", "filtered", "failed" };

  put_string (out, "{\"fate\":", fate ? names[fate->kind] : "unread");
  if (fate && fate->kind == PST_FATE_FAILED)
    {
      put_string (out, ",\"column\":", fate->column);
      put_string (out, ",\"message\":", fate->message);
    }
  g_string_append_c (out, '}');
}

static void
append_fate_change (GString *out, const PstComparison *comparison, const PstFateChange *change)
{
  append_record (out, comparison, change->record);
  append_fate (g_string_append (out, ",\"old\":"), change->old);
  append_fate (g_string_append (out, ",\"new\":"), change->new);
  g_string_append_c (out, '}');
}

static void
append_table_pair (GString *out, const PstComparison *comparison, const PstTablePair *table)
{
  put_string (out, "{\"name\":", table->name);
  put_string (out, ",\"change\":", name_change (table->old, table->new, table->is_same));
  put_count (out, ",\"added\":", table->n_added);
  put_count (out, ",\"removed\":", table->n_removed);
  put_count (out, ",\"changed\":", table->n_changed);
  put_count (out, ",\"unchanged\":", table->n_same);

  g_string_append (out, ",\"columns\":[");
  for (guint i = 0; i < table->columns->len; i++)
    append_column_pair (g_string_append (out, separator (i)),
                        &g_array_index (table->columns, PstColumnPair, i));

  g_string_append (out, "],\"rows\":[");
  for (guint i = 0; i < table->rows->len; i++)
    append_row_change (g_string_append (out, separator (i)), comparison, table,
                       &g_array_index (table->rows, PstRowChange, i));

  g_string_append (out, "],\"fates\":[");
  for (guint i = 0; i < table->fates->len; i++)
    append_fate_change (g_string_append (out, separator (i)), comparison,
                        &g_array_index (table->fates, PstFateChange, i));
  g_string_append (out, "]}");
}

void
pst_comparison_append_json (GString *out, const PstComparison *comparison)
{
  pst_value_append_json (g_string_append (out, "\"same\":"),
                         comparison ? pst_boolean (pst_comparison_is_same (comparison))
                                    : pst_null ());
  pst_value_append_json (g_string_append (out, ",\"same_rows\":"),
                         comparison ? pst_boolean (pst_comparison_has_same_rows (comparison))
                                    : pst_null ());
  put_count (out, ",\"records\":", comparison ? pst_comparison_count_records_read (comparison) : 0);

  g_string_append (out, ",\"tables\":[");
  for (guint i = 0; comparison && i < pst_comparison_get_n_tables (comparison); i++)
    append_table_pair (g_string_append (out, separator (i)), comparison,
                       pst_comparison_get_table (comparison, i));
  g_string_append_c (out, ']');
}
