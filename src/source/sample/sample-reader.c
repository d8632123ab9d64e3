/* SPDX-License-Identifier: MIT */
/* Reads sample files. sample-writer.c is its mirror. */
#include "source/sample/sample-file.h"

#include <glib/gi18n.h>

#include "format/input.h"
#include "format/json/json-parser.h"
#include "value/datetime.h"

G_DEFINE_QUARK (pst - sample - file - error - quark, pst_sample_file_error)

typedef struct
{
  const char *name;
  const char *rest;
  const char *end;
  char line_end;
  guint line_number;
  PstArena *arena;     /* for one line */
  PstValue line;       /* parsed */
  const char *bad_key; /* the line's first member that is missing or wrong */
  GPtrArray *origins;
} Reader;

static gboolean
fail_damaged (const Reader *reader, const char *reason, GError **error)
{
  g_set_error (error, PST_SAMPLE_FILE_ERROR, PST_SAMPLE_FILE_ERROR_DAMAGED,
               _ ("%s:%u: the sample is damaged: %s"), reader->name, reader->line_number, reason);
  return FALSE;
}

/* FALSE if only white space is left. */
static gboolean
find_line (Reader *reader)
{
  for (; reader->rest < reader->end && g_ascii_isspace (*reader->rest); reader->rest++)
    reader->line_number += *reader->rest == reader->line_end;
  return reader->rest < reader->end;
}

static gboolean
parse_line (Reader *reader, GError **error)
{
  const char *start = reader->rest;
  const char *newline = memchr (start, reader->line_end, (gsize) (reader->end - start));
  PstJsonError fault;

  reader->rest = newline != NULL ? newline : reader->end;
  pst_arena_reset (reader->arena);
  return pst_json_parse (start, (gsize) (reader->rest - start), NULL, reader->arena, &reader->line,
                         &fault)
         || fail_damaged (reader, fault.message, error);
}

static gboolean
has (const Reader *reader, const char *key)
{
  return pst_value_find_member (reader->line, pst_cstring (key)) != NULL;
}

static PstValue
reject (Reader *reader, const char *key)
{
  if (reader->bad_key == NULL)
    reader->bad_key = key;
  return pst_null ();
}

static gint64
get_integer (Reader *reader, const char *key, gint64 min, gint64 max)
{
  PstValue value = pst_value_get (reader->line, key);

  if (value.kind == PST_INTEGER && value.integer >= min && value.integer <= max)
    return value.integer;
  reject (reader, key);
  return 0;
}

static const char *
get_text (Reader *reader, const char *key)
{
  PstValue value = pst_value_get (reader->line, key);

  if (value.kind == PST_STRING)
    return pst_arena_strndup (reader->arena, value.text, value.length);
  reject (reader, key);
  return "";
}

/* Null stays null. `key` is the member that holds `value`. */
static PstValue
decode_bytes (Reader *reader, PstValue value, const char *key)
{
  PstValue base64 = pst_value_get (value, "base64");
  g_autofree char *again = NULL;
  guchar *bytes;
  gsize length;

  if (value.kind == PST_NULL)
    return value;
  if (value.kind == PST_STRING)
    return pst_bytes (value.length > 0 ? value.text : "", value.length);
  if (base64.kind != PST_STRING)
    return reject (reader, key);
  bytes = g_base64_decode (pst_arena_strndup (reader->arena, base64.text, base64.length), &length);
  pst_arena_adopt (reader->arena, bytes, g_free);
  /* GLib's decoder passes over what is not base64. */
  again = g_base64_encode (bytes, length);
  return pst_text_equal (pst_cstring (again), base64) ? pst_bytes ((const char *) bytes, length)
                                                      : reject (reader, key);
}

static PstValue
get_bytes (Reader *reader, const char *key)
{
  return decode_bytes (reader, pst_value_get (reader->line, key), key);
}

static PstValue
get_headers (Reader *reader)
{
  PstValue written = pst_value_get (reader->line, "headers");
  PstValue *headers;

  if (written.kind != PST_ARRAY)
    return written.kind == PST_NULL ? written : reject (reader, "headers");
  headers = pst_arena_array (reader->arena, PstValue, written.length);
  for (guint i = 0; i < written.length; i++)
    {
      PstValue item = written.items[i];
      PstValue *pair = pst_arena_array (reader->arena, PstValue, 2);

      if (item.kind != PST_ARRAY || item.length != 2 || item.items[0].kind != PST_STRING)
        return reject (reader, "headers");
      pair[0] = item.items[0];
      pair[1] = decode_bytes (reader, item.items[1], "headers");
      headers[i] = pst_array (pair, 2);
    }
  return pst_array (headers, written.length);
}

static void
read_origin (Reader *reader)
{
  PstValue header = get_bytes (reader, "header");
  PstOrigin *origin;

  get_integer (reader, "origin", reader->origins->len, reader->origins->len);
  if (has (reader, "topic"))
    origin = pst_origin_new_partition (get_text (reader, "topic"),
                                       (gint32) get_integer (reader, "partition", 0, G_MAXINT32));
  else
    origin = pst_origin_new_file (get_text (reader, "file"),
                                  get_integer (reader, "modified", G_MININT64, G_MAXINT64));
  if (header.kind != PST_NULL)
    origin->header = g_bytes_new (header.text, header.length);
  g_ptr_array_add (reader->origins, origin);
}

