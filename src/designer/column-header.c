/* SPDX-License-Identifier: MIT */
#include "designer/column-header.h"

#include "designer/present.h"

#define ROWS_TO_ALIGN_BY 50

struct _PstColumnHeader
{
  GtkBox parent_instance;

  GtkInscription *name;
  GtkInscription *type;
};

G_DEFINE_FINAL_TYPE (PstColumnHeader, pst_column_header, GTK_TYPE_BOX)

GtkWidget *
pst_column_header_new (void)
{
  return g_object_new (PST_TYPE_COLUMN_HEADER, NULL);
}

static gboolean
starts_with_number (PstGridModel *model, guint column)
{
  guint n_rows = MIN (pst_grid_model_get_shape (model)->n_rows, ROWS_TO_ALIGN_BY);

  for (guint row = 0; row < n_rows; row++)
    {
      PstValue value = pst_grid_model_get_cell (model, row, column);

      if (value.kind != PST_NULL)
        return pst_value_is_number (value);
    }
  return FALSE;
}

void
pst_column_header_show (PstColumnHeader *self, PstGridModel *model, guint column)
{
  const PstGridColumn *shown = &pst_grid_model_get_shape (model)->columns[column];
  float xalign = starts_with_number (model, column) ? 1 : 0;

  if (g_strcmp0 (shown->name, gtk_inscription_get_text (self->name)) != 0)
    pst_widget_set_accessible_name (self, shown->name);
  gtk_inscription_set_text (self->name, shown->name);
  gtk_inscription_set_text (self->type, shown->type);
  gtk_inscription_set_xalign (self->name, xalign);
  gtk_inscription_set_xalign (self->type, xalign);
}

float
pst_column_header_get_xalign (PstColumnHeader *self)
{
  return gtk_inscription_get_xalign (self->name);
}

static void
pst_column_header_class_init (PstColumnHeaderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/column-header.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstColumnHeader, name);
  gtk_widget_class_bind_template_child (widget_class, PstColumnHeader, type);
  gtk_widget_class_set_css_name (widget_class, "columnheader");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_COLUMN_HEADER);
}

static void
pst_column_header_init (PstColumnHeader *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
