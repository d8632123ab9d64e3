/* SPDX-License-Identifier: MIT */
#include "target/files/manifest.h"

#include <glib/gi18n.h>

#include "connect/json.h"

typedef struct
{
  const char *pipeline;
  PstMove move;
} Entry;

static guint
hash_entry (gconstpointer data)
{
  const Entry *entry = data;

  return g_str_hash (entry->move.position.part);
}

static gboolean
entries_are_of_one_part (gconstpointer first, gconstpointer second)
{
  const Entry *a = first;
  const Entry *b = second;

  return g_str_equal (a->pipeline, b->pipeline) && g_str_equal (a->move.source, b->move.source)
         && g_str_equal (a->move.position.part, b->move.position.part);
}

void
pst_manifest_free (PstManifest *manifest)
{
  g_array_unref (manifest->parts);
  g_hash_table_unref (manifest->positions);
  pst_arena_free (manifest->arena);
  g_free (manifest);
}

void
pst_manifest_list_positions (const PstManifest *manifest, const char *pipeline, PstArena *arena,
                             GArray *moves)
{
  GHashTableIter iter;
  const Entry *entry;

  g_hash_table_iter_init (&iter, manifest->positions);
  while (g_hash_table_iter_next (&iter, (gpointer *) &entry, NULL))
    if (g_str_equal (entry->pipeline, pipeline))
      {
        PstMove move = entry->move;

        move.source = pst_arena_strdup (arena, move.source);
        move.position.part = pst_arena_strdup (arena, move.position.part);
        move.position.version = pst_arena_strdup (arena, move.position.version);
        g_array_append_val (moves, move);
      }
}

gint64
pst_manifest_move (PstManifest *manifest, const char *pipeline, const PstMove *move)
{
  Entry *entry = pst_arena_memdup (manifest->arena, &(Entry){ pipeline, *move }, sizeof (Entry));
  const Entry *old = g_hash_table_lookup (manifest->positions, entry);

  if (move->position.to == PST_NO_POSITION)
    g_hash_table_remove (manifest->positions, entry);
  else
    g_hash_table_add (manifest->positions, entry);
  return old ? old->move.position.to : PST_NO_POSITION;
}

/* Texts are percent-encoded, because JSON cannot hold a file's name that is not UTF-8. */
static void
set_text (JsonObject *object, const char *key, const char *text)
{
  g_autofree char *escaped =
      text ? g_uri_escape_string (text, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " ", TRUE) : NULL;

  json_object_set_string_member (object, key, escaped);
}

static const char *
get_text (JsonObject *object, const char *key, PstArena *arena)
{
  g_autofree char *text = g_uri_unescape_string (pst_json_get_text (object, key), NULL);

  return pst_arena_strdup (arena, text);
}

static gboolean
read_position (PstManifest *manifest, JsonObject *object)
{
  const char *pipeline = get_text (object, "pipeline", manifest->arena);
  PstMove move = {
    .source = get_text (object, "source", manifest->arena),
    .position.part = get_text (object, "part", manifest->arena),
    .position.to = pst_json_get_integer (object, "position", -1),
    .position.finished = pst_json_get_flag (object, "finished"),
    .position.version = get_text (object, "part_version", manifest->arena),
  };

  return pipeline && move.source && move.position.part && move.position.to >= 0
         && pst_manifest_move (manifest, pipeline, &move) == PST_NO_POSITION;
}

static gboolean
is_file_name (const char *name)
{
  return name && *name != '\0' && *name != '.' && !strchr (name, '/');
}

static gboolean
read_part (PstManifest *manifest, JsonObject *object)
{
  PstManifestPart part = {
    .staged = get_text (object, "staged", manifest->arena),
    .folder = get_text (object, "folder", manifest->arena),
    .name = get_text (object, "name", manifest->arena),
  };

  g_array_append_val (manifest->parts, part);
  return (!part.staged || is_file_name (part.staged)) && is_file_name (part.folder)
         && is_file_name (part.name);
}

static gboolean
read_list (PstManifest *manifest, JsonObject *root, const char *key,
           gboolean (*read_item) (PstManifest *, JsonObject *))
{
  JsonArray *list = pst_json_get_array (root, key);

  for (guint i = 0; i < pst_json_count (list); i++)
    if (!read_item (manifest, pst_json_object_at (list, i)))
      return FALSE;
  return list != NULL;
}

PstManifest *
pst_manifest_read (const PstTarget *target, const char *path, GError **error)
{
  g_autoptr (PstManifest) manifest = g_new0 (PstManifest, 1);
  g_autoptr (JsonObject) root = NULL;
  g_autofree char *text = NULL;
  gsize length;

  manifest->parts = g_array_new (FALSE, FALSE, sizeof (PstManifestPart));
  manifest->positions = g_hash_table_new (hash_entry, entries_are_of_one_part);
  manifest->arena = pst_arena_new ();
  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&manifest);
  if (!g_file_get_contents (path, &text, &length, error))
    return NULL;

  root = pst_json_read (text, length, NULL);
  if (!pst_target_check_version (target, pst_json_get_integer (root, "format_version", -1), error))
    return NULL;
  manifest->n_commits = pst_json_get_integer (root, "commits", -1);
  if (manifest->n_commits < 0 || !read_list (manifest, root, "parts", read_part)
      || !read_list (manifest, root, "positions", read_position))
    {
      g_set_error (error, PST_TARGET_ERROR, PST_TARGET_ERROR_FAILED,
                   _ ("%s is damaged, so it is not known what has been loaded"), path);
      return NULL;
    }
  return g_steal_pointer (&manifest);
}

static JsonArray *
write_parts (const PstManifest *manifest)
{
  JsonArray *list = json_array_new ();

  for (guint i = 0; i < manifest->parts->len; i++)
    {
      const PstManifestPart *part = &g_array_index (manifest->parts, PstManifestPart, i);
      JsonObject *object = json_object_new ();

      set_text (object, "staged", part->staged);
      set_text (object, "folder", part->folder);
      set_text (object, "name", part->name);
      json_array_add_object_element (list, object);
    }
  return list;
}

static JsonArray *
write_positions (const PstManifest *manifest)
{
  JsonArray *list = json_array_new ();
  GHashTableIter iter;
  const Entry *entry;

  g_hash_table_iter_init (&iter, manifest->positions);
  while (g_hash_table_iter_next (&iter, (gpointer *) &entry, NULL))
    {
      JsonObject *object = json_object_new ();

      set_text (object, "pipeline", entry->pipeline);
      set_text (object, "source", entry->move.source);
      set_text (object, "part", entry->move.position.part);
      json_object_set_int_member (object, "position", entry->move.position.to);
      json_object_set_boolean_member (object, "finished", entry->move.position.finished);
      set_text (object, "part_version", entry->move.position.version);
      json_array_add_object_element (list, object);
    }
  return list;
}

gboolean
pst_manifest_write (const PstManifest *manifest, const char *path, GError **error)
{
  g_autoptr (JsonObject) object = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
  g_autofree char *text = NULL;

  json_object_set_int_member (object, "format_version", PST_TARGET_FORMAT_VERSION);
  json_object_set_int_member (object, "commits", manifest->n_commits);
  json_object_set_array_member (object, "parts", write_parts (manifest));
  json_object_set_array_member (object, "positions", write_positions (manifest));
  text = json_to_string (root, TRUE);
  return g_file_set_contents_full (
      path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666, error);
}
