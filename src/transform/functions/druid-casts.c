/* SPDX-License-Identifier: MIT */
/* Druid has longs, floats, doubles, strings and arrays. A multi-value string is held as an array,
 * and a time as a timestamp of whole milliseconds. The front end gives each call its type. */

#include <math.h>

#include "transform/difference.h"
#include "transform/functions/characters.h"
#include "transform/functions/sql.h"
#include "value/datetime.h"
#include "value/number.h"
#include "value/period.h"
#include "value/text.h"

#define MILLIS_PER_DAY 86400000
#define NANOS_PER_MILLI 1000000

gint64
pst_druid_truncate (double real)
{
  if (isnan (real))
    return 0;
  return real >= 0x1p63 ? G_MAXINT64 : real <= -0x1p63 ? G_MININT64 : (gint64) real;
}

static gboolean
is_word (PstValue text, const char *word)
{
  return text.length == strlen (word) && g_ascii_strncasecmp (text.text, word, text.length) == 0;
}

PstValue
pst_druid_to_number (PstValue value, PstArena *arena)
{
  gint64 integer;

  if (value.kind == PST_BOOLEAN)
    return pst_integer (value.boolean);
  if (value.kind == PST_TIMESTAMP)
    return pst_integer (pst_timestamp_to_millis (value));
  if (value.kind == PST_DATE || value.kind == PST_TIME)
    return pst_integer (value.kind == PST_DATE ? value.days * MILLIS_PER_DAY
                                               : value.nanos_of_day / NANOS_PER_MILLI);
  if (value.kind == PST_STRING && (is_word (value, "true") || is_word (value, "false")))
    return pst_integer (is_word (value, "true"));
  if (value.kind == PST_STRING && !pst_number_parse (value.text, value.length, arena, &value))
    return pst_null ();
  if (value.kind != PST_DECIMAL)
    return pst_value_is_number (value) ? value : pst_null ();
  for (guint i = 0; i < value.length; i++)
    if (strchr (".eE", value.text[i]))
      return pst_double (pst_number_to_double (value));
  return pst_number_to_integer (value, &integer) ? pst_integer (integer)
                                                 : pst_double (pst_number_to_double (value));
}

/* As Java writes it: plain from 0.001 to under 10,000,000, and always with a fraction. */
static PstValue
write_double (double real, gboolean single, PstArena *arena)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  char format[8];
  int places = 0;

  if (!isfinite (real))
    return pst_cstring (isnan (real) ? "NaN" : real > 0 ? "Infinity" : "-Infinity");
  for (;; places++)
    {
      g_snprintf (format, sizeof format, "%%.%de", places);

      double read_back = g_ascii_strtod (g_ascii_formatd (text, sizeof text, format, real), NULL);

      if (single ? (float) read_back == (float) real : read_back == real)
        break;
    }

  char *e = strchr (text, 'e');
  int exponent = (int) g_ascii_strtoll (e + 1, NULL, 10);

  if (exponent < -3 || exponent >= 7)
    return pst_cstring (pst_arena_printf (arena, "%.*s%sE%d", (int) (e - text), text,
                                          places == 0 ? ".0" : "", exponent));
  g_snprintf (format, sizeof format, "%%.%df", MAX (places - exponent, 1));
  return pst_cstring (pst_arena_strdup (
      arena, g_ascii_formatd (text, sizeof text, format, g_ascii_strtod (text, NULL))));
}

PstValue
pst_druid_to_text (PstValue value, PstArena *arena)
{
  if (value.kind == PST_DECIMAL)
    value = pst_druid_to_number (value, arena);
  if (value.kind == PST_DOUBLE)
    return write_double (value.real, (value.flags & PST_VALUE_SINGLE) != 0, arena);
  return value.kind == PST_NULL ? value : pst_value_stringify (value, arena);
}

PstValue
pst_druid_parse_time (PstValue text, const PstZone *zone)
{
  char whole[] = "0000-01-01";
  int offset = G_MAXINT;
  PstValue time;

  /* A year, or a year and a month, is a time too. */
  if (text.length == strlen ("2031") || text.length == strlen ("2031-05"))
    text = pst_string (memcpy (whole, text.text, text.length), strlen (whole));
  if (!pst_timestamp_parse_iso_local (text.text, text.length, &time, &offset))
    return pst_null ();
  time.seconds = offset != G_MAXINT ? time.seconds - offset : pst_zone_to_utc (zone, time.seconds);
  return pst_period_add (pst_timestamp (time.seconds, time.nanos / 1000000 * 1000000),
                         (PstPeriod){ 0 }, 0, zone);
}

