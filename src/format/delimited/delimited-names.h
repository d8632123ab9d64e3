/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/format-spec.h"

/* Compares a line with the names that a pipeline gives its fields. A line's cells, and the names,
 * are arrays of trimmed strings. */

#define PST_NO_CELL G_MAXUINT

/* The cells borrow from `line`. A log's “#Fields:” is not one of them, nor is a “#” that a
 * delimiting space follows. */
PstValue pst_cells_split (const PstFormatSpec *spec, PstValue line, PstArena *arena);
/* Whether it is the line in which a log of the W3C's kind lists its fields. */
gboolean pst_line_lists_fields (PstValue line);
/* Whether it is any other line that starts with “#”. */
gboolean pst_line_is_comment (PstValue line);
/* As people type: `id, name`. An empty field needs no space. */
gboolean pst_line_is_spaced (PstValue line, char delimiter);
/* Those that are not empty. */
guint pst_cells_count_filled (PstValue cells);
/* Those up to the last that is not empty. */
guint pst_cells_measure_filled (PstValue cells);
/* Whether any starts like a number or a date, as names seldom do. */
gboolean pst_cells_have_number (PstValue cells);

/* Null for NULL. */
PstValue pst_names_from_texts (const char *const *texts, PstArena *arena);
/* Null if the format declares none. A field that it drops has an empty name. */
PstValue pst_names_get_declared (const PstDelimitedSpec *spec, PstArena *arena);

typedef struct
{
  guint *columns;   /* for each name, its cell or PST_NO_CELL */
  guint n_shared;   /* names that a cell spells */
  guint n_moved;    /* of those, at another place than among the names */
  PstValue missing; /* the first name that has no cell; or null */
} PstNameMatch;

/* A cell spells a name if they are equal, or else equal in their letters and digits, whatever the
 * case. A name's symbols must be the cell's too. A cell that is empty, or repeats another, takes
 * the name that is declared at its place. */
PstNameMatch pst_names_match (PstValue names, PstValue cells, PstArena *arena);

static inline gboolean
pst_name_match_is_whole (const PstNameMatch *match)
{
  return match->n_shared > 0 && match->missing.kind == PST_NULL;
}
