/* SPDX-License-Identifier: MIT */
#include "target/sqlite/sqlite-types.h"

#include <glib/gi18n.h>

#include "target/sqlite/sqlite-database.h"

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

/* An INTEGER PRIMARY KEY fills itself, so NULL may be given even if it is declared NOT NULL. */
static const char columns_query[] =
    "SELECT name, upper (type), \"notnull\" AND NOT (pk AND upper (type) = 'INTEGER'),"
    "  upper (type) = 'ANY' AND (SELECT strict FROM pragma_table_list (?1)) "
    "FROM pragma_table_info (?1)";

static PstSqliteColumn
read_column (sqlite3_stmt *query, PstColumn *column, PstArena *arena)
{
  const char *declaration = (const char *) sqlite3_column_text (query, 1);
  gboolean has_affinity = *declaration && !sqlite3_column_int (query, 3);
  PstTypeKind affinity = find_affinity (declaration);

  column->not_null |= sqlite3_column_int (query, 2);
  if (!has_affinity)
    return (PstSqliteColumn){ 0 };

  column->type = parse_type (declaration, arena);
  return (PstSqliteColumn){
    .reads_numbers = affinity != PST_TYPE_VARCHAR && affinity != PST_TYPE_VARBINARY,
    .holds_json = column->type && column->type->kind == PST_TYPE_JSON,
  };
}

/* From each column's name, as SQLite compares it, to its place in the table's array. */
static GHashTable *
index_columns (const PstTable *table, GError **error)
{
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < table->columns->len; i++)
    {
      const PstColumn *column = table->columns->pdata[i];

      if (!g_hash_table_insert (places, g_ascii_strdown (column->name, -1),
                                &table->columns->pdata[i]))
        {
          g_set_error (error, PST_TARGET_ERROR, PST_TARGET_ERROR_MISMATCH,
                       _ ("The table “%s” has two columns that SQLite reads as “%s”, because it "
                          "ignores case"),
                       table->name, column->name);
          return NULL;
        }
    }
  return g_steal_pointer (&places);
}

static void
list_missing (const PstTable *table, GHashTable *unseen, GPtrArray *missing)
{
  for (guint i = 0; i < table->columns->len; i++)
    {
      PstColumn *column = table->columns->pdata[i];
      g_autofree char *key = g_ascii_strdown (column->name, -1);

      if (g_hash_table_contains (unseen, key))
        g_ptr_array_add (missing, column);
    }
}

gboolean
pst_sqlite_read_types (sqlite3 *db, PstPlan *plan, PstTable *table, PstTableShape *shape,
                       PstSqliteColumn *stored, GError **error)
{
  const char *name = pst_target_get_table_name (plan, table);
  g_autoptr (GHashTable) unseen = index_columns (table, error);
  g_autoptr (sqlite3_stmt) query = unseen ? pst_sqlite_prepare (db, columns_query, error) : NULL;
  int result;

  if (!query)
    return FALSE;

  sqlite3_bind_text (query, 1, name, -1, SQLITE_STATIC);
  while ((result = sqlite3_step (query)) == SQLITE_ROW)
    {
      g_autofree char *key = g_ascii_strdown ((const char *) sqlite3_column_text (query, 0), -1);
      gpointer *place = g_hash_table_lookup (unseen, key);

      shape->exists = TRUE;
      if (!place)
        continue;
      stored[place - table->columns->pdata] = read_column (query, *place, plan->arena);
      g_hash_table_remove (unseen, key);
    }

  shape->name = pst_quote_sql_name (name);
  if (shape->exists)
    list_missing (table, unseen, shape->missing);
  return result == SQLITE_DONE || pst_sqlite_fail (db, error);
}
