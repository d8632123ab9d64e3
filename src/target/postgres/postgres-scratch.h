/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/postgres/postgres-connection.h"

/* As a PstTargetClass's `try_loads`. */
gboolean pst_postgres_try_loads (PGconn *connection, const PstScratchWork *work, GError **error);
