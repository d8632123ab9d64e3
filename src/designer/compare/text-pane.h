/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/compare/versions.h"

/* One version's text, to read, with its notes underlined and its changed lines tinted. */
#define PST_TYPE_TEXT_PANE (pst_text_pane_get_type ())
G_DECLARE_FINAL_TYPE (PstTextPane, pst_text_pane, PST, TEXT_PANE, AdwBin)

/* `absence` stands in for a version that has no text. */
void pst_text_pane_show (PstTextPane *self, const PstVersion *version, PstSide side,
                         const char *absence);
/* From now on, scrolling either keeps the lines that they share side by side. */
void pst_text_pane_link (PstTextPane *self, PstTextPane *other);
void pst_text_pane_reveal (PstTextPane *self, const char *text, PstSpan span);
