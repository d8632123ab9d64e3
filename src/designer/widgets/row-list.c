/* SPDX-License-Identifier: MIT */

#include "designer/widgets/row-list.h"

#include "designer/widgets/row-count.h"
#include "designer/widgets/widgets.h"

struct _PstRowList
{
  AdwBin parent_instance;
  GtkWidget *view;
  GtkSingleSelection *selection;
  PstRowCount *count;
  GPtrArray *bound; /* of GtkListItem */
  const char *resource;
  PstFillRowFunc fill;
  gpointer owner;
  guint length;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (PstRowList, pst_row_list, ADW_TYPE_BIN)

static void
fill_item (PstRowList *self, GtkListItem *item)
{
  if (gtk_list_item_get_position (item) < self->length)
    self->fill (self->owner, g_object_get_data (G_OBJECT (item), "row"),
                gtk_list_item_get_position (item));
}

static void
setup_cb (PstRowList *self, GtkListItem *item)
{
  GtkBuilder *row = gtk_builder_new_from_resource (self->resource);

  gtk_list_item_set_child (item, pst_builder_get (row, "row"));
  g_object_set_data_full (G_OBJECT (item), "row", row, g_object_unref);
}

static void
bind_cb (PstRowList *self, GtkListItem *item)
{
  g_ptr_array_add (self->bound, item);
  fill_item (self, item);
}

static void
unbind_cb (PstRowList *self, GtkListItem *item)
{
  g_ptr_array_remove_fast (self->bound, item);
}

static void
selected_cb (PstRowList *self)
{
  if (!self->updating)
    g_signal_emit_by_name (self, "picked", pst_row_list_get_selected (self));
}

static void
activate_cb (PstRowList *self, guint position)
{
  g_signal_emit_by_name (self, "activated", position);
}

void
pst_row_list_set_up (PstRowList *self, const char *name, const char *resource, PstFillRowFunc fill,
                     gpointer owner)
{
  pst_widget_set_accessible_name (self->view, name);
  self->resource = resource;
  self->fill = fill;
  self->owner = owner;
}

void
pst_row_list_set_length (PstRowList *self, guint length)
{
  self->length = length;
  self->updating = TRUE;
  pst_row_count_set (self->count, length);
  self->updating = FALSE;
  for (guint i = 0; i < self->bound->len; i++)
    fill_item (self, self->bound->pdata[i]);
}

void
pst_row_list_select (PstRowList *self, guint position)
{
  if (position == pst_row_list_get_selected (self))
    return;
  self->updating = TRUE;
  gtk_single_selection_set_selected (self->selection, position);
  self->updating = FALSE;
  if (position < self->length)
    gtk_widget_activate_action (self->view, "list.scroll-to-item", "u", position);
}

guint
pst_row_list_get_selected (PstRowList *self)
{
  return gtk_single_selection_get_selected (self->selection);
}

/* On the selected row, from which the arrow keys then move. */
static gboolean
pst_row_list_grab_focus (GtkWidget *widget)
{
  PstRowList *self = PST_ROW_LIST (widget);

  for (guint i = 0; i < self->bound->len; i++)
    if (gtk_list_item_get_selected (self->bound->pdata[i]))
      return gtk_widget_grab_focus (
          gtk_widget_get_parent (gtk_list_item_get_child (self->bound->pdata[i])));
  return gtk_widget_child_focus (self->view, GTK_DIR_TAB_FORWARD);
}

static void
pst_row_list_finalize (GObject *object)
{
  g_ptr_array_unref (PST_ROW_LIST (object)->bound);
  G_OBJECT_CLASS (pst_row_list_parent_class)->finalize (object);
}

static void
pst_row_list_class_init (PstRowListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pst_row_list_finalize;
  widget_class->grab_focus = pst_row_list_grab_focus;
  g_type_ensure (PST_TYPE_ROW_COUNT);
  pst_signal_new_for_index (PST_TYPE_ROW_LIST, "picked");
  pst_signal_new_for_index (PST_TYPE_ROW_LIST, "activated");
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/row-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstRowList, view);
  gtk_widget_class_bind_template_child (widget_class, PstRowList, selection);
  gtk_widget_class_bind_template_child (widget_class, PstRowList, count);
  gtk_widget_class_bind_template_callback (widget_class, setup_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_cb);
  gtk_widget_class_bind_template_callback (widget_class, unbind_cb);
  gtk_widget_class_bind_template_callback (widget_class, selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
}

static void
pst_row_list_init (PstRowList *self)
{
  self->bound = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
