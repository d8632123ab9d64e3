/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "connect/json.h"
#include "target/target-private.h"

#define VERSION_KEY "penstock_schemas"

static void
set_if (JsonObject *object, const char *key, gboolean flag)
{
  if (flag)
    json_object_set_boolean_member (object, key, TRUE);
}

static JsonObject *
write_column (const PstSchemaColumn *column)
{
  g_autofree char *type = pst_type_to_string (column->type);
  JsonObject *object = pst_json_new ("name", column->name, "type", type, "type_name",
                                     column->type_name, "default", column->default_text, NULL);

  set_if (object, "not_null", column->not_null);
  set_if (object, "numeric_affinity", column->numeric_affinity);
  set_if (object, "guessed", column->is_guessed);
  set_if (object, "generated", column->is_generated);
  set_if (object, "counts_bytes", column->counts_bytes);
  if (column->max_length)
    json_object_set_int_member (object, "max_length", column->max_length);
  if (column->time_step)
    json_object_set_int_member (object, "time_step", column->time_step);
  return object;
}

static JsonObject *
write_table (const PstTableSchema *table)
{
  JsonObject *object = pst_json_new ("name", table->name, "sql_name", table->sql_name,
                                     "partitioning", table->partitioning, NULL);

  set_if (object, "missing", table->origin == PST_SCHEMA_PROPOSED);
  set_if (object, "lacks_namespace", table->lacks_namespace);
  for (guint i = 0; i < table->key->len; i++)
    json_array_add_string_element (pst_json_ensure_array (object, "key"), table->key->pdata[i]);
  for (guint i = 0; i < table->columns->len; i++)
    json_array_add_object_element (pst_json_ensure_array (object, "columns"),
                                   write_column (table->columns->pdata[i]));
  return object;
}

char *
pst_schemas_write (const PstSchemas *schemas)
{
  g_autoptr (JsonObject) object = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);

  json_object_set_int_member (object, VERSION_KEY, PST_SCHEMAS_FILE_VERSION);
  pst_json_set_text (object, "system", schemas->system->name);
  pst_json_set_text (object, "target", schemas->target);
  for (guint i = 0; i < schemas->tables->len; i++)
    json_array_add_object_element (pst_json_ensure_array (object, "tables"),
                                   write_table (schemas->tables->pdata[i]));
  return json_to_string (root, TRUE);
}

static const char *
copy_text (JsonObject *object, const char *key, PstArena *arena)
{
  return pst_arena_strdup (arena, pst_json_get_text (object, key));
}

static gboolean
read_column (PstTableSchema *table, JsonObject *object, PstArena *arena)
{
  const char *type = pst_json_show_text (object, "type");
  PstSchemaColumn column = {
    .name = copy_text (object, "name", arena),
    .type = pst_type_from_string (type, arena),
    .type_name = pst_arena_strdup (arena, pst_json_show_text (object, "type_name")),
    .not_null = pst_json_get_flag (object, "not_null"),
    .default_text = copy_text (object, "default", arena),
    .time_step = (guint32) pst_json_get_integer (object, "time_step", 0),
    .max_length = (guint32) pst_json_get_integer (object, "max_length", 0),
    .counts_bytes = pst_json_get_flag (object, "counts_bytes"),
    .is_guessed = pst_json_get_flag (object, "guessed"),
    .is_generated = pst_json_get_flag (object, "generated"),
    .numeric_affinity = pst_json_get_flag (object, "numeric_affinity"),
  };

  pst_table_schema_add_column (table, &column, arena);
  return column.name && (column.type || g_str_equal (type, "ANY"));
}

static gboolean
read_table (PstSchemas *schemas, JsonObject *object)
{
  PstArena *arena = schemas->arena;
  JsonArray *columns = pst_json_get_array (object, "columns");
  g_autofree const char **key = pst_json_list_texts (object, "key");
  PstTableSchema *table = pst_table_schema_new (
      pst_json_get_text (object, "name"),
      pst_json_get_flag (object, "missing") ? PST_SCHEMA_PROPOSED : PST_SCHEMA_STORED, arena);

  table->sql_name = copy_text (object, "sql_name", arena);
  table->partitioning = copy_text (object, "partitioning", arena);
  table->lacks_namespace = pst_json_get_flag (object, "lacks_namespace");
  for (guint i = 0; key[i]; i++)
    g_ptr_array_add (table->key, pst_arena_strdup (arena, key[i]));
  for (guint i = 0; i < pst_json_count (columns); i++)
    if (!read_column (table, pst_json_object_at (columns, i), arena))
      return FALSE;
  g_ptr_array_add (schemas->tables, table);
  return table->name && table->sql_name;
}

PstSchemas *
pst_schemas_read (const char *text, GError **error)
{
  g_autoptr (JsonObject) root = pst_json_read (text, strlen (text), error);
  gint64 version = pst_json_get_integer (root, VERSION_KEY, 0);
  JsonArray *tables = pst_json_get_array (root, "tables");
  g_autoptr (PstSchemas) schemas =
      pst_schemas_new (pst_sql_system_find (pst_json_get_text (root, "system")),
                       pst_json_show_text (root, "target"));
  guint n_read = 0;

  if (!root)
    return NULL;
  while (n_read < pst_json_count (tables)
         && read_table (schemas, pst_json_object_at (tables, n_read)))
    n_read++;
  if (version > PST_SCHEMAS_FILE_VERSION)
    pst_target_fail (error, PST_TARGET_ERROR_NEWER_FORMAT,
                     _ ("these schemas were saved by a newer Penstock, in format version %lld"),
                     (long long) version);
  else if (version < 1 || !schemas->system)
    pst_target_fail (error, PST_TARGET_ERROR_FAILED,
                     _ ("this JSON was not written by “penstock schema”; a schema of your own is "
                        "CREATE TABLE statements"));
  else if (n_read < pst_json_count (tables))
    pst_target_fail (error, PST_TARGET_ERROR_FAILED,
                     _ ("table %u of the saved schemas lacks a name, or has a column with no name "
                        "or an unknown type"),
                     n_read + 1);
  else
    return g_steal_pointer (&schemas);
  return NULL;
}
