/* SPDX-License-Identifier: MIT */
#include "designer/deploy/throughput-chart.h"

#include <glib/gi18n.h>
#include <math.h>

#include "deploy/host/tally.h"
#include "designer/widgets/present.h"

#define CAPTION_MARGIN 6

struct _PstThroughputChart
{
  GtkWidget parent_instance;
  gint64 counts[PST_THROUGHPUT_SECONDS];
  guint n_counts;
  gint64 peak;
};

G_DEFINE_FINAL_TYPE (PstThroughputChart, pst_throughput_chart, GTK_TYPE_WIDGET)

static char *
write_caption (const PstThroughputChart *self)
{
  if (self->peak == 0)
    return g_strdup (_ ("No records in the last two minutes"));
  return pst_present_counted (_ ("Last two minutes · up to %s a second"), (guint64) self->peak);
}

void
pst_throughput_chart_set (PstThroughputChart *self, JsonArray *counts_or_null)
{
  g_autofree char *caption = NULL;

  self->n_counts = MIN (pst_json_count (counts_or_null), PST_THROUGHPUT_SECONDS);
  self->peak = 0;
  for (guint i = 0; i < self->n_counts; i++)
    {
      self->counts[i] = pst_json_integer_at (counts_or_null, i);
      self->peak = MAX (self->peak, self->counts[i]);
    }
  caption = write_caption (self);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  caption, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
pst_throughput_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PstThroughputChart *self = PST_THROUGHPUT_CHART (widget);
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  g_autofree char *caption = write_caption (self);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, caption);
  float step = (float) gtk_widget_get_width (widget) / (float) MAX (self->n_counts, 1);
  float bottom = (float) gtk_widget_get_height (widget);
  int caption_height;
  GdkRGBA color;

  pango_layout_get_pixel_size (layout, NULL, &caption_height);
  gtk_snapshot_render_layout (snapshot, style, 2 * CAPTION_MARGIN, CAPTION_MARGIN, layout);
  gtk_style_context_lookup_color (style, "accent_bg_color", &color);
  for (guint i = 0; i < self->n_counts; i++)
    if (self->counts[i] > 0)
      {
        float room = bottom - (float) caption_height - 2 * CAPTION_MARGIN;
        float height = ceilf (room * (float) self->counts[i] / (float) self->peak);
        float left = roundf (step * (float) i);

        gtk_snapshot_append_color (
            snapshot, &color,
            &GRAPHENE_RECT_INIT (left, bottom - height,
                                 MAX (roundf (step * (float) (i + 1)) - left - 1, 1), height));
      }
}

static void
pst_throughput_chart_class_init (PstThroughputChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = pst_throughput_chart_snapshot;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
pst_throughput_chart_init (PstThroughputChart *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}
