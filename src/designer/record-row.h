/* SPDX-License-Identifier: MIT */
#pragma once

#include <gtk/gtk.h>

#include "preview/preview.h"

/* One line of a PstRecordList. */
#define PST_TYPE_RECORD_ROW (pst_record_row_get_type ())
G_DECLARE_FINAL_TYPE (PstRecordRow, pst_record_row, PST, RECORD_ROW, GtkBox)

void pst_record_row_show (PstRecordRow *self, const PstPreviewRecord *record, guint index);
