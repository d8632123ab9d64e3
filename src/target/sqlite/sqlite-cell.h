/* SPDX-License-Identifier: MIT */
#pragma once

#include <sqlite3.h>

#include "value/value.h"

/* Values as SQLite will store them, packed on one thread to be bound on another. */

/* What a column does to the values that it is given. */
typedef struct
{
  gboolean reads_numbers; /* its affinity turns text that looks like a number into one */
  gboolean holds_json;    /* strings and booleans go in as JSON text too */
} PstSqliteColumn;

/* Appends a cell. FALSE if the column would change it. */
gboolean pst_sqlite_cell_pack (GString *out, PstValue value, PstSqliteColumn column);

/* Binds the cell at `*cursor`, which must last until the statement has run, and moves past it.
 * Returns SQLite's result code. */
int pst_sqlite_cell_bind (sqlite3_stmt *statement, int parameter, const char **cursor);
