/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/compare/comparison.h"

/* The parts of a comparison in words, for the command and the designer alike. Each is one line
 * that is safe to display. */

/* "The rows are identical: 12 rows from 5 records." */
char *pst_comparison_summarize (const PstComparison *self);
/* "2 rows added, 1 changed, 9 the same" */
char *pst_table_pair_summarize (const PstTablePair *table);
/* "BIGINT → DECIMAL, 3 cells changed"; NULL if there is nothing to say. */
char *pst_column_pair_describe (const PstColumnPair *column);
/* "record 3 (orders.jsonl:3), row 2" */
char *pst_comparison_describe_place (const PstComparison *self, guint record, guint position);
/* "failed in qty: …"; `fate` may be NULL. */
char *pst_snapshot_fate_describe (const PstSnapshotFate *fate);

/* A text is quoted, and a long value is cut. */
char *pst_cell_describe (PstValue cell);
/* Likewise, but cut so that the first difference shows. */
void pst_cell_describe_change (PstValue old, PstValue new, char **old_text, char **new_text);
