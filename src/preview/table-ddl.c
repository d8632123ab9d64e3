/* SPDX-License-Identifier: MIT */
#include "preview/table-ddl.h"

#include "target/sql/ddl.h"
#include "transform/function.h"

/* What the column's expression is known to give; for a column that has shown no value. */
static const PstType *
find_written_type (const PstPlan *plan, const PstTable *table, guint column)
{
  for (guint i = 0; i < plan->streams->len; i++)
    {
      const GPtrArray *routes = ((const PstStream *) plan->streams->pdata[i])->routes;

      for (guint k = 0; k < routes->len; k++)
        {
          const PstRoute *route = routes->pdata[k];
          const PstExpr *expr = route->table == table ? route->columns->pdata[column] : NULL;

          if (expr && expr->type)
            return expr->type;
          if (expr && expr->kind == PST_EXPR_CALL && expr->function->returns == PST_TYPE_TIMESTAMP)
            return pst_type_simple (PST_TYPE_TIMESTAMP);
        }
    }
  return NULL;
}

static const PstType *
widen_numbers (const PstType *type, PstArena *arena)
{
  PstTypeKind kind = pst_type_get_kind (type);

  if (kind == PST_TYPE_ARRAY)
    return pst_type_array_of (widen_numbers (type->elements[0], arena), arena);
  return kind >= PST_TYPE_TINYINT && kind <= PST_TYPE_DOUBLE ? pst_type_simple (PST_TYPE_DECIMAL)
                                                             : type;
}

static void
append_column (GString *out, const PstPreview *preview, const PstPreviewTable *table, guint index,
               const PstDdlOptions *options)
{
  const PstPreviewColumn *column = &table->columns[index];
  const PstType *type =
      column->type ? column->type
                   : find_written_type (pst_preview_get_plan (preview), table->table, index);
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autofree char *name = pst_ddl_write_name (options->system, column->name);
  g_autofree char *type_name = pst_ddl_write_type (
      options->system,
      options->loses_nothing && !column->declared ? widen_numbers (type, arena) : type);

  g_string_append_printf (out, "%s%s%s", name, *type_name ? " " : "", type_name);
}

static void
append_schema (GString *out, const PstTable *table, const PstTableShape *shape)
{
  const char *schema = pst_table_get_schema (table);
  g_autofree char *name = schema ? pst_quote_sql_name (schema) : NULL;
  g_autofree char *statement = g_strconcat ("CREATE SCHEMA IF NOT EXISTS ", name, ";\n", NULL);

  if (schema && (shape ? !shape->has_schema : !g_str_equal (schema, "public"))
      && !strstr (out->str, statement))
    g_string_append (out, statement);
}

static void
append_creation (GString *out, const PstPreview *preview, const PstPreviewTable *table,
                 const PstTableShape *shape, const PstDdlOptions *options)
{
  g_autofree char *name =
      pst_ddl_write_table_name (options->system, pst_preview_get_plan (preview), table->table);

  if (options->system == PST_SQL_POSTGRES)
    append_schema (out, table->table, shape);
  g_string_append_printf (out, "CREATE TABLE IF NOT EXISTS %s (", name);
  for (guint i = 0; i < table->n_columns; i++)
    {
      append_column (g_string_append (out, i > 0 ? ",\n    " : "\n    "), preview, table, i,
                     options);
      if (((const PstColumn *) table->table->columns->pdata[i])->not_null)
        g_string_append (out, " NOT NULL");
    }
  g_string_append (out, "\n);\n");
}

void
pst_preview_append_ddl (GString *out, const PstPreview *preview, guint table,
                        const PstDdlOptions *options)
{
  const PstPreviewTable *rows = pst_preview_get_table (preview, table);
  const PstTableShape *shape = options->shapes ? &options->shapes[table] : NULL;

  if (!shape || !shape->exists)
    append_creation (out, preview, rows, shape, options);
  /* A run that no one reviews never alters a table. */
  for (guint i = 0; shape && !options->loses_nothing && i < rows->n_columns; i++)
    if (g_ptr_array_find (shape->missing, rows->table->columns->pdata[i], NULL))
      {
        g_string_append_printf (out, "ALTER TABLE %s ADD COLUMN ", shape->name);
        append_column (out, preview, rows, i, options);
        g_string_append (out, ";\n");
      }
}

char *
pst_preview_write_ddl (const PstPreview *preview, const PstDdlOptions *options)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < pst_preview_get_n_tables (preview); i++)
    pst_preview_append_ddl (out, preview, i, options);
  return g_string_free (out, FALSE);
}
