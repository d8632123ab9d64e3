/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

/* A list model of so many blank items. Its view fills each row by its position, and can relabel
 * them all without GTK building them anew. */
#define PST_TYPE_ROW_COUNT (pst_row_count_get_type ())
G_DECLARE_FINAL_TYPE (PstRowCount, pst_row_count, PST, ROW_COUNT, GObject)

void pst_row_count_set (PstRowCount *self, guint n_rows);
