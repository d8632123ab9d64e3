/* SPDX-License-Identifier: MIT */
#include "format/avro/schema.h"

#include <glib/gi18n.h>

#include "format/format-private.h"
#include "format/json/json-parser.h"
#include "value/text.h"

typedef struct
{
  PstDecoder *text;
  GHashTable *named; /* full name to PstAvroType */
} Compiler;

static const char *const kind_names[] = { "null",   "boolean", "int",    "long",  "float",
                                          "double", "bytes",   "string", "fixed", "enum",
                                          "record", "array",   "map" };

/* The standard has a reader ignore one that it does not know, or that sits on another type. */
static const struct
{
  const char *name;
  PstAvroKind kind;
  PstAvroLogicalType logical;
  guint digits;
} logical_types[] = {
  { "decimal", PST_AVRO_BYTES, PST_AVRO_DECIMAL },
  { "decimal", PST_AVRO_FIXED, PST_AVRO_DECIMAL },
  { "big-decimal", PST_AVRO_BYTES, PST_AVRO_BIG_DECIMAL },
  { "uuid", PST_AVRO_FIXED, PST_AVRO_UUID },
  { "duration", PST_AVRO_FIXED, PST_AVRO_DURATION },
  { "date", PST_AVRO_INT, PST_AVRO_DATE },
  { "time-millis", PST_AVRO_INT, PST_AVRO_TIME, 3 },
  { "time-micros", PST_AVRO_LONG, PST_AVRO_TIME, 6 },
  { "timestamp-millis", PST_AVRO_LONG, PST_AVRO_TIMESTAMP, 3 },
  { "timestamp-micros", PST_AVRO_LONG, PST_AVRO_TIMESTAMP, 6 },
  { "timestamp-nanos", PST_AVRO_LONG, PST_AVRO_TIMESTAMP, 9 },
  { "local-timestamp-millis", PST_AVRO_LONG, PST_AVRO_TIMESTAMP, 3 },
  { "local-timestamp-micros", PST_AVRO_LONG, PST_AVRO_TIMESTAMP, 6 },
  { "local-timestamp-nanos", PST_AVRO_LONG, PST_AVRO_TIMESTAMP, 9 },
};

static const PstAvroType *compile (Compiler *compiler, PstValue schema, const char *space);

static gboolean
is_text (PstValue value, const char *text)
{
  return value.kind == PST_STRING && pst_text_equal (value, pst_cstring (text));
}

static gboolean
is_count (PstValue value)
{
  return value.kind == PST_INTEGER && value.integer >= 0 && value.integer <= G_MAXINT;
}

static PstValue
require (Compiler *compiler, PstValue schema, const char *key, PstKind kind)
{
  PstValue value = pst_value_get (schema, key);

  if (value.kind == kind && (kind != PST_INTEGER || is_count (value)))
    return value;

  g_autofree char *quoted = pst_value_describe (schema);

  pst_decoder_fail (compiler->text, _ ("%s needs “%s”, of the kind %s"), quoted, key,
                    pst_kind_name (kind));
  return pst_string ("", 0);
}

static char *
qualify (const Compiler *compiler, PstValue name, const char *space)
{
  gboolean is_full = !*space || memchr (name.text, '.', name.length);

  return pst_arena_printf (compiler->text->arena, "%s%s%.*s", is_full ? "" : space,
                           is_full ? "" : ".", (int) name.length, name.text);
}

/* Returns the namespace of what lies within it. */
static const char *
define (Compiler *compiler, PstValue schema, const char *space, PstAvroType *type)
{
  PstArena *arena = compiler->text->arena;
  PstValue own = pst_value_get (schema, "namespace");
  char *name =
      qualify (compiler, require (compiler, schema, "name", PST_STRING),
               own.kind == PST_STRING ? pst_arena_strndup (arena, own.text, own.length) : space);
  const char *dot = strrchr (name, '.');

  g_hash_table_insert (compiler->named, name, type);
  return dot ? pst_arena_strndup (arena, name, (gsize) (dot - name)) : "";
}

static void
make_room (Compiler *compiler, PstAvroType *type, guint length)
{
  type->length = length;
  type->names = pst_arena_new0 (compiler->text->arena, PstValue, length);
  type->parts = pst_arena_new0 (compiler->text->arena, const PstAvroType *, length);
}

static void
read_fields (Compiler *compiler, PstValue fields, const char *space, PstAvroType *type)
{
  g_autoptr (GHashTable) seen = pst_value_set_new ();

  make_room (compiler, type, fields.length);
  for (guint i = 0; i < fields.length && !compiler->text->fault; i++)
    {
      type->names[i] = require (compiler, fields.items[i], "name", PST_STRING);
      type->parts[i] = compile (compiler, pst_value_get (fields.items[i], "type"), space);
      if (!g_hash_table_add (seen, &type->names[i]))
        pst_decoder_fail (compiler->text, _ ("a record has two fields named “%.*s”"),
                          (int) type->names[i].length, type->names[i].text);
    }
}

