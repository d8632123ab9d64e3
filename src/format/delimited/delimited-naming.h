/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/record.h"
#include "plan/format-spec.h"

/* The names of an origin's delimited fields under one format, worked out once. */
typedef struct
{
  PstValue names; /* trimmed, and null for a field that is dropped; itself null if there are none */
  gboolean has_repeats;
} PstNaming;

/* Gives the names as they are written, in `arena`. */
typedef PstValue (*PstListNamesFunc) (const PstRecord *record, const PstFormatSpec *spec,
                                      PstArena *arena);

/* It lasts as long as the record's origin. Any thread may ask. */
const PstNaming *pst_origin_get_naming (const PstRecord *record, const PstFormatSpec *spec,
                                        PstListNamesFunc list_names);
void pst_origin_naming_free (gpointer data);
