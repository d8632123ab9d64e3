/* SPDX-License-Identifier: MIT */
/* Reads descriptors, which are Protobuf messages themselves. */
#include "format/protobuf/descriptors.h"

#include <glib/gi18n.h>

#include "plan/spelling.h"
#include "value/arena-lists.h"
#include "value/text.h"

/* The numbers of descriptor.proto's fields and constants. */
enum
{
  NAME = 1,
  SET_FILE = 1,
  FILE_PACKAGE = 2,
  FILE_MESSAGE = 4,
  FILE_ENUM = 5,
  FILE_OPTIONS = 8,
  FILE_SYNTAX = 12,
  FILE_FEATURES = 50,
  TYPE_FIELD = 2,
  MESSAGE_MESSAGE = 3,
  MESSAGE_ENUM = 4,
  MESSAGE_OPTIONS = 7,
  OPTION_MAP_ENTRY = 7,
  VALUE_NUMBER = 2,
  FIELD_NUMBER = 3,
  FIELD_LABEL = 4,
  FIELD_TYPE = 5,
  FIELD_TYPE_NAME = 6,
  FIELD_OPTIONS = 8,
  FIELD_ONEOF = 9,
  FIELD_JSON_NAME = 10,
  FIELD_PROTO3_OPTIONAL = 17,
  FIELD_FEATURES = 21,
  FEATURE_PRESENCE = 1,
  PRESENCE_IMPLICIT = 2,
  LABEL_REQUIRED = 2,
  LABEL_REPEATED = 3,
};

typedef struct
{
  PstDecoder *text;
  PstProtoPool *pool;
  gboolean has_presence; /* in this file, unless a field says otherwise */
} Compiler;

/* Those of that number, in an array of PstWireField. */
static GArray *
list_fields (const Compiler *compiler, PstValue message, guint number)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (PstWireField));
  PstDecoder decoder = pst_decoder_new (message.text, message.length, compiler->text->arena);
  PstWireField field;

  while (pst_wire_next (&decoder, &field))
    if (field.number == number)
      g_array_append_val (found, field);
  if (decoder.fault)
    pst_decoder_fail (compiler->text, _ ("it is not a descriptor set; write one with protoc "
                                         "--include_imports --descriptor_set_out"));
  return found;
}

/* All zeroes and empty if it is absent. */
static PstWireField
get (const Compiler *compiler, PstValue message, guint number)
{
  g_autoptr (GArray) found = list_fields (compiler, message, number);

  return found->len > 0 ? g_array_index (found, PstWireField, found->len - 1)
                        : (PstWireField){ .bytes = pst_bytes ("", 0) };
}

static PstValue
get_string (const Compiler *compiler, PstValue message, guint number)
{
  PstValue text = pst_decoder_make_string (compiler->text, get (compiler, message, number).bytes);

  return pst_cstring (
      text.length ? pst_arena_strndup (compiler->text->arena, text.text, text.length) : "");
}

static gboolean
read_presence (const Compiler *compiler, PstValue options, guint features, gboolean inherited)
{
  guint64 presence = get (compiler, get (compiler, options, features).bytes, FEATURE_PRESENCE).bits;

  return presence ? presence != PRESENCE_IMPLICIT : inherited;
}

PstValue
pst_proto_to_camel_case (PstValue name, PstArena *arena)
{
  char *text = pst_arena_alloc (arena, name.length);
  gsize length = 0;

  for (gsize i = 0; i < name.length; i++)
    if (name.text[i] != '_')
      text[length++] =
          i > 0 && name.text[i - 1] == '_' ? g_ascii_toupper (name.text[i]) : name.text[i];
  return pst_string (text, length);
}

static PstProtoField
read_field (const Compiler *compiler, PstValue message)
{
  PstWireField oneof = get (compiler, message, FIELD_ONEOF);
  guint64 label = get (compiler, message, FIELD_LABEL).bits;
  PstProtoField field = {
    .name = get_string (compiler, message, NAME),
    .number = (gint32) get (compiler, message, FIELD_NUMBER).bits,
    .kind = (PstProtoKind) get (compiler, message, FIELD_TYPE).bits,
    .type_name = get_string (compiler, message, FIELD_TYPE_NAME).text,
    .repeated = label == LABEL_REPEATED,
    .required = label == LABEL_REQUIRED,
    .has_presence = oneof.number || get (compiler, message, FIELD_PROTO3_OPTIONAL).bits
                    || read_presence (compiler, get (compiler, message, FIELD_OPTIONS).bytes,
                                      FIELD_FEATURES, compiler->has_presence),
    .oneof = oneof.number ? (guint) oneof.bits + 1 : 0,
    .json_name = get_string (compiler, message, FIELD_JSON_NAME),
  };

  if (field.json_name.length == 0)
    field.json_name = pst_proto_to_camel_case (field.name, compiler->text->arena);
  return field;
}

