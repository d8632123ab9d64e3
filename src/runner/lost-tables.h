/* SPDX-License-Identifier: MIT */
#pragma once

#include "runner/positions.h"

/* Positions say that records are in the tables. A table that has been dropped must therefore not
 * come back empty unnoticed. */

/* Fails if the target lacks a table that the pipeline has loaded. Call before creating any. If
 * it lacks another, `read`, unless NULL, gets the positions. */
gboolean pst_check_no_table_is_lost (PstTarget *target, PstPositions **read, GError **error);
/* Adds to the next commit which tables still wait for their first rows, and so are not lost. */
void pst_note_awaited_tables (const PstPositions *positions, PstTarget *target);
