/* SPDX-License-Identifier: MIT */
/* The targets for files of records. Each input starts with a byte of options. */

#include "format/format.h"
#include "format/json/json-keys.h"
#include "format/json/json-parser.h"
#include "format/schema.h"
#include "fuzz/targets.h"
#include "value/text.h"

/* A few bytes may rightly stand for millions of records. */
#define MAX_RECORDS 200

/* A stream that gives a few bytes at a time, to put a window's edge anywhere. */

G_DECLARE_FINAL_TYPE (PstTrickle, pst_trickle, PST, TRICKLE, GInputStream)

struct _PstTrickle
{
  GInputStream parent;
  PstValue rest;
};

G_DEFINE_FINAL_TYPE (PstTrickle, pst_trickle, G_TYPE_INPUT_STREAM)

static gssize
pst_trickle_read (GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
                  GError **error)
{
  PstValue *rest = &PST_TRICKLE (stream)->rest;
  gsize length = MIN (MIN (size, rest->length), 1 + rest->length % 37);

  memcpy (buffer, rest->text, length);
  *rest = pst_bytes (rest->text + length, rest->length - length);
  return (gssize) length;
}

static void
pst_trickle_class_init (PstTrickleClass *class)
{
  G_INPUT_STREAM_CLASS (class)->read_fn = pst_trickle_read;
}

static void
pst_trickle_init (PstTrickle *self)
{
}

static gboolean
read_at (gpointer data, guint64 offset, char *buffer, gsize length, GError **error)
{
  const PstValue *file = data;

  g_assert_true (offset <= file->length && length <= file->length - offset);
  if (length > 0)
    memcpy (buffer, file->text + offset, length);
  return TRUE;
}

/* With nothing below it selected yet, if it is new. */
static PstSelection *
select_field (PstSelection *selection, PstValue key, PstArena *arena)
{
  PstSelection *field = (PstSelection *) pst_selection_find (selection, key);

  if (field)
    return field;
  pst_selection_add (selection, &(PstExpr){ .kind = PST_EXPR_FIELD, .value = key }, arena);
  field = (PstSelection *) pst_selection_find (selection, key);
  field->whole = FALSE;
  return field;
}

/* Of each object in `value`, the members whose keys end in an odd byte. */
static void
select_some (PstSelection *selection, PstValue value, PstArena *arena)
{
  selection->whole |= value.kind != PST_ARRAY && value.kind != PST_OBJECT;
  for (guint i = 0; value.kind == PST_ARRAY && i < value.length; i++)
    select_some (selection, value.items[i], arena);
  for (guint i = 0; value.kind == PST_OBJECT && i < value.length; i++)
    {
      PstValue key = value.members[i].key;

      if (key.length == 0 || key.text[key.length - 1] % 2 != 0)
        select_some (select_field (selection, key, arena), value.members[i].value, arena);
    }
}

static void
check_selected (PstValue part, PstValue whole, const PstSelection *selection)
{
  if (selection->whole || (whole.kind != PST_ARRAY && whole.kind != PST_OBJECT))
    {
      pst_fuzz_check_same (part, whole);
      return;
    }
  g_assert_cmpint (part.kind, ==, whole.kind);
  if (whole.kind == PST_ARRAY)
    g_assert_cmpuint (part.length, ==, whole.length);
  for (guint i = 0; whole.kind == PST_ARRAY && i < whole.length; i++)
    check_selected (part.items[i], whole.items[i], selection);
  for (const PstSelection *field = selection->fields; field; field = field->next)
    {
      const PstMember *expected = pst_value_find_member (whole, field->key);
      const PstMember *found = pst_value_find_member (part, field->key);

      g_assert_true (!found == !expected);
      if (found && expected)
        check_selected (found->value, expected->value, field);
    }
}

/* A selection changes nothing that it reads, and in text it hides no fault either. It adds one:
 * a key that is read and has two values. */
static void
check_record (PstRecord record, const PstFormatSpec *spec)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autoptr (GError) error = NULL;
  PstSelection *selection = pst_selection_new (arena);
  PstValue whole, part;

  record.bytes = pst_fuzz_isolate (pst_bytes (record.bytes, record.length), arena).text;
  if (!pst_record_decode (&record, spec, NULL, arena, &whole, &error))
    {
      gboolean passes = pst_record_decode (&record, spec, selection, arena, &part, NULL);

      g_assert_false (passes && pst_format_is_text (spec->kind));
      pst_fuzz_check_message (error->message);
      return;
    }
  pst_fuzz_check_value (whole);
  select_some (selection, whole, arena);
  pst_record_decode (&record, spec, selection, arena, &part, &error);
  if (error && spec->kind == PST_FORMAT_JSON && strstr (error->message, "comes twice"))
    return;
  g_assert_no_error (error);
  check_selected (part, whole, selection);
  if (spec->kind != PST_FORMAT_JSON)
    return;

  /* The first reading learns the keys, and the second guesses them. */
  selection->key_memory =
      pst_arena_adopt (arena, pst_key_memory_new (), (GDestroyNotify) pst_key_memory_free);
  for (guint i = 0; i < 2; i++)
    {
      PstValue again;

      g_assert_true (pst_record_decode (&record, spec, selection, arena, &again, NULL));
      g_assert_true (pst_value_identical (again, part));
    }
}

