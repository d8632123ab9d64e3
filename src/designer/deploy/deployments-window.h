/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/deploy/destination.h"

/* A runner host's deployments. There is one such window. */
#define PST_TYPE_DEPLOYMENTS_WINDOW (pst_deployments_window_get_type ())
G_DECLARE_FINAL_TYPE (PstDeploymentsWindow, pst_deployments_window, PST, DEPLOYMENTS_WINDOW,
                      AdwApplicationWindow)

/* At that host and deployment; with NULL, where it was, or at this computer. */
void pst_deployments_window_present (GtkApplication *application, JsonObject *destination);
