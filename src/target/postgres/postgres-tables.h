/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/postgres/postgres-connection.h"

/* As those of a PstTargetClass. */
PstTableSchema *pst_postgres_read_table (PGconn *connection, const PstPlan *plan,
                                         const PstTable *table, PstArena *arena, GError **error);
gboolean pst_postgres_check_table (PstTarget *target, const PstTable *table, GError **error);
char *pst_postgres_sign_tables (PGconn *connection, const PstPlan *plan, GError **error);
