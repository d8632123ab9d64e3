/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* How the files of a folder target spell their rows. */
typedef struct
{
  const char *suffix;
  /* Works out, in `arena`, what is the same for every row. `columns` ends with NULL. */
  gconstpointer (*prepare) (const char *const *columns, PstArena *arena);
  /* What each file starts with; NULL for nothing. */
  void (*append_header) (gconstpointer prepared, GString *out);
  /* On any thread. */
  void (*append_row) (gconstpointer prepared, const PstValue *cells, GString *out);
} PstRowFormat;

extern const PstRowFormat pst_jsonl_row_format;
extern const PstRowFormat pst_csv_row_format;