static PstValue
cast_to_time (PstCall *call, PstValue value, PstTypeKind kind)
{
  const PstZone *zone = pst_call_get_zone (call);
  PstValue number = pst_druid_to_number (value, call->arena);

  if (value.kind == PST_STRING)
    value = pst_druid_parse_time (value, zone);
  else if (number.kind != PST_NULL)
    value = pst_period_add (
        pst_timestamp (0, 0), (PstPeriod){ .millis = 1 },
        number.kind == PST_DOUBLE ? pst_druid_truncate (number.real) : number.integer, zone);
  if (value.kind != PST_TIMESTAMP)
    return pst_null ();
  return kind == PST_TYPE_DATE
             ? pst_period_round (value, (PstPeriod){ .days = 1 }, pst_null (), zone, FALSE)
             : value;
}

static PstValue
cast_to_text (PstCall *call, PstValue value)
{
  char text[PST_TIME_TEXT_SIZE];
  gboolean is_date = pst_type_get_kind (call->expr->operands[0]->type) == PST_TYPE_DATE;

  if (value.kind != PST_TIMESTAMP)
    return value.kind == PST_OBJECT ? pst_call_stringify (call, value)
                                    : pst_druid_to_text (value, call->arena);
  value.seconds += pst_zone_get_offset (pst_call_get_zone (call), value.seconds);
  pst_time_format_iso (value, text);
  return pst_string_copy (call->arena, g_strdelimit (text, "T", ' '),
                          strlen (is_date ? "2031-05-09" : "2031-05-09 14:30:00"));
}

static PstValue
cast_items (PstCall *call, PstValue value, const PstType *type)
{
  PstValue array = value.kind == PST_ARRAY ? value : pst_array (&value, 1);
  PstValue *items = pst_arena_array (call->arena, PstValue, array.length);

  for (guint i = 0; i < array.length; i++)
    items[i] = pst_druid_cast (call, array.items[i], type);
  return pst_array (items, array.length);
}

PstValue
pst_druid_cast (PstCall *call, PstValue value, const PstType *type)
{
  PstTypeKind kind = pst_type_get_kind (type);

  if (value.kind == PST_NULL || kind == PST_TYPE_ANY || kind == PST_TYPE_JSON)
    return value;
  if (kind == PST_TYPE_ARRAY || (kind == PST_TYPE_VARCHAR && value.kind == PST_ARRAY))
    return cast_items (call, value, kind == PST_TYPE_ARRAY ? type->elements[0] : type);
  if (kind == PST_TYPE_VARCHAR)
    return cast_to_text (call, value);
  if (kind == PST_TYPE_TIMESTAMP || kind == PST_TYPE_DATE)
    return cast_to_time (call, value, kind);
  value = pst_druid_to_number (
      value.kind == PST_ARRAY && value.length == 1 ? value.items[0] : value, call->arena);
  if (value.kind == PST_NULL)
    return value;
  if (kind == PST_TYPE_BOOLEAN)
    return pst_boolean (pst_number_to_double (value) > 0);
  if (kind == PST_TYPE_BIGINT)
    return value.kind == PST_DOUBLE ? pst_integer (pst_druid_truncate (value.real)) : value;
  if (kind == PST_TYPE_FLOAT)
    return (PstValue){ .kind = PST_DOUBLE,
                       .flags = PST_VALUE_SINGLE,
                       .real = (float) pst_number_to_double (value) };
  return pst_double (pst_number_to_double (value));
}

/* A multi-value string is a list only if it has several values. */
static PstValue
unwrap_values (PstValue value, const PstType *type)
{
  if (value.kind != PST_ARRAY || value.length > 1 || pst_type_get_kind (type) != PST_TYPE_VARCHAR)
    return value;
  return value.length > 0 ? value.items[0] : pst_null ();
}

static PstValue
run_cast (PstCall *call)
{
  PstValue value = call->args[0];

  if ((call->expr->flags & PST_EXPR_TELLS_TEXT) && value.kind == PST_STRING)
    return pst_boolean (is_word (value, "true"));
  if (pst_type_get_kind (call->expr->operands[0]->type) == PST_TYPE_JSON)
    value = unwrap_values (value, call->expr->type);
  return pst_druid_cast (call, value, call->expr->type);
}

