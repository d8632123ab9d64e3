/* SPDX-License-Identifier: MIT */
#pragma once

#include <gtk/gtk.h>

#include "designer/session/table-model.h"

/* A table that has widgets only for the cells in view, and relabels them when its model is
 * replaced. GtkColumnView would rebuild hundreds of rows on each keystroke.
 *
 * Signals:
 *   "cell-picked" (guint row, guint column)  the user asks to select that cell
 *   "cell-opened"                            and to see it in full
 *   "header-pressed" (guint column)
 *   "menu-asked" (guint x, guint y) */
#define PST_TYPE_GRID (pst_grid_get_type ())
G_DECLARE_FINAL_TYPE (PstGrid, pst_grid, PST, GRID, GtkWidget)

void pst_grid_set_model (PstGrid *self, PstTableModel *model);
PstTableModel *pst_grid_get_model (PstGrid *self);

/* Highlights the rows of `record`, and one cell. Each may be PST_NONE. */
void pst_grid_set_selection (PstGrid *self, guint record, guint row, guint column);
/* Scrolls no further than it must. Either may be PST_NONE. */
void pst_grid_scroll_to (PstGrid *self, guint row, guint column);
int pst_grid_get_column_width (PstGrid *self, guint column);
void pst_grid_set_column_width (PstGrid *self, guint column, int width);