static void
read_record (Reader *reader, PstSample *sample)
{
  gint64 origin = get_integer (reader, "from", 0, (gint64) reader->origins->len - 1);
  const char *stream = has (reader, "stream") ? get_text (reader, "stream") : NULL;
  PstValue value = has (reader, "value") ? get_bytes (reader, "value") : reject (reader, "value");
  PstRecord record = { .bytes = value.text, .length = value.length };

  record.offset = get_integer (reader, "offset", 0, G_MAXINT64);
  record.key = get_bytes (reader, "key");
  record.headers = get_headers (reader);
  if (has (reader, "line"))
    record.line = get_integer (reader, "line", 0, G_MAXINT64);
  if (has (reader, "problem"))
    record.problem = get_text (reader, "problem");
  if (has (reader, "timestamp"))
    record.timestamp =
        pst_timestamp_from_millis (get_integer (reader, "timestamp", G_MININT64, G_MAXINT64));
  if (reader->bad_key != NULL)
    return;
  record.origin = reader->origins->pdata[origin];
  pst_sample_add (sample, stream, &record);
}

const char *
pst_sample_read_entry (PstSample *sample, GPtrArray *origins, PstValue entry, PstArena *arena)
{
  Reader reader = { .arena = arena, .line = entry, .origins = origins };

  if (has (&reader, "origin"))
    read_origin (&reader);
  else
    read_record (&reader, sample);
  return reader.bad_key;
}

static gboolean
check_line (const Reader *reader, GError **error)
{
  return reader->bad_key == NULL
         || fail_damaged (
             reader,
             pst_arena_printf (reader->arena, _ ("“%s” is missing or wrong"), reader->bad_key),
             error);
}

static gboolean
read_first_line (Reader *reader, guint *n_records, GError **error)
{
  gint64 version;

  if (reader->end - reader->rest >= 3 && memcmp (reader->rest, PST_UTF8_BOM, 3) == 0)
    reader->rest += 3;
  if (reader->end - reader->rest > 1 && (guchar) *reader->rest >= 0xfe)
    return fail_damaged (reader, _ ("it looks like UTF-16; save it as UTF-8"), error);
  if (!find_line (reader) || !parse_line (reader, NULL) || !has (reader, "penstock_sample"))
    {
      g_set_error (
          error, PST_SAMPLE_FILE_ERROR, PST_SAMPLE_FILE_ERROR_NOT_A_SAMPLE,
          _ ("%s is not a sample file. If it holds plain records, open it as records (--records)"),
          reader->name);
      return FALSE;
    }
  version = get_integer (reader, "penstock_sample", 1, G_MAXINT);
  if (version > PST_SAMPLE_FILE_VERSION)
    {
      g_set_error (error, PST_SAMPLE_FILE_ERROR, PST_SAMPLE_FILE_ERROR_NEWER,
                   _ ("%s is a sample of version %d, and this Penstock reads up to version %d"),
                   reader->name, (int) version, PST_SAMPLE_FILE_VERSION);
      return FALSE;
    }
  *n_records = (guint) get_integer (reader, "records", 0, G_MAXUINT);
  return check_line (reader, error);
}

PstSample *
pst_sample_parse (GBytes *text, const char *name, GError **error)
{
  g_autoptr (PstSample) sample = pst_sample_new ();
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autoptr (GPtrArray) origins =
      g_ptr_array_new_with_free_func ((GDestroyNotify) pst_origin_unref);
  gsize size = g_bytes_get_size (text);
  const char *start = size > 0 ? g_bytes_get_data (text, NULL) : "";
  Reader reader = {
    name,          start, start + size, memchr (start, '\n', size) ? '\n' : '\r', .line_number = 1,
    .arena = arena
  };
  guint n_records;

  if (!read_first_line (&reader, &n_records, error))
    return NULL;
  while (find_line (&reader))
    {
      if (!parse_line (&reader, error))
        return NULL;
      reader.bad_key = pst_sample_read_entry (sample, origins, reader.line, arena);
      if (!check_line (&reader, error))
        return NULL;
    }
  if (pst_sample_get_length (sample) != n_records)
    {
      fail_damaged (&reader,
                    pst_arena_printf (arena, _ ("its first line counts %u records, but it has %u"),
                                      n_records, pst_sample_get_length (sample)),
                    error);
      return NULL;
    }
  return g_steal_pointer (&sample);
}

PstSample *
pst_sample_open (const char *path, GError **error)
{
  g_autoptr (GBytes) text = NULL;
  char *contents;
  gsize length;

  if (!g_file_get_contents (path, &contents, &length, error))
    return NULL;
  text = g_bytes_new_take (contents, length);
  return pst_sample_parse (text, path, error);
}
