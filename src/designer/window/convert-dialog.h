/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/session/session.h"

#define PST_TYPE_CONVERT_DIALOG (pst_convert_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PstConvertDialog, pst_convert_dialog, PST, CONVERT_DIALOG, AdwWindow)

/* For the session's plan, which must be that of its text. */
void pst_convert_dialog_present (GtkWindow *parent, PstSession *session);
