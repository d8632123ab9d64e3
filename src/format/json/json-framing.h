/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/format-private.h"

#define PST_JSON_KEPT_OF_LARGE_RECORD 1024

/* Finds where each record of a JSON file ends: JSON Lines, values back to back, or the items of a
 * top-level array. It follows only brackets and quotes, and leaves other faults to the parser, so
 * that a record with a bad number or escape fails alone even in the middle of a line. */
typedef struct
{
  gboolean begun;
  gboolean has_lists; /* top-level arrays are lists of records */
  gboolean in_list;
  gboolean after_broken_record;
  gsize indent; /* of the line that the record starts on */

  /* The record being cut. */
  gsize at;
  gboolean too_large;
  char beginning[PST_JSON_KEPT_OF_LARGE_RECORD];
  gint64 taken_line; /* the last on which a record or a list began */
} PstJsonFraming;

gboolean pst_json_cut (PstReader *reader, PstRecord *record, GError **error);
