/* SPDX-License-Identifier: MIT */
#include "target/sqlite/sqlite-types.h"

#include "target/sqlite/sqlite-rows.h"
#include "target/target-private.h"
#include "target/target.h"

typedef struct
{
  const char *word;
  PstTypeKind kind;
} TypeWord;

/* Declarations that say more than their affinity does, by their first word. */
static const TypeWord type_names[] = {
  { "BOOL", PST_TYPE_BOOLEAN },       { "BOOLEAN", PST_TYPE_BOOLEAN },
  { "TINYINT", PST_TYPE_TINYINT },    { "SMALLINT", PST_TYPE_SMALLINT },
  { "DECIMAL", PST_TYPE_DECIMAL },    { "NUMERIC", PST_TYPE_DECIMAL },
  { "DATE", PST_TYPE_DATE },          { "TIME", PST_TYPE_TIME },
  { "DATETIME", PST_TYPE_TIMESTAMP }, { "TIMESTAMP", PST_TYPE_TIMESTAMP },
  { "UUID", PST_TYPE_UUID },          { "JSON", PST_TYPE_JSON },
};

/* SQLite's rules for affinity: the first of these found anywhere in a declaration decides. Its INT
 * and its FLOAT have 64 bits. */
static const TypeWord affinities[] = {
  { "INT", PST_TYPE_BIGINT },   { "CHAR", PST_TYPE_VARCHAR },   { "CLOB", PST_TYPE_VARCHAR },
  { "TEXT", PST_TYPE_VARCHAR }, { "BLOB", PST_TYPE_VARBINARY }, { "REAL", PST_TYPE_DOUBLE },
  { "FLOA", PST_TYPE_DOUBLE },  { "DOUB", PST_TYPE_DOUBLE },
};

/* PST_TYPE_ANY stands for NUMERIC affinity, or for none if nothing is declared. */
static PstTypeKind
find_affinity (const char *declaration)
{
  for (gsize i = 0; i < G_N_ELEMENTS (affinities); i++)
    if (strstr (declaration, affinities[i].word))
      return affinities[i].kind;
  return PST_TYPE_ANY;
}

static PstTypeKind
find_kind (const char *declaration)
{
  g_autofree char *word = g_strndup (declaration, strcspn (declaration, " ("));
  PstTypeKind affinity = find_affinity (declaration);

  /* Values bound to any other type would be changed by these two affinities. */
  if (affinity == PST_TYPE_VARCHAR || affinity == PST_TYPE_DOUBLE)
    return affinity;
  for (gsize i = 0; i < G_N_ELEMENTS (type_names); i++)
    if (g_str_equal (word, type_names[i].word))
      return type_names[i].kind;
  return affinity;
}

static const PstType *
parse_type (const char *declaration, PstArena *arena)
{
  PstType *type = pst_arena_new0 (arena, PstType, 1);
  const char *size = strchr (declaration, '(');
  const char *scale = strchr (declaration, ',');

  type->kind = find_kind (declaration);
  if (type->kind == PST_TYPE_DECIMAL && size)
    {
      type->precision = (guint) g_ascii_strtoull (size + 1, NULL, 10);
      type->scale = scale ? (guint) g_ascii_strtoull (scale + 1, NULL, 10) : 0;
    }
  return type->kind == PST_TYPE_ANY ? NULL : type;
}

static void
read_declaration (PstSchemaColumn *column, PstArena *arena)
{
  PstTypeKind affinity = find_affinity (column->type_name);

  column->type = parse_type (column->type_name, arena);
  column->numeric_affinity =
      *column->type_name && affinity != PST_TYPE_VARCHAR && affinity != PST_TYPE_VARBINARY;
}

/* ANY in a strict table has no affinity. An INTEGER PRIMARY KEY fills itself, so NULL may be given
 * even if it is declared NOT NULL. */
