/* SPDX-License-Identifier: MIT */
#include "transform/functions/epoch.h"
#include "transform/functions/sql.h"
#include "value/period.h"
#include "value/text.h"
#include "value/time-pattern.h"

#define ISO_PATTERN "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"

static PstValue
fail_for (PstCall *call, PstValue value, const char *wanted)
{
  g_autofree char *given = pst_value_describe (value);

  return pst_call_fail (call, value, _ ("%s is not %s"), given, wanted);
}

static gboolean
is_given (const PstCall *call, guint index)
{
  return index < call->n_args && call->args[index].kind != PST_NULL;
}

/* These three return FALSE after failing the call. */
static gboolean
read_zone (PstCall *call, guint index, PstZone *zone)
{
  *zone = *pst_call_get_zone (call);
  if (is_given (call, index)
      && !pst_zone_find (call->args[index].text, call->args[index].length, zone))
    fail_for (call, call->args[index], _ ("a time zone such as “Europe/Oslo” or “+02:00”"));
  return !pst_call_has_failed (call);
}

static gboolean
read_period (PstCall *call, guint index, PstPeriod *period)
{
  if (!pst_period_parse (call->args[index], period))
    fail_for (call, call->args[index], _ ("an ISO 8601 period such as “PT15M” or “P1D”"));
  return !pst_call_has_failed (call);
}

static gboolean
read_unit (PstCall *call, PstPeriod *period)
{
  if (!pst_period_from_unit (call->args[0], period))
    fail_for (call, call->args[0], _ ("a unit of time such as “hour” or “month”"));
  return !pst_call_has_failed (call);
}

static PstValue
check_years (PstCall *call, PstValue result)
{
  return result.kind != PST_NULL ? result
                                 : pst_call_fail (call, call->args[0],
                                                  _ ("The time is outside the years 0000 to 9999"));
}

static gpointer
compile_pattern (const PstValue *args, guint n_args, GError **error)
{
  return n_args > 1 && args[1].kind != PST_NULL
             ? pst_time_pattern_new_joda (args[1].text, args[1].length, error)
             : NULL;
}

static gpointer
compile_pattern_or_iso (const PstValue *args, guint n_args, GError **error)
{
  if (n_args > 1 && args[1].kind != PST_NULL)
    return compile_pattern (args, n_args, error);
  return pst_time_pattern_new_java (ISO_PATTERN, strlen (ISO_PATTERN), error);
}

static const PstArgumentCompiler reading = { compile_pattern,
                                             (GDestroyNotify) pst_time_pattern_free };
static const PstArgumentCompiler writing = { compile_pattern_or_iso,
                                             (GDestroyNotify) pst_time_pattern_free };

static PstValue
run_parse (PstCall *call)
{
  PstValue text = call->args[0];
  PstValue time;
  PstZone zone;

  if (!read_zone (call, 2, &zone))
    return pst_null ();
  if (!is_given (call, 1))
    return pst_druid_parse_time (text, &zone);
  if (!pst_time_pattern_parse (call->compiled, text.text, text.length, PST_TIMESTAMP, &zone, &time,
                               NULL))
    return pst_null ();
  return pst_timestamp_from_millis (pst_timestamp_to_millis (time));
}

static PstValue
run_format (PstCall *call)
{
  PstZone zone;

  if (!read_zone (call, 2, &zone))
    return pst_null ();
  pst_time_pattern_format (call->compiled, call->args[0], &zone, pst_call_get_buffer (call), NULL);
  return pst_call_finish_buffer (call);
}

static PstValue
run_from_millis (PstCall *call)
{
  return pst_timestamp_from_epoch (call, call->args[0], PST_EPOCH_MILLIS);
}

static PstValue
run_to_millis (PstCall *call)
{
  return pst_integer (pst_timestamp_to_millis (call->args[0]));
}

/* `variant` is whether to round up. */
static PstValue
run_round (PstCall *call)
{
  PstPeriod period;
  PstZone zone;

  if (!read_period (call, 1, &period) || !read_zone (call, 3, &zone))
    return pst_null ();
  if (period.months < 0 || period.days < 0 || period.millis < 0
      || period.months + period.days + period.millis == 0)
    return fail_for (call, call->args[1], _ ("a period longer than zero"));
  return check_years (call, pst_period_round (call->args[0], period,
                                              is_given (call, 2) ? call->args[2] : pst_null (),
                                              &zone, call->variant));
}

static PstValue
run_date_trunc (PstCall *call)
{
  PstPeriod unit;

  return read_unit (call, &unit)
             ? check_years (call, pst_period_round (call->args[1], unit, pst_null (),
                                                    pst_call_get_zone (call), FALSE))
             : pst_null ();
}

static PstValue
run_shift (PstCall *call)
{
  PstPeriod period;
  PstZone zone;

  if (!read_period (call, 1, &period) || !read_zone (call, 3, &zone))
    return pst_null ();
  return check_years (call, pst_period_add (call->args[0], period, call->args[2].integer, &zone));
}

