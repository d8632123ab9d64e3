/* SPDX-License-Identifier: MIT */
#include "transform/functions/sql-time.h"

#include "transform/functions/sql.h"
#include "value/datetime.h"
#include "value/text.h"

PstValue
pst_call_fail_for (PstCall *call, PstValue value, const char *wanted)
{
  g_autofree char *given = pst_value_describe (value);

  return pst_call_fail (call, value, _ ("%s is not %s"), given, wanted);
}

PstValue
pst_call_fail_for_years (PstCall *call, PstValue value)
{
  return pst_call_fail (call, value, _ ("The time is outside the years 0000 to 9999"));
}

gboolean
pst_call_read_unit (PstCall *call, PstValue name, PstPeriod *period)
{
  if (!pst_period_from_unit (name, period))
    pst_call_fail_for (call, name, _ ("a unit of time such as “hour” or “month”"));
  return !pst_call_has_failed (call);
}

PstValue
pst_call_extract (PstCall *call, PstValue time, PstValue unit, const PstZone *zone)
{
  gint64 local = time.seconds + pst_zone_get_offset (zone, time.seconds);
  gint64 days = pst_floor_div (local, PST_SECONDS_PER_DAY);
  gint64 seconds = pst_floor_mod (local, PST_SECONDS_PER_DAY);
  PstCivilDate date = pst_civil_from_days (days);
  int week_year;
  int week = pst_week_of (days, PST_WEEKS_ISO, &week_year);
  const struct
  {
    const char *unit;
    gint64 value;
  } parts[] = {
    { "EPOCH", time.seconds },
    { "MILLISECOND", time.nanos / 1000000 },
    { "SECOND", seconds % 60 },
    { "MINUTE", seconds / 60 % 60 },
    { "HOUR", seconds / 3600 },
    { "DAY", date.day },
    { "DOW", pst_weekday (days) },
    { "ISODOW", pst_weekday (days) },
    { "DOY", days - pst_days_from_civil (date.year, 1, 1) + 1 },
    { "WEEK", week },
    { "MONTH", date.month },
    { "QUARTER", (date.month + 2) / 3 },
    { "YEAR", date.year },
    { "ISOYEAR", week_year },
    { "DECADE", date.year / 10 },
    { "CENTURY", (date.year + 99) / 100 },
    { "MILLENNIUM", (date.year + 999) / 1000 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    if (strlen (parts[i].unit) == unit.length
        && g_ascii_strncasecmp (parts[i].unit, unit.text, unit.length) == 0)
      return pst_integer (parts[i].value);
  return pst_call_fail_for (call, unit, _ ("a part of a time such as “hour” or “dow”"));
}

static PstValue
check_years (PstCall *call, PstValue result)
{
  return result.kind != PST_NULL ? result : pst_call_fail_for_years (call, call->args[0]);
}

static PstValue
run_date_trunc (PstCall *call)
{
  PstPeriod unit;

  return pst_call_read_unit (call, call->args[0], &unit)
             ? check_years (call, pst_period_round (call->args[1], unit, pst_null (),
                                                    pst_call_get_zone (call), FALSE))
             : pst_null ();
}

static PstValue
run_add_interval (PstCall *call)
{
  PstPeriod interval = { call->args[1].integer, 0, call->args[2].integer };

  return check_years (call, pst_period_add (call->args[0], interval, 1, pst_call_get_zone (call)));
}

static PstValue
run_extract (PstCall *call)
{
  return pst_call_extract (call, call->args[1], call->args[0], pst_call_get_zone (call));
}

#define TO_TIME PST_TYPE_TIMESTAMP, NULLS
#define TIME MOMENT ("time")
#define EXAMPLE_TIME "TIMESTAMP '2031-01-31 14:37:00'"

const PstFunction pst_sql_time_functions[] = {
  { "DATE_TRUNC",
    NULL,
    PST_IN_OCIENT,
    { TEXT ("unit"), TIME },
    TO_TIME,
    run_date_trunc,
    NULL,
    0,
    N_ ("Rounds a time down to a unit"),
    "DATE_TRUNC('quarter', " EXAMPLE_TIME ")",
    "\"2031-01-01T00:00:00.000Z\"" },
  { "INTERVAL",
    NULL,
    PST_IN_OCIENT,
    { TIME, WHOLE ("months"), WHOLE ("milliseconds") },
    TO_TIME | PST_OPERATOR,
    run_add_interval,
    NULL,
    0,
    N_ ("A duration to add to a time, or to subtract from it"),
    EXAMPLE_TIME " - INTERVAL '1 2:30' DAY TO MINUTE",
    "\"2031-01-30T12:07:00.000Z\"" },
  { "EXTRACT",
    NULL,
    PST_IN_OCIENT,
    { TEXT ("part"), TIME },
    PST_TYPE_BIGINT,
    NULLS,
    run_extract,
    NULL,
    0,
    N_ ("A part of a time; Monday is day 1 of the week"),
    "EXTRACT(CENTURY FROM " EXAMPLE_TIME ")",
    "21" },
  { 0 },
};
