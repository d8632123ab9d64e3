/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* The files that a source cannot read, each with a sentence that names it and says why. The source
 * reads the others, and fails with these at its end. */
typedef struct PstHeldBack PstHeldBack;

PstHeldBack *pst_held_back_new (void);
void pst_held_back_free (PstHeldBack *self);

/* `version` is the one that need not be tried again, or NULL if the cause may pass. */
void pst_held_back_add (PstHeldBack *self, const char *part, const char *version,
                        const char *reason);
void pst_held_back_remove (PstHeldBack *self, const char *part);
/* For a fault that holds nothing back, but fails the source at its end all the same. */
void pst_held_back_add_fault (PstHeldBack *self, const char *sentence);

/* For a watch. Call the first for each file that it lists: TRUE if that version is known to be bad.
 * The second, between two listings, forgets the files that have gone. */
gboolean pst_held_back_see (PstHeldBack *self, const char *part, const char *version);
void pst_held_back_forget_unseen (PstHeldBack *self);
/* The reasons that it has not given before, a line each; or NULL. */
char *pst_held_back_take_news (PstHeldBack *self);

/* A PST_SOURCE_ERROR_HELD_BACK, or NULL if no file is. */
GError *pst_held_back_explain (const PstHeldBack *self);
