/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/span.h"

typedef enum
{
  PST_FORMAT_JSON,
} PstFormatKind;

/* How a stream's bytes become records. All zeroes is plain JSON. */
typedef struct
{
  PstFormatKind kind;
  PstSpan span;

  /* Applied to every string of a record, in this order. */
  gboolean trim_whitespace;
  gboolean empty_as_null;
  const char *const *null_strings; /* ends with NULL */

  gboolean whole_arrays; /* JSON: a top-level array is one record, not a list of them */
} PstFormatSpec;

/* Whether the same bytes give the same records under both. */
gboolean pst_format_spec_equal (const PstFormatSpec *a, const PstFormatSpec *b);
