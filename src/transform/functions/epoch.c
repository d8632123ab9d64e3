/* SPDX-License-Identifier: MIT */
#include "transform/functions/epoch.h"

#include <glib/gi18n.h>

#include "value/arithmetic.h"
#include "value/datetime.h"
#include "value/number.h"
#include "value/text.h"

/* By way of its text a double becomes the decimal that it stands for, and 0.1 is exact. */
static gboolean
read_exact (PstValue count, PstArena *arena, PstValue *exact)
{
  *exact = count;
  if (count.kind == PST_INTEGER || count.kind == PST_DECIMAL)
    return TRUE;
  count = pst_value_stringify (count, arena);
  return pst_number_parse (count.text, count.length, arena, exact);
}

static gboolean
is_within_years (PstValue count, PstEpochUnit unit, PstArena *arena)
{
  return pst_number_compare (
             count, pst_timestamp_to_epoch (pst_timestamp (PST_MIN_SECONDS, 0), unit, arena))
             >= 0
         && pst_number_compare (
                count, pst_timestamp_to_epoch (pst_timestamp (PST_MAX_SECONDS + 1, 0), unit, arena))
                < 0;
}

/* FALSE if the count is finer than a nanosecond. */
static gboolean
split_decimal (PstValue count, PstEpochUnit unit, PstArena *arena, gint64 *seconds, gint64 *nanos)
{
  PstValue total, whole, rest;

  return pst_number_multiply (count, pst_integer (PST_NANOS_PER_SECOND / unit), arena, &total)
         && pst_number_round (total, -9, PST_ROUND_FLOOR, arena, &whole)
         && pst_number_subtract (total, whole, arena, &rest) && pst_number_to_integer (rest, nanos)
         && pst_number_divide (whole, pst_integer (PST_NANOS_PER_SECOND), arena, &whole)
         && pst_number_to_integer (whole, seconds);
}

static PstValue
fail_years (PstCall *call, PstValue count, PstEpochUnit unit)
{
  g_autofree char *given = pst_value_describe (count);

  return pst_call_fail (call, count,
                        _ ("%s %s since 1970 is outside the years 0000 to 9999; the number may "
                           "count a smaller unit"),
                        given,
                        unit == PST_EPOCH_SECONDS  ? "s"
                        : unit == PST_EPOCH_MILLIS ? "ms"
                        : unit == PST_EPOCH_MICROS ? "µs"
                                                   : "ns");
}

PstValue
pst_timestamp_from_epoch (PstCall *call, PstValue count, PstEpochUnit unit)
{
  gint64 seconds, nanos;
  PstValue exact;

  if (!read_exact (count, call->arena, &exact))
    return pst_call_fail (call, count, _ ("Expected a number, or text that is one"));
  if (exact.kind == PST_INTEGER)
    {
      seconds = pst_floor_div (exact.integer, unit);
      nanos = pst_floor_mod (exact.integer, unit) * (PST_NANOS_PER_SECOND / unit);
      if (seconds < PST_MIN_SECONDS || seconds > PST_MAX_SECONDS)
        return fail_years (call, count, unit);
    }
  else if (!is_within_years (exact, unit, call->arena))
    return fail_years (call, count, unit);
  else if (!split_decimal (exact, unit, call->arena, &seconds, &nanos))
    return pst_call_fail (call, count, _ ("The time is finer than a nanosecond"));
  return pst_timestamp (seconds, (guint32) nanos);
}

PstValue
pst_timestamp_to_epoch (PstValue timestamp, PstEpochUnit unit, PstArena *arena)
{
  PstValue fraction = pst_integer (timestamp.nanos / (PST_NANOS_PER_SECOND / unit));
  PstValue count;

  /* Neither can fail: the result has under 30 digits. */
  pst_number_multiply (pst_integer (timestamp.seconds), pst_integer (unit), arena, &count);
  pst_number_add (count, fraction, arena, &count);
  return count;
}

PstValue
pst_run_truncate_time (PstCall *call)
{
  PstValue time = call->args[0];
  gint64 digits = call->args[1].integer, step = 1;
  const char *reason;

  if (digits < 0 || digits > 9)
    return pst_call_fail (call, call->args[1],
                          _ ("a second has from 0 to 9 digits after the point"));
  if (time.kind != PST_TIME
      && !(time.kind == PST_STRING
           && pst_type_bind (pst_type_simple (PST_TYPE_TIME), time, call->arena, &time, &reason))
      && !pst_type_bind (pst_type_simple (PST_TYPE_TIMESTAMP), time, call->arena, &time, &reason))
    return pst_call_fail (call, time, "%s", reason);
  while (digits++ < 9)
    step *= 10;
  if (time.kind == PST_TIME)
    time.nanos_of_day -= time.nanos_of_day % step;
  else
    time.nanos -= (guint32) (time.nanos % step);
  return time;
}
