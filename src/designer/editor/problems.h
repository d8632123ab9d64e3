/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/panel.h"

/* The errors and warnings, each with its fix. Hidden while there are none. */
#define PST_TYPE_PROBLEMS (pst_problems_get_type ())
G_DECLARE_FINAL_TYPE (PstProblems, pst_problems, PST, PROBLEMS, PstPanel)
