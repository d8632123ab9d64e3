/* SPDX-License-Identifier: MIT */
#include "designer/widgets/highlighting.h"

#include <adwaita.h>

#include "designer/widgets/widgets.h"
#include "language/language.h"

#define DUE_KEY "pst-highlighting-due"

void
pst_highlighting_init (void)
{
  gtk_source_init ();
  gtk_source_language_manager_prepend_search_path (gtk_source_language_manager_get_default (),
                                                   "resource://" PST_RESOURCE ("language-specs"));
}

static void
follow_desktop (GtkSourceBuffer *buffer)
{
  const char *id =
      adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark" : "Adwaita";

  gtk_source_buffer_set_style_scheme (buffer,
                                      gtk_source_style_scheme_manager_get_scheme (
                                          gtk_source_style_scheme_manager_get_default (), id));
}

/* GtkSourceView would highlight while it paints, which is too late for its scroll bars to follow.
 */
static gboolean
highlight_in_time (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  GtkTextView *view = GTK_TEXT_VIEW (widget);
  GtkTextIter start, end;
  GdkRectangle visible;

  gtk_text_view_get_visible_rect (view, &visible);
  gtk_text_view_get_line_at_y (view, &start, visible.y, NULL);
  gtk_text_view_get_line_at_y (view, &end, visible.y + visible.height, NULL);
  gtk_text_iter_forward_lines (&end, 2);
  gtk_source_buffer_ensure_highlight (GTK_SOURCE_BUFFER (gtk_text_view_get_buffer (view)), &start,
                                      &end);
  gtk_widget_queue_resize (widget);
  g_object_set_data (G_OBJECT (view), DUE_KEY, NULL);
  return G_SOURCE_REMOVE;
}

static void
outdated_cb (GtkWidget *view)
{
  if (g_object_get_data (G_OBJECT (view), DUE_KEY))
    return;
  g_object_set_data (G_OBJECT (view), DUE_KEY, view);
  gtk_widget_add_tick_callback (view, highlight_in_time, NULL, NULL);
}

void
pst_highlighting_attach (GtkTextView *view)
{
  GtkSourceBuffer *buffer = GTK_SOURCE_BUFFER (gtk_text_view_get_buffer (view));

  g_signal_connect_object (buffer, "changed", G_CALLBACK (outdated_cb), view, G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "apply-tag", G_CALLBACK (outdated_cb), view, G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "remove-tag", G_CALLBACK (outdated_cb), view, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (follow_desktop), buffer, G_CONNECT_SWAPPED);
  follow_desktop (buffer);
}

void
pst_highlighting_set_language (GtkSourceBuffer *buffer, const char *name)
{
  g_autofree char *id = g_strconcat ("penstock-", name, NULL);

  gtk_source_buffer_set_language (buffer, name ? gtk_source_language_manager_get_language (
                                              gtk_source_language_manager_get_default (), id)
                                               : NULL);
}

void
pst_highlighting_detect_language (GtkSourceBuffer *buffer, const char *text)
{
  pst_highlighting_set_language (buffer,
                                 pst_dialect_get_name (pst_dialect_detect (text, strlen (text))));
}

GtkTextTag *
pst_highlighting_add_lineage_tag (GtkTextBuffer *buffer)
{
  static const GdkRGBA blue = { 0.21F, 0.52F, 0.89F, 0.2F };

  return gtk_text_buffer_create_tag (buffer, "lineage", "background-rgba", &blue, "weight",
                                     PANGO_WEIGHT_BOLD, NULL);
}

GtkTextTag *
pst_highlighting_add_underline_tag (GtkTextBuffer *buffer, PstSeverity severity)
{
  gboolean is_error = severity == PST_SEVERITY_ERROR;
  GdkRGBA rgba;

  gdk_rgba_parse (&rgba, is_error ? "#ed333b" : "#e5a50a");
  return gtk_text_buffer_create_tag (buffer, pst_severity_name (severity), "underline",
                                     is_error ? PANGO_UNDERLINE_ERROR : PANGO_UNDERLINE_DOUBLE,
                                     "underline-rgba", &rgba, NULL);
}
