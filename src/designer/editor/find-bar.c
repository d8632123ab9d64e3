/* SPDX-License-Identifier: MIT */

#include "designer/editor/find-bar.h"

#include <glib/gi18n.h>

#include "designer/widgets/present.h"
#include "designer/widgets/widgets.h"

struct _PstFindBar
{
  PstPanel parent_instance;
  GtkEditable *needle;
  GtkEditable *replacement;
  GtkWidget *replacing;
  GtkLabel *count;
  GtkSourceSearchSettings *settings;

  GtkTextBuffer *buffer;
  GtkSourceSearchContext *search;
};

G_DEFINE_FINAL_TYPE (PstFindBar, pst_find_bar, PST_TYPE_PANEL)

static void
update_count (PstFindBar *self)
{
  int count = gtk_source_search_context_get_occurrences_count (self->search);
  g_autofree char *text = NULL;
  GtkTextIter start, end;

  gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end);

  int position = gtk_source_search_context_get_occurrence_position (self->search, &start, &end);

  if (position > 0)
    text = g_strdup_printf (_ ("%d of %d"), position, count);
  else if (count >= 0 && *gtk_editable_get_text (self->needle))
    text = pst_present_counted (ngettext ("%s match", "%s matches", count), count);
  pst_label_update (self->count, text ? text : "");
}

static void
select_match (PstFindBar *self, const GtkTextIter *from, gboolean forward)
{
  GtkTextIter start, end;

  if ((forward ? gtk_source_search_context_forward
               : gtk_source_search_context_backward) (self->search, from, &start, &end, NULL))
    {
      gtk_text_buffer_select_range (self->buffer, &start, &end);
      g_signal_emit_by_name (pst_panel_get_session (self), "pointed");
    }
  update_count (self);
}

void
pst_find_bar_move (PstFindBar *self, gboolean forward)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end);
  select_match (self, forward ? &end : &start, forward);
}

static void
needle_changed_cb (PstFindBar *self)
{
  GtkTextIter start, end;

  gtk_source_search_settings_set_search_text (self->settings, gtk_editable_get_text (self->needle));
  gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end);
  select_match (self, &start, TRUE);
}

void
pst_find_bar_open (PstFindBar *self, gboolean to_replace)
{
  GtkTextIter start, end;

  if (gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end)
      && gtk_text_iter_get_line (&start) == gtk_text_iter_get_line (&end))
    {
      g_autofree char *selected = gtk_text_iter_get_text (&start, &end);

      gtk_editable_set_text (self->needle, selected);
    }
  gtk_source_search_context_set_highlight (self->search, TRUE);
  gtk_widget_set_visible (self->replacing, to_replace);
  gtk_widget_show (GTK_WIDGET (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->needle));
}

static void
move_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  pst_find_bar_move (PST_FIND_BAR (widget), g_str_equal (action, "find.next"));
}

static void
needle_activated_cb (PstFindBar *self)
{
  pst_find_bar_move (self, TRUE);
}

static void
replace_cb (PstFindBar *self)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end);
  gtk_source_search_context_replace (self->search, &start, &end,
                                     gtk_editable_get_text (self->replacement), -1, NULL);
  select_match (self, &end, TRUE);
}

static void
replace_all_cb (PstFindBar *self)
{
  guint count = gtk_source_search_context_replace_all (
      self->search, gtk_editable_get_text (self->replacement), -1, NULL);
  g_autofree char *message =
      pst_present_counted (ngettext ("%s match replaced", "%s matches replaced", count), count);

  pst_session_announce (pst_panel_get_session (self), message);
}

static void
close_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_source_search_context_set_highlight (PST_FIND_BAR (widget)->search, FALSE);
  gtk_widget_activate_action (widget, "win.focus", "s", "editor");
  gtk_widget_hide (widget);
}

static void
pst_find_bar_attach (PstPanel *panel, PstSession *session)
{
  PstFindBar *self = PST_FIND_BAR (panel);

  self->buffer = GTK_TEXT_BUFFER (pst_session_get_buffer (session));
  self->search = gtk_source_search_context_new (GTK_SOURCE_BUFFER (self->buffer), self->settings);
  g_signal_connect_object (self->search, "notify::occurrences-count", G_CALLBACK (update_count),
                           self, G_CONNECT_SWAPPED);
}

static void
pst_find_bar_dispose (GObject *object)
{
  g_clear_object (&PST_FIND_BAR (object)->search);
  G_OBJECT_CLASS (pst_find_bar_parent_class)->dispose (object);
}

static void
pst_find_bar_class_init (PstFindBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pst_find_bar_dispose;
  PST_PANEL_CLASS (klass)->attach = pst_find_bar_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/find-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstFindBar, needle);
  gtk_widget_class_bind_template_child (widget_class, PstFindBar, replacement);
  gtk_widget_class_bind_template_child (widget_class, PstFindBar, replacing);
  gtk_widget_class_bind_template_child (widget_class, PstFindBar, count);
  gtk_widget_class_bind_template_child (widget_class, PstFindBar, settings);
  gtk_widget_class_bind_template_callback (widget_class, needle_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, needle_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, replace_cb);
  gtk_widget_class_bind_template_callback (widget_class, replace_all_cb);
  gtk_widget_class_install_action (widget_class, "find.next", NULL, move_cb);
  gtk_widget_class_install_action (widget_class, "find.previous", NULL, move_cb);
  gtk_widget_class_install_action (widget_class, "find.close", NULL, close_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "find.close", NULL);
}

static void
pst_find_bar_init (PstFindBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
