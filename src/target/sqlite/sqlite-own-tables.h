/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/sqlite/sqlite-database.h"
#include "target/target-private.h"

/* The tables of positions and failures. */

/* Creates them if need be, and returns the INSERT of a failure. */
sqlite3_stmt *pst_sqlite_open_own_tables (sqlite3 *db, const PstTarget *target, GError **error);
gboolean pst_sqlite_read_positions (sqlite3 *db, const PstTarget *target, PstArena *arena,
                                    GArray *moves, GError **error);
gboolean pst_sqlite_read_failures (sqlite3 *db, PstTarget *target, PstFailureRowFunc func,
                                   gpointer data, GError **error);
/* Stores the target's moves, removes its failures, and commits the open transaction. */
gboolean pst_sqlite_commit (sqlite3 *db, const PstTarget *target, GError **error);
