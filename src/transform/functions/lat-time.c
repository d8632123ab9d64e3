/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "transform/functions/epoch.h"
#include "value/datetime.h"
#include "value/text.h"
#include "value/time-pattern.h"

#define TAKES_MOMENT (PST_TAKES_STRING | PST_TAKES (PST_TIMESTAMP) | PST_TAKES (PST_DATE))
#define TAKES_CLOCK (PST_TAKES_STRING | PST_TAKES (PST_TIMESTAMP) | PST_TAKES (PST_TIME))

/* The pattern and zone arguments. */
typedef struct
{
  PstTimePattern *pattern; /* NULL for ISO 8601 */
  PstZone zone;
} Notation;

static const Notation iso_in_utc = { .zone.id = "UTC" };

static void
free_notation (gpointer data)
{
  Notation *notation = data;

  g_clear_pointer (&notation->pattern, pst_time_pattern_free);
  g_free (notation);
}

static gboolean
find_zone (PstValue id, PstZone *zone, GError **error)
{
  g_autofree char *described = NULL;

  if (pst_zone_find (id.text, id.length, zone))
    return TRUE;
  described = pst_value_describe (id);
  g_set_error (error, PST_TIME_ERROR, PST_TIME_ERROR_PATTERN,
               _ ("%s is not a known time zone; write one like “Europe/Oslo”, “UTC” or “+02:00”"),
               described);
  return FALSE;
}

/* `reads` is PST_NULL for a pattern that is only written. */
static gpointer
compile_notation (const PstValue *args, guint n_args, PstKind reads, GError **error)
{
  g_autoptr (PstTimePattern) pattern = NULL;
  Notation notation = iso_in_utc;

  if (n_args > 2 && !find_zone (args[2], &notation.zone, error))
    return NULL;
  if (n_args > 1 && (reads == PST_NULL || !pst_text_equal (args[1], pst_cstring ("iso"))))
    {
      pattern = pst_time_pattern_new_java (args[1].text, args[1].length, error);
      if (pattern == NULL
          || (reads != PST_NULL && !pst_time_pattern_can_read (pattern, reads, error)))
        return NULL;
    }
  notation.pattern = g_steal_pointer (&pattern);
  return g_memdup2 (&notation, sizeof notation);
}

static gpointer
compile_for_timestamp (const PstValue *args, guint n_args, GError **error)
{
  return compile_notation (args, n_args, PST_TIMESTAMP, error);
}

static gpointer
compile_for_date (const PstValue *args, guint n_args, GError **error)
{
  return compile_notation (args, n_args, PST_DATE, error);
}

static gpointer
compile_for_time (const PstValue *args, guint n_args, GError **error)
{
  return compile_notation (args, n_args, PST_TIME, error);
}

static gpointer
compile_for_writing (const PstValue *args, guint n_args, GError **error)
{
  return compile_notation (args, n_args, PST_NULL, error);
}

static const PstArgumentCompiler timestamp_compiler = { compile_for_timestamp, free_notation };
static const PstArgumentCompiler date_compiler = { compile_for_date, free_notation };
static const PstArgumentCompiler time_compiler = { compile_for_time, free_notation };
static const PstArgumentCompiler writing_compiler = { compile_for_writing, free_notation };

static PstValue
fail_with (PstCall *call, GError *error)
{
  pst_call_fail (call, call->args[0], "%s", error->message);
  g_error_free (error);
  return pst_null ();
}

static PstValue
get_part (PstValue timestamp, PstKind kind)
{
  if (kind == PST_TIMESTAMP)
    return timestamp;
  return kind == PST_DATE ? pst_timestamp_get_date (timestamp) : pst_timestamp_get_time (timestamp);
}

static PstValue
check_years (PstCall *call, PstValue timestamp)
{
  if (timestamp.seconds < PST_MIN_SECONDS || timestamp.seconds > PST_MAX_SECONDS)
    return pst_call_fail (call, call->args[0], _ ("The time is outside the years 0000 to 9999"));
  return timestamp;
}

static PstValue
read_iso (PstCall *call, PstValue text, PstKind kind, const PstZone *zone)
{
  int offset = G_MAXINT;
  PstValue value;

  if (kind == PST_TIME && pst_time_parse_iso (text.text, text.length, &value))
    return value;
  if (kind == PST_TIME && pst_date_parse_iso (text.text, text.length, &value))
    return pst_call_fail (call, text, _ ("A date has no time of day"));
  if (!pst_timestamp_parse_iso_local (text.text, text.length, &value, &offset))
    return pst_call_fail (call, text, _ ("Expected a valid ISO 8601 time such as “%s”"),
                          kind == PST_TIME   ? "03:04:05"
                          : kind == PST_DATE ? "2030-01-02"
                                             : "2030-01-02T03:04:05Z");
  if (kind != PST_TIMESTAMP)
    return get_part (value, kind);
  value.seconds =
      offset != G_MAXINT ? value.seconds - offset : pst_zone_to_utc (zone, value.seconds);
  return check_years (call, value);
}

