/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "value/bind-private.h"
#include "value/number.h"
#include "value/text.h"

#define UUID_BYTES 16
#define UUID_CHARACTERS 36

static const char *
bind_boolean (const PstType *type, PstValue *value, PstArena *arena)
{
  /* In pairs, false first. */
  static const char *const words[] = { "false", "true", "f",   "t",  "no", "yes",
                                       "n",     "y",    "off", "on", "0",  "1" };
  gint64 integer;

  if (value->kind == PST_BOOLEAN)
    return NULL;
  if (pst_value_is_number (*value) && pst_number_to_integer (*value, &integer)
      && (integer == 0 || integer == 1))
    {
      *value = pst_boolean (integer == 1);
      return NULL;
    }
  for (guint i = 0; value->kind == PST_STRING && i < G_N_ELEMENTS (words); i++)
    if (pst_bind_is_word (pst_bind_trim (*value), words[i]))
      {
        *value = pst_boolean (i % 2 == 1);
        return NULL;
      }
  return _ ("it is none of true, false, t, f, yes, no, y, n, on, off, 1 and 0");
}

static const char *
bind_text (const PstType *type, PstValue *value, PstArena *arena)
{
  if (value->kind != PST_STRING)
    *value = pst_value_stringify (*value, arena);
  else if (G_UNLIKELY (value->flags & PST_VALUE_ADDRESS))
    *value = pst_string (value->text, value->length);
  return NULL;
}

static gboolean
decode_hex (const char *digits, gsize n_bytes, char *bytes)
{
  for (gsize i = 0; i < n_bytes; i++)
    {
      int high = g_ascii_xdigit_value (digits[2 * i]);
      int low = g_ascii_xdigit_value (digits[2 * i + 1]);

      if (high < 0 || low < 0)
        return FALSE;
      bytes[i] = (char) (high << 4 | low);
    }
  return TRUE;
}

static gboolean
parse_hex (PstValue text, PstArena *arena, PstValue *bytes)
{
  gsize prefix = text.length >= 2 && g_ascii_strncasecmp (text.text, "0x", 2) == 0 ? 2 : 0;
  gsize n_bytes = (text.length - prefix) / 2;
  char *decoded = pst_arena_alloc (arena, n_bytes);

  if (text.length % 2 != 0 || (n_bytes > 0 && !decode_hex (text.text + prefix, n_bytes, decoded)))
    return FALSE;
  *bytes = pst_bytes (decoded, n_bytes);
  return TRUE;
}

static const char *
bind_binary (const PstType *type, PstValue *value, PstArena *arena)
{
  if (value->kind != PST_BYTES
      && (value->kind != PST_STRING || !parse_hex (pst_bind_trim (*value), arena, value)))
    return _ ("it is neither bytes nor pairs of hex digits");
  if (type->kind == PST_TYPE_BINARY && type->precision > 0 && value->length != type->precision)
    return pst_arena_printf (arena, ngettext ("it has %u byte", "it has %u bytes", value->length),
                             value->length);
  return NULL;
}

static gboolean
uuid_has_dash_before (guint byte)
{
  return byte == 4 || byte == 6 || byte == 8 || byte == 10;
}

/* With all four dashes or none, and with or without braces. */
static gboolean
parse_uuid (PstValue text, char bytes[UUID_BYTES])
{
  const char *next;
  gboolean dashed;

  if (text.length > 2 && text.text[0] == '{' && text.text[text.length - 1] == '}')
    text = pst_string (text.text + 1, text.length - 2);
  dashed = text.length == UUID_CHARACTERS;
  if (!dashed && text.length != 2 * UUID_BYTES)
    return FALSE;

  next = text.text;
  for (guint i = 0; i < UUID_BYTES; i++, next += 2)
    {
      if (dashed && uuid_has_dash_before (i) && *next++ != '-')
        return FALSE;
      if (!decode_hex (next, 1, &bytes[i]))
        return FALSE;
    }
  return TRUE;
}

static const char *
bind_uuid (const PstType *type, PstValue *value, PstArena *arena)
{
  static const char digits[] = "0123456789abcdef";
  char bytes[UUID_BYTES];
  char *next;

  if (value->kind == PST_BYTES && value->length == UUID_BYTES)
    memcpy (bytes, value->text, UUID_BYTES);
  else if (value->kind != PST_STRING || !parse_uuid (pst_bind_trim (*value), bytes))
    return _ ("it is not 32 hex digits in groups of 8-4-4-4-12");

  next = pst_arena_alloc (arena, UUID_CHARACTERS);
  *value = pst_string (next, UUID_CHARACTERS);
  for (guint i = 0; i < UUID_BYTES; i++)
    {
      if (uuid_has_dash_before (i))
        *next++ = '-';
      *next++ = digits[(guchar) bytes[i] >> 4];
      *next++ = digits[(guchar) bytes[i] & 0xf];
    }
  return NULL;
}

/* NULL where every value fits as it is. */
static PstBinder *const binders[] = {
  [PST_TYPE_ANY] = NULL,
  [PST_TYPE_BOOLEAN] = bind_boolean,
  [PST_TYPE_TINYINT] = pst_bind_integer,
  [PST_TYPE_SMALLINT] = pst_bind_integer,
  [PST_TYPE_INT] = pst_bind_integer,
  [PST_TYPE_BIGINT] = pst_bind_integer,
  [PST_TYPE_DECIMAL] = pst_bind_decimal,
  [PST_TYPE_FLOAT] = pst_bind_real,
  [PST_TYPE_DOUBLE] = pst_bind_real,
  [PST_TYPE_VARCHAR] = bind_text,
  [PST_TYPE_VARBINARY] = bind_binary,
  [PST_TYPE_BINARY] = bind_binary,
  [PST_TYPE_DATE] = pst_bind_date,
  [PST_TYPE_TIME] = pst_bind_time,
  [PST_TYPE_TIMESTAMP] = pst_bind_timestamp,
  [PST_TYPE_UUID] = bind_uuid,
  [PST_TYPE_IPV4] = pst_bind_address,
  [PST_TYPE_IP] = pst_bind_address,
  [PST_TYPE_POINT] = pst_bind_geometry,
  [PST_TYPE_LINESTRING] = pst_bind_geometry,
  [PST_TYPE_POLYGON] = pst_bind_geometry,
  [PST_TYPE_JSON] = NULL,
  [PST_TYPE_ARRAY] = pst_bind_list,
  [PST_TYPE_TUPLE] = pst_bind_list,
};

static const char *
explain_misfit (const PstType *type, PstValue value, const char *why, PstArena *arena)
{
  g_autofree char *value_text = pst_value_describe (value);
  g_autofree char *type_text = pst_type_to_string (type);

  /* Translators: a value, a column's type and the reason. */
  return pst_arena_printf (arena, _ ("%s does not fit %s: %s"), value_text, type_text, why);
}

gboolean
pst_type_try_bind (const PstType *type, PstValue *value, PstArena *arena)
{
  PstBinder *binder = binders[type->kind];

  return !binder || !binder (type, value, arena);
}

gboolean
pst_type_bind (const PstType *type, PstValue value, PstArena *arena, PstValue *bound,
               const char **reason)
{
  PstBinder *binder = binders[pst_type_get_kind (type)];
  PstValue converted = value;
  const char *why = binder && value.kind != PST_NULL ? binder (type, &converted, arena) : NULL;

  if (G_UNLIKELY (why))
    {
      *reason = explain_misfit (type, value, why, arena);
      return FALSE;
    }
  *bound = pst_value_load (&converted);
  return TRUE;
}
