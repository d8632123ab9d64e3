/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* Lines that spreadsheets and instruments put among the records, by their cells. */

/* A label such as “Total”, and numbers. */
gboolean pst_cells_are_totals (PstValue cells);
/* No number, and a unit such as “kg” or “[m/s]”; the quick part of the next test. */
gboolean pst_cells_may_be_units (PstValue cells);
/* Given the line below, whose numbers they would describe. */
gboolean pst_cells_are_units (PstValue cells, PstValue below);
