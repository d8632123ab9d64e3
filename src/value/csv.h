/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* One line of RFC 4180, with its newline. Null is nothing, and empty text is `""`. Text that a
 * spreadsheet would run as a formula gets an apostrophe before it. */
void pst_csv_append_row (GString *out, const PstValue *cells, guint n_cells);
