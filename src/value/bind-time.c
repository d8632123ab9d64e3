/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "value/arithmetic.h"
#include "value/bind-private.h"
#include "value/datetime.h"
#include "value/number.h"

#define SECONDS_PER_DAY 86400
#define NANOS_PER_MILLI 1000000
#define NANOS_PER_SECOND 1000000000

/* The years 1 to 9999. A count beyond them is almost surely in a finer unit. */
#define MIN_MILLIS G_GINT64_CONSTANT (-62135596800000)
#define MAX_MILLIS G_GINT64_CONSTANT (253402300799999)

/* Text of other lengths is as likely to be seconds, or a date with no dashes. */
#define MILLIS_TEXT_LENGTH 13

static const char *
convert_millis (PstValue *value, PstArena *arena)
{
  PstValue whole, fraction;
  gint64 millis, nanos = 0;

  if (pst_number_compare (*value, pst_integer (MIN_MILLIS)) < 0
      || pst_number_compare (*value, pst_integer (MAX_MILLIS + 1)) >= 0)
    return _("as milliseconds since 1970 it is outside the years 1 to 9999");

  if (!pst_number_to_integer (*value, &millis))
    {
      /* So that a double is split as the decimal that it stands for. */
      pst_bind_decimal (pst_type_simple (PST_TYPE_DECIMAL), value, arena);
      if (!pst_number_round (*value, 0, PST_ROUND_FLOOR, arena, &whole)
          || !pst_number_to_integer (whole, &millis)
          || !pst_number_subtract (*value, whole, arena, &fraction)
          || !pst_number_multiply (fraction, pst_integer (NANOS_PER_MILLI), arena, &fraction)
          || !pst_number_to_integer (fraction, &nanos))
        return _("as milliseconds it is finer than a nanosecond");
    }

  *value = pst_timestamp_from_millis (millis);
  value->nanos += (guint32) nanos;
  return NULL;
}

static gboolean
is_made_of (PstValue text, const char *characters)
{
  for (guint i = 0; i < text.length; i++)
    if (text.text[i] == '\0' || !strchr (characters, text.text[i]))
      return FALSE;
  return text.length > 0;
}

static const char *
describe_accepted_forms (const PstType *type)
{
  if (type->kind == PST_TYPE_DATE)
    return _("it is not a real date written as 2031-05-09");
  return _("it is neither a real time written as 2031-05-09T14:30:00Z nor milliseconds since 1970");
}

const char *
pst_bind_timestamp (const PstType *type, PstValue *value, PstArena *arena)
{
  if (value->kind == PST_STRING)
    {
      PstValue text = pst_bind_trim (*value);

      if (text.length == MILLIS_TEXT_LENGTH && is_made_of (text, "0123456789"))
        pst_number_parse (text.text, text.length, arena, value);
      else if (!pst_timestamp_parse_iso (text.text, text.length, value))
        return describe_accepted_forms (type);
    }

  if (pst_value_is_number (*value))
    return convert_millis (value, arena);
  if (value->kind == PST_DATE)
    *value = pst_timestamp (value->days * SECONDS_PER_DAY, 0);
  return value->kind == PST_TIMESTAMP ? NULL : describe_accepted_forms (type);
}

const char *
pst_bind_date (const PstType *type, PstValue *value, PstArena *arena)
{
  const char *why = pst_bind_timestamp (type, value, arena);

  if (why)
    return why;
  if (value->nanos != 0 || value->seconds % SECONDS_PER_DAY != 0)
    return _("it is not midnight UTC, so its time of day would be lost");
  *value = pst_date (value->seconds / SECONDS_PER_DAY);
  return NULL;
}

/* As that time on the first day of 1970. */
static gboolean
parse_time_of_day (PstValue text, PstArena *arena, PstValue *timestamp)
{
  static const char day[] = "1970-01-01T";
  char *whole;

  if (!is_made_of (text, "0123456789:.") || !memchr (text.text, ':', text.length))
    return FALSE;
  whole = pst_arena_printf (arena, "%s%.*s", day, (int) text.length, text.text);
  return pst_timestamp_parse_iso (whole, strlen (whole), timestamp);
}

const char *
pst_bind_time (const PstType *type, PstValue *value, PstArena *arena)
{
  gboolean is_read;

  if (value->kind == PST_TIME)
    return NULL;
  if (value->kind == PST_TIMESTAMP || value->kind == PST_DATE)
    return _("its date would be lost");

  if (value->kind == PST_STRING)
    is_read = parse_time_of_day (pst_bind_trim (*value), arena, value);
  else
    is_read = pst_value_is_number (*value) && !convert_millis (value, arena);
  if (!is_read || value->seconds < 0 || value->seconds >= SECONDS_PER_DAY)
    return _("it is neither a time of day written as 14:30:00 nor milliseconds since midnight");

  *value = pst_time (value->seconds * NANOS_PER_SECOND + value->nanos);
  return NULL;
}
