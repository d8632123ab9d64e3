/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/session/session.h"

#define PST_TYPE_EXPORT_DIALOG (pst_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PstExportDialog, pst_export_dialog, PST, EXPORT_DIALOG, AdwWindow)

/* For the session's plan, which must be that of its text. */
void pst_export_dialog_present (GtkWindow *parent, PstSession *session);
