/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/panel.h"

/* The selected table's rows, or the reason why there are none. */
#define PST_TYPE_TABLE_VIEW (pst_table_view_get_type ())
G_DECLARE_FINAL_TYPE (PstTableView, pst_table_view, PST, TABLE_VIEW, PstPanel)
