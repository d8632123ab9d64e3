/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/deploy/destination.h"

/* A line of read-only SQL for a deployment's target, and its answer. */
#define PST_TYPE_QUERY_VIEW (pst_query_view_get_type ())
G_DECLARE_FINAL_TYPE (PstQueryView, pst_query_view, PST, QUERY_VIEW, AdwBin)

/* Call with each new status. Another deployment empties it. */
void pst_query_view_set_deployment (PstQueryView *self, JsonObject *destination,
                                    JsonObject *status);
