/* SPDX-License-Identifier: MIT */
/* An encoding that gathers its rows by column, as a columnar file would, on the one record loop. */

#include "runner/record-loop.h"
#include "support/compiling.h"
#include "value/arena-lists.h"

#define N_COLUMNS 2

static gpointer
prepare (const PstTable *table, PstArena *arena)
{
  GArray **columns = pst_arena_array (arena, GArray *, N_COLUMNS);

  for (guint i = 0; i < N_COLUMNS; i++)
    columns[i] = pst_arena_new_array (arena, sizeof (gint64));
  return columns;
}

static char *
append (PstChunk *chunk, const PstValue *cells, guint *column)
{
  for (*column = 0; *column < N_COLUMNS; ++*column)
    if (cells[*column].kind == PST_INTEGER)
      g_array_append_vals (((GArray **) chunk->state)[*column], &cells[*column].integer, 1);
    else
      return g_strdup ("no integer");
  return NULL;
}

static gsize
mark (const PstChunk *chunk)
{
  return ((GArray **) chunk->state)[N_COLUMNS - 1]->len;
}

static void
roll_back (PstChunk *chunk, gsize n_rows)
{
  for (guint i = 0; i < N_COLUMNS; i++)
    g_array_set_size (((GArray **) chunk->state)[i], (guint) n_rows);
}

static void
finish (PstChunk *chunk)
{
  for (guint i = 0; i < N_COLUMNS; i++)
    for (guint row = 0; row < mark (chunk); row++)
      g_string_append_printf (chunk->bytes, "%s%" G_GINT64_FORMAT, row ? "," : "|",
                              g_array_index (((GArray **) chunk->state)[i], gint64, row));
}

static void
test_a_refused_record_leaves_no_cell_behind (void)
{
  static const PstEncoding by_column = { prepare, append, mark, roll_back, finish };
  g_autoptr (PstPreview) preview = pst_test_preview (
      "CREATE PIPELINE p SOURCE INLINE '' EXTRACT FORMAT json INTO t SELECT $a AS a, "
      "EXPLODE_OUTER($b) AS b",
      "{\"a\": 1, \"b\": [2, 3]}\n{\"a\": 4, \"b\": [5, \"x\"]}\n{\"a\": 6, \"b\": [7]}");
  PstPlan *plan = pst_preview_get_plan (preview);
  g_autoptr (PstLoad) load = pst_load_new (plan, &by_column);
  g_autoptr (PstRecordLoop) loop = pst_record_loop_new (plan, pst_null ());

  load->batch->stream = plan->streams->pdata[0];
  for (guint i = 0; i < pst_preview_get_n_records (preview); i++)
    pst_batch_borrow_record (load->batch, pst_preview_get_record (preview, i)->record);
  g_assert_true (pst_record_loop_run (loop, load, NULL, NULL));
  g_assert_cmpstr (load->tables[0].chunk.bytes->str, ==, "|1,1,6|2,3,7");
  g_assert_cmpuint (load->failures->len, ==, 1);
  g_assert_cmpuint (g_array_index (load->failures, PstSetAside, 0).record, ==, 1);
  g_assert_cmpstr (g_array_index (load->failures, PstSetAside, 0).column, ==, "b");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/chunks/by-column", test_a_refused_record_leaves_no_cell_behind);
  return g_test_run ();
}
