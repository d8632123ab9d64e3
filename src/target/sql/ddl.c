/* SPDX-License-Identifier: MIT */
#include "target/sql/ddl.h"

#include "language/writing.h"

/* A decimal has no type in SQLite, where NUMERIC would round a long one. */
static const struct
{
  const char *sqlite;
  const char *postgres;
} type_names[] = {
  [PST_TYPE_ANY] = { "", "jsonb" },
  [PST_TYPE_BOOLEAN] = { "BOOLEAN", "boolean" },
  [PST_TYPE_TINYINT] = { "TINYINT", "smallint" },
  [PST_TYPE_SMALLINT] = { "SMALLINT", "smallint" },
  [PST_TYPE_INT] = { "INTEGER", "integer" },
  [PST_TYPE_BIGINT] = { "BIGINT", "bigint" },
  [PST_TYPE_DECIMAL] = { "", "numeric" },
  [PST_TYPE_FLOAT] = { "", "real" },
  [PST_TYPE_DOUBLE] = { "DOUBLE", "double precision" },
  [PST_TYPE_VARCHAR] = { "TEXT", "text" },
  [PST_TYPE_VARBINARY] = { "BLOB", "bytea" },
  [PST_TYPE_BINARY] = { "BLOB", "bytea" },
  [PST_TYPE_DATE] = { "DATE", "date" },
  [PST_TYPE_TIME] = { "TIME", "time" },
  [PST_TYPE_TIMESTAMP] = { "TIMESTAMP", "timestamptz" },
  [PST_TYPE_UUID] = { "UUID", "uuid" },
  [PST_TYPE_IPV4] = { "", "text" },
  [PST_TYPE_IP] = { "", "text" },
  [PST_TYPE_POINT] = { "", "text" },
  [PST_TYPE_LINESTRING] = { "", "text" },
  [PST_TYPE_POLYGON] = { "", "text" },
  [PST_TYPE_JSON] = { "", "jsonb" },
  [PST_TYPE_ARRAY] = { "", "jsonb" },
  [PST_TYPE_TUPLE] = { "", "jsonb" },
};

char *
pst_ddl_write_name (PstSqlSystem system, const char *name)
{
  return system == PST_SQL_OCIENT ? pst_write_name (PST_DIALECT_OCIENT, name)
                                  : pst_quote_sql_name (name);
}

char *
pst_ddl_write_table_name (PstSqlSystem system, const PstPlan *plan, const PstTable *table)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  guint n_parts = g_strv_length ((char **) table->parts);

  if (system == PST_SQL_SQLITE)
    return pst_quote_sql_name (pst_target_get_table_name (plan, table));
  /* PostgreSQL's database is the one that is connected to. */
  for (guint i = system == PST_SQL_POSTGRES ? MAX (n_parts, 2) - 2 : 0; i < n_parts; i++)
    {
      g_autofree char *part = pst_ddl_write_name (system, table->parts[i]);

      g_strv_builder_add (builder, part);
    }

  g_auto (GStrv) parts = g_strv_builder_end (builder);

  return g_strjoinv (".", parts);
}

/* Its arrays of arrays must be rectangular, so those are JSON. */
static char *
write_postgres_type (const PstType *type)
{
  PstTypeKind kind = pst_type_get_kind (type);
  g_autofree char *item = kind == PST_TYPE_ARRAY ? write_postgres_type (type->elements[0]) : NULL;

  if (item && !g_str_equal (item, "jsonb") && !g_str_has_suffix (item, "[]"))
    return g_strconcat (item, "[]", NULL);
  if (kind == PST_TYPE_DECIMAL && type->precision > 0)
    return g_strdup_printf ("numeric(%u,%u)", type->precision, type->scale);
  return g_strdup (type_names[kind].postgres);
}

/* It has no JSON, and a column that has shown no value yet most likely holds text. */
static char *
write_ocient_type (const PstType *type)
{
  PstTypeKind kind = pst_type_get_kind (type);
  g_autofree char *item = kind == PST_TYPE_ARRAY ? write_ocient_type (type->elements[0]) : NULL;

  if (item)
    return g_strconcat (item, "[]", NULL);
  return kind == PST_TYPE_ANY || kind == PST_TYPE_JSON ? g_strdup ("VARCHAR")
                                                       : pst_type_to_string (type);
}

char *
pst_ddl_write_type (PstSqlSystem system, const PstType *type)
{
  if (system == PST_SQL_SQLITE)
    return g_strdup (type_names[pst_type_get_kind (type)].sqlite);
  return system == PST_SQL_POSTGRES ? write_postgres_type (type) : write_ocient_type (type);
}
