/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/postgres/postgres-connection.h"

/* Fails if a crash has emptied one of the plan's UNLOGGED tables, and otherwise sees to it that the
 * next one will be noticed. Call once the table of positions exists. */
gboolean pst_postgres_watch_unlogged_tables (PGconn *connection, const PstTarget *target,
                                             GError **error);
