/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/tables/grid-line.h"
#include "designer/tables/grid.h"

struct _PstGrid
{
  GtkWidget parent_instance;

  PstTableModel *model;
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  GtkScrollablePolicy policies[2];

  PstGridLine *header;
  GPtrArray *lines; /* of PstGridLine, from `first_row` down */
  guint first_row;
  guint first_column;
  guint n_visible_columns;

  GHashTable *widths; /* by table and column name, so that they outlast the models */
  GArray *offsets;    /* of int: each column's left edge, then the last one's right edge */
  int gutter_width;
  int header_height;
  int row_height;

  guint selected_record;
  guint selected_row;
  guint selected_column;

  guint resized_column;
  int width_before_resize;
};

static inline int
pst_grid_get_offset (PstGrid *self, guint column)
{
  return g_array_index (self->offsets, int, column);
}

static inline int
pst_grid_get_scroll (PstGrid *self, GtkOrientation orientation)
{
  GtkAdjustment *adjustment = self->adjustments[orientation];

  return adjustment != NULL ? (int) gtk_adjustment_get_value (adjustment) : 0;
}

/* Allocating adds and removes cells, which GTK copes with only if every ancestor is being allocated
 * too. */
static inline void
pst_grid_queue_refill (PstGrid *self)
{
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

/* grid.c */
const PstGridShape *pst_grid_get_shape (PstGrid *self);

/* grid-columns.c */
void pst_grid_lay_out_columns (PstGrid *self);
int pst_grid_fit_column (PstGrid *self, guint column, gboolean *has_values);

/* grid-input.c */
void pst_grid_add_controllers (PstGrid *self);
