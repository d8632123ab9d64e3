/* SPDX-License-Identifier: MIT */
#include "target/files/file-format.h"
#include "value/csv.h"

/* The names, as an array. */
static gpointer
csv_prepare (const PstTable *table, PstArena *arena)
{
  PstValue *names = pst_arena_array (arena, PstValue, table->columns->len);
  PstValue header = pst_array (names, table->columns->len);

  for (guint i = 0; i < table->columns->len; i++)
    names[i] = pst_cstring (((const PstColumn *) table->columns->pdata[i])->name);
  return pst_arena_memdup (arena, &header, sizeof header);
}

static char *
csv_append_row (PstChunk *chunk, const PstValue *cells, guint *column)
{
  pst_csv_append_row (chunk->bytes, cells, ((const PstValue *) chunk->state)->length,
                      PST_CSV_EXACT);
  return NULL;
}

static void
csv_append_header (PstChunk *chunk)
{
  csv_append_row (chunk, ((const PstValue *) chunk->state)->items, NULL);
}

const PstFileFormat pst_csv_format = { ".csv", { csv_prepare, csv_append_row }, csv_append_header };
