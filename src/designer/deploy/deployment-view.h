/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/deploy/destination.h"

/* One deployment: its figures, and what can be done to it. Signal "changed": its status has. */
#define PST_TYPE_DEPLOYMENT_VIEW (pst_deployment_view_get_type ())
G_DECLARE_FINAL_TYPE (PstDeploymentView, pst_deployment_view, PST, DEPLOYMENT_VIEW, AdwBin)

void pst_deployment_view_show (PstDeploymentView *self, JsonObject *destination,
                               JsonObject *status);

/* In the user's language. */
const char *pst_deployment_name_state (JsonObject *status);
