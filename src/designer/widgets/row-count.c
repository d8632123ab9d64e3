/* SPDX-License-Identifier: MIT */
#include "designer/widgets/row-count.h"

struct _PstRowCount
{
  GObject parent_instance;
  guint n_rows;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (PstRowCount, pst_row_count, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

void
pst_row_count_set (PstRowCount *self, guint n_rows)
{
  guint before = self->n_rows;
  guint kept = MIN (before, n_rows);

  self->n_rows = n_rows;
  if (n_rows != before)
    g_list_model_items_changed (G_LIST_MODEL (self), kept, before - kept, n_rows - kept);
}

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return PST_ROW_COUNT (model)->n_rows;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
pst_row_count_class_init (PstRowCountClass *klass)
{
}

static void
pst_row_count_init (PstRowCount *self)
{
}
