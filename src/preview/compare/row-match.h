/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/compare/comparison.h"

typedef struct
{
  const PstPreviewRow *rows;
  guint n_rows;
} PstRowRun;

/* Pairs the rows that one record gave on each side, or all rows if `record` is PST_NO_RECORD, and
 * adds what differs to the table's rows and counts. */
void pst_match_rows (PstTablePair *table, guint record, PstRowRun old, PstRowRun new,
                     PstArena *arena);
