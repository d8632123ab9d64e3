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

static gboolean gather (Gathering *self, const char *path, GError **error);

static gboolean
gather_references (Gathering *self, JsonArray *references, GError **error)
{
  for (guint i = 0; i < pst_json_count (references); i++)
    {
      JsonObject *reference = pst_json_object_at (references, i);
      g_autofree char *subject =
          g_uri_escape_string (pst_json_show_text (reference, "subject"), NULL, FALSE);
      char *path = g_strdup_printf ("subjects/%s/versions/%" G_GINT64_FORMAT "?deleted=true",
                                    subject, pst_json_get_integer (reference, "version", -1));

      if (g_hash_table_contains (self->seen, path))
        g_free (path);
      else if (g_hash_table_add (self->seen, path) && !gather (self, path, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
gather (Gathering *self, const char *path, GError **error)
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

  if (!answer)
    return FALSE;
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
  if (!gather_references (self, pst_json_get_array (answer, "references"), error))
    return FALSE;
  self->last_start = self->out->len;
  if (is_avro)
    g_string_append_printf (self->out, "%s%s", self->out->len > 0 ? "," : "", text);
  return is_avro || append_descriptor (self, text, error);
}

GBytes *
pst_registry_fetch_schema (PstRegistry *self, PstFormatKind kind, const guint32 *id,
                           const char *subject, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) out = g_string_new (NULL);
  g_autofree char *escaped = id ? NULL : g_uri_escape_string (subject, NULL, FALSE);
  g_autofree char *path = id ? g_strdup_printf ("schemas/ids/%u", *id)
                             : g_strdup_printf ("subjects/%s/versions/latest", escaped);
  Gathering gathering = { self, kind, cancellable, seen, out };

  if (!gather (&gathering, path, error))
    return NULL;
  if (kind == PST_FORMAT_AVRO && gathering.last_start > 0)
    {
      g_string_insert (out, (gssize) gathering.last_start + 1, "\"schema\":");
      g_string_insert_c (out, (gssize) gathering.last_start, ']');
      g_string_append_c (g_string_prepend (out, "{\"references\":["), '}');
    }
  return g_string_free_to_bytes (g_steal_pointer (&out));
}
