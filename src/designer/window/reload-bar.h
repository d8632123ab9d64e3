/* SPDX-License-Identifier: MIT */

#pragma once

#include "designer/session/panel.h"

/* Reloads the text when another program changes its file; or, over unsaved text, offers to. */
#define PST_TYPE_RELOAD_BAR (pst_reload_bar_get_type ())
G_DECLARE_FINAL_TYPE (PstReloadBar, pst_reload_bar, PST, RELOAD_BAR, PstPanel)
