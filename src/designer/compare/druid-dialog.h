/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/session/session.h"

/* Check with Druid: the preview of a native spec beside the rows of a cluster's sampler. */
#define PST_TYPE_DRUID_DIALOG (pst_druid_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PstDruidDialog, pst_druid_dialog, PST, DRUID_DIALOG, AdwWindow)

/* The session's preview must be that of its text. Says why, if it cannot be checked. */
void pst_druid_dialog_present (GtkWindow *parent, PstSession *session);