static void
read_symbols (Compiler *compiler, PstValue symbols, PstAvroType *type)
{
  make_room (compiler, type, symbols.length);
  for (guint i = 0; i < symbols.length; i++)
    if ((type->names[i] = symbols.items[i]).kind != PST_STRING)
      pst_decoder_fail (compiler->text, _ ("an enum’s symbols must be strings"));
}

static void
read_logical_type (Compiler *compiler, PstValue schema, PstAvroType *type)
{
  PstValue scale = pst_value_get (schema, "scale");

  for (gsize i = 0; i < G_N_ELEMENTS (logical_types); i++)
    if (logical_types[i].kind == type->kind
        && is_text (pst_value_get (schema, "logicalType"), logical_types[i].name))
      {
        type->logical = logical_types[i].logical;
        type->scale = logical_types[i].digits;
      }
  if (type->logical == PST_AVRO_DECIMAL && scale.kind != PST_NULL)
    type->scale = (guint) require (compiler, schema, "scale", PST_INTEGER).integer;
}

static const PstAvroType *
compile_kind (Compiler *compiler, PstAvroKind kind, PstValue schema, const char *space)
{
  PstAvroType *type = pst_arena_new0 (compiler->text->arena, PstAvroType, 1);

  type->kind = kind;
  if (kind == PST_AVRO_FIXED || kind == PST_AVRO_ENUM || kind == PST_AVRO_RECORD)
    space = define (compiler, schema, space, type);
  if (kind == PST_AVRO_FIXED)
    type->length = (guint) require (compiler, schema, "size", PST_INTEGER).integer;
  else if (kind == PST_AVRO_ENUM)
    read_symbols (compiler, require (compiler, schema, "symbols", PST_ARRAY), type);
  else if (kind == PST_AVRO_RECORD)
    read_fields (compiler, require (compiler, schema, "fields", PST_ARRAY), space, type);
  else if (kind == PST_AVRO_ARRAY || kind == PST_AVRO_MAP)
    {
      make_room (compiler, type, 1);
      type->parts[0] = compile (
          compiler, pst_value_get (schema, kind == PST_AVRO_ARRAY ? "items" : "values"), space);
    }
  read_logical_type (compiler, schema, type);
  return type;
}

static const PstAvroType *
compile_union (Compiler *compiler, PstValue branches, const char *space)
{
  PstAvroType *type = pst_arena_new0 (compiler->text->arena, PstAvroType, 1);

  type->kind = PST_AVRO_UNION;
  make_room (compiler, type, branches.length);
  for (guint i = 0; i < branches.length; i++)
    type->parts[i] = compile (compiler, branches.items[i], space);
  return type;
}

static const PstAvroType *
compile (Compiler *compiler, PstValue schema, const char *space)
{
  PstValue name = schema.kind == PST_OBJECT ? pst_value_get (schema, "type") : schema;
  const PstAvroType *named = NULL;

  if (schema.kind == PST_ARRAY)
    return compile_union (compiler, schema, space);
  if (name.kind == PST_OBJECT || name.kind == PST_ARRAY)
    return compile (compiler, name, space);
  for (guint kind = 0; kind < G_N_ELEMENTS (kind_names); kind++)
    if (is_text (name, kind_names[kind]) || (kind == PST_AVRO_RECORD && is_text (name, "error")))
      return compile_kind (compiler, kind, schema, space);
  if (name.kind == PST_STRING
      && ((named = g_hash_table_lookup (compiler->named, qualify (compiler, name, space)))
          || (named = g_hash_table_lookup (compiler->named, qualify (compiler, name, "")))))
    return named;

  g_autofree char *quoted = pst_value_describe (name.kind == PST_STRING ? name : schema);

  pst_decoder_fail (compiler->text, _ ("%s is not a type"), quoted);
  return NULL;
}

gconstpointer
pst_avro_compile (PstDecoder *text, const char *unused)
{
  g_autoptr (GHashTable) named = g_hash_table_new (g_str_hash, g_str_equal);
  Compiler compiler = { text, named };
  PstJsonError problem;
  PstValue schema;

  for (const char *const *mark = (const char *[]){ PST_AVRO_MAGIC, PST_UTF8_BOM, NULL }; *mark;
       mark++)
    if (pst_bytes_start_with (pst_bytes (text->at, pst_decoder_count_left (text)), *mark))
      text->at += strlen (*mark);
  if (!pst_json_parse (text->at, pst_decoder_count_left (text), NULL, text->arena, &schema,
                       &problem))
    {
      PstLocation place = pst_text_locate (
          pst_arena_strndup (text->arena, text->at, problem.offset), problem.offset);

      pst_decoder_fail (text, _ ("invalid JSON at line %u, column %u: %s"), place.line,
                        place.column, problem.message);
      return NULL;
    }

  PstValue references = pst_value_get (schema, "references");

  if (references.kind != PST_ARRAY || pst_value_get (schema, "type").kind != PST_NULL)
    return compile (&compiler, schema, "");
  compile_union (&compiler, references, "");
  return compile (&compiler, pst_value_get (schema, "schema"), "");
}
