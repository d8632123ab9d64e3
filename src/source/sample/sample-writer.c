/* SPDX-License-Identifier: MIT */
/* Writes sample files. sample-reader.c is its mirror. */
#include "source/sample/sample-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/private-file.h"
#include "value/datetime.h"
#include "value/text.h"

static void
append_key (GString *out, const char *key)
{
  g_string_append_printf (out, "%s\"%s\":", out->str[out->len - 1] == '{' ? "" : ",", key);
}

static void
append_member (GString *out, const char *key, PstValue value)
{
  append_key (out, key);
  pst_value_append_json (out, value);
}

/* As a string where they are UTF-8, so that the file can be read by eye. */
static void
append_bytes (GString *out, const char *bytes, gsize length)
{
  g_autofree char *base64 = NULL;

  if (length == 0 || pst_text_is_utf8 (bytes, length))
    {
      pst_value_append_json (out, pst_string (length > 0 ? bytes : "", length));
      return;
    }
  base64 = g_base64_encode ((const guchar *) bytes, length);
  g_string_append_printf (out, "{\"base64\":\"%s\"}", base64);
}

static void
append_bytes_or_null (GString *out, PstValue value)
{
  if (value.kind == PST_NULL)
    g_string_append (out, "null");
  else
    append_bytes (out, value.text, value.length);
}

void
pst_sample_append_origin (GString *out, guint number, const PstOrigin *origin)
{
  g_string_append_c (out, '{');
  append_member (out, "origin", pst_integer (number));
  if (origin->kind == PST_ORIGIN_FILE)
    {
      append_member (out, "file", pst_cstring (origin->name));
      append_member (out, "modified", pst_integer (origin->modified));
    }
  else
    {
      append_member (out, "topic", pst_cstring (origin->name));
      append_member (out, "partition", pst_integer (origin->partition));
    }
  if (origin->header != NULL)
    {
      append_key (out, "header");
      append_bytes (out, g_bytes_get_data (origin->header, NULL),
                    g_bytes_get_size (origin->header));
    }
  g_string_append_c (out, '}');
}

static void
append_headers (GString *out, PstValue headers)
{
  append_key (out, "headers");
  g_string_append_c (out, '[');
  for (guint i = 0; i < headers.length; i++)
    {
      g_string_append (out, i > 0 ? ",[" : "[");
      append_bytes_or_null (out, headers.items[i].items[0]);
      g_string_append_c (out, ',');
      append_bytes_or_null (out, headers.items[i].items[1]);
      g_string_append_c (out, ']');
    }
  g_string_append_c (out, ']');
}

void
pst_sample_append_metadata (GString *out, guint origin, const PstSampled *sampled)
{
  const PstRecord *record = &sampled->record;

  append_member (out, "from", pst_integer (origin));
  if (sampled->stream != NULL)
    append_member (out, "stream", pst_cstring (sampled->stream));
  append_member (out, "offset", pst_integer (record->offset));
  if (record->line != 0)
    append_member (out, "line", pst_integer (record->line));
  if (record->problem != NULL)
    append_member (out, "problem", pst_cstring (record->problem));
  if (record->timestamp.kind != PST_NULL)
    append_member (out, "timestamp", pst_integer (pst_timestamp_to_millis (record->timestamp)));
  if (record->key.kind != PST_NULL)
    {
      append_key (out, "key");
      append_bytes_or_null (out, record->key);
    }
  if (record->headers.kind != PST_NULL)
    append_headers (out, record->headers);
}

void
pst_sample_append_value (GString *out, const PstRecord *record)
{
  append_bytes_or_null (out, record->bytes != NULL ? pst_bytes (record->bytes, record->length)
                                                   : pst_null ());
}

static void
append_record (GString *out, guint origin, const PstSampled *sampled)
{
  pst_sample_append_metadata (g_string_append_c (out, '{'), origin, sampled);
  append_key (out, "value");
  pst_sample_append_value (out, &sampled->record);
  g_string_append (out, "}\n");
}

GBytes *
pst_sample_serialize (const PstSample *sample)
{
  g_autoptr (GHashTable) numbers = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  guint length = pst_sample_get_length (sample);
  GString *out = g_string_new ("{");

  append_member (out, "penstock_sample", pst_integer (PST_SAMPLE_FILE_VERSION));
  append_member (out, "records", pst_integer (length));
  g_string_append (out, "}\n");
  for (guint i = 0; i < length; i++)
    {
      const PstSampled *sampled = pst_sample_get (sample, i);
      guint *number = g_hash_table_lookup (numbers, sampled->record.origin);

      if (number == NULL)
        {
          number = g_new (guint, 1);
          *number = g_hash_table_size (numbers);
          g_hash_table_insert (numbers, sampled->record.origin, number);
          pst_sample_append_origin (out, *number, sampled->record.origin);
          g_string_append_c (out, '\n');
        }
      append_record (out, *number, sampled);
    }
  return g_string_free_to_bytes (out);
}

gboolean
pst_sample_save (const PstSample *sample, const char *path, GError **error)
{
  g_autoptr (GBytes) text = pst_sample_serialize (sample);
  g_autofree char *folder = g_path_get_dirname (path);
  GStatBuf status;

  /* Saving renames a new file into place, which would do away with a device or a pipe. */
  if (g_stat (path, &status) == 0 && !S_ISREG (status.st_mode))
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                   _ ("Cannot save the sample as %s, which is not a regular file"), path);
      return FALSE;
    }
  if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                   _ ("Cannot save the sample: there is no folder %s"), folder);
      return FALSE;
    }
  return pst_file_save_privately (path, g_bytes_get_data (text, NULL),
                                  (gssize) g_bytes_get_size (text), error);
}
