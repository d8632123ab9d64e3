/* SPDX-License-Identifier: MIT */
#include "target/files/row-format.h"
#include "value/csv.h"

/* The names, as an array. */
static gconstpointer
csv_prepare (const char *const *columns, PstArena *arena)
{
  guint n_columns = g_strv_length ((char **) columns);
  PstValue *names = pst_arena_array (arena, PstValue, n_columns);
  PstValue header = pst_array (names, n_columns);

  for (guint i = 0; i < n_columns; i++)
    names[i] = pst_cstring (columns[i]);
  return pst_arena_memdup (arena, &header, sizeof header);
}

static void
csv_append_row (gconstpointer prepared, const PstValue *cells, GString *out)
{
  pst_csv_append_row (out, cells, ((const PstValue *) prepared)->length, PST_CSV_EXACT);
}

static void
csv_append_header (gconstpointer prepared, GString *out)
{
  csv_append_row (prepared, ((const PstValue *) prepared)->items, out);
}

const PstRowFormat pst_csv_row_format = {
  .suffix = ".csv",
  .prepare = csv_prepare,
  .append_header = csv_append_header,
  .append_row = csv_append_row,
};
