/* SPDX-License-Identifier: MIT */
#include "format/sniff.h"

#include <glib/gi18n.h>

#include "format/asn1/element.h"
#include "format/codec/decompressor.h"
#include "format/format-private.h"
#include "format/protobuf/wire.h"
#include "format/schema.h"
#include "value/text.h"

#define NOT_READ ((PstFormatKind) -1)

typedef struct
{
  const char *pattern;
  PstFormatKind kind;
  const char *description;
} Mark;

static const Mark marks[] = {
  { "Obj\\x01", PST_FORMAT_AVRO, N_ ("an Avro container file; set the format to avro") },
  { "PAR1\\x15", PST_FORMAT_PARQUET, N_ ("a Parquet file; set the format to parquet") },
  { "(\\xef\\xbb\\xbf)?\\s*<\\?xml\\s", PST_FORMAT_XML, N_ ("XML; set the format to xml") },
  { "(\\xef\\xbb\\xbf)?\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:", PST_FORMAT_JSON,
    N_ ("JSON; set the format to json") },
  { "PK\\x03\\x04", NOT_READ, N_ ("a ZIP archive or an Excel workbook, which is not supported") },
  { ".{257}ustar(\\x00|  \\x00)", NOT_READ, N_ ("a TAR archive; unpack it first") },
  { "ORC[\\x00-\\x08\\x0e-\\x1f]", NOT_READ, N_ ("an ORC file, which is not supported") },
  { "ARROW1\\x00", NOT_READ, N_ ("an Arrow file, which is not supported") },
  { "\\x89LZO\\x00", NOT_READ, N_ ("LZO data, which is not supported") },
  { "SQLite format 3\\x00|\\x37\\x7f\\x06[\\x82\\x83]|\\x18\\xe2\\x2d\\x00", NOT_READ,
    N_ ("a file of a SQLite database; narrow the source so that it is left out") },
  { "-----BEGIN ", NOT_READ, N_ ("PEM text; convert it to DER first") },
};

typedef struct
{
  PstFormatKind kind;
  char *description; /* NULL if they look like nothing */
} Sniffed;

/* Every record of a wrongly declared topic comes here, so each pattern is compiled only once. */
static const GRegex *
compile (const char *static_pattern)
{
  static GMutex lock;
  static GHashTable *compiled;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (!compiled)
    compiled = g_hash_table_new (NULL, NULL);
  if (!g_hash_table_contains (compiled, static_pattern))
    g_hash_table_insert (
        compiled, (gpointer) static_pattern,
        g_regex_new (static_pattern, G_REGEX_RAW | G_REGEX_ANCHORED | G_REGEX_DOTALL, 0, NULL));
  return g_hash_table_lookup (compiled, static_pattern);
}

static gboolean
starts_like (PstValue bytes, const char *pattern)
{
  const GRegex *regex = compile (pattern);

  return g_regex_match_full (regex, bytes.text, MIN (bytes.length, PST_SNIFF_SIZE), 0, 0, NULL,
                             NULL);
}

static Sniffed
find_by_mark (PstValue bytes)
{
  const char *compression = pst_compression_recognise (bytes.text, bytes.length);

  if (compression)
    return (Sniffed){ NOT_READ, g_strdup_printf (_ ("%s data, which Penstock decompresses only if "
                                                    "it is a whole file, at most four times"),
                                                 compression) };
  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (starts_like (bytes, marks[i].pattern))
      return (Sniffed){ marks[i].kind, g_strdup (_ (marks[i].description)) };
  return (Sniffed){ NOT_READ };
}

static gboolean
is_protobuf (PstValue bytes)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  PstDecoder decoder = pst_decoder_new (bytes.text, bytes.length, arena);
  PstWireField field;

  while (pst_wire_next (&decoder, &field))
    ;
  return bytes.length > 0 && !decoder.fault;
}

static gboolean
is_asn1 (PstValue bytes)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  PstDecoder decoder = pst_decoder_new (bytes.text, bytes.length, arena);
  PstAsn1Element outer = pst_asn1_take_element (&decoder);

  decoder = pst_decoder_new (outer.content.text, outer.content.length, arena);
  while (decoder.at < decoder.end)
    pst_asn1_take_element (&decoder);
  return outer.constructed && outer.content.length > 0 && !decoder.fault;
}

static Sniffed
find_by_schema_id (PstValue bytes)
{
  PstValue rest = pst_bytes (bytes.text + PST_SCHEMA_ID_SIZE, bytes.length - PST_SCHEMA_ID_SIZE);
  PstFormatKind kind = PST_FORMAT_AVRO;

  if (starts_like (rest, "\\{\\s*\""))
    kind = PST_FORMAT_JSON;
  else if (rest.length > 0 && *rest.text == '\0'
           && is_protobuf (pst_bytes (rest.text + 1, rest.length - 1)))
    kind = PST_FORMAT_PROTOBUF;
  return (Sniffed){ kind, g_strdup_printf (_ ("%s with schema id %u; set a registry"),
                                           pst_format_get_name (kind),
                                           (guint) pst_read_big_endian (bytes.text + 1, 4)) };
}

static gboolean
has_schema_id (PstValue bytes)
{
  return bytes.length >= PST_SCHEMA_ID_SIZE && bytes.text[0] == '\0' && bytes.text[1] == '\0';
}

