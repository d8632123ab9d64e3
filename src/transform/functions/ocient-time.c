/* SPDX-License-Identifier: MIT */
#include "transform/functions/epoch.h"
#include "transform/functions/sql.h"
#include "value/time-pattern.h"

static gpointer
compile_pattern (const PstValue *args, guint n_args, PstKind kind, GError **error)
{
  gboolean is_java =
      n_args > 2 && args[2].length == 4 && g_ascii_strncasecmp (args[2].text, "java", 4) == 0;

  if (n_args > 2 && !is_java)
    {
      g_set_error_literal (error, PST_TIME_ERROR, PST_TIME_ERROR_PATTERN,
                           _ ("the third argument can only be 'java'"));
      return NULL;
    }

  g_autoptr (PstTimePattern) pattern =
      (is_java ? pst_time_pattern_new_java : pst_time_pattern_new_ocient) (args[1].text,
                                                                           args[1].length, error);

  return pattern && pst_time_pattern_can_read (pattern, kind, error) ? g_steal_pointer (&pattern)
                                                                     : NULL;
}

static gpointer
compile_for_timestamp (const PstValue *args, guint n_args, GError **error)
{
  return compile_pattern (args, n_args, PST_TIMESTAMP, error);
}

static gpointer
compile_for_date (const PstValue *args, guint n_args, GError **error)
{
  return compile_pattern (args, n_args, PST_DATE, error);
}

static gpointer
compile_for_time (const PstValue *args, guint n_args, GError **error)
{
  return compile_pattern (args, n_args, PST_TIME, error);
}

static const PstArgumentCompiler timestamps = { compile_for_timestamp,
                                                (GDestroyNotify) pst_time_pattern_free };
static const PstArgumentCompiler dates = { compile_for_date,
                                           (GDestroyNotify) pst_time_pattern_free };
static const PstArgumentCompiler times = { compile_for_time,
                                           (GDestroyNotify) pst_time_pattern_free };

static PstValue
run_parse (PstCall *call)
{
  g_autoptr (GError) error = NULL;
  PstValue value;

  if (!pst_time_pattern_parse (call->compiled, call->args[0].text, call->args[0].length,
                               call->variant, pst_call_get_zone (call), &value, &error))
    return pst_call_fail (call, call->args[0], "%s", error->message);
  return value;
}

static PstValue
run_from_epoch (PstCall *call)
{
  return pst_timestamp_from_epoch (call, call->args[0], call->variant);
}

static PstValue
run_now (PstCall *call)
{
  return call->variant == PST_DATE ? pst_timestamp_get_date (pst_call_get_now (call))
                                   : pst_call_get_now (call);
}

#define PARSING(name, type)                                                                        \
  name, NULL, PST_IN_OCIENT,                                                                       \
      { TEXT ("text"), TEXT ("pattern", PST_COMPILED),                                             \
        TEXT ("syntax", PST_COMPILED | PST_OPTIONAL) },                                            \
      PST_TYPE_##type, NULLS, run_parse
#define FROM_EPOCH(name, unit)                                                                     \
  name, NULL, PST_IN_OCIENT, { { "count", PST_TAKES_NUMBER | PST_TAKES_STRING } },                 \
      PST_TYPE_TIMESTAMP, NULLS, run_from_epoch, NULL, PST_EPOCH_##unit

const PstFunction pst_ocient_time_functions[] = {
  { PARSING ("TO_TIMESTAMP", TIMESTAMP), &timestamps, PST_TIMESTAMP,
    N_ ("Reads a timestamp by an Ocient pattern, or by a Java pattern if the syntax is 'java'"),
    "TO_TIMESTAMP('9 may 2031 2:30 PM', 'DD MON YYYY HH12:MI AM')",
    "\"2031-05-09T14:30:00.000Z\"" },
  { PARSING ("TO_DATE", DATE), &dates, PST_DATE,
    N_ ("Reads a date by an Ocient pattern, or by a Java pattern if the syntax is 'java'"),
    "TO_DATE('09.05.2031', 'dd.MM.yyyy', 'java')", "\"2031-05-09\"" },
  { PARSING ("TO_TIME", TIME), &times, PST_TIME,
    N_ ("Reads a time of day by an Ocient pattern, or by a Java pattern if the syntax is 'java'"),
    "TO_TIME('14h30', 'HH24\"h\"MI')", "\"14:30:00\"" },
  { FROM_EPOCH ("MILLIS_TO_TIMESTAMP", MILLIS),
    N_ ("The time that many milliseconds after 1970 began"), "MILLIS_TO_TIMESTAMP('1500')",
    "\"1970-01-01T00:00:01.500Z\"" },
  { FROM_EPOCH ("MICROS_TO_TIMESTAMP", MICROS),
    N_ ("The time that many microseconds after 1970 began"), "MICROS_TO_TIMESTAMP(1)",
    "\"1970-01-01T00:00:00.000001Z\"" },
  { FROM_EPOCH ("NANOS_TO_TIMESTAMP", NANOS),
    N_ ("The time that many nanoseconds after 1970 began"), "NANOS_TO_TIMESTAMP(1)",
    "\"1970-01-01T00:00:00.000000001Z\"" },
  PST_TRUNCATE_TIME ("TRUNCATE_TIME", PST_IN_OCIENT, "TRUNCATE_TIME('03:04:05.678901234', 6)"),
  { "CURRENT_TIMESTAMP",
    "NOW",
    PST_IN_OCIENT,
    { { NULL } },
    PST_TYPE_TIMESTAMP,
    0,
    run_now,
    NULL,
    PST_TIMESTAMP,
    N_ ("The time of loading"),
    "CURRENT_TIMESTAMP",
    "\"2030-01-02T03:04:05.000Z\"" },
  { "CURRENT_DATE",
    NULL,
    PST_IN_OCIENT,
    { { NULL } },
    PST_TYPE_DATE,
    0,
    run_now,
    NULL,
    PST_DATE,
    N_ ("The day of loading"),
    "CURRENT_DATE",
    "\"2030-01-02\"" },
  { 0 },
};
