/* SPDX-License-Identifier: MIT */
#include "designer/table-model.h"

#include <glib/gi18n.h>

struct _PstTableModel
{
  GObject parent_instance;
  PstPreview *preview;
  const PstPreviewTable *table;
  PstArena *arena;
  PstGridShape shape;
};

static void grid_model_init (PstGridModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (PstTableModel, pst_table_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (PST_TYPE_GRID_MODEL, grid_model_init))

static const char *
describe_type (const PstPreviewColumn *column, PstArena *arena)
{
  if (column->unavailable)
    return _ ("vendor only");
  return column->type ? pst_arena_adopt (arena, pst_type_to_string (column->type), g_free)
                      : _ ("all NULL");
}

PstGridModel *
pst_table_model_new (PstPreview *preview, guint index)
{
  PstTableModel *self = g_object_new (PST_TYPE_TABLE_MODEL, NULL);
  const PstPreviewTable *table = pst_preview_get_table (preview, index);
  PstGridColumn *columns = pst_arena_new0 (self->arena, PstGridColumn, table->n_columns);

  for (guint i = 0; i < table->n_columns; i++)
    columns[i] =
        (PstGridColumn){ table->columns[i].name, describe_type (&table->columns[i], self->arena) };
  self->preview = pst_preview_ref (preview);
  self->table = table;
  self->shape = (PstGridShape){ table->table->name, columns, table->n_columns, table->n_rows,
                                pst_preview_get_n_records (preview) };
  return PST_GRID_MODEL (self);
}

static const PstGridShape *
get_shape (PstGridModel *model)
{
  return &PST_TABLE_MODEL (model)->shape;
}

static PstValue
get_cell (PstGridModel *model, guint row, guint column)
{
  const PstPreviewTable *table = PST_TABLE_MODEL (model)->table;

  return table->columns[column].unavailable ? pst_cstring ("—")
                                            : pst_preview_table_get_cell (table, row, column);
}

static guint
get_record (PstGridModel *model, guint row)
{
  return PST_TABLE_MODEL (model)->table->rows[row].record;
}

static void
grid_model_init (PstGridModelInterface *iface)
{
  iface->get_shape = get_shape;
  iface->get_cell = get_cell;
  iface->get_record = get_record;
}

static void
pst_table_model_finalize (GObject *object)
{
  PstTableModel *self = PST_TABLE_MODEL (object);

  pst_arena_free (self->arena);
  pst_preview_unref (self->preview);
  G_OBJECT_CLASS (pst_table_model_parent_class)->finalize (object);
}

static void
pst_table_model_class_init (PstTableModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pst_table_model_finalize;
}

static void
pst_table_model_init (PstTableModel *self)
{
  self->arena = pst_arena_new ();
}
