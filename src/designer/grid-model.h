/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib-object.h>

#include "value/value.h"

/* No row, column, table or record. */
#define PST_NONE G_MAXUINT

/* The rows that a PstGrid shows. A model never changes: give the grid another. */
#define PST_TYPE_GRID_MODEL (pst_grid_model_get_type ())
G_DECLARE_INTERFACE (PstGridModel, pst_grid_model, PST, GRID_MODEL, GObject)

typedef struct
{
  const char *name;
  const char *type;
} PstGridColumn;

typedef struct
{
  const char *name; /* models of one name share their column widths and scroll position */
  const PstGridColumn *columns;
  guint n_columns;
  guint n_rows;
  guint n_records;
} PstGridShape;

struct _PstGridModelInterface
{
  GTypeInterface parent;

  const PstGridShape *(*get_shape) (PstGridModel *self);
  PstValue (*get_cell) (PstGridModel *self, guint row, guint column);
  guint (*get_record) (PstGridModel *self, guint row);
};

const PstGridShape *pst_grid_model_get_shape (PstGridModel *self);
PstValue pst_grid_model_get_cell (PstGridModel *self, guint row, guint column);
/* The record that gave the row, or PST_NONE. */
guint pst_grid_model_get_record (PstGridModel *self, guint row);
