/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/panel.h"

/* A tab for each table, with its counts. */
#define PST_TYPE_TABLE_TABS (pst_table_tabs_get_type ())
G_DECLARE_FINAL_TYPE (PstTableTabs, pst_table_tabs, PST, TABLE_TABS, PstPanel)