/* The first argument as a `kind`. One that is already a time needs no pattern. */
static PstValue
convert (PstCall *call, PstKind kind, const Notation *notation)
{
  PstValue value = call->args[0];
  GError *error = NULL;

  if (pst_value_is_number (value))
    {
      if (notation->pattern == NULL)
        return pst_call_fail (call, value,
                              _ ("A number needs a pattern; for a count since 1970, use "
                                 "seconds_to_timestamp or millis_to_timestamp"));
      value = pst_value_stringify (value, call->arena);
    }
  if (value.kind == PST_STRING)
    {
      if (notation->pattern == NULL)
        return read_iso (call, value, kind, &notation->zone);
      if (!pst_time_pattern_parse (notation->pattern, value.text, value.length, kind,
                                   &notation->zone, &value, &error))
        return fail_with (call, error);
    }

  if (value.kind == kind)
    return value;
  if (value.kind == PST_TIMESTAMP)
    return get_part (value, kind);
  return check_years (
      call, pst_timestamp (pst_zone_to_utc (&notation->zone, value.days * PST_SECONDS_PER_DAY), 0));
}

static PstValue
run_convert (PstCall *call)
{
  return convert (call, call->variant, call->n_args > 1 ? call->compiled : &iso_in_utc);
}

static PstValue
run_format (PstCall *call)
{
  const Notation *notation = call->compiled;
  PstValue value = call->args[0];
  GError *error = NULL;

  if (value.kind == PST_STRING && !pst_time_parse_iso (value.text, value.length, &value))
    value = read_iso (call, value, PST_TIMESTAMP, &notation->zone);
  if (value.kind == PST_NULL)
    return value;
  if (!pst_time_pattern_format (notation->pattern, value, &notation->zone,
                                pst_call_get_buffer (call), &error))
    return fail_with (call, error);
  return pst_call_finish_buffer (call);
}

static PstValue
run_now (PstCall *call)
{
  return pst_call_get_now (call);
}

static PstValue
run_from_epoch (PstCall *call)
{
  return pst_timestamp_from_epoch (call, call->args[0], call->variant);
}

static PstValue
run_to_epoch (PstCall *call)
{
  PstValue timestamp = convert (call, PST_TIMESTAMP, &iso_in_utc);

  if (timestamp.kind == PST_NULL)
    return timestamp;
  return pst_timestamp_to_epoch (timestamp, call->variant, call->arena);
}

