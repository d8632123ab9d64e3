/* SPDX-License-Identifier: MIT */

#pragma once

#include "designer/session/panel.h"

/* Edits the column or the filter at the cursor, with no JSON escapes, and shows its value. */
#define PST_TYPE_EXPRESSION_BAR (pst_expression_bar_get_type ())
G_DECLARE_FINAL_TYPE (PstExpressionBar, pst_expression_bar, PST, EXPRESSION_BAR, PstPanel)
