/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/record.h"
#include "plan/format-spec.h"

/* A cell of the header lines of the record's file, counted from 1. Null if there is none, or if the
 * format reads its text as null. */
PstValue pst_delimited_get_header_cell (const PstRecord *record, const PstFormatSpec *spec,
                                        gint64 row, gint64 column, PstArena *arena);
