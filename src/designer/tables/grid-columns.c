/* SPDX-License-Identifier: MIT */
/* How wide the grid's columns are. A column is fitted once, so that typing moves nothing. */
#include <glib/gi18n.h>

#include "designer/tables/grid-private.h"
#include "designer/widgets/present.h"

#define ROWS_TO_FIT 60
#define CHARS_TO_FIT 44
#define CELL_PADDING 28
#define SORT_ARROW_WIDTH 12
#define MIN_FITTED_WIDTH 112
#define MIN_WIDTH 48

static int
measure_text (PstGrid *self, const char *text, PangoWeight weight)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  int width;

  /* As the cells' style has it, which a bare layout does not inherit. */
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_attr_list_insert (attributes, pango_attr_weight_new (weight));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

int
pst_grid_fit_column (PstGrid *self, guint column, gboolean *has_values)
{
  const PstGridShape *shape = pst_grid_get_shape (self);
  g_autoptr (GString) texts = g_string_new (shape->columns[column].type);
  int name_width =
      measure_text (self, shape->columns[column].name, PANGO_WEIGHT_BOLD) + SORT_ARROW_WIDTH;

  for (guint row = 0; row < MIN (shape->n_rows, ROWS_TO_FIT); row++)
    {
      PstValue value = pst_table_model_get_cell (self->model, row, column);
      g_autofree char *text = pst_present_value (value, CHARS_TO_FIT);

      if (has_values != NULL && value.kind != PST_NULL)
        *has_values = TRUE;
      g_string_append_printf (texts, "\n%s", text);
    }
  int texts_width = measure_text (self, texts->str, PANGO_WEIGHT_NORMAL);

  name_width = MAX (name_width, MIN_FITTED_WIDTH - CELL_PADDING);
  return MAX (texts_width, name_width) + CELL_PADDING;
}

static char *
width_key (PstGrid *self, guint column)
{
  const PstGridShape *shape = pst_grid_get_shape (self);

  return g_strconcat (shape->name, "\n", shape->columns[column].name, NULL);
}

static void
remember_width (PstGrid *self, guint column, int width)
{
  g_hash_table_insert (self->widths, width_key (self, column), g_memdup2 (&width, sizeof width));
}

static int
ensure_width (PstGrid *self, guint column)
{
  g_autofree char *key = width_key (self, column);
  const int *known = g_hash_table_lookup (self->widths, key);
  gboolean has_values = FALSE;
  int width;

  if (known != NULL)
    return *known;
  width = pst_grid_fit_column (self, column, &has_values);
  /* A column of NULLs is likely still being typed. */
  if (has_values)
    remember_width (self, column, width);
  return width;
}

void
pst_grid_lay_out_columns (PstGrid *self)
{
  const PstGridShape *shape = pst_grid_get_shape (self);
  g_autofree char *last_record = pst_present_count (shape->n_records);
  int number_width = measure_text (self, last_record, PANGO_WEIGHT_NORMAL);
  int title_width = measure_text (self, _ ("Record"), PANGO_WEIGHT_NORMAL);
  int offset = 0;

  self->gutter_width = MAX (number_width + 8, title_width) + 20;
  g_array_set_size (self->offsets, 0);
  g_array_append_val (self->offsets, offset);
  for (guint column = 0; column < shape->n_columns; column++)
    {
      offset += ensure_width (self, column);
      g_array_append_val (self->offsets, offset);
    }
  pst_grid_queue_refill (self);
}

int
pst_grid_get_column_width (PstGrid *self, guint column)
{
  g_return_val_if_fail (column < pst_grid_get_shape (self)->n_columns, 0);
  return pst_grid_get_offset (self, column + 1) - pst_grid_get_offset (self, column);
}

void
pst_grid_set_column_width (PstGrid *self, guint column, int width)
{
  g_return_if_fail (column < pst_grid_get_shape (self)->n_columns);
  remember_width (self, column, MAX (width, MIN_WIDTH));
  pst_grid_lay_out_columns (self);
}