/* In SQL's arithmetic a day is always 24 hours. */
static PstPeriod
without_days (PstPeriod period)
{
  return (PstPeriod){ period.months, 0, period.millis + period.days * PST_SECONDS_PER_DAY * 1000 };
}

static PstValue
run_add_interval (PstCall *call)
{
  PstPeriod interval = { call->args[1].integer, 0, call->args[2].integer };

  return check_years (call, pst_period_add (call->args[0], interval, 1, pst_call_get_zone (call)));
}

static PstValue
run_add (PstCall *call)
{
  PstPeriod unit;

  return read_unit (call, &unit)
             ? check_years (call, pst_period_add (call->args[2], without_days (unit),
                                                  call->args[1].integer, pst_call_get_zone (call)))
             : pst_null ();
}

static PstValue
run_difference (PstCall *call)
{
  PstPeriod unit;

  return read_unit (call, &unit) ? pst_integer (pst_period_count (
             call->args[1], call->args[2], without_days (unit), pst_call_get_zone (call)))
                                 : pst_null ();
}

static PstValue
extract (PstCall *call, PstValue time, PstValue unit, const PstZone *zone)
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
  return fail_for (call, unit, _ ("a part of a time such as “hour” or “dow”"));
}

/* `variant` is the index of the time among the first two arguments. */
static PstValue
run_extract (PstCall *call)
{
  PstZone zone;

  return read_zone (call, 2, &zone)
             ? extract (call, call->args[call->variant], call->args[1 - call->variant], &zone)
             : pst_null ();
}

static PstValue
run_in_interval (PstCall *call)
{
  const PstZone *zone = pst_call_get_zone (call);
  PstValue text = call->args[1];
  const char *slash = memchr (text.text, '/', text.length);
  PstValue first = pst_string (text.text, slash ? (gsize) (slash - text.text) : 0);
  PstValue second = slash ? pst_string (slash + 1, text.length - first.length - 1) : first;
  PstValue start = pst_druid_parse_time (first, zone);
  PstValue end = pst_druid_parse_time (second, zone);
  PstPeriod period;

  if (start.kind != PST_NULL && pst_period_parse (second, &period))
    end = pst_period_add (start, period, 1, zone);
  else if (end.kind != PST_NULL && pst_period_parse (first, &period))
    start = pst_period_add (end, period, -1, zone);
  if (start.kind == PST_NULL || end.kind == PST_NULL)
    return fail_for (call, text, _ ("an interval such as “2031-05-01/P1M”"));
  return pst_boolean (pst_value_compare (call->args[0], start) >= 0
                      && pst_value_compare (call->args[0], end) < 0);
}

static PstValue
run_now (PstCall *call)
{
  return pst_druid_cast (call, pst_call_get_now (call), call->expr->type);
}

#define TO_TIME PST_TYPE_TIMESTAMP, NULLS
#define TIME MOMENT ("time")
#define ZONE TEXT ("zone", PST_OPTIONAL | PST_NULLABLE)
#define PATTERN TEXT ("pattern", PST_OPTIONAL | PST_NULLABLE | PST_COMPILED)
#define ROUNDING                                                                                   \
  { TIME, TEXT ("period"), MOMENT ("origin", PST_OPTIONAL | PST_NULLABLE), ZONE }, TO_TIME,        \
      run_round, NULL
#define EXAMPLE_TIME "TIMESTAMP '2031-01-31 14:37:00'"

