/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/sqlite/sqlite-cell.h"
#include "target/target.h"

/* Gives the table's columns the types that they have in `db`, and fills `shape` and, for each
 * column, `stored`. */
gboolean pst_sqlite_read_types (sqlite3 *db, PstPlan *plan, PstTable *table, PstTableShape *shape,
                                PstSqliteColumn *stored, GError **error);
