/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/schemas.h"
#include "target/sqlite/sqlite-database.h"

/* As a PstTargetClass's `read_table`. */
PstTableSchema *pst_sqlite_read_table (sqlite3 *db, const PstPlan *plan, const PstTable *table,
                                       PstArena *arena, GError **error);
