/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/span.h"

typedef enum
{
  PST_FORMAT_JSON,
  PST_FORMAT_DELIMITED,
} PstFormatKind;

/* A record is an array of its fields, or an object if they have names. Lists end with NULL. */
typedef struct
{
  const char *const *delimiters;        /* none: the whole line is one field */
  const char *const *record_delimiters; /* NULL for LF, CRLF or CR */
  char quote;                           /* or 0 */
  char escape;                          /* makes the next character plain; or 0 */
  char comment;                         /* starts a line that is skipped; or 0 */
  gboolean keeps_blank_lines;
  guint n_header_lines;
  gboolean named_by_header; /* by its last line */
  const char *const *names; /* an empty one drops its field */
  const char *const *dropped_names;
  guint n_fields_read; /* by position; to tell a file with another delimiter */
} PstDelimitedSpec;

/* How a stream's bytes become records. All zeroes is plain JSON. */
typedef struct
{
  PstFormatKind kind;
  PstSpan span;
  const char *charset; /* NULL for UTF-8 */

  /* Applied to every string of a record, in this order. */
  gboolean trim_whitespace;
  gboolean empty_as_null;
  const char *const *null_strings; /* ends with NULL */

  gboolean whole_arrays; /* JSON: a top-level array is one record, not a list of them */
  PstDelimitedSpec delimited;
} PstFormatSpec;

/* Whether the same bytes give the same records under both. */
gboolean pst_format_spec_equal (const PstFormatSpec *a, const PstFormatSpec *b);

/* Either may be NULL. */
gboolean pst_text_lists_equal (const char *const *a, const char *const *b);
