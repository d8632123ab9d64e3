/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/load.h"

/* A record that was set aside, as a row that every target stores alike (docs/targets.md). It
 * holds all that is needed to build the PstRecord again. */

#define PST_FAILURES_TABLE "_penstock_errors"

typedef enum
{
  PST_FAILURE_ID,
  PST_FAILURE_FORMAT_VERSION,
  PST_FAILURE_PIPELINE,
  PST_FAILURE_FAILED_AT,
  PST_FAILURE_STREAM,
  PST_FAILURE_TABLE,
  PST_FAILURE_COLUMN,
  PST_FAILURE_STAGE,
  PST_FAILURE_REASON,
  PST_FAILURE_RAW_TEXT,
  PST_FAILURE_RAW_BYTES,
  PST_FAILURE_READ_PROBLEM,
  PST_FAILURE_OFFSET,
  PST_FAILURE_FILE,
  PST_FAILURE_FILE_MODIFIED,
  PST_FAILURE_FILE_HEADER,
  PST_FAILURE_LINE,
  PST_FAILURE_TOPIC,
  PST_FAILURE_PARTITION,
  PST_FAILURE_TIMESTAMP,
  PST_FAILURE_KEY,
  PST_FAILURE_HEADERS,
  PST_N_FAILURE_COLUMNS,
} PstFailureColumn;

/* Ends with NULL. */
extern const char *const pst_failure_columns[PST_N_FAILURE_COLUMNS + 1];

/* The table of those columns, for a PstEncoding. */
const PstTable *pst_failure_table_get (void);

/* The cells borrow from the plan and the load. */
void pst_failure_row_fill (PstValue cells[PST_N_FAILURE_COLUMNS], const PstPlan *plan,
                           const PstLoad *load, const PstSetAside *failure);

typedef struct
{
  const char *id;
  PstValue failed_at;
  const char *stream; /* or NULL */
  const char *table;
  const char *column; /* or NULL */
  const char *stage;
  const char *reason;
  PstRecord record;
} PstStoredFailure;

/* The cells of a row that is written as a JSON object. They borrow from it. */
gboolean pst_failure_row_parse (PstValue json, PstArena *arena,
                                PstValue cells[PST_N_FAILURE_COLUMNS]);
/* Takes each cell as it was filled, or as its text. `failure` lies in `arena`, and borrows from the
 * cells. Returns NULL, or the name of a column that cannot be read. */
const char *pst_failure_row_read (const PstValue cells[PST_N_FAILURE_COLUMNS], PstArena *arena,
                                  PstStoredFailure *failure);
/* The type of the column's values. */
const PstType *pst_failure_column_get_type (PstFailureColumn column);
