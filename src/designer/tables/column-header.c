/* SPDX-License-Identifier: MIT */
#include "designer/tables/column-header.h"

#include "designer/widgets/widgets.h"

#define ROWS_TO_ALIGN_BY 50
#define BAR_PITCH 6

struct _PstColumnHeader
{
  GtkBox parent_instance;

  GtkInscription *name;
  GtkInscription *type;
  GtkInscription *top_values;
  gboolean has_histogram;
  guint bars[PST_PROFILE_BARS];
};

G_DEFINE_FINAL_TYPE (PstColumnHeader, pst_column_header, GTK_TYPE_BOX)

GtkWidget *
pst_column_header_new (void)
{
  return g_object_new (PST_TYPE_COLUMN_HEADER, NULL);
}

static gboolean
starts_with_number (PstTableModel *model, guint column)
{
  guint n_rows = MIN (pst_table_model_get_shape (model)->n_rows, ROWS_TO_ALIGN_BY);

  for (guint row = 0; row < n_rows; row++)
    {
      PstValue value = pst_table_model_get_cell (model, row, column);

      if (value.kind != PST_NULL)
        return pst_value_is_number (value);
    }
  return FALSE;
}

static void
show_profile (PstColumnHeader *self, const PstColumnProfile *profile)
{
  g_autofree char *text = profile->has_histogram ? NULL : pst_column_profile_describe (profile);

  gtk_inscription_set_text (self->top_values, text ? text : "");
  if (self->has_histogram == profile->has_histogram
      && memcmp (self->bars, profile->bars, sizeof self->bars) == 0)
    return;
  self->has_histogram = profile->has_histogram;
  memcpy (self->bars, profile->bars, sizeof self->bars);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
pst_column_header_show (PstColumnHeader *self, PstTableModel *model, guint column)
{
  const PstGridShape *shape = pst_table_model_get_shape (model);
  const PstGridColumn *shown = &shape->columns[column];
  const char *arrow = shape->descending ? "▾ " : "▴ ";
  g_autofree char *name = g_strconcat (shape->sorted_by == column ? arrow : "", shown->name, NULL);
  float xalign = starts_with_number (model, column) ? 1 : 0;

  if (g_strcmp0 (name, gtk_inscription_get_text (self->name)) != 0)
    pst_widget_set_accessible_name (self, name);
  gtk_inscription_set_text (self->name, name);
  gtk_inscription_set_text (self->type, shown->type);
  gtk_inscription_set_xalign (self->name, xalign);
  gtk_inscription_set_xalign (self->type, xalign);
  gtk_inscription_set_xalign (self->top_values, xalign);
  show_profile (self, pst_table_model_get_profile (model, column));
}

/* Where the top values would stand. */
static void
draw_histogram (PstColumnHeader *self, GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET (self);
  float width = (float) gtk_widget_get_width (widget);
  float bottom = (float) gtk_widget_get_height (widget);
  float height = (float) gtk_widget_get_height (GTK_WIDGET (self->top_values)) - 2;
  float pitch = MIN (BAR_PITCH, width / PST_PROFILE_BARS);
  float left = (width - pitch * PST_PROFILE_BARS) * pst_column_header_get_xalign (self);
  guint tallest = 1;
  GdkRGBA colour;

  gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), "accent_bg_color",
                                  &colour);
  for (guint i = 0; i < PST_PROFILE_BARS; i++)
    tallest = MAX (tallest, self->bars[i]);
  for (guint i = 0; i < PST_PROFILE_BARS; i++)
    {
      guint pixels = MAX (1, (guint) height * self->bars[i] / tallest);

      colour.alpha = self->bars[i] > 0 ? 0.65F : 0.15F;
      gtk_snapshot_append_color (snapshot, &colour,
                                 &GRAPHENE_RECT_INIT (left + pitch * (float) i + 1,
                                                      bottom - (float) pixels, pitch - 1,
                                                      (float) pixels));
    }
}

static void
pst_column_header_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GTK_WIDGET_CLASS (pst_column_header_parent_class)->snapshot (widget, snapshot);
  if (PST_COLUMN_HEADER (widget)->has_histogram)
    draw_histogram (PST_COLUMN_HEADER (widget), snapshot);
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

  widget_class->snapshot = pst_column_header_snapshot;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/column-header.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstColumnHeader, name);
  gtk_widget_class_bind_template_child (widget_class, PstColumnHeader, type);
  gtk_widget_class_bind_template_child (widget_class, PstColumnHeader, top_values);
  gtk_widget_class_set_css_name (widget_class, "columnheader");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_COLUMN_HEADER);
}

static void
pst_column_header_init (PstColumnHeader *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
