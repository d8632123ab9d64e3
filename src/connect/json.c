/* SPDX-License-Identifier: MIT */
#include "connect/json.h"

#include <glib/gi18n.h>

#include "format/json/json-parser.h"
#include "value/text.h"

static gboolean
holds_nul (PstValue value)
{
  for (guint i = 0; value.kind == PST_ARRAY && i < value.length; i++)
    if (holds_nul (value.items[i]))
      return TRUE;
  for (guint i = 0; value.kind == PST_OBJECT && i < value.length; i++)
    if (holds_nul (value.members[i].key) || holds_nul (value.members[i].value))
      return TRUE;
  return value.kind == PST_STRING && value.length > 0 && memchr (value.text, '\0', value.length);
}

/* Our reader goes first, because json-glib has no limit on nesting and cuts a text at a NUL. */
JsonObject *
pst_json_read (const char *text, gsize length, GError **error)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  PstMember list = { pst_cstring ("items") };
  PstJsonError fault;

  if (!pst_json_parse (text ? text : "", length, NULL, arena, &list.value, &fault))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                   _ ("The JSON is broken at byte %zu: %s"), fault.offset, fault.message);
      return NULL;
    }
  if (holds_nul (list.value) || (list.value.kind != PST_OBJECT && list.value.kind != PST_ARRAY))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                           _ ("The JSON must be an object, with no \\u0000 in it"));
      return NULL;
    }

  g_autofree char *plain =
      pst_value_to_json (list.value.kind == PST_ARRAY ? pst_object (&list, 1) : list.value);
  g_autoptr (JsonNode) root = json_from_string (plain, error);

  return root ? json_node_dup_object (root) : NULL;
}

JsonObject *
pst_json_read_answer (GBytes *body)
{
  return body ? pst_json_read (g_bytes_get_data (body, NULL), g_bytes_get_size (body), NULL) : NULL;
}

char *
pst_json_write (JsonObject *object)
{
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
  g_autofree char *text = json_to_string (root, FALSE);
  g_auto (GStrv) pieces = g_strsplit (text, "\x1f", -1);

  /* The one control character that json-glib 1.6 leaves as it is. */
  return g_strjoinv ("\\u001f", pieces);
}

void
pst_json_set_text (JsonObject *object, const char *key, const char *text_or_null)
{
  g_autofree char *valid = text_or_null ? g_utf8_make_valid (text_or_null, -1) : NULL;

  if (valid)
    json_object_set_string_member (object, key, valid);
  else if (json_object_has_member (object, key))
    json_object_remove_member (object, key);
}

JsonObject *
pst_json_new (const char *key, ...)
{
  JsonObject *object = json_object_new ();
  va_list args;

  va_start (args, key);
  for (; key; key = va_arg (args, const char *))
    pst_json_set_text (object, key, va_arg (args, const char *));
  va_end (args);
  return object;
}

static void
copy_member (JsonObject *object, const char *key, JsonNode *value, gpointer copy)
{
  json_object_set_member (copy, key, json_node_copy (value));
}

JsonObject *
pst_json_copy (JsonObject *object)
{
  JsonObject *copy = json_object_new ();

  json_object_foreach_member (object, copy_member, copy);
  return copy;
}

JsonObject *
pst_json_clone (JsonObject *object)
{
  g_autofree char *text = pst_json_write (object);

  return pst_json_read (text, strlen (text), NULL);
}

static JsonNode *
of_type (JsonNode *node, GType type)
{
  return node && json_node_get_value_type (node) == type ? node : NULL;
}

static JsonNode *
get_member (JsonObject *object, const char *key, GType type)
{
  return object ? of_type (json_object_get_member (object, key), type) : NULL;
}

static JsonNode *
get_item (JsonArray *array, guint index, GType type)
{
  return index < pst_json_count (array) ? of_type (json_array_get_element (array, index), type)
                                        : NULL;
}

const char *
pst_json_get_text (JsonObject *object, const char *key)
{
  JsonNode *node = get_member (object, key, G_TYPE_STRING);

  return node ? json_node_get_string (node) : NULL;
}

const char *
pst_json_show_text (JsonObject *object, const char *key)
{
  const char *text = pst_json_get_text (object, key);

  return text ? text : "";
}

gint64
pst_json_get_integer (JsonObject *object, const char *key, gint64 unsaid)
{
  JsonNode *node = get_member (object, key, G_TYPE_INT64);

  return node ? json_node_get_int (node) : unsaid;
}

gboolean
pst_json_get_flag (JsonObject *object, const char *key)
{
  JsonNode *node = get_member (object, key, G_TYPE_BOOLEAN);

  return node && json_node_get_boolean (node);
}

JsonObject *
pst_json_get_object (JsonObject *object, const char *key)
{
  JsonNode *node = get_member (object, key, JSON_TYPE_OBJECT);

  return node ? json_node_get_object (node) : NULL;
}

JsonArray *
pst_json_get_array (JsonObject *object, const char *key)
{
  JsonNode *node = get_member (object, key, JSON_TYPE_ARRAY);

  return node ? json_node_get_array (node) : NULL;
}

JsonArray *
pst_json_ensure_array (JsonObject *object, const char *key)
{
  if (!pst_json_get_array (object, key))
    json_object_set_array_member (object, key, json_array_new ());
  return pst_json_get_array (object, key);
}

JsonObject *
pst_json_ensure_object (JsonObject *object, const char *key)
{
  if (!pst_json_get_object (object, key))
    json_object_set_object_member (object, key, json_object_new ());
  return pst_json_get_object (object, key);
}

void
pst_json_add_to (JsonObject *object, const char *key, gint64 amount)
{
  json_object_set_int_member (object, key, MAX (pst_json_get_integer (object, key, 0) + amount, 0));
}

guint
pst_json_count (JsonArray *array)
{
  return array ? json_array_get_length (array) : 0;
}

JsonObject *
pst_json_object_at (JsonArray *array, guint index)
{
  JsonNode *node = get_item (array, index, JSON_TYPE_OBJECT);

  return node ? json_node_get_object (node) : NULL;
}

JsonArray *
pst_json_array_at (JsonArray *array, guint index)
{
  JsonNode *node = get_item (array, index, JSON_TYPE_ARRAY);

  return node ? json_node_get_array (node) : NULL;
}

const char *
pst_json_text_at (JsonArray *array, guint index)
{
  JsonNode *node = get_item (array, index, G_TYPE_STRING);

  return node ? json_node_get_string (node) : NULL;
}

gint64
pst_json_integer_at (JsonArray *array, guint index)
{
  JsonNode *node = get_item (array, index, G_TYPE_INT64);

  return node ? json_node_get_int (node) : 0;
}

const char **
pst_json_list_texts (JsonObject *object, const char *key)
{
  JsonArray *array = pst_json_get_array (object, key);
  const char **texts = g_new0 (const char *, pst_json_count (array) + 1);

  for (guint i = 0, n = 0; i < pst_json_count (array); i++)
    if ((texts[n] = pst_json_text_at (array, i)))
      n++;
  return texts;
}

void
pst_json_set_texts (JsonObject *object, const char *key, const char *const *texts_or_null)
{
  JsonArray *array = json_array_new ();

  for (; texts_or_null && *texts_or_null; texts_or_null++)
    if (g_utf8_validate (*texts_or_null, -1, NULL))
      json_array_add_string_element (array, *texts_or_null);
  json_object_set_array_member (object, key, array);
}
