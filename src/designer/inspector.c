/* SPDX-License-Identifier: MIT */
#include "designer/inspector.h"

#include <glib/gi18n.h>

#include "designer/highlighting.h"
#include "designer/present.h"
#include "preview/record-text.h"

struct _PstInspector
{
  PstPanel parent_instance;
  GtkLabel *place;
  GtkLabel *fate;
  GtkSourceBuffer *buffer;
  PstRecordText *text;
};

G_DEFINE_FINAL_TYPE (PstInspector, pst_inspector, PST_TYPE_PANEL)

static void
show_text (PstInspector *self, const PstPreviewRecord *record)
{
  g_autoptr (PstRecordText) before = self->text;

  self->text = pst_record_text_new (record);
  if (before && g_str_equal (before->text, self->text->text))
    return;
  pst_highlighting_set_language (self->buffer,
                                 self->text->kind == PST_RECORD_TEXT_JSON ? "record" : NULL);
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (self->buffer), self->text->text, -1);
}

static void
update (PstInspector *self)
{
  PstSession *session = pst_panel_get_session (self);
  const PstPreviewRecord *record =
      pst_session_peek_record (session, pst_session_get_selected_record (session));

  gtk_widget_set_visible (GTK_WIDGET (self), record != NULL);
  if (!record)
    return;

  g_autofree char *place = pst_record_describe_place (record->record);
  g_autofree char *fate = pst_preview_record_summarize (record);

  pst_label_update (self->place, strrchr (place, '/') ? strrchr (place, '/') + 1 : place);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->place), place);
  pst_label_update (self->fate, fate);
  show_text (self, record);
}

static void
pst_inspector_attach (PstPanel *panel, PstSession *session)
{
  pst_panel_watch (panel, G_CALLBACK (update), "preview", "selected-record", NULL);
}

static void
pst_inspector_finalize (GObject *object)
{
  g_clear_pointer (&PST_INSPECTOR (object)->text, pst_record_text_free);
  G_OBJECT_CLASS (pst_inspector_parent_class)->finalize (object);
}

static void
pst_inspector_class_init (PstInspectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pst_inspector_finalize;
  PST_PANEL_CLASS (klass)->attach = pst_inspector_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/inspector.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstInspector, place);
  gtk_widget_class_bind_template_child (widget_class, PstInspector, fate);
  gtk_widget_class_bind_template_child (widget_class, PstInspector, buffer);
}

static void
pst_inspector_init (PstInspector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pst_highlighting_attach (self->buffer);
}
