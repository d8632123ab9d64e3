/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/grid-model.h"
#include "preview/preview.h"

/* One table of a preview, for a PstGrid. */
#define PST_TYPE_TABLE_MODEL (pst_table_model_get_type ())
G_DECLARE_FINAL_TYPE (PstTableModel, pst_table_model, PST, TABLE_MODEL, GObject)

PstGridModel *pst_table_model_new (PstPreview *preview, guint index);