static const char columns_query[] =
    "SELECT name,"
    "  iif (upper (type) = 'ANY' AND (SELECT strict FROM pragma_table_list (?1)), '', upper "
    "(type)),"
    "  \"notnull\" AND NOT (pk AND upper (type) = 'INTEGER'), dflt_value, pk, hidden > 1,"
    "  (SELECT type = 'view' FROM pragma_table_list (?1)) AND NOT EXISTS (SELECT 1 FROM "
    "sqlite_schema"
    "    WHERE type = 'trigger' AND tbl_name = ?1 COLLATE NOCASE AND sql LIKE '%INSERT%') "
    "FROM pragma_table_xinfo (?1) WHERE hidden <> 1";

static const char *
copy_text (sqlite3_stmt *query, int column, PstArena *arena)
{
  return pst_arena_strdup (arena, (const char *) sqlite3_column_text (query, column));
}

static void
read_column (sqlite3_stmt *query, PstTableSchema *table, PstArena *arena)
{
  PstSchemaColumn column = { copy_text (query, 0, arena), .type_name = copy_text (query, 1, arena),
                             .not_null = sqlite3_column_int (query, 2),
                             .default_text = copy_text (query, 3, arena),
                             .is_generated = sqlite3_column_int (query, 5) };
  int place_in_key = sqlite3_column_int (query, 4);

  read_declaration (&column, arena);
  pst_table_schema_add_column (table, &column, arena);
  g_ptr_array_set_size (table->key, MAX ((int) table->key->len, place_in_key));
  if (place_in_key > 0)
    table->key->pdata[place_in_key - 1] = (gpointer) column.name;
}

PstTableSchema *
pst_sqlite_read_table (sqlite3 *db, const PstPlan *plan, const PstTable *table, PstArena *arena,
                       GError **error)
{
  const char *name = pst_target_get_table_name (plan, table);
  g_autoptr (sqlite3_stmt) query = pst_sqlite_prepare (db, columns_query, error);
  PstTableSchema *schema = pst_table_schema_new (table->name, PST_SCHEMA_PROPOSED, arena);
  int result;

  if (!query)
    return NULL;
  schema->sql_name = pst_arena_adopt (arena, pst_quote_sql_name (name), g_free);
  sqlite3_bind_text (query, 1, name, -1, SQLITE_STATIC);
  while ((result = sqlite3_step (query)) == SQLITE_ROW)
    {
      if (sqlite3_column_int (query, 6))
        {
          pst_target_refuse_view (schema->sql_name, error);
          return NULL;
        }
      schema->origin = PST_SCHEMA_STORED;
      read_column (query, schema, arena);
    }
  return result == SQLITE_DONE || pst_sqlite_fail (db, error) ? schema : NULL;
}

/* Other types have no name here. NUMERIC would round a long decimal. */
static char *
write_type (const PstType *type)
{
  static const char *const names[PST_TYPE_TUPLE + 1] = {
    [PST_TYPE_BOOLEAN] = "BOOLEAN",   [PST_TYPE_TINYINT] = "TINYINT",
    [PST_TYPE_SMALLINT] = "SMALLINT", [PST_TYPE_INT] = "INTEGER",
    [PST_TYPE_BIGINT] = "BIGINT",     [PST_TYPE_DOUBLE] = "DOUBLE",
    [PST_TYPE_VARCHAR] = "TEXT",      [PST_TYPE_VARBINARY] = "BLOB",
    [PST_TYPE_BINARY] = "BLOB",       [PST_TYPE_DATE] = "DATE",
    [PST_TYPE_TIME] = "TIME",         [PST_TYPE_TIMESTAMP] = "TIMESTAMP",
    [PST_TYPE_UUID] = "UUID",
  };
  const char *name = names[pst_type_get_kind (type)];

  return g_strdup (name ? name : "");
}

const PstSqlSystem pst_sqlite_system = {
  .name = "sqlite",
  .n_name_parts = 1,
  .ignores_case = TRUE,
  .encoding = &pst_sqlite_encoding,
  .write_name = pst_quote_sql_name,
  .write_type = write_type,
  .propose = read_declaration,
};
