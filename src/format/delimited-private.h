/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/format-private.h"

/* The one scanner that both cutting and decoding use, so that they cannot disagree. */

typedef enum
{
  PST_FIELD_ENDS_FIELD,
  PST_FIELD_ENDS_LINE,
  PST_FIELD_ENDS_TEXT,
  PST_FIELD_UNCLOSED,    /* the text ends inside quotes */
  PST_FIELD_STRAY_QUOTE, /* something follows the closing quote */
} PstFieldEnd;

typedef struct
{
  const PstFormatSpec *spec;
  const char *at;
  const char *end;

  /* The last field, within its quotes if it has any. */
  PstValue field;
  gboolean quoted;
  gboolean escaped;
  const char *stop; /* where its delimiter starts */
} PstFieldScanner;

PstFieldEnd pst_field_scan (PstFieldScanner *scanner);
/* The length of the end of a line at `at`, or 0. */
gsize pst_line_end_at (const PstDelimitedSpec *spec, const char *at, const char *end);

/* NULL, or a message if the line seems to have another delimiter than the format's. */
char *pst_delimited_find_other_delimiter (const PstFormatSpec *spec, PstValue line);

typedef struct
{
  gboolean begun;
} PstDelimitedFraming;

gboolean pst_delimited_cut (PstReader *reader, PstRecord *record, GError **error);
