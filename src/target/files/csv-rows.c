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
append_row (PstChunk *chunk, const PstValue *cells, PstCsvStyle style)
{
  chunk->n_guarded +=
      pst_csv_append_row (chunk->bytes, cells, ((const PstValue *) chunk->state)->length, style);
  return NULL;
}

static char *
append_guarded_row (PstChunk *chunk, const PstValue *cells, guint *column)
{
  return append_row (chunk, cells, PST_CSV_FOR_SPREADSHEET);
}

static char *
append_exact_row (PstChunk *chunk, const PstValue *cells, guint *column)
{
  return append_row (chunk, cells, PST_CSV_EXACT);
}

static void
append_header (PstChunk *chunk)
{
  chunk->encoding->append (chunk, ((const PstValue *) chunk->state)->items, NULL);
}

const PstFileFormat pst_csv_format = { ".csv", { csv_prepare, append_guarded_row }, append_header };
const PstFileFormat pst_exact_csv_format = { ".csv",
                                             { csv_prepare, append_exact_row },
                                             append_header };
