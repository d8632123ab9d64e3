/* SPDX-License-Identifier: MIT */

#include "designer/records/record-view.h"

#include "designer/widgets/highlighting.h"
#include "designer/widgets/text-buffer.h"
#include "designer/widgets/widgets.h"
#include "preview/record-bytes.h"
#include "preview/record-text.h"

#define MAX_MARKED 200

struct _PstRecordView
{
  PstPanel parent_instance;
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkTextTag *read;
  PstRecordForm form;
  char *shown;
};

G_DEFINE_FINAL_TYPE (PstRecordView, pst_record_view, PST_TYPE_PANEL)

static void
show_text (PstRecordView *self, const char *text, const char *language)
{
  pst_buffer_clear_tag (self->buffer, self->read);
  if (g_strcmp0 (self->shown, text) == 0)
    return;
  g_free (self->shown);
  self->shown = g_strdup (text);
  pst_highlighting_set_language (GTK_SOURCE_BUFFER (self->buffer), language);
  gtk_text_buffer_set_text (self->buffer, text, -1);
}

static void
mark_member (PstRecordView *self, const PstMemberSpan *span, gboolean reveal)
{
  GtkTextIter start, end;

  pst_buffer_get_iter (self->buffer, self->shown, span->key.start, &start);
  pst_buffer_get_iter (self->buffer, self->shown, span->value.end, &end);
  gtk_text_buffer_apply_tag (self->buffer, self->read, &start, &end);
  if (!reveal)
    return;
  gtk_text_buffer_place_cursor (self->buffer, &start);
  gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (self->buffer), 0.2, FALSE,
                                0, 0);
}

static void
mark_read_members (PstRecordView *self, const PstRecordText *text)
{
  PstSession *session = pst_panel_get_session (self);
  const PstPlanPart *part = pst_session_get_part (session);
  g_autoptr (GPtrArray) members =
      part ? pst_trace_list_members (pst_session_get_trace (session), part,
                                     pst_session_get_nth_row (session))
           : NULL;

  for (guint i = 0; members && i < MIN (members->len, MAX_MARKED); i++)
    {
      const PstMemberSpan *span = pst_record_text_find_member (text, members->pdata[i]);

      if (span)
        mark_member (self, span, i == 0);
    }
}

static void
update (PstRecordView *self)
{
  PstSession *session = pst_panel_get_session (self);
  const PstPreviewRecord *record =
      pst_session_peek_record (session, pst_session_get_selected_record (session));

  if (record && self->form == PST_RECORD_AS_TREE)
    {
      g_autoptr (PstRecordText) text = pst_record_text_new (record);

      show_text (self, text->text, text->kind == PST_RECORD_TEXT_JSON ? "record" : NULL);
      gtk_text_view_set_wrap_mode (self->view, text->kind == PST_RECORD_TEXT_JSON ? GTK_WRAP_NONE
                                                                                  : GTK_WRAP_CHAR);
      mark_read_members (self, text);
    }
  else if (record)
    {
      gboolean is_raw = self->form == PST_RECORD_AS_RAW;
      g_autofree char *text =
          is_raw ? pst_record_dup_raw (record->record) : pst_record_dup_hex (record->record);

      show_text (self, text, NULL);
      gtk_text_view_set_wrap_mode (self->view, is_raw ? GTK_WRAP_CHAR : GTK_WRAP_NONE);
    }
}

void
pst_record_view_set_form (PstRecordView *self, PstRecordForm form)
{
  self->form = form;
  update (self);
}

static void
pst_record_view_attach (PstPanel *panel, PstSession *session)
{
  pst_panel_watch (panel, G_CALLBACK (update), "preview", "selected-record", "selected-row", "part",
                   NULL);
}

static void
pst_record_view_finalize (GObject *object)
{
  g_free (PST_RECORD_VIEW (object)->shown);
  G_OBJECT_CLASS (pst_record_view_parent_class)->finalize (object);
}

static void
pst_record_view_class_init (PstRecordViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pst_record_view_finalize;
  PST_PANEL_CLASS (klass)->attach = pst_record_view_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/record-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstRecordView, view);
  gtk_widget_class_bind_template_child (widget_class, PstRecordView, buffer);
}

static void
pst_record_view_init (PstRecordView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pst_highlighting_attach (self->view);
  self->read = pst_highlighting_add_lineage_tag (self->buffer);
}
