/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/delimited/delimited-names.h"
#include "format/delimited/delimited-private.h"

/* How far below a title its header is sought. */
#define MAX_LINES_AHEAD 64

/* A copy of a line that has been read but not yet given. */
typedef struct
{
  PstRecord record;
  gsize with_end;
  guint n_fields;
  char bytes[];
} PstHeldLine;

/* delimited-header.c */

PstValue pst_header_get_text (const PstRecord *record);
PstValue pst_header_get_cells (PstReader *reader, PstValue line);
PstNameMatch pst_header_match_cells (const PstDelimitedFraming *framing, PstValue cells);
PstHeldLine *pst_header_peek (PstReader *reader, guint index);
void pst_header_note_names (PstReader *reader, PstValue names);

/* delimited-start.c */

char *pst_header_show_line (const PstRecord *line);
gboolean pst_header_refuse_with (const PstRecord *line, PstValue missing, const char *advice,
                                 GError **error);
gboolean pst_header_refuse (const PstRecord *line, PstValue missing, GError **error);
gboolean pst_header_check_read_names (PstReader *reader, const PstRecord *line, GError **error);
void pst_header_reset_columns (PstReader *reader);
gboolean pst_header_begin (PstReader *reader, GError **error);
