/* SPDX-License-Identifier: MIT */
#include "value/period.h"

#include "value/datetime.h"

#define MILLIS_PER_DAY (PST_SECONDS_PER_DAY * 1000)
#define AVERAGE_MILLIS_PER_MONTH 2629746000.0
#define MAX_COUNT 999999999

static gboolean
add_part (PstPeriod *period, char unit, gboolean in_time, gint64 count)
{
  if (in_time)
    period->millis += count * (unit == 'H' ? 3600000 : unit == 'M' ? 60000 : 1000);
  else if (unit == 'Y' || unit == 'M')
    period->months += count * (unit == 'Y' ? 12 : 1);
  else
    period->days += count * (unit == 'W' ? 7 : 1);
  period->in_weeks |= unit == 'W' && count != 0;
  return ABS (count) <= MAX_COUNT;
}

gboolean
pst_period_parse (PstValue text, PstPeriod *period)
{
  g_autofree char *upper = g_ascii_strup (text.text, text.length);
  const char *units = "YMWD";
  gboolean in_time = FALSE;

  *period = (PstPeriod){ 0 };
  if (strlen (upper) != text.length || upper[0] != 'P' || !g_ascii_isalpha (upper[text.length - 1])
      || strchr ("PT", upper[text.length - 1]))
    return FALSE;
  for (char *at = upper + 1; *at; at++)
    {
      int sign = *at == '-' ? -1 : 1;

      if (*at == 'T' && !in_time)
        {
          in_time = TRUE;
          units = "HMS";
          continue;
        }
      if (!g_ascii_isdigit (at[sign < 0]))
        return FALSE;

      gint64 count = g_ascii_strtoll (at, &at, 10);
      gboolean has_fraction = *at == '.';

      for (gint64 worth = 100; has_fraction && g_ascii_isdigit (*++at); worth /= 10)
        period->millis += sign * worth * (*at - '0');
      if (!*at || !strchr (units, *at) || (has_fraction && *at != 'S')
          || !add_part (period, *at, in_time, CLAMP (count, -G_MAXINT, G_MAXINT)))
        return FALSE;
      units = strchr (units, *at) + 1;
    }
  return TRUE;
}

const char *
pst_period_name_unit (PstValue name)
{
  static const char *const units[][2] = {
    { "millisecond", "PT0.001S" },
    { "second", "PT1S" },
    { "minute", "PT1M" },
    { "hour", "PT1H" },
    { "day", "P1D" },
    { "week", "P1W" },
    { "month", "P1M" },
    { "quarter", "P3M" },
    { "year", "P1Y" },
    { "decade", "P10Y" },
    { "century", "P100Y" },
    { "millennium", "P1000Y" },
  };
  gsize length =
      name.length - (name.length > 0 && g_ascii_tolower (name.text[name.length - 1]) == 's');

  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    if (strlen (units[i][0]) == length && g_ascii_strncasecmp (units[i][0], name.text, length) == 0)
      return units[i][1];
  return NULL;
}

gboolean
pst_period_from_unit (PstValue name, PstPeriod *period)
{
  const char *text = pst_period_name_unit (name);

  return text && pst_period_parse (pst_cstring (text), period);
}

static double
get_average_millis (PstPeriod period)
{
  return (double) period.months * AVERAGE_MILLIS_PER_MONTH + (double) period.days * MILLIS_PER_DAY
         + (double) period.millis;
}

static gint64
add_on_calendar (gint64 seconds, gint64 months, gint64 days, const PstZone *zone)
{
  int offset = pst_zone_get_offset (zone, seconds);
  gint64 local = seconds + offset;
  PstCivilDate date = pst_civil_from_days (pst_floor_div (local, PST_SECONDS_PER_DAY));
  gint64 month_count = (gint64) date.year * 12 + date.month - 1 + months;
  int year = (int) pst_floor_div (month_count, 12);
  int month = (int) pst_floor_mod (month_count, 12) + 1;

  days += pst_days_from_civil (year, month, MIN (date.day, pst_days_in_month (year, month)));
  return pst_zone_to_utc (zone,
                          days * PST_SECONDS_PER_DAY + pst_floor_mod (local, PST_SECONDS_PER_DAY));
}

/* With no check of the years. The caller keeps the distance within a few times their span. */
static PstValue
add (PstValue timestamp, PstPeriod period, gint64 times, const PstZone *zone)
{
  gint64 seconds = timestamp.seconds;
  gint64 millis = period.millis * times;
  gint64 nanos = timestamp.nanos + pst_floor_mod (millis, 1000) * 1000000;

  if (times != 0 && (period.months != 0 || period.days != 0))
    seconds = add_on_calendar (seconds, period.months * times, period.days * times, zone);
  return pst_timestamp (seconds + pst_floor_div (millis, 1000) + nanos / PST_NANOS_PER_SECOND,
                        (guint32) (nanos % PST_NANOS_PER_SECOND));
}

static PstValue
check_years (PstValue timestamp)
{
  return timestamp.seconds >= PST_MIN_SECONDS && timestamp.seconds <= PST_MAX_SECONDS ? timestamp
                                                                                      : pst_null ();
}

static gboolean
is_too_far (PstPeriod period, double times)
{
  PstPeriod magnitude = { ABS (period.months), ABS (period.days), ABS (period.millis) };

  return get_average_millis (magnitude) * ABS (times)
         > 2000.0 * (PST_MAX_SECONDS - PST_MIN_SECONDS);
}

PstValue
pst_period_add (PstValue timestamp, PstPeriod period, gint64 times, const PstZone *zone)
{
  return is_too_far (period, (double) times) ? pst_null ()
                                             : check_years (add (timestamp, period, times, zone));
}

/* The greatest count of periods that does not pass `to`. */
static gint64
count_down (PstValue from, PstValue to, PstPeriod period, const PstZone *zone)
{
  gint64 count = (gint64) ((double) (pst_timestamp_to_millis (to) - pst_timestamp_to_millis (from))
                           / get_average_millis (period));

  while (pst_value_compare (add (from, period, count, zone), to) > 0)
    count--;
  while (pst_value_compare (add (from, period, count + 1, zone), to) <= 0)
    count++;
  return count;
}

static PstValue
find_origin (PstValue timestamp, PstPeriod period, const PstZone *zone)
{
  const gint64 first_monday = -3;

  /* Within the hour, edges follow the clock as it is now. */
  if (period.months == 0 && period.days == 0 && period.millis <= 3600000)
    return pst_timestamp (-pst_zone_get_offset (zone, timestamp.seconds), 0);
  return pst_timestamp (pst_zone_to_utc (zone, period.in_weeks && period.days == 7
                                                   ? first_monday * PST_SECONDS_PER_DAY
                                                   : 0),
                        0);
}

PstValue
pst_period_round (PstValue timestamp, PstPeriod period, PstValue origin, const PstZone *zone,
                  gboolean up)
{
  if (is_too_far (period, 1))
    return pst_null ();
  if (origin.kind == PST_NULL)
    origin = find_origin (timestamp, period, zone);

  gint64 count = count_down (origin, timestamp, period, zone);
  PstValue edge = add (origin, period, count, zone);

  return check_years (
      up && !pst_value_equal (edge, timestamp) ? add (origin, period, count + 1, zone) : edge);
}

gint64
pst_period_count (PstValue from, PstValue to, PstPeriod period, const PstZone *zone)
{
  return pst_value_compare (from, to) <= 0 ? count_down (from, to, period, zone)
                                           : -count_down (to, from, period, zone);
}
