/* SPDX-License-Identifier: MIT */
#include "designer/grid-model.h"

G_DEFINE_INTERFACE (PstGridModel, pst_grid_model, G_TYPE_OBJECT)

static void
pst_grid_model_default_init (PstGridModelInterface *iface)
{
}

const PstGridShape *
pst_grid_model_get_shape (PstGridModel *self)
{
  return PST_GRID_MODEL_GET_IFACE (self)->get_shape (self);
}

PstValue
pst_grid_model_get_cell (PstGridModel *self, guint row, guint column)
{
  return PST_GRID_MODEL_GET_IFACE (self)->get_cell (self, row, column);
}

guint
pst_grid_model_get_record (PstGridModel *self, guint row)
{
  return PST_GRID_MODEL_GET_IFACE (self)->get_record (self, row);
}
