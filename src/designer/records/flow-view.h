/* SPDX-License-Identifier: MIT */

#pragma once

#include "designer/session/panel.h"

/* Sources, filters and tables, with the records that pass between them. Pressing a stage lists its
 * records. */
#define PST_TYPE_FLOW_VIEW (pst_flow_view_get_type ())
G_DECLARE_FINAL_TYPE (PstFlowView, pst_flow_view, PST, FLOW_VIEW, PstPanel)
