/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

#include "transform/transformer.h"

/* A few short explanations, each with a fate's mark. Hidden while there are none.
 *
 * Signal "activated" (guint index). */
#define PST_TYPE_NOTE_LIST (pst_note_list_get_type ())
G_DECLARE_FINAL_TYPE (PstNoteList, pst_note_list, PST, NOTE_LIST, AdwBin)

/* Set the notes in order, then say how many there are. */
void pst_note_list_set (PstNoteList *self, guint index, PstFateKind fate, const char *title,
                        const char *text, gboolean chosen);
/* A note on what happened earlier, which has a mark of its own. */
void pst_note_list_set_past (PstNoteList *self, guint index, const char *title, const char *text);
void pst_note_list_set_length (PstNoteList *self, guint length);