/* Druid would make it NULL, or a parse error, or wrap it. We never load it. */
static gboolean
check_number (PstCall *call, PstValue value, const PstType *type)
{
  PstValue number = pst_druid_to_number (value, call->arena);

  if (value.kind == PST_ARRAY && type->kind == PST_TYPE_ARRAY)
    {
      for (guint i = 0; i < value.length; i++)
        if (!check_number (call, value.items[i], type->elements[0]))
          return FALSE;
      return TRUE;
    }
  type = type->kind == PST_TYPE_ARRAY ? type->elements[0] : type;
  if (value.kind == PST_NULL || type->kind == PST_TYPE_VARCHAR || type->kind == PST_TYPE_JSON
      || number.kind == PST_INTEGER
      || (number.kind == PST_DOUBLE
          && (type->kind != PST_TYPE_BIGINT || fabs (number.real) < 0x1p63)))
    return TRUE;

  g_autofree char *given = pst_value_describe (value);
  g_autofree char *wanted = pst_type_to_string (type);

  PST_DIFFERS (call->evaluator, call->expr,
               _ ("Druid would store NULL or another number for %s, where the record fails here"),
               given);
  pst_call_fail (call, value, _ ("%s does not fit a column declared as %s"), given, wanted);
  return FALSE;
}

/* The second argument splits a cell into several values. */
static PstValue
run_read (PstCall *call)
{
  const PstType *type = call->expr->type;
  PstValue value = call->args[0];

  if (call->n_args > 1 && value.kind == PST_STRING && pst_text_find (value, call->args[1], 0) >= 0)
    value = pst_text_split (value, call->args[1], call);
  value = unwrap_values (value, type);
  /* Druid reads a Parquet timestamp or date as its milliseconds. */
  if (value.kind == PST_TIMESTAMP || value.kind == PST_DATE || value.kind == PST_TIME)
    value = pst_druid_to_number (value, call->arena);
  return check_number (call, value, type) ? pst_druid_cast (call, value, type) : pst_null ();
}

static PstValue
run_parse_long (PstCall *call)
{
  g_autofree char *text = g_strndup (call->args[0].text, call->args[0].length);
  gint64 radix = call->n_args > 1 ? call->args[1].integer : 10;
  gint64 integer;

  if (radix < 2 || radix > 36 || strlen (text) != call->args[0].length
      || !g_ascii_string_to_signed (
          text + (radix == 16 && g_ascii_strncasecmp (text, "0x", 2) == 0 ? 2 : 0), (guint) radix,
          G_MININT64, G_MAXINT64, &integer, NULL))
    return pst_null ();
  return pst_integer (integer);
}

static PstValue
run_decode_base64 (PstCall *call)
{
  g_autofree char *padded =
      g_strdup_printf ("%.*s%s", (int) call->args[0].length, call->args[0].text,
                       &"==="[(call->args[0].length + 3) % 4]);
  gsize length = 0;

  if (!g_regex_match_simple ("^[A-Za-z0-9+/]*={0,2}$", padded, G_REGEX_DOLLAR_ENDONLY, 0))
    return pst_call_fail (call, call->args[0], _ ("the text is not Base64"));
  if (*padded)
    g_base64_decode_inplace (padded, &length);
  if (pst_text_is_utf8 (padded, length))
    return pst_string_copy (call->arena, padded, length);
  return pst_cstring (
      pst_arena_adopt (call->arena, g_utf8_make_valid (padded, (gssize) length), g_free));
}

const PstFunction pst_druid_cast_functions[] = {
  { "CAST",
    NULL,
    PST_IN_DRUID,
    { ANY ("value") },
    PST_TYPE_ANY,
    NULLS | PST_OPERATOR,
    run_cast,
    NULL,
    0,
    N_ ("Converts to a type; NULL if that cannot be done"),
    "CAST(2500000000.0 AS VARCHAR) || CAST('3.9' AS BIGINT)",
    "\"2.5E93\"" },
  { "EXTERN",
    NULL,
    PST_IN_DRUID,
    { ANY ("field"), ANY ("list delimiter", PST_OPTIONAL) },
    PST_TYPE_ANY,
    NULLS | PST_OPERATOR,
    run_read,
    NULL,
    0,
    N_ ("Reads each field as its declared type; one that the record lacks is NULL"),
    "absent",
    "null" },
  { "PARSE_LONG",
    NULL,
    PST_IN_DRUID,
    { TEXT ("text"), WHOLE ("radix", PST_OPTIONAL) },
    PST_TYPE_BIGINT,
    NULLS,
    run_parse_long,
    NULL,
    0,
    N_ ("Reads an integer; NULL if there is none"),
    "PARSE_LONG('ff', 16)",
    "255" },
  { "DECODE_BASE64_UTF8",
    NULL,
    PST_IN_DRUID,
    { TEXT ("text") },
    PST_TYPE_VARCHAR,
    NULLS,
    run_decode_base64,
    NULL,
    0,
    N_ ("Decodes Base64 into text"),
    "DECODE_BASE64_UTF8('w6Vz')",
    "\"ås\"" },
  { 0 },
};