const PstFunction pst_lat_time_functions[] = {
  {
      .name = "now",
      .vocabularies = PST_IN_LAT,
      .returns = PST_TYPE_TIMESTAMP,
      .run = run_now,
      .help = N_ ("The current time"),
      .example = "now()",
      .example_result = "\"2030-01-02T03:04:05.000Z\"",
  },
  {
      .name = "to_timestamp",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", TAKES_MOMENT | PST_TAKES_NUMBER },
                      { "pattern", PST_TAKES_STRING, PST_COMPILED | PST_OPTIONAL },
                      { "zone", PST_TAKES_STRING, PST_COMPILED | PST_OPTIONAL } },
      .returns = PST_TYPE_TIMESTAMP,
      .flags = PST_PASSES_NULL,
      .run = run_convert,
      .compiler = &timestamp_compiler,
      .variant = PST_TIMESTAMP,
      .help = N_ ("Reads a timestamp by a Java pattern, or as ISO 8601"),
      .example = "to_timestamp('2 Jan 2030 04:04 +0100', 'd MMM yyyy HH:mm Z')",
      .example_result = "\"2030-01-02T03:04:00.000Z\"",
  },
  {
      .name = "to_date",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", TAKES_MOMENT | PST_TAKES_NUMBER },
                      { "pattern", PST_TAKES_STRING, PST_COMPILED | PST_OPTIONAL } },
      .returns = PST_TYPE_DATE,
      .flags = PST_PASSES_NULL | PST_OURS,
      .run = run_convert,
      .compiler = &date_compiler,
      .variant = PST_DATE,
      .help = N_ ("Reads a date by a Java pattern, or as ISO 8601"),
      .example = "to_date('02.01.2030', 'dd.MM.yyyy')",
      .example_result = "\"2030-01-02\"",
  },
  {
      .name = "to_time",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "text", TAKES_CLOCK | PST_TAKES_NUMBER },
                      { "pattern", PST_TAKES_STRING, PST_COMPILED | PST_OPTIONAL } },
      .returns = PST_TYPE_TIME,
      .flags = PST_PASSES_NULL | PST_OURS,
      .run = run_convert,
      .compiler = &time_compiler,
      .variant = PST_TIME,
      .help = N_ ("Reads a time of day by a Java pattern, or as ISO 8601"),
      .example = "to_time('3:04 PM', 'h:mm a')",
      .example_result = "\"15:04:00\"",
  },
  {
      .name = "format_timestamp",
      .aliases = "format_date format_time",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "time", TAKES_MOMENT | PST_TAKES (PST_TIME) },
                      { "pattern", PST_TAKES_STRING, PST_COMPILED },
                      { "zone", PST_TAKES_STRING, PST_COMPILED | PST_OPTIONAL } },
      .returns = PST_TYPE_VARCHAR,
      .flags = PST_PASSES_NULL | PST_OURS,
      .run = run_format,
      .compiler = &writing_compiler,
      .help = N_ ("Writes a timestamp, date or time of day by a Java pattern"),
      .example = "format_timestamp(now(), 'EEE HH:mm', 'Asia/Tokyo')",
      .example_result = "\"Wed 12:04\"",
  },
  {
      .name = "seconds_to_timestamp",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "seconds", PST_TAKES_NUMBER | PST_TAKES_STRING } },
      .returns = PST_TYPE_TIMESTAMP,
      .flags = PST_PASSES_NULL | PST_OURS,
      .run = run_from_epoch,
      .variant = PST_EPOCH_SECONDS,
      .help = N_ ("The time that many seconds after 1970 began"),
      .example = "seconds_to_timestamp(`1893553445.5`)",
      .example_result = "\"2030-01-02T03:04:05.500Z\"",
  },
  {
      .name = "millis_to_timestamp",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "millis", PST_TAKES_NUMBER | PST_TAKES_STRING } },
      .returns = PST_TYPE_TIMESTAMP,
      .flags = PST_PASSES_NULL | PST_OURS,
      .run = run_from_epoch,
      .variant = PST_EPOCH_MILLIS,
      .help = N_ ("The time that many milliseconds after 1970 began"),
      .example = "millis_to_timestamp(`1893553445678`)",
      .example_result = "\"2030-01-02T03:04:05.678Z\"",
  },
  {
      .name = "micros_to_timestamp",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "micros", PST_TAKES_NUMBER | PST_TAKES_STRING } },
      .returns = PST_TYPE_TIMESTAMP,
      .flags = PST_PASSES_NULL | PST_OURS,
      .run = run_from_epoch,
      .variant = PST_EPOCH_MICROS,
      .help = N_ ("The time that many microseconds after 1970 began"),
      .example = "micros_to_timestamp(`1893553445678901`)",
      .example_result = "\"2030-01-02T03:04:05.678901Z\"",
  },
  {
      .name = "nanos_to_timestamp",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "nanos", PST_TAKES_NUMBER | PST_TAKES_STRING } },
      .returns = PST_TYPE_TIMESTAMP,
      .flags = PST_PASSES_NULL | PST_OURS,
      .run = run_from_epoch,
      .variant = PST_EPOCH_NANOS,
      .help = N_ ("The time that many nanoseconds after 1970 began"),
      .example = "nanos_to_timestamp(`1893553445678901234`)",
      .example_result = "\"2030-01-02T03:04:05.678901234Z\"",
  },
  {
      .name = "timestamp_to_seconds",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "time", TAKES_MOMENT } },
      .returns = PST_TYPE_BIGINT,
      .flags = PST_PASSES_NULL | PST_OURS,
      .run = run_to_epoch,
      .variant = PST_EPOCH_SECONDS,
      .help = N_ ("The whole seconds since 1970 began"),
      .example = "timestamp_to_seconds('2030-01-"
                 "02T03:04:05.678Z')",
      .example_result = "1893553445",
  },
  {
      .name = "timestamp_to_millis",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "time", TAKES_MOMENT } },
      .returns = PST_TYPE_BIGINT,
      .flags = PST_PASSES_NULL | PST_OURS,
      .run = run_to_epoch,
      .variant = PST_EPOCH_MILLIS,
      .help = N_ ("The whole milliseconds since 1970 began"),
      .example = "timestamp_to_millis('2030-01-"
                 "02T03:04:05.678Z')",
      .example_result = "1893553445678",
  },
  {
      .name = "timestamp_to_micros",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "time", TAKES_MOMENT } },
      .returns = PST_TYPE_BIGINT,
      .flags = PST_PASSES_NULL | PST_OURS,
      .run = run_to_epoch,
      .variant = PST_EPOCH_MICROS,
      .help = N_ ("The whole microseconds since 1970 began"),
      .example = "timestamp_to_micros('2030-01-"
                 "02T03:04:05.678Z')",
      .example_result = "1893553445678000",
  },
  {
      .name = "timestamp_to_nanos",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "time", TAKES_MOMENT } },
      .flags = PST_PASSES_NULL | PST_OURS,
      .run = run_to_epoch,
      .variant = PST_EPOCH_NANOS,
      .help = N_ ("The whole nanoseconds since 1970 began"),
      .example = "timestamp_to_nanos('2030-01-"
                 "02T03:04:05.678Z')",
      .example_result = "1893553445678000000",
  },
  PST_TRUNCATE_TIME ("truncate_time", PST_IN_LAT, "truncate_time('03:04:05.678901234', `6`)"),
  { 0 },
};
