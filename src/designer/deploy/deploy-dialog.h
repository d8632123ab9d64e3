/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/session/session.h"

#define PST_TYPE_DEPLOY_DIALOG (pst_deploy_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PstDeployDialog, pst_deploy_dialog, PST, DEPLOY_DIALOG, AdwWindow)

/* Shows what deploying the session's plan would do, deploys it if asked, and tells how that went.
 */
void pst_deploy_dialog_present (GtkWindow *parent, PstSession *session);
