/* SPDX-License-Identifier: MIT */
#include "designer/editor.h"

#include "designer/highlighting.h"
#include "designer/present.h"
#include "language/language.h"

struct _PstEditor
{
  PstPanel parent_instance;
  GtkTextView *view;
  GtkTextTag *underlines[PST_SEVERITY_ERROR + 1];
};

G_DEFINE_FINAL_TYPE (PstEditor, pst_editor, PST_TYPE_PANEL)

static void
underline (PstEditor *self, const PstDiagnostic *diagnostic)
{
  GtkTextIter start, end;

  pst_session_get_span_iters (pst_panel_get_session (self), diagnostic->span, &start, &end);
  /* What is missing is marked on the character before it. */
  if (gtk_text_iter_equal (&start, &end))
    gtk_text_iter_backward_char (&start);
  gtk_text_buffer_apply_tag (gtk_text_view_get_buffer (self->view),
                             self->underlines[diagnostic->severity], &start, &end);
}

static void
update_diagnostics (PstEditor *self)
{
  PstSession *session = pst_panel_get_session (self);
  const PstDiagnostics *diagnostics = pst_session_get_diagnostics (session);
  const char *text = pst_session_get_text (session);

  pst_highlighting_set_language (pst_session_get_buffer (session),
                                 pst_dialect_get_name (pst_dialect_detect (text, strlen (text))));
  for (guint i = 0; i < G_N_ELEMENTS (self->underlines); i++)
    pst_buffer_clear_tag (gtk_text_view_get_buffer (self->view), self->underlines[i]);
  for (guint i = 0; i < diagnostics->len; i++)
    underline (self, diagnostics->pdata[i]);
}

static void
reveal_cb (PstEditor *self, guint from, guint to)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  GtkTextIter start, end;

  pst_session_get_span_iters (pst_panel_get_session (self), pst_span (from, to), &start, &end);
  gtk_text_buffer_select_range (buffer, &start, &end);
  gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (buffer), 0.15, FALSE, 0, 0);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static gboolean
query_tooltip_cb (PstEditor *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  PstSession *session = pst_panel_get_session (self);
  const PstDiagnostics *diagnostics = pst_session_get_diagnostics (session);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  g_autoptr (GString) text = g_string_new (NULL);
  GtkTextIter place;

  gtk_text_view_window_to_buffer_coords (self->view, GTK_TEXT_WINDOW_WIDGET, x, y, &x, &y);
  gtk_text_buffer_get_iter_at_mark (buffer, &place, gtk_text_buffer_get_insert (buffer));
  if (pst_session_get_busy (session)
      || (!by_keyboard && !gtk_text_view_get_iter_at_location (self->view, &place, x, y)))
    return FALSE;

  guint offset = pst_session_get_offset (session, &place);

  for (guint i = 0; i < diagnostics->len; i++)
    {
      const PstDiagnostic *diagnostic = diagnostics->pdata[i];

      if (diagnostic->span.start <= offset + (diagnostic->span.start == diagnostic->span.end)
          && offset < diagnostic->span.end)
        g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", diagnostic->message);
    }
  gtk_tooltip_set_text (tooltip, text->str);
  return text->len > 0;
}

static GtkTextTag *
create_underline (GtkTextBuffer *buffer, PstSeverity severity, PangoUnderline style,
                  const char *colour)
{
  GdkRGBA rgba;

  gdk_rgba_parse (&rgba, colour);
  return gtk_text_buffer_create_tag (buffer, pst_severity_name (severity), "underline", style,
                                     "underline-rgba", &rgba, NULL);
}

static void
pst_editor_attach (PstPanel *panel, PstSession *session)
{
  PstEditor *self = PST_EDITOR (panel);
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (pst_session_get_buffer (session));

  gtk_text_view_set_buffer (self->view, buffer);
  pst_highlighting_attach (GTK_SOURCE_BUFFER (buffer));
  self->underlines[PST_SEVERITY_WARNING] =
      create_underline (buffer, PST_SEVERITY_WARNING, PANGO_UNDERLINE_DOUBLE, "#e5a50a");
  self->underlines[PST_SEVERITY_ERROR] =
      create_underline (buffer, PST_SEVERITY_ERROR, PANGO_UNDERLINE_ERROR, "#ed333b");
  g_signal_connect_object (session, "reveal", G_CALLBACK (reveal_cb), self, G_CONNECT_SWAPPED);
  pst_panel_watch (self, G_CALLBACK (update_diagnostics), "diagnostics", NULL);
}

static gboolean
pst_editor_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (PST_EDITOR (widget)->view));
}

static void
pst_editor_class_init (PstEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PST_PANEL_CLASS (klass)->attach = pst_editor_attach;
  widget_class->grab_focus = pst_editor_grab_focus;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/editor.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstEditor, view);
  gtk_widget_class_bind_template_callback (widget_class, query_tooltip_cb);
}

static void
pst_editor_init (PstEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
