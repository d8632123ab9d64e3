/* SPDX-License-Identifier: MIT */

#pragma once

#include "designer/session/panel.h"

/* Find and replace in the pipeline's text. */
#define PST_TYPE_FIND_BAR (pst_find_bar_get_type ())
G_DECLARE_FINAL_TYPE (PstFindBar, pst_find_bar, PST, FIND_BAR, PstPanel)

void pst_find_bar_open (PstFindBar *self, gboolean to_replace);
void pst_find_bar_move (PstFindBar *self, gboolean forward);