const PstFunction pst_druid_time_functions[] = {
  { "TIME_PARSE",
    NULL,
    PST_IN_DRUID,
    { TEXT ("text"), PATTERN, ZONE },
    TO_TIME,
    run_parse,
    &reading,
    0,
    N_ ("Reads a time in ISO 8601, or by a Joda pattern; NULL if it does not fit"),
    "TIME_PARSE('9/5/2031 14:30', 'dd/MM/yyyy HH:mm', 'Europe/Oslo')",
    "\"2031-05-09T12:30:00.000Z\"" },
  { "TIME_FORMAT",
    NULL,
    PST_IN_DRUID,
    { TIME, PATTERN, ZONE },
    PST_TYPE_VARCHAR,
    NULLS,
    run_format,
    &writing,
    0,
    N_ ("Writes a time in ISO 8601, or by a Joda pattern"),
    "TIME_FORMAT(" EXAMPLE_TIME ", 'EEE d MMM, HH:mm ZZ', '+09:30')",
    "\"Sat 1 Feb, 00:07 +09:30\"" },
  { "MILLIS_TO_TIMESTAMP",
    NULL,
    PST_IN_DRUID,
    { WHOLE ("count") },
    TO_TIME,
    run_from_millis,
    NULL,
    0,
    N_ ("The time that many milliseconds after 1970 began"),
    "MILLIS_TO_TIMESTAMP(1500)",
    "\"1970-01-01T00:00:01.500Z\"" },
  { "TIMESTAMP_TO_MILLIS",
    NULL,
    PST_IN_DRUID,
    { TIME },
    PST_TYPE_BIGINT,
    NULLS,
    run_to_millis,
    NULL,
    0,
    N_ ("The milliseconds since 1970"),
    "TIMESTAMP_TO_MILLIS(TIME_PARSE('1970-01-02'))",
    "86400000" },
  { "TIME_FLOOR", NULL, PST_IN_DRUID, ROUNDING, FALSE, N_ ("Rounds a time down to a period"),
    "TIME_FLOOR(" EXAMPLE_TIME ", 'PT15M')", "\"2031-01-31T14:30:00.000Z\"" },
  { "TIME_CEIL", NULL, PST_IN_DRUID, ROUNDING, TRUE, N_ ("Rounds a time up to a period"),
    "TIME_CEIL(" EXAMPLE_TIME ", 'P1D', NULL, 'Europe/Oslo')", "\"2031-01-31T23:00:00.000Z\"" },
  { "DATE_TRUNC",
    NULL,
    PST_IN_ANY_SQL,
    { TEXT ("unit"), TIME },
    TO_TIME,
    run_date_trunc,
    NULL,
    0,
    N_ ("Rounds a time down to a unit"),
    "DATE_TRUNC('quarter', " EXAMPLE_TIME ")",
    "\"2031-01-01T00:00:00.000Z\"" },
  { "TIME_SHIFT",
    NULL,
    PST_IN_DRUID,
    { TIME, TEXT ("period"), WHOLE ("steps"), ZONE },
    TO_TIME,
    run_shift,
    NULL,
    0,
    N_ ("Moves a time by periods, on the calendar"),
    "TIME_SHIFT(" EXAMPLE_TIME ", 'P1M', 1)",
    "\"2031-02-28T14:37:00.000Z\"" },
  { "INTERVAL",
    NULL,
    PST_IN_ANY_SQL,
    { TIME, WHOLE ("months"), WHOLE ("milliseconds") },
    TO_TIME | PST_OPERATOR,
    run_add_interval,
    NULL,
    0,
    N_ ("A duration to add to a time, or to subtract from it"),
    EXAMPLE_TIME " - INTERVAL '1 2:30' DAY TO MINUTE",
    "\"2031-01-30T12:07:00.000Z\"" },
  { "TIMESTAMPADD",
    NULL,
    PST_IN_DRUID,
    { TEXT ("unit"), WHOLE ("count"), TIME },
    TO_TIME,
    run_add,
    NULL,
    0,
    N_ ("Moves a time by units"),
    "TIMESTAMPADD(WEEK, -1, " EXAMPLE_TIME ")",
    "\"2031-01-24T14:37:00.000Z\"" },
  { "TIMESTAMPDIFF",
    NULL,
    PST_IN_DRUID,
    { TEXT ("unit"), MOMENT ("from"), MOMENT ("to") },
    PST_TYPE_BIGINT,
    NULLS,
    run_difference,
    NULL,
    0,
    N_ ("The whole units from one time to another"),
    "TIMESTAMPDIFF(MONTH, CURRENT_TIMESTAMP, " EXAMPLE_TIME ")",
    "12" },
  { "TIME_EXTRACT",
    NULL,
    PST_IN_DRUID,
    { TIME, TEXT ("part"), ZONE },
    PST_TYPE_BIGINT,
    NULLS,
    run_extract,
    NULL,
    0,
    N_ ("A part of a time; Monday is day 1 of the week"),
    "TIME_EXTRACT(" EXAMPLE_TIME ", 'dow')",
    "5" },
  { "EXTRACT",
    NULL,
    PST_IN_ANY_SQL,
    { TEXT ("part"), TIME },
    PST_TYPE_BIGINT,
    NULLS,
    run_extract,
    NULL,
    1,
    N_ ("A part of a time; Monday is day 1 of the week"),
    "EXTRACT(CENTURY FROM " EXAMPLE_TIME ")",
    "21" },
  { "TIME_IN_INTERVAL",
    NULL,
    PST_IN_DRUID,
    { TIME, TEXT ("interval") },
    PST_TYPE_BOOLEAN,
    NULLS,
    run_in_interval,
    NULL,
    0,
    N_ ("Whether a time is in an interval, which includes its start but not its end"),
    "TIME_IN_INTERVAL(" EXAMPLE_TIME ", '2031-01/P1M')",
    "true" },
  { "CURRENT_TIMESTAMP",
    NULL,
    PST_IN_DRUID,
    { { NULL } },
    PST_TYPE_TIMESTAMP,
    0,
    run_now,
    NULL,
    0,
    N_ ("When the run started"),
    "CURRENT_TIMESTAMP",
    "\"2030-01-02T03:04:05.000Z\"" },
  { "CURRENT_DATE",
    NULL,
    PST_IN_DRUID,
    { { NULL } },
    PST_TYPE_DATE,
    0,
    run_now,
    NULL,
    0,
    N_ ("The day on which the run started"),
    "CAST(CURRENT_DATE AS VARCHAR)",
    "\"2030-01-02\"" },
  { 0 },
};
