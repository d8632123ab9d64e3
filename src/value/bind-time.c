/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "value/arithmetic.h"
#include "value/bind-private.h"
#include "value/datetime.h"
#include "value/number.h"

#define NANOS_PER_MILLI 1000000

/* Text of other lengths is as likely to be seconds, or a date with no dashes. */
#define MILLIS_TEXT_LENGTH 13
#define MAX_ZONE_NAME 40

static const char *
convert_millis (PstValue *value, PstArena *arena)
{
  PstValue whole, fraction;
  gint64 millis, nanos = 0;

  if (pst_number_compare (*value, pst_integer (PST_MIN_SECONDS * 1000)) < 0
      || pst_number_compare (*value, pst_integer ((PST_MAX_SECONDS + 1) * 1000)) >= 0)
    return _ ("as milliseconds since 1970 it is outside the years 0 to 9999");

  if (!pst_number_to_integer (*value, &millis))
    {
      /* So that a double is split as the decimal that it stands for. */
      pst_bind_decimal (pst_type_simple (PST_TYPE_DECIMAL), value, arena);
      if (!pst_number_round (*value, 0, PST_ROUND_FLOOR, arena, &whole)
          || !pst_number_to_integer (whole, &millis)
          || !pst_number_subtract (*value, whole, arena, &fraction)
          || !pst_number_multiply (fraction, pst_integer (NANOS_PER_MILLI), arena, &fraction)
          || !pst_number_to_integer (fraction, &nanos))
        return _ ("as milliseconds it is finer than a nanosecond");
    }

  *value = pst_timestamp_from_millis (millis);
  value->nanos += (guint32) nanos;
  return NULL;
}

static gboolean
looks_like_millis (PstValue text)
{
  guint n_digits = 0;

  while (n_digits < text.length && g_ascii_isdigit (text.text[n_digits]))
    n_digits++;
  return n_digits == text.length && n_digits == MILLIS_TEXT_LENGTH;
}

static const char *
describe_accepted_forms (const PstType *type)
{
  if (type->kind == PST_TYPE_DATE)
    return _ ("it is not a real date written as 2031-05-09");
  return _ (
      "it is neither a real time written as 2031-05-09T14:30:00Z nor milliseconds since 1970");
}

/* A name such as PST or IST stands for several zones. */
G_GNUC_NO_INLINE static const char *
explain_unread_time (const PstType *type, PstValue text, PstArena *arena)
{
  const char *space = text.length > 0 ? memrchr (text.text, ' ', text.length) : NULL;
  const char *end = text.text + text.length;

  if (!space || !g_ascii_isalpha (space[1]) || end - space > MAX_ZONE_NAME
      || !pst_timestamp_parse_iso (text.text, (gsize) (space - text.text), &(PstValue){ 0 }))
    return describe_accepted_forms (type);
  return pst_arena_printf (arena,
                           _ ("“%.*s” follows the time, where only an offset such as -08:00 can; a "
                              "pattern can read the name of a zone"),
                           (int) (end - space - 1), space + 1);
}

/* `2031:05:09`, as Ocient takes it and cameras write it. */
G_GNUC_NO_INLINE static gboolean
parse_with_colons (PstValue text, PstArena *arena, PstValue *timestamp)
{
  if (text.length < strlen ("2031:05:09") || text.text[4] != ':' || text.text[7] != ':')
    return FALSE;

  char *dashed = pst_arena_memdup (arena, text.text, text.length);

  dashed[4] = dashed[7] = '-';
  return pst_timestamp_parse_iso (dashed, text.length, timestamp);
}

const char *
pst_bind_timestamp (const PstType *type, PstValue *value, PstArena *arena)
{
  if (value->kind == PST_STRING)
    {
      PstValue text = pst_bind_trim (*value);

      if (looks_like_millis (text))
        pst_number_parse (text.text, text.length, arena, value);
      else if (!pst_timestamp_parse_iso (text.text, text.length, value)
               && !parse_with_colons (text, arena, value))
        return explain_unread_time (type, text, arena);
    }

  if (pst_value_is_number (*value))
    return convert_millis (value, arena);
  if (value->kind == PST_DATE)
    *value = pst_timestamp (value->days * PST_SECONDS_PER_DAY, 0);
  return value->kind == PST_TIMESTAMP ? NULL : describe_accepted_forms (type);
}

static const char *
explain_time_of_day (PstValue given, PstValue timestamp, PstArena *arena)
{
  char text[PST_TIME_TEXT_SIZE];

  if (!pst_value_is_number (given)
      && !(given.kind == PST_STRING && looks_like_millis (pst_bind_trim (given))))
    return _ ("it is not midnight UTC, so its time of day would be lost");
  pst_time_format_iso (timestamp, text);
  return pst_arena_printf (
      arena,
      _ ("a number is read as milliseconds since 1970, which gives %s, and that is not midnight"),
      text);
}

const char *
pst_bind_date (const PstType *type, PstValue *value, PstArena *arena)
{
  PstValue given = *value;
  const char *why = pst_bind_timestamp (type, value, arena);

  if (why)
    return why;
  if (value->nanos != 0 || value->seconds % PST_SECONDS_PER_DAY != 0)
    return explain_time_of_day (given, *value, arena);
  *value = pst_timestamp_get_date (*value);
  return NULL;
}

const char *
pst_bind_time (const PstType *type, PstValue *value, PstArena *arena)
{
  if (value->kind == PST_TIME)
    return NULL;
  if (value->kind == PST_TIMESTAMP || value->kind == PST_DATE)
    return _ ("its date would be lost");

  if (value->kind == PST_STRING)
    {
      PstValue text = pst_bind_trim (*value);

      if (pst_time_parse_iso (text.text, text.length, value))
        return NULL;
    }
  else if (pst_value_is_number (*value) && !convert_millis (value, arena) && value->seconds >= 0
           && value->seconds < PST_SECONDS_PER_DAY)
    {
      *value = pst_timestamp_get_time (*value);
      return NULL;
    }
  return _ ("it is neither a time of day written as 14:30:00 nor milliseconds since midnight");
}
