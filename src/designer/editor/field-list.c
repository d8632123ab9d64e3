/* SPDX-License-Identifier: MIT */

#include "designer/editor/field-list.h"

#include <glib/gi18n.h>

#include "designer/widgets/present.h"
#include "designer/widgets/row-list.h"
#include "designer/widgets/widgets.h"

#define INDENT 14
#define MAX_INDENT (8 * INDENT)
#define NAME_CHARS 80

struct _PstFieldList
{
  PstPanel parent_instance;
  GtkLabel *summary;
  PstRowList *list;
};

G_DEFINE_FINAL_TYPE (PstFieldList, pst_field_list, PST_TYPE_PANEL)

static const PstField *
field_at (PstFieldList *self, guint position)
{
  const PstFields *fields = pst_session_get_fields (pst_panel_get_session (self));

  return fields && position < fields->all->len ? fields->all->pdata[position] : NULL;
}

static GdkContentProvider *
prepare_drag_cb (GtkDragSource *source, double x, double y, PstFieldList *self)
{
  GtkWidget *row = gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (source));
  g_autoptr (GdkPaintable) picture = gtk_widget_paintable_new (row);

  gtk_drag_source_set_icon (source, picture, (int) x, (int) y);
  return gdk_content_provider_new_typed (G_TYPE_POINTER,
                                         g_object_get_data (G_OBJECT (row), "field"));
}

static void
make_draggable (PstFieldList *self, GtkWidget *row, const PstField *field)
{
  if (!g_object_get_data (G_OBJECT (row), "field"))
    {
      GtkDragSource *source = gtk_drag_source_new ();

      g_signal_connect (source, "prepare", G_CALLBACK (prepare_drag_cb), self);
      gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (source));
    }
  g_object_set_data (G_OBJECT (row), "field", (gpointer) field);
}

static void
fill_row (gpointer owner, GtkBuilder *row, guint position)
{
  const PstField *field = field_at (owner, position);
  g_autofree char *key = pst_present_value (pst_cstring (field->name), NAME_CHARS);
  g_autofree char *name = g_strconcat (key, field->is_array ? "[]" : "", NULL);
  g_autofree char *example = pst_present_value (field->example, NAME_CHARS);
  g_autofree char *detail =
      pst_field_describe (field, pst_session_get_fields (pst_panel_get_session (owner))->n_records);
  g_autofree char *tip = g_strdup_printf ("%s\n%s\n%s", name, detail, example);
  int indent = 0;

  for (const PstField *above = field->parent; above->parent; above = above->parent)
    indent += INDENT;
  gtk_widget_set_margin_start (pst_builder_get (row, "name"), MIN (indent, MAX_INDENT));
  pst_label_update (pst_builder_get (row, "name"), name);
  pst_label_update (pst_builder_get (row, "detail"), detail);
  gtk_widget_set_visible (pst_builder_get (row, "unused"), !field->is_read);
  gtk_widget_set_tooltip_text (pst_builder_get (row, "row"), tip);
  make_draggable (owner, pst_builder_get (row, "row"), field);
}

static void
update (PstFieldList *self)
{
  const PstFields *fields = pst_session_get_fields (pst_panel_get_session (self));
  guint n_fields = fields ? fields->all->len : 0;

  pst_label_update (self->summary, n_fields > 0
                                       ? _ ("Double-click a field, or drag it, to add a column.")
                                       : _ ("Fields appear here once there are records."));
  pst_row_list_set_length (self->list, n_fields);
}

static void
activated_cb (PstFieldList *self, guint position)
{
  pst_session_add_column (pst_panel_get_session (self), field_at (self, position));
}

static gboolean
pst_field_list_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (PST_FIELD_LIST (widget)->list));
}

static void
pst_field_list_attach (PstPanel *panel, PstSession *session)
{
  pst_panel_watch (panel, G_CALLBACK (update), "fields", NULL);
}

static void
pst_field_list_class_init (PstFieldListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PST_PANEL_CLASS (klass)->attach = pst_field_list_attach;
  widget_class->grab_focus = pst_field_list_grab_focus;
  g_type_ensure (PST_TYPE_ROW_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/field-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstFieldList, summary);
  gtk_widget_class_bind_template_child (widget_class, PstFieldList, list);
  gtk_widget_class_bind_template_callback (widget_class, activated_cb);
}

static void
pst_field_list_init (PstFieldList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pst_row_list_set_up (self->list, _ ("Fields"), PST_RESOURCE ("ui/field-row.ui"), fill_row, self);
}
