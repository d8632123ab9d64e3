/* SPDX-License-Identifier: MIT */
#include "target/postgres/postgres-tables.h"

#include <glib/gi18n.h>

#include "target/sql/ddl.h"

#define MAX_NAME_LENGTH 63
#define MAX_DIMENSIONS 6
#define FINEST_DIGITS 6
#define MODIFIER_HEADER 4

/* Follows domains and arrays down to a plain type. */
static const char columns_query[] =
    "WITH RECURSIVE walk (name, required, dimensions, is_array, type, modifier) AS ("
    "  SELECT attname, attnotnull, attndims, false, atttypid, atttypmod FROM pg_attribute"
    "  WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped"
    "  UNION ALL"
    "  SELECT name, required, dimensions, is_array OR typtype <> 'd',"
    "    CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END, greatest (modifier, typtypmod)"
    "  FROM walk JOIN pg_type ON oid = type WHERE typtype = 'd' OR typcategory = 'A') "
    "SELECT name, required, CASE WHEN is_array THEN greatest (dimensions, 1) ELSE 0 END, typname,"
    "  modifier "
    "FROM walk JOIN pg_type ON oid = type WHERE typtype <> 'd' AND typcategory <> 'A'";

enum
{
  NAME,
  REQUIRED,
  DIMENSIONS,
  TYPE,
  MODIFIER,
};

/* Any other type is given text, which the server judges. */
static const struct
{
  const char *name;
  PstTypeKind kind;
} kinds[] = {
  { "bool", PST_TYPE_BOOLEAN },
  { "int2", PST_TYPE_SMALLINT },
  { "int4", PST_TYPE_INT },
  { "int8", PST_TYPE_BIGINT },
  { "numeric", PST_TYPE_DECIMAL },
  { "float4", PST_TYPE_FLOAT },
  { "float8", PST_TYPE_DOUBLE },
  { "bytea", PST_TYPE_VARBINARY },
  { "date", PST_TYPE_DATE },
  { "time", PST_TYPE_TIME },
  { "timestamp", PST_TYPE_TIMESTAMP },
  { "timestamptz", PST_TYPE_TIMESTAMP },
  { "uuid", PST_TYPE_UUID },
  { "json", PST_TYPE_JSON },
  { "jsonb", PST_TYPE_JSON },
};

void
pst_postgres_table_clear (PstPostgresTable *stored)
{
  g_clear_pointer (&stored->columns, g_free);
  g_clear_pointer (&stored->copy, g_free);
}

void
pst_postgres_table_set_copy (PstPostgresTable *stored, const char *table, const char *const *names)
{
  g_autofree char *list = pst_quote_sql_names (names);

  stored->copy = g_strdup_printf ("COPY %s (%s) FROM STDIN", table, list);
}

static gint64
get_integer (const PGresult *result, int row, int column)
{
  return g_ascii_strtoll (PQgetvalue (result, row, column), NULL, 10);
}

/* FALSE for a numeric that would round before its point, or has only some of its places. */
static gboolean
read_type (const PGresult *result, int row, PstArena *arena, PstPostgresColumn *stored)
{
  PstType *type = pst_arena_new0 (arena, PstType, 1);
  gint64 modifier = get_integer (result, row, MODIFIER);

  type->kind = PST_TYPE_VARCHAR;
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (PQgetvalue (result, row, TYPE), kinds[i].name))
      type->kind = kinds[i].kind;
  if (type->kind == PST_TYPE_DECIMAL && modifier >= MODIFIER_HEADER)
    {
      type->precision = (guint) (modifier - MODIFIER_HEADER) >> 16;
      type->scale = (guint) (modifier - MODIFIER_HEADER) & 0xffff;
    }

  stored->tick = 1000;
  for (gint64 digits = FINEST_DIGITS; digits > modifier && modifier >= 0; digits--)
    stored->tick *= 10;
  stored->type = type;
  for (gint64 i = MIN (get_integer (result, row, DIMENSIONS), MAX_DIMENSIONS); i > 0; i--)
    stored->type = pst_type_array_of (stored->type, arena);
  return type->scale <= type->precision;
}

/* A declared type stays if the column is what it would create: TINYINT is stricter than smallint.
 */
static void
adopt_type (PstColumn *column, const PstType *stored)
{
  g_autofree char *declared = pst_ddl_write_type (PST_SQL_POSTGRES, column->type);
  g_autofree char *actual = pst_ddl_write_type (PST_SQL_POSTGRES, stored);

  if (!column->type || !g_str_equal (declared, actual))
    column->type = stored;
}

