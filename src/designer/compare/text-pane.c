/* SPDX-License-Identifier: MIT */
#include "designer/compare/text-pane.h"

#include "designer/widgets/highlighting.h"
#include "designer/widgets/text-buffer.h"
#include "designer/widgets/widgets.h"
#include "preview/compare/line-match.h"

struct _PstTextPane
{
  AdwBin parent_instance;
  GtkLabel *title;
  GtkStack *pages;
  GtkLabel *absence;
  GtkScrolledWindow *scroller;
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkTextTag *tint;
  GtkTextTag *underlines[PST_SEVERITY_ERROR + 1];
  GArray *partners; /* or NULL */
  gboolean is_following;
};

G_DEFINE_FINAL_TYPE (PstTextPane, pst_text_pane, ADW_TYPE_BIN)

static guint
get_partner (PstTextPane *self, guint line)
{
  return line < self->partners->len ? g_array_index (self->partners, guint, line) : PST_NO_LINE;
}

/* Leaves the cursor at the first difference, also where that is only a line that has gone. */
static void
tint_changes (PstTextPane *self)
{
  GtkTextIter start, end;
  guint first = 0;

  for (guint line = 0; line < self->partners->len; line++)
    {
      guint n_changed = 0;

      while (line + n_changed < self->partners->len
             && get_partner (self, line + n_changed) == PST_NO_LINE)
        n_changed++;
      if (n_changed == 0)
        continue;
      gtk_text_buffer_get_iter_at_line (self->buffer, &start, (int) line);
      gtk_text_buffer_get_iter_at_line (self->buffer, &end, (int) (line += n_changed));
      gtk_text_buffer_apply_tag (self->buffer, self->tint, &start, &end);
    }
  while (get_partner (self, first) == first)
    first++;
  gtk_text_buffer_get_iter_at_line (self->buffer, &start,
                                    first < self->partners->len ? (int) first : 0);
  gtk_text_buffer_place_cursor (self->buffer, &start);
}

static void
underline_notes (PstTextPane *self, const PstVersion *version)
{
  GtkTextIter start, end;

  for (guint i = 0; i < version->notes->len; i++)
    {
      const PstDiagnostic *note = version->notes->pdata[i];

      pst_buffer_get_iter (self->buffer, version->text, note->span.start, &start);
      pst_buffer_get_iter (self->buffer, version->text, note->span.end, &end);
      gtk_text_buffer_apply_tag (self->buffer, self->underlines[note->severity], &start, &end);
    }
}

static void
show_cursor (PstTextPane *self)
{
  gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (self->buffer), 0.25, FALSE,
                                0, 0);
}

void
pst_text_pane_show (PstTextPane *self, const PstVersion *version, PstSide side, const char *absence)
{
  const char *text = version->text ? version->text : "";
  GtkTextIter start;

  gtk_label_set_text (self->title, version->title);
  pst_widget_set_accessible_name (self->view, version->title);
  gtk_label_set_text (self->absence, version->text ? "" : absence);
  gtk_stack_set_visible_child_name (self->pages, version->text ? "text" : "absence");
  g_clear_pointer (&self->partners, g_array_unref);
  pst_highlighting_detect_language (GTK_SOURCE_BUFFER (self->buffer), text);
  gtk_text_buffer_set_text (self->buffer, text, -1);
  gtk_text_buffer_get_start_iter (self->buffer, &start);
  gtk_text_buffer_place_cursor (self->buffer, &start);
  underline_notes (self, version);

  g_object_set (self->tint, "paragraph-background",
                side == PST_SIDE_OLD ? PST_REMOVED_TINT : PST_ADDED_TINT, NULL);
  self->partners = version->partners ? g_array_ref (version->partners) : NULL;
  if (self->partners)
    tint_changes (self);
  show_cursor (self);
}

void
pst_text_pane_reveal (PstTextPane *self, const char *text, PstSpan span)
{
  GtkTextIter start, end;

  pst_buffer_get_iter (self->buffer, text, span.start, &start);
  pst_buffer_get_iter (self->buffer, text, span.end, &end);
  gtk_text_buffer_select_range (self->buffer, &start, &end);
  show_cursor (self);
}

static int
get_top_of_line (PstTextPane *self, guint line)
{
  GtkTextIter iter;
  int y;

  gtk_text_buffer_get_iter_at_line (self->buffer, &iter, (int) line);
  gtk_text_view_get_line_yrange (self->view, &iter, &y, NULL);
  return y;
}

static void
scrolled_cb (GtkAdjustment *adjustment, PstTextPane *other)
{
  PstTextPane *self = g_object_get_data (G_OBJECT (adjustment), "pane");
  double top = gtk_adjustment_get_value (adjustment);
  GtkTextIter iter;
  guint line;

  /* Only the user's scrolling leads: setting a position ends the other's glide to a line. */
  if (self->is_following || !self->partners || !other->partners
      || !(gtk_widget_get_state_flags (GTK_WIDGET (self))
           & (GTK_STATE_FLAG_PRELIGHT | GTK_STATE_FLAG_FOCUS_WITHIN)))
    return;
  gtk_text_view_get_line_at_y (self->view, &iter, (int) top, NULL);
  line = (guint) gtk_text_iter_get_line (&iter);
  while (line > 0 && get_partner (self, line) == PST_NO_LINE)
    line--;
  if (get_partner (self, line) != PST_NO_LINE)
    top += get_top_of_line (other, get_partner (self, line)) - get_top_of_line (self, line);
  other->is_following = TRUE;
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (other->scroller), top);
  other->is_following = FALSE;
}

static void
lead (PstTextPane *self, PstTextPane *other)
{
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (self->scroller);

  g_object_set_data (G_OBJECT (adjustment), "pane", self);
  g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (scrolled_cb), other, 0);
}

void
pst_text_pane_link (PstTextPane *self, PstTextPane *other)
{
  lead (self, other);
  lead (other, self);
}

static void
pst_text_pane_dispose (GObject *object)
{
  g_clear_pointer (&PST_TEXT_PANE (object)->partners, g_array_unref);
  G_OBJECT_CLASS (pst_text_pane_parent_class)->dispose (object);
}

static void
pst_text_pane_class_init (PstTextPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pst_text_pane_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/text-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstTextPane, title);
  gtk_widget_class_bind_template_child (widget_class, PstTextPane, pages);
  gtk_widget_class_bind_template_child (widget_class, PstTextPane, absence);
  gtk_widget_class_bind_template_child (widget_class, PstTextPane, scroller);
  gtk_widget_class_bind_template_child (widget_class, PstTextPane, view);
  gtk_widget_class_bind_template_child (widget_class, PstTextPane, buffer);
}

static void
pst_text_pane_init (PstTextPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pst_highlighting_attach (self->view);
  self->tint = gtk_text_buffer_create_tag (self->buffer, "tint", NULL);
  for (PstSeverity severity = 0; severity < G_N_ELEMENTS (self->underlines); severity++)
    self->underlines[severity] = pst_highlighting_add_underline_tag (self->buffer, severity);
}
