/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/postgres/postgres-connection.h"

/* The tables of positions and failures. */

/* Begins a transaction that waits for other runners' DDL. */
#define PST_POSTGRES_BEGIN_DDL "BEGIN; SELECT pg_advisory_xact_lock (hashtext ('penstock'));"

/* Creates them if need be. */
gboolean pst_postgres_open_own_tables (PGconn *connection, const PstTarget *target, GError **error);
gboolean pst_postgres_read_positions (PGconn *connection, const PstTarget *target, PstArena *arena,
                                      GArray *moves, GError **error);
gboolean pst_postgres_read_failures (PGconn *connection, PstTarget *target, PstFailureRowFunc func,
                                     gpointer data, GError **error);
/* Stores the target's moves, removes its failures, and commits the open transaction. */
gboolean pst_postgres_commit (PGconn *connection, const PstTarget *target, GError **error);
