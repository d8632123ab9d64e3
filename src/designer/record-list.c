/* SPDX-License-Identifier: MIT */
#include "designer/record-list.h"

#include <glib/gi18n.h>

#include "designer/present.h"
#include "designer/record-row.h"
#include "designer/row-count.h"

struct _PstRecordList
{
  PstPanel parent_instance;
  GtkLabel *summary;
  GtkWidget *view;
  GtkSingleSelection *selection;
  PstRowCount *count;
  GPtrArray *bound; /* of GtkListItem */
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (PstRecordList, pst_record_list, PST_TYPE_PANEL)

static void
fill_item (PstRecordList *self, GtkListItem *item)
{
  guint index = gtk_list_item_get_position (item);
  const PstPreviewRecord *record = pst_session_peek_record (pst_panel_get_session (self), index);

  if (record)
    pst_record_row_show (PST_RECORD_ROW (gtk_list_item_get_child (item)), record, index);
}

static void
setup_cb (PstRecordList *self, GtkListItem *item)
{
  gtk_list_item_set_child (item, g_object_new (PST_TYPE_RECORD_ROW, NULL));
}

static void
bind_cb (PstRecordList *self, GtkListItem *item)
{
  g_ptr_array_add (self->bound, item);
  fill_item (self, item);
}

static void
unbind_cb (PstRecordList *self, GtkListItem *item)
{
  g_ptr_array_remove_fast (self->bound, item);
}

static void
update_selection (PstRecordList *self)
{
  guint record = pst_session_get_selected_record (pst_panel_get_session (self));

  if (record == gtk_single_selection_get_selected (self->selection)
      || record >= g_list_model_get_n_items (G_LIST_MODEL (self->count)))
    return;
  gtk_single_selection_set_selected (self->selection, record);
  gtk_widget_activate_action (self->view, "list.scroll-to-item", "u", record);
}

static void
update (PstRecordList *self)
{
  PstSession *session = pst_panel_get_session (self);
  PstPreview *preview = pst_session_get_preview (session);
  guint n_records = preview ? pst_preview_get_n_records (preview) : 0;
  const char *name = pst_session_get_sample_name (session);
  g_autofree char *records = pst_present_records (n_records);
  g_autofree char *summary =
      name ? g_strdup_printf (_ ("%s from %s"), records, name) : g_strdup (_ ("No sample yet"));

  pst_label_update (self->summary, summary);
  self->updating = TRUE;
  pst_row_count_set (self->count, n_records);
  self->updating = FALSE;
  for (guint i = 0; i < self->bound->len; i++)
    fill_item (self, self->bound->pdata[i]);
  update_selection (self);
}

static void
selected_cb (PstRecordList *self)
{
  if (!self->updating)
    pst_session_select_record (pst_panel_get_session (self),
                               gtk_single_selection_get_selected (self->selection));
}

static void
pst_record_list_attach (PstPanel *panel, PstSession *session)
{
  pst_panel_watch (panel, G_CALLBACK (update), "preview", NULL);
  pst_panel_watch (panel, G_CALLBACK (update_selection), "selected-record", NULL);
}

static void
pst_record_list_finalize (GObject *object)
{
  g_ptr_array_unref (PST_RECORD_LIST (object)->bound);
  G_OBJECT_CLASS (pst_record_list_parent_class)->finalize (object);
}

static void
pst_record_list_class_init (PstRecordListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pst_record_list_finalize;
  PST_PANEL_CLASS (klass)->attach = pst_record_list_attach;
  g_type_ensure (PST_TYPE_ROW_COUNT);
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/record-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstRecordList, summary);
  gtk_widget_class_bind_template_child (widget_class, PstRecordList, view);
  gtk_widget_class_bind_template_child (widget_class, PstRecordList, selection);
  gtk_widget_class_bind_template_child (widget_class, PstRecordList, count);
  gtk_widget_class_bind_template_callback (widget_class, setup_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_cb);
  gtk_widget_class_bind_template_callback (widget_class, unbind_cb);
  gtk_widget_class_bind_template_callback (widget_class, selected_cb);
}

static void
pst_record_list_init (PstRecordList *self)
{
  self->bound = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
