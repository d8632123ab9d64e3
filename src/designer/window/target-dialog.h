/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/session/session.h"

/* Edits the session's PstSetup. */
#define PST_TYPE_TARGET_DIALOG (pst_target_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PstTargetDialog, pst_target_dialog, PST, TARGET_DIALOG, AdwWindow)

void pst_target_dialog_present (GtkWindow *parent, PstSession *session);
