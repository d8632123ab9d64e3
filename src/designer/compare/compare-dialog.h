/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/session/session.h"

#define PST_TYPE_COMPARE_DIALOG (pst_compare_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PstCompareDialog, pst_compare_dialog, PST, COMPARE_DIALOG, AdwWindow)

/* For the session's plan, which must be that of its text. It starts with the saved version, or
 * with the deployed one. */
void pst_compare_dialog_present (GtkWindow *parent, PstSession *session, gboolean with_deployed);