static void
check_message (PstValue message, const PstFormatSpec *spec)
{
  g_autoptr (PstOrigin) origin = pst_origin_new_partition ("topic", 0);

  check_record ((PstRecord){ message.text, message.length, origin }, spec);
}

/* Returns how the file was cut, or NULL if it was refused. */
static GString *
read_records (PstReader *reader, const PstFormatSpec *spec, gboolean decodes)
{
  g_autoptr (GString) cuts = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  PstRecord record;

  for (guint i = 0; i < MAX_RECORDS && pst_reader_next (reader, &record, NULL, &error); i++)
    {
      g_string_append_printf (cuts, "\n%" G_GINT64_FORMAT ": ", record.line);
      g_string_append_len (cuts, record.bytes, (gssize) record.length);
      if (decodes)
        check_record (record, spec);
    }
  if (error)
    pst_fuzz_check_message (error->message);
  return error ? NULL : g_steal_pointer (&cuts);
}

static GString *
read_stream (GInputStream *stream, const char *name, const PstFormatSpec *spec, gboolean decodes)
{
  g_autoptr (PstOrigin) origin = pst_origin_new_file (name, 0);
  g_autoptr (PstReader) reader = pst_reader_new (spec, stream, origin);

  return read_records (reader, spec, decodes);
}

/* The records are the same however the bytes arrive. */
static void
check_named_file (PstValue file, const char *name, const PstFormatSpec *spec)
{
  g_autoptr (GInputStream) stream =
      g_memory_input_stream_new_from_data (file.text, file.length, NULL);
  g_autoptr (PstTrickle) trickle = g_object_new (pst_trickle_get_type (), NULL);
  g_autoptr (GString) at_once = read_stream (stream, name, spec, TRUE);
  g_autoptr (GString) in_pieces = NULL;

  if (!at_once)
    return;
  trickle->rest = file;
  in_pieces = read_stream (G_INPUT_STREAM (trickle), name, spec, FALSE);
  g_assert_nonnull (in_pieces);
  g_assert_cmpstr (in_pieces->str, ==, at_once->str);
  g_assert_true (g_string_equal (in_pieces, at_once));
}

static void
check_file (PstValue file, const PstFormatSpec *spec)
{
  check_named_file (file, "/records", spec);
}

/* Takes the schema from the start of `input`. */
static gboolean
compile_schema (PstFormatSpec *spec, PstValue *input, PstArena *arena)
{
  const char *problem;

  spec->schema.text = pst_fuzz_take_part (input, arena);
  spec->schema.compiled =
      pst_schema_compile (spec->kind, spec->schema.text, spec->schema.type, arena, &problem);
  if (!spec->schema.compiled)
    pst_fuzz_check_message (problem);
  return spec->schema.compiled != NULL;
}

void
pst_fuzz_json (PstValue input, PstArena *arena)
{
  guint8 options = pst_fuzz_take_options (&input);
  PstFormatSpec spec = { .whole_arrays = BIT (options, 0),
                         .trim_whitespace = BIT (options, 1),
                         .charset = BIT (options, 2) ? "UTF-16LE" : NULL };
  PstJsonError error, skipping_error;
  PstValue value;

  if (!pst_json_parse (input.text, input.length, NULL, arena, &value, &error))
    {
      g_assert_false (pst_json_parse (input.text, input.length, pst_selection_new (arena), arena,
                                      &value, &skipping_error));
      g_assert_cmpuint (error.offset, <=, input.length);
      g_assert_cmpuint (skipping_error.offset, ==, error.offset);
      g_assert_cmpstr (skipping_error.message, ==, error.message);
    }
  check_message (input, &spec);
  /* Hadoop's Snappy is told only by its name. */
  check_named_file (input, BIT (options, 3) ? "/records.snappy" : "/records", &spec);
}

