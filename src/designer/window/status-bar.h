/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/panel.h"

/* The sampling or deployment in progress, with Stop; or what is amiss with the sample. */
#define PST_TYPE_STATUS_BAR (pst_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (PstStatusBar, pst_status_bar, PST, STATUS_BAR, PstPanel)