/* With no gaps, whatever the descriptor says. */
static void
renumber_oneofs (PstProtoType *type)
{
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < type->n_fields; i++)
    {
      gpointer written = GUINT_TO_POINTER (type->fields[i].oneof);

      if (written && !g_hash_table_contains (numbers, written))
        g_hash_table_insert (numbers, written, GUINT_TO_POINTER (g_hash_table_size (numbers) + 1));
      type->fields[i].oneof = GPOINTER_TO_UINT (g_hash_table_lookup (numbers, written));
    }
}

static GPtrArray *read_types (Compiler *compiler, PstValue parent, guint number, const char *scope,
                              gboolean are_enums);

static PstProtoType *
read_type (Compiler *compiler, PstValue message, const char *scope, gboolean is_enum)
{
  PstArena *arena = compiler->text->arena;
  PstProtoType *type = pst_arena_new0 (arena, PstProtoType, 1);
  g_autoptr (GArray) fields = list_fields (compiler, message, TYPE_FIELD);

  type->name = pst_arena_printf (arena, "%s%s%s", scope, *scope ? "." : "",
                                 get_string (compiler, message, NAME).text);
  type->is_enum = is_enum;
  type->n_fields = fields->len;
  type->fields = pst_arena_array (arena, PstProtoField, fields->len);
  for (guint i = 0; i < fields->len; i++)
    {
      PstValue field = g_array_index (fields, PstWireField, i).bytes;

      type->fields[i] = is_enum
                            ? (PstProtoField){ get_string (compiler, field, NAME),
                                               (gint32) get (compiler, field, VALUE_NUMBER).bits }
                            : read_field (compiler, field);
    }
  if (!g_hash_table_insert (compiler->pool->types, (gpointer) type->name, type))
    pst_decoder_fail (compiler->text, _ ("it describes %s twice"), type->name);
  if (is_enum)
    return type;
  renumber_oneofs (type);
  type->is_map_entry =
      type->n_fields == 2
      && get (compiler, get (compiler, message, MESSAGE_OPTIONS).bytes, OPTION_MAP_ENTRY).bits;
  type->messages = read_types (compiler, message, MESSAGE_MESSAGE, type->name, FALSE);
  read_types (compiler, message, MESSAGE_ENUM, type->name, TRUE);
  return type;
}

static GPtrArray *
read_types (Compiler *compiler, PstValue parent, guint number, const char *scope,
            gboolean are_enums)
{
  g_autoptr (GArray) found = list_fields (compiler, parent, number);
  GPtrArray *types = pst_arena_new_list (compiler->text->arena);

  for (guint i = 0; i < found->len && pst_decoder_enter (compiler->text); i++)
    {
      g_ptr_array_add (types, read_type (compiler, g_array_index (found, PstWireField, i).bytes,
                                         scope, are_enums));
      pst_decoder_leave (compiler->text, pst_null ());
    }
  return types;
}

static void
read_file (Compiler *compiler, PstValue file)
{
  const char *package = get_string (compiler, file, FILE_PACKAGE).text;

  compiler->has_presence =
      read_presence (compiler, get (compiler, file, FILE_OPTIONS).bytes, FILE_FEATURES,
                     !g_str_equal (get_string (compiler, file, FILE_SYNTAX).text, "proto3"));
  compiler->pool->messages = read_types (compiler, file, FILE_MESSAGE, package, FALSE);
  read_types (compiler, file, FILE_ENUM, package, TRUE);
}

/* A name with no dot in front is looked for from the innermost scope outwards. */
static const PstProtoType *
resolve (const PstProtoPool *pool, const char *name, const char *scope)
{
  for (gsize length = *name == '.' ? 0 : strlen (scope); length > 0; length--)
    if (scope[length] == '.' || scope[length] == '\0')
      {
        g_autofree char *full = g_strdup_printf ("%.*s.%s", (int) length, scope, name);

        if (g_hash_table_contains (pool->types, full))
          return g_hash_table_lookup (pool->types, full);
      }
  return g_hash_table_lookup (pool->types, name + (*name == '.'));
}

