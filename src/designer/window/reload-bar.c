/* SPDX-License-Identifier: MIT */

#include "designer/window/reload-bar.h"

#include <glib/gi18n.h>

#include "designer/widgets/widgets.h"

struct _PstReloadBar
{
  PstPanel parent_instance;
  GFileMonitor *monitor;
  PstDocument *on_disk; /* while it is offered */
};

G_DEFINE_FINAL_TYPE (PstReloadBar, pst_reload_bar, PST_TYPE_PANEL)

static void
withdraw (PstReloadBar *self)
{
  g_clear_pointer (&self->on_disk, pst_document_free);
  gtk_widget_hide (GTK_WIDGET (self));
}

static void
reload (PstReloadBar *self)
{
  g_autoptr (PstDocument) document = g_steal_pointer (&self->on_disk);

  withdraw (self);
  pst_session_reload (pst_panel_get_session (self), document);
}

/* A file that cannot be read just now leaves the text as it is. */
static void
read_cb (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autoptr (PstReloadBar) self = data;
  PstSession *session = pst_panel_get_session (self);
  g_autoptr (PstDocument) document = pst_document_read_finish (result, NULL);

  if (!self->monitor || !document || G_FILE (file) != pst_session_get_file (session)
      || g_strcmp0 (document->traits.etag, pst_session_get_traits (session)->etag) == 0)
    return;
  withdraw (self);
  self->on_disk = g_steal_pointer (&document);
  if (g_str_equal (self->on_disk->text, pst_session_get_text (session)))
    reload (self);
  else if (pst_session_get_modified (session))
    gtk_widget_show (GTK_WIDGET (self));
  else
    {
      reload (self);
      pst_session_announce (session, _ ("Reloaded, as the file has changed"));
    }
}

static void
file_changed_cb (PstReloadBar *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    pst_document_read_async (pst_session_get_file (pst_panel_get_session (self)), read_cb,
                             g_object_ref (self));
}

static void
watch_file (PstReloadBar *self)
{
  GFile *file = pst_session_get_file (pst_panel_get_session (self));

  withdraw (self);
  g_clear_object (&self->monitor);
  self->monitor = file ? g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
  if (self->monitor)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (file_changed_cb), self,
                             G_CONNECT_SWAPPED);
}

static void
modified_changed_cb (PstReloadBar *self)
{
  if (!pst_session_get_modified (pst_panel_get_session (self)))
    withdraw (self);
}

static void
pst_reload_bar_attach (PstPanel *panel, PstSession *session)
{
  pst_panel_watch (panel, G_CALLBACK (watch_file), "file", NULL);
  pst_panel_watch (panel, G_CALLBACK (modified_changed_cb), "modified", NULL);
}

static void
pst_reload_bar_dispose (GObject *object)
{
  PstReloadBar *self = PST_RELOAD_BAR (object);

  g_clear_object (&self->monitor);
  g_clear_pointer (&self->on_disk, pst_document_free);
  G_OBJECT_CLASS (pst_reload_bar_parent_class)->dispose (object);
}

static void
pst_reload_bar_class_init (PstReloadBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pst_reload_bar_dispose;
  PST_PANEL_CLASS (klass)->attach = pst_reload_bar_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/reload-bar.ui"));
  gtk_widget_class_bind_template_callback (widget_class, reload);
  gtk_widget_class_bind_template_callback (widget_class, withdraw);
}

static void
pst_reload_bar_init (PstReloadBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