/* As it is written; or else in lower case, as a name that was created without quotes. */
static int
find_row (GHashTable *rows, const PstTable *table, const char *name)
{
  g_autofree char *folded = g_ascii_strdown (name, -1);
  gpointer row = g_hash_table_lookup (rows, name);
  guint other;

  if (!row && !pst_table_find_column (table, folded, &other))
    row = g_hash_table_lookup (rows, folded);
  return GPOINTER_TO_INT (row) - 1;
}

static gboolean
match_columns (const PGresult *result, PstPlan *plan, PstTable *table, PstTableShape *shape,
               PstPostgresTable *stored, GError **error)
{
  g_autoptr (GHashTable) rows = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree const char **names = pst_target_list_columns (table);

  for (int row = 0; row < PQntuples (result); row++)
    g_hash_table_insert (rows, PQgetvalue (result, row, NAME), GINT_TO_POINTER (row + 1));
  stored->n_columns = table->columns->len;
  stored->columns = g_new0 (PstPostgresColumn, stored->n_columns);
  for (guint i = 0; i < stored->n_columns; i++)
    {
      PstColumn *column = table->columns->pdata[i];
      int row = find_row (rows, table, column->name);

      if (row < 0)
        {
          g_ptr_array_add (shape->missing, column);
          continue;
        }
      if (!read_type (result, row, plan->arena, &stored->columns[i]))
        return pst_target_fail (error, PST_TARGET_ERROR_MISMATCH,
                                _ ("The column “%s” of %s would round numbers: its scale must lie "
                                   "between 0 and its precision"),
                                column->name, shape->name);
      names[i] = PQgetvalue (result, row, NAME);
      column->not_null |= *PQgetvalue (result, row, REQUIRED) == 't';
      adopt_type (column, stored->columns[i].type);
    }
  pst_postgres_table_set_copy (stored, shape->name, names);
  return TRUE;
}

/* The server would cut a longer one short. */
static gboolean
check_length (const char *name, GError **error)
{
  return (*name && strlen (name) <= MAX_NAME_LENGTH)
         || pst_target_fail (error, PST_TARGET_ERROR_MISMATCH,
                             _ ("PostgreSQL cannot take the name “%s”: it must have 1 to %d bytes"),
                             name, MAX_NAME_LENGTH);
}

static gboolean
check_names (const PstTable *table, GError **error)
{
  const char *schema = pst_table_get_schema (table);

  if (g_str_has_prefix (pst_table_get_short_name (table), PST_RESERVED_PREFIX))
    return pst_target_fail (error, PST_TARGET_ERROR_MISMATCH,
                            _ ("The table “%s” needs another name: it may not start with “%s”"),
                            table->name, PST_RESERVED_PREFIX);
  for (guint i = 0; i < table->columns->len; i++)
    if (!check_length (((const PstColumn *) table->columns->pdata[i])->name, error))
      return FALSE;
  return check_length (pst_table_get_short_name (table), error)
         && (!schema || check_length (schema, error));
}

gboolean
pst_postgres_read_table (PGconn *connection, PstPlan *plan, PstTable *table, PstTableShape *shape,
                         PstPostgresTable *stored, GError **error)
{
  g_autofree char *written = pst_ddl_write_table_name (PST_SQL_POSTGRES, plan, table);
  g_autofree char *folded = g_ascii_strdown (written, -1);
  const char *schema = pst_table_get_schema (table);
  g_autoptr (PGresult) found = NULL;
  g_autoptr (PGresult) columns = NULL;

  if (!check_names (table, error))
    return FALSE;
  found =
      pst_postgres_query (connection,
                          "SELECT coalesce (to_regclass ($1), to_regclass ($2)), EXISTS (SELECT "
                          "FROM pg_namespace WHERE nspname = $3)",
                          (const char *[]){ written, folded, schema ? schema : "", NULL }, error);
  if (!found)
    return FALSE;
  shape->exists = !PQgetisnull (found, 0, 0);
  shape->has_schema = *PQgetvalue (found, 0, 1) == 't';
  shape->name = g_strdup (shape->exists ? PQgetvalue (found, 0, 0) : written);
  if (!shape->exists)
    return TRUE;
  columns =
      pst_postgres_query (connection, columns_query, (const char *[]){ shape->name, NULL }, error);
  return columns && match_columns (columns, plan, table, shape, stored, error);
}
