/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/format.h"
#include "format/input.h"
#include "value/bounds.h"

struct PstReader
{
  const PstFormatSpec *spec;
  PstOrigin *origin;
  PstInput input;
  gint64 line; /* of the first byte in the window */
  gint64 n_records;
  gpointer state; /* the format's own, zeroed at first */
};

/* A format is these two functions, and a line in the table of format.c. */
typedef struct
{
  gsize state_size;
  GDestroyNotify clear_state; /* or NULL */

  /* Sets the next record's bytes, line and problem. FALSE at the end, or with `error`. The input's
   * own error is reported for it, but it must not give a record that this error cut short. */
  gboolean (*cut) (PstReader *reader, PstRecord *record, GError **error);
  gboolean (*decode) (const PstRecord *record, const PstFormatSpec *spec,
                      const PstSelection *selection, PstArena *arena, PstValue *value,
                      GError **error);
} PstFormat;

extern const PstFormat pst_delimited_format;
extern const PstFormat pst_json_format;

/* Trims the string, or makes it null, as the format says. */
PstValue pst_format_tidy_string (PstValue string, const PstFormatSpec *spec);

/* The problem of a record past PST_MAX_RECORD_SIZE. */
const char *pst_record_too_large (void);
