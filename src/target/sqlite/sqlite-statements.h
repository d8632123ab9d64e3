/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/sqlite/sqlite-database.h"
#include "target/target.h"

/* SQL that a user has written. It reaches no other file, and sets no pragma. */

/* Only statements that create or alter. Call within a transaction. */
gboolean pst_sqlite_run_ddl (sqlite3 *db, const char *ddl, GError **error);
gboolean pst_sqlite_run_query (sqlite3 *db, const char *sql, PstSqlResult *result, GError **error);
