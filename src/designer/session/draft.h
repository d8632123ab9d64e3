/* SPDX-License-Identifier: MIT */

#pragma once

#include "designer/session/session.h"

/* A copy of a session's unsaved text that outlasts a crash. Its folder is locked for as long as its
 * program lives, so a folder that can be locked was left behind. */
#define PST_TYPE_DRAFT (pst_draft_get_type ())
G_DECLARE_FINAL_TYPE (PstDraft, pst_draft, PST, DRAFT, GObject)

PstDraft *pst_draft_new (void);
/* Of PstDraft: those that were left behind, which are now this program's. One that cannot be read
 * is left as it is, and adds a paragraph to `problems`. */
GPtrArray *pst_draft_find_abandoned (GString *problems);
/* What an abandoned one holds. */
const PstDocument *pst_draft_get_document (PstDraft *self);

/* Keeps up with the session, and removes the copy when the text is saved or the session closed. */
void pst_draft_attach (PstDraft *self, PstSession *session);