static void
link_field (const Compiler *compiler, const PstProtoType *owner, PstProtoField *field)
{
  gboolean is_scalar = field->kind >= PST_PROTO_DOUBLE && field->kind <= PST_PROTO_SINT64
                       && field->kind != PST_PROTO_GROUP && field->kind != PST_PROTO_MESSAGE
                       && field->kind != PST_PROTO_ENUM;

  field->has_presence &= !owner->is_map_entry;
  field->repeated &= !owner->is_map_entry;
  if (is_scalar)
    return;
  field->type = resolve (compiler->pool, field->type_name, owner->name);
  if (field->type)
    field->kind = field->type->is_enum ? PST_PROTO_ENUM : PST_PROTO_MESSAGE;
  /* Such as descriptor.proto's, which stay as they are written. */
  else if (pst_proto_is_standard (field->type_name))
    {
      field->has_presence |= field->kind != PST_PROTO_ENUM;
      field->kind = field->kind == PST_PROTO_ENUM ? PST_PROTO_INT32 : PST_PROTO_BYTES;
    }
  else
    pst_decoder_fail (compiler->text,
                      _ ("it lacks the type “%s”, which %s uses; write it with --include_imports"),
                      field->type_name, owner->name);
}

/* Of an enum's aliases, the first is found. */
static int
compare_numbers (gconstpointer first, gconstpointer second)
{
  const PstProtoField *a = *(const PstProtoField *const *) first;
  const PstProtoField *b = *(const PstProtoField *const *) second;

  return a->number != b->number ? (a->number < b->number ? -1 : 1) : a < b ? -1 : a > b;
}

static void
link_type (gpointer name, gpointer value, gpointer data)
{
  const Compiler *compiler = data;
  PstProtoType *type = value;
  g_autoptr (GHashTable) names = pst_value_set_new ();
  g_autoptr (GHashTable) json_names = pst_value_set_new ();

  type->by_number = pst_arena_array (compiler->text->arena, const PstProtoField *, type->n_fields);
  for (guint i = 0; i < type->n_fields; i++)
    {
      type->by_number[i] = &type->fields[i];
      if (!type->is_enum)
        link_field (compiler, type, &type->fields[i]);
      if (!g_hash_table_add (names, &type->fields[i].name))
        pst_decoder_fail (compiler->text, _ ("%s has a name twice"), type->name);
      if (!g_hash_table_add (json_names, &type->fields[i].json_name))
        type->json_twin = &type->fields[i];
    }
  qsort (type->by_number, type->n_fields, sizeof (gpointer), compare_numbers);
}

const PstProtoField *
pst_proto_find_field (const PstProtoType *type, gint64 number)
{
  guint low = 0;

  for (guint high = type->n_fields; low < high;)
    if (type->by_number[(low + high) / 2]->number < number)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low < type->n_fields && type->by_number[low]->number == number ? type->by_number[low]
                                                                        : NULL;
}

/* By its full name, or by its last parts if no other ends so. */
static const PstProtoType *
find_message (const Compiler *compiler, const char *name)
{
  g_autofree const char **names =
      (const char **) g_hash_table_get_keys_as_array (compiler->pool->types, NULL);
  g_autofree char *ending = g_strconcat (".", name, NULL);
  const PstProtoType *found = resolve (compiler->pool, name, "");
  guint n_found = found != NULL;

  for (const char **other = found ? NULL : names; other && *other; other++)
    {
      const PstProtoType *type = g_hash_table_lookup (compiler->pool->types, *other);

      if (!type->is_built_in && g_str_has_suffix (*other, ending) && n_found++ == 0)
        found = type;
    }
  if (n_found == 1 && !found->is_enum)
    return found;

  const char *nearest = pst_nearest_name (name, names);

  if (n_found > 1)
    pst_decoder_fail (compiler->text, _ ("several messages are named “%s”; give the package"),
                      name);
  else if (nearest && n_found == 0)
    pst_decoder_fail (compiler->text, _ ("it has no message “%s”; did you mean “%s”?"), name,
                      nearest);
  else
    pst_decoder_fail (compiler->text, _ ("it has no message “%s”"), name);
  return NULL;
}

gconstpointer
pst_proto_compile (PstDecoder *text, const char *message)
{
  PstProtoPool *pool = pst_arena_new0 (text->arena, PstProtoPool, 1);
  Compiler compiler = { text, pool };
  g_autoptr (GArray) files =
      list_fields (&compiler, pst_bytes (text->at, pst_decoder_count_left (text)), SET_FILE);

  pool->types = pst_arena_adopt (text->arena, g_hash_table_new (g_str_hash, g_str_equal),
                                 (GDestroyNotify) g_hash_table_unref);
  for (guint i = 0; i < files->len; i++)
    read_file (&compiler, g_array_index (files, PstWireField, i).bytes);
  if (!pool->messages || (pool->messages->len == 0 && !message))
    pst_decoder_fail (text, _ ("it describes no message"));
  pst_proto_add_well_known (pool, text->arena);
  if (!text->fault)
    g_hash_table_foreach (pool->types, link_type, &compiler);
  if (!text->fault && message)
    pool->root = find_message (&compiler, message);
  return pool;
}
