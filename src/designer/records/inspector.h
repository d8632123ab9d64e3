/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/panel.h"

/* The selected record: where it came from, what it holds and what became of it. */
#define PST_TYPE_INSPECTOR (pst_inspector_get_type ())
G_DECLARE_FINAL_TYPE (PstInspector, pst_inspector, PST, INSPECTOR, PstPanel)