static Sniffed
find_by_shape (PstValue bytes)
{
  gboolean is_text = !starts_like (bytes, ".*[\\x00-\\x08\\x0e-\\x1f]");

  if (has_schema_id (bytes))
    return find_by_schema_id (bytes);
  if (starts_like (bytes, "\\xff\\xfe|\\xfe\\xff|([ -~]\\x00){4}"))
    return (Sniffed){
      NOT_READ,
      g_strdup (_ ("UTF-16 text; name that character set with “encoding” or CHARSET_NAME"))
    };
  if (is_text && starts_like (bytes, "\\s*<[A-Za-z_!]"))
    return (Sniffed){ PST_FORMAT_XML, g_strdup (_ ("XML; set the format to xml")) };
  if (is_text && starts_like (bytes, "[^{[<\\n]*[^\\s{[<][,;\\t]\\S")
      && pst_text_is_utf8 (bytes.text, bytes.length))
    return (Sniffed){ PST_FORMAT_DELIMITED,
                      g_strdup (_ ("delimited text; set the format to delimited or csv")) };
  if (is_text)
    return (Sniffed){ NOT_READ };
  if (is_asn1 (bytes))
    return (Sniffed){ PST_FORMAT_ASN1, g_strdup (_ ("ASN.1; set that format and its schema")) };
  if (is_protobuf (bytes))
    return (Sniffed){ PST_FORMAT_PROTOBUF,
                      g_strdup (_ ("Protobuf; set that format and its descriptors")) };
  return (Sniffed){
    PST_FORMAT_BINARY,
    g_strdup (_ ("binary data of another kind, perhaps bare Avro; set its format and schema"))
  };
}

static Sniffed
find (PstValue bytes)
{
  Sniffed sniffed = find_by_mark (bytes);

  return sniffed.description ? sniffed : find_by_shape (bytes);
}

/* Only Protobuf's header goes on after the id, with the indexes of the message's type. */
static Sniffed
find_in_record (const PstRecord *record)
{
  PstValue bytes = pst_bytes (record->bytes, record->length);
  PstValue rest = pst_record_get_schema_header_rest (record);

  if (rest.kind == PST_NULL)
    return find (bytes);

  PstFormatKind kind = rest.length > 0                    ? PST_FORMAT_PROTOBUF
                       : starts_like (bytes, "\\{\\s*\"") ? PST_FORMAT_JSON
                                                          : PST_FORMAT_AVRO;

  return (Sniffed){ kind, g_strdup_printf (_ ("%s with its schema id in a header; set a registry"),
                                           pst_format_get_name (kind)) };
}

gboolean
pst_sniff_message (const PstRecord *record, PstFormatKind *kind, gboolean *has_id)
{
  Sniffed sniffed = find_in_record (record);

  g_free (sniffed.description);
  *kind = sniffed.kind;
  *has_id = pst_record_get_schema_header_rest (record).kind != PST_NULL
            || pst_record_get_schema_id (record, &(guint32){ 0 });
  return sniffed.kind != NOT_READ;
}

/* People read JSON or XML as lines, or between tabs, to take it apart in SQL. */
static gboolean
may_hold_text (const PstFormatSpec *spec)
{
  return spec->kind == PST_FORMAT_DELIMITED
         && !pst_text_lists_equal (spec->delimited.delimiters, (const char *[]){ ",", NULL });
}

gboolean
pst_sniff_check (PstValue start, const PstFormatSpec *spec, GError **error)
{
  Sniffed sniffed = has_schema_id (start) && pst_format_is_text (spec->kind) && !spec->charset
                        ? find_by_schema_id (start)
                        : find_by_mark (start);
  g_autofree char *description = sniffed.description;
  gboolean is_text = sniffed.kind == PST_FORMAT_JSON || sniffed.kind == PST_FORMAT_XML;

  return !description || sniffed.kind == spec->kind || (is_text && may_hold_text (spec))
         || pst_sniff_refuse (start, spec, error);
}

gboolean
pst_sniff_refuse (PstValue start, const PstFormatSpec *spec, GError **error)
{
  Sniffed sniffed = find (start);
  g_autofree char *description = sniffed.description;

  return pst_fail_file (error, _ ("it is not %s, but looks like %s"),
                        pst_format_get_name (spec->kind),
                        description ? description : _ ("plain text"));
}

/* A damaged record in the middle of a file, or in its own format, can look like anything. */
static gboolean
is_worth_telling (Sniffed sniffed, const PstRecord *record, const PstFormatSpec *spec)
{
  PstValue bytes = pst_bytes (record->bytes, record->length);

  if (record->origin->kind == PST_ORIGIN_FILE && (record->offset > 0 || record->origin->header))
    return FALSE;
  if (pst_record_get_schema_header_rest (record).kind != PST_NULL)
    return !spec->schema.has_id && sniffed.kind != spec->kind;
  if (has_schema_id (bytes))
    return !spec->schema.has_id && (record->origin->kind != PST_ORIGIN_FILE || spec->whole_files);
  if (spec->kind == PST_FORMAT_JSON && starts_like (bytes, "\\s*[{[]\\s*[^\\x00-\\x1f]"))
    return FALSE;
  return sniffed.kind != spec->kind
         && (sniffed.kind != PST_FORMAT_BINARY || pst_format_is_text (spec->kind));
}

void
pst_sniff_explain (const PstRecord *record, const PstFormatSpec *spec, GError **error)
{
  Sniffed sniffed = error ? find_in_record (record) : (Sniffed){ 0 };

  if (sniffed.description && is_worth_telling (sniffed, record, spec))
    g_prefix_error (error, _ ("this looks like %s. As declared: "), sniffed.description);
  g_free (sniffed.description);
}
