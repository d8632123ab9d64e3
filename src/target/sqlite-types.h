/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/plan.h"
#include "target/sqlite-cell.h"

/* Gives the table's columns the types that they have in the database, if the table is there.
 * `stored` gets an item for each column, unless it is NULL. */
gboolean pst_sqlite_read_types (sqlite3 *db, PstPlan *plan, PstTable *table,
                                PstSqliteColumn *stored, GError **error);
