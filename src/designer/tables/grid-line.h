/* SPDX-License-Identifier: MIT */
#pragma once

#include <gtk/gtk.h>

/* One line of a PstGrid: a gutter that stays in place, and the cells that are in view. */
#define PST_TYPE_GRID_LINE (pst_grid_line_get_type ())
G_DECLARE_FINAL_TYPE (PstGridLine, pst_grid_line, PST, GRID_LINE, GtkWidget)

typedef GtkWidget *(*PstGridCellFactory) (void);

PstGridLine *pst_grid_line_new (PstGridCellFactory new_cell);
GtkInscription *pst_grid_line_get_gutter (PstGridLine *self);
/* Gives the line `n_cells` cells, between the `n_cells + 1` positions in `edges`. */
void pst_grid_line_set_edges (PstGridLine *self, int gutter_width, const int *edges, guint n_cells);
GtkWidget *pst_grid_line_get_cell (PstGridLine *self, guint index);