void
pst_fuzz_delimited (PstValue input, PstArena *arena)
{
  static const char *const delimiters[][3] = { { "," }, { "\t", ";" }, { "||", "é" } };
  static const char *const record_delimiters[] = { "<>", "\n", NULL };
  static const char *const names[] = { "a", "", "c", NULL };
  guint8 options = pst_fuzz_take_options (&input);
  guint8 more = pst_fuzz_take_options (&input);
  PstFormatSpec spec = { PST_FORMAT_DELIMITED, .empty_as_null = BIT (more, 0),
                         .trim_whitespace = BIT (more, 1),
                         .charset = BIT (more, 2) ? "ISO-8859-1" : NULL };

  spec.delimited = (PstDelimitedSpec){
    .delimiters = options % 4 < G_N_ELEMENTS (delimiters) ? delimiters[options % 4] : NULL,
    .record_delimiters = BIT (options, 2) ? record_delimiters : NULL,
    .quote = BIT (options, 3) ? '\0' : '"',
    .escape = BIT (options, 4) ? '\\' : '\0',
    .comment = BIT (options, 5) ? '#' : '\0',
    .n_header_lines = options >> 6,
    .named_by_header = options >> 6 && BIT (more, 3),
    .names = !BIT (more, 3) && BIT (more, 4) ? names : NULL,
    .keeps_blank_lines = BIT (more, 5),
    .n_fields_read = more >> 6,
  };
  check_message (input, &spec);
  check_file (input, &spec);
}

/* A container file; or a schema and a message. */
void
pst_fuzz_avro (PstValue input, PstArena *arena)
{
  guint8 options = pst_fuzz_take_options (&input);
  PstFormatSpec spec = { PST_FORMAT_AVRO, .times_as_numbers = BIT (options, 1),
                         .bytes_as_text = BIT (options, 2), .schema.has_id = BIT (options, 3) };

  if (!BIT (options, 0))
    check_file (input, &spec);
  else if (compile_schema (&spec, &input, arena))
    check_message (input, &spec);
}

/* A file; or, as a sample holds them, the header of an origin and a packed row. */
void
pst_fuzz_parquet (PstValue input, PstArena *arena)
{
  guint8 options = pst_fuzz_take_options (&input);
  PstFormatSpec spec = { PST_FORMAT_PARQUET, .bytes_as_text = BIT (options, 1) };
  PstSelection selection = { 0 };
  PstRandomAccess access = { input.length, read_at, &input };
  g_autoptr (PstOrigin) origin = pst_origin_new_file ("/records", 0);
  g_autoptr (PstReader) reader = NULL;
  G_GNUC_UNUSED g_autoptr (GString) cuts = NULL;

  select_field (&selection, pst_cstring ("c1"), arena)->whole = TRUE;
  if (BIT (options, 0))
    {
      PstValue header = pst_fuzz_take_part (&input, arena);
      PstValue row;

      origin->header = g_bytes_new (header.text, header.length);
      pst_origin_holds_selection (origin, &spec, &selection, NULL);
      if (pst_record_decode (&(PstRecord){ input.text, input.length, origin }, &spec,
                             BIT (options, 2) ? &selection : NULL, arena, &row, NULL))
        pst_value_stringify (row, arena);
      return;
    }
  reader = pst_reader_new_random (&spec, &access, BIT (options, 2) ? &selection : NULL, origin);
  cuts = read_records (reader, &spec, TRUE);
}

/* A descriptor set, and a file or a message. */
void
pst_fuzz_protobuf (PstValue input, PstArena *arena)
{
  guint8 options = pst_fuzz_take_options (&input);
  PstFormatSpec spec = { PST_FORMAT_PROTOBUF, .json_mapping = BIT (options, 1),
                         .schema.has_id = BIT (options, 2),
                         .schema.type = BIT (options, 3) ? "shop.Order" : NULL };

  if (compile_schema (&spec, &input, arena))
    (BIT (options, 0) ? check_message : check_file) (input, &spec);
}

/* A module, and a file or a message. */
void
pst_fuzz_asn1 (PstValue input, PstArena *arena)
{
  guint8 options = pst_fuzz_take_options (&input);
  PstFormatSpec spec = { PST_FORMAT_ASN1, .schema.type = BIT (options, 1) ? NULL : "Call" };

  if (compile_schema (&spec, &input, arena))
    (BIT (options, 0) ? check_message : check_file) (input, &spec);
}

/* libxml2 reads each record, but cutting a file into them is ours. */
void
pst_fuzz_xml (PstValue input, PstArena *arena)
{
  guint8 options = pst_fuzz_take_options (&input);
  PstFormatSpec spec = { PST_FORMAT_XML, .record_element = BIT (options, 0) ? "r" : NULL };

  (BIT (options, 1) ? check_message : check_file) (input, &spec);
}
