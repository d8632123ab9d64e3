/* SPDX-License-Identifier: MIT */
/* Gathers a registry's schema and those that it refers to. */

#include <glib/gi18n.h>

#include "connect/error.h"
#include "connect/registry/registry.h"
#include "format/decoder.h"
#include "format/format.h"
#include "value/bounds.h"

#define MAX_REFERENCES 1000
/* The key of a FileDescriptorSet's one field. */
#define FILE_KEY 0x0a

typedef struct
{
  PstRegistry *registry;
  PstFormatKind kind;
  GCancellable *cancellable;
  GHashTable *seen; /* paths */
  GString *out;     /* each schema after those that it refers to */
  gsize last_start;
  gboolean has_answer;
} Gathering;

static gboolean
append_descriptor (Gathering *self, const char *text, GError **error)
{
  char head[1 + PST_MAX_VARINT_SIZE] = { FILE_KEY };
  gsize length;

  if (text[strspn (text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+/=")])
    return pst_source_fail (
        error, PST_SOURCE_ERROR_SETTINGS,
        _ ("The registry at %s gives Protobuf only as .proto text, and not with format=serialized. "
           "Give the pipeline a descriptor set, as protoc --include_imports -o writes it"),
        pst_registry_get_host (self->registry));

  g_autofree char *bytes = (char *) g_base64_decode (text, &length);

  g_string_append_len (self->out, head, pst_put_varint (head + 1, (guint) length) - head);
  g_string_append_len (self->out, bytes, (gssize) length);
  return TRUE;
}

static gboolean gather (Gathering *self, const char *path, const char *subject, GError **error);

/* `:.context:` of a subject that has one, or else nothing. */
static char *
dup_context (const char *subject)
{
  const char *end = subject && g_str_has_prefix (subject, ":.") ? strchr (subject + 1, ':') : NULL;

  return end ? g_strndup (subject, (gsize) (end + 1 - subject)) : g_strdup ("");
}

/* A reference that names no context lies in that of the schema which has it. */
static gboolean
gather_references (Gathering *self, JsonArray *references, const char *context, GError **error)
{
  for (guint i = 0; i < pst_json_count (references); i++)
    {
      JsonObject *reference = pst_json_object_at (references, i);
      const char *written = pst_json_show_text (reference, "subject");
      g_autofree char *qualified =
          g_strconcat (g_str_has_prefix (written, ":.") ? "" : context, written, NULL);
      g_autofree char *subject = g_uri_escape_string (qualified, NULL, FALSE);
      char *path = g_strdup_printf ("subjects/%s/versions/%" G_GINT64_FORMAT "?deleted=true",
                                    subject, pst_json_get_integer (reference, "version", -1));

      if (g_hash_table_contains (self->seen, path))
        g_free (path);
      else if (g_hash_table_add (self->seen, path) && !gather (self, path, qualified, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
gather (Gathering *self, const char *path, const char *subject, GError **error)
{
  gboolean is_avro = self->kind == PST_FORMAT_AVRO;
  g_autofree char *asked = g_strconcat (path,
                                        is_avro              ? NULL
                                        : strchr (path, '?') ? "&"
                                                             : "?",
                                        "format=serialized", NULL);
  g_autoptr (JsonObject) answer =
      pst_registry_get (self->registry, asked, self->cancellable, error);
  const char *type =
      pst_json_get_text (answer, "schemaType") ? pst_json_get_text (answer, "schemaType") : "AVRO";
  const char *text = pst_json_get_text (answer, "schema");
  const char *found_in = pst_json_get_text (answer, "subject");
  g_autofree char *context = dup_context (found_in && *found_in == ':' ? found_in : subject);

  if (!answer)
    return FALSE;
  self->has_answer = TRUE;
  if (!text)
    return pst_source_fail (error, PST_SOURCE_ERROR_FAILED,
                            _ ("%s answers the request for %s with no schema"),
                            pst_registry_get_host (self->registry), path);
  if (!g_str_equal (type, is_avro ? "AVRO" : "PROTOBUF"))
    return pst_source_fail (error, PST_SOURCE_ERROR_EMPTY,
                            _ ("the registry’s %s is %.20s, not %s as declared"), path, type,
                            pst_format_get_name (self->kind));
  if (g_hash_table_size (self->seen) > MAX_REFERENCES
      || self->out->len + strlen (text) > PST_MAX_SCHEMA_SIZE)
    return pst_source_fail (error, PST_SOURCE_ERROR_EMPTY,
                            _ ("the schema exceeds the limit of 8 MiB or 1,000 references"));
  if (!gather_references (self, pst_json_get_array (answer, "references"), context, error))
    return FALSE;
  self->last_start = self->out->len;
  if (is_avro)
    g_string_append_printf (self->out, "%s%s", self->out->len > 0 ? "," : "", text);
  return is_avro || append_descriptor (self, text, error);
}

static char *
build_path (PstSchemaKey key, const char *subject)
{
  g_autofree char *escaped = g_uri_escape_string (subject ? subject : "", NULL, FALSE);
  GString *path;

  if (key.size == 0)
    return g_strdup_printf ("subjects/%s/versions/latest", escaped);
  if (key.size == sizeof (guint32))
    return g_strdup_printf ("schemas/ids/%u%s%s", (guint) pst_read_big_endian (key.bytes, key.size),
                            subject ? "?subject=" : "", escaped);
  path = g_string_new ("schemas/guids/");
  for (guint i = 0; i < key.size; i++)
    g_string_append_printf (path, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                            (guchar) key.bytes[i]);
  return g_string_free (path, FALSE);
}

/* Each context counts its own ids, and the subject tells the registry which is meant. */
static gboolean
gather_wanted (Gathering *self, const PstSchemaQuery *query, GError **error)
{
  g_autofree char *usual =
      !query->subject && query->topic ? g_strconcat (query->topic, "-value", NULL) : NULL;
  g_autofree char *path = build_path (query->key, usual ? usual : query->subject);
  g_autofree char *by_id_alone = build_path (query->key, NULL);
  g_autoptr (GError) failure = NULL;

  if (gather (self, path, query->subject, &failure))
    return TRUE;
  /* A producer may name its subjects after the records, and not after the topic. */
  if (usual && !self->has_answer && !g_str_equal (path, by_id_alone)
      && g_error_matches (failure, PST_SOURCE_ERROR, PST_SOURCE_ERROR_EMPTY))
    return gather (self, by_id_alone, NULL, error);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

GBytes *
pst_registry_fetch_schema (PstRegistry *self, PstFormatKind kind, const PstSchemaQuery *query,
                           GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) out = g_string_new (NULL);
  Gathering gathering = { self, kind, cancellable, seen, out };

  if (!gather_wanted (&gathering, query, error))
    return NULL;
  if (kind == PST_FORMAT_AVRO && gathering.last_start > 0)
    {
      g_string_insert (out, (gssize) gathering.last_start + 1, "\"schema\":");
      g_string_insert_c (out, (gssize) gathering.last_start, ']');
      g_string_append_c (g_string_prepend (out, "{\"references\":["), '}');
    }
  return g_string_free_to_bytes (g_steal_pointer (&out));
}
