/* SPDX-License-Identifier: MIT */
#include "value/time-pattern-private.h"

#include <glib/gi18n.h>

/* From the fields that a text gave to one date, time or moment. */

#define BIT PST_FIELD_BIT
#define YEARS (BIT (YEAR) | BIT (YEAR_OF_ERA))
#define WEEKDAYS (BIT (WEEKDAY) | BIT (WEEKDAY_FROM_SUNDAY))
#define HOURS_OF_DAY (BIT (HOUR) | BIT (HOUR_1_24))
#define HOURS_OF_HALF_DAY (BIT (HOUR_0_11) | BIT (HOUR_1_12))
#define COUNTS_OF_DAY (BIT (MILLI_OF_DAY) | BIT (NANO_OF_DAY))
#define NANOS_PER_DAY (PST_SECONDS_PER_DAY * PST_NANOS_PER_SECOND)

typedef struct
{
  const PstTimeFields *fields;
  PstWeekRule rule;
  guint unused; /* the fields that must agree with the result, since it was not made from them */
  gint64 days;
  gint64 nanos_of_day; /* a whole day for 24:00 */
} Resolver;

static inline gboolean
has_all (guint seen, guint wanted)
{
  return (seen & wanted) == wanted;
}

static inline gboolean
has_calendar_day (guint seen)
{
  return (seen & YEARS) && (has_all (seen, BIT (MONTH) | BIT (DAY)) || (seen & BIT (DAY_OF_YEAR)));
}

/* A year, quarter, month or week stands for its first day, unless something finer is given too. */
static inline const char *
find_date_gap (guint seen)
{
  if (has_calendar_day (seen))
    return NULL;
  if (has_all (seen, BIT (WEEK_YEAR) | BIT (WEEK)))
    return (seen & WEEKDAYS) || !(seen & PST_CLOCK_FIELDS) ? NULL
                                                           : N_ ("a time but no day of the week");
  if (seen & BIT (WEEK_YEAR))
    return N_ ("a week-based year but no week; the calendar year is written “yyyy”");
  if (!(seen & YEARS))
    return N_ ("no year");
  if (seen & BIT (WEEK))
    return N_ ("a week but no week-based year");
  if ((seen & (BIT (DAY) | BIT (MINUTE))) && !(seen & BIT (MONTH)))
    return N_ ("no month, which is written “MM”");
  if (seen & (WEEKDAYS | BIT (WEEK_OF_MONTH) | PST_CLOCK_FIELDS))
    return N_ ("no day of the month");
  return NULL;
}

static inline const char *
find_clock_gap (guint seen)
{
  if (seen & COUNTS_OF_DAY)
    return NULL;
  if (!(seen & (HOURS_OF_DAY | HOURS_OF_HALF_DAY)))
    return N_ ("no hour");
  if (!(seen & (HOURS_OF_DAY | BIT (HALF_DAY))))
    return N_ ("an hour of the 12-hour clock but no AM or PM; the 24-hour clock needs neither");
  if ((seen & (BIT (SECOND) | BIT (NANO))) && !(seen & BIT (MINUTE)))
    return N_ ("seconds but no minutes");
  if ((seen & BIT (NANO)) && !(seen & BIT (SECOND)))
    return N_ ("a fraction of a second but no seconds");
  return NULL;
}

const char *
pst_time_fields_find_gap (guint seen, PstKind kind)
{
  const char *gap = kind == PST_TIME ? NULL : find_date_gap (seen);

  if (gap == NULL && (kind == PST_TIME || (kind == PST_TIMESTAMP && (seen & PST_CLOCK_FIELDS))))
    gap = find_clock_gap (seen);
  return gap != NULL ? _ (gap) : NULL;
}

static gboolean G_GNUC_PRINTF (2, 3) fail (GError **error, const char *format, ...)
{
  va_list args;

  if (error == NULL)
    return FALSE;
  va_start (args, format);
  g_propagate_error (error, g_error_new_valist (PST_TIME_ERROR, PST_TIME_ERROR_TEXT, format, args));
  va_end (args);
  return FALSE;
}

static gboolean
check_ranges (const PstTimeFields *fields, GError **error)
{
  for (guint left = fields->seen; left != 0; left &= left - 1)
    {
      int field = __builtin_ctz (left);
      const PstTimeFieldInfo *info = &pst_time_fields[field];

      if (fields->values[field] < info->least || fields->values[field] > info->most)
        return fail (error, _ ("The %s cannot be %lld"), _ (info->name),
                     (long long) fields->values[field]);
    }
  return TRUE;
}

static inline gboolean
has (const Resolver *resolver, guint bits)
{
  return (resolver->fields->seen & bits) != 0;
}

static inline gint64
use (Resolver *resolver, PstTimeField field, gint64 otherwise)
{
  resolver->unused &= ~(1U << field);
  return has (resolver, 1U << field) ? resolver->fields->values[field] : otherwise;
}

static int
use_year (Resolver *resolver)
{
  int year;

  if (has (resolver, BIT (YEAR)))
    return (int) use (resolver, PST_FIELD_YEAR, 0);
  year = (int) use (resolver, PST_FIELD_YEAR_OF_ERA, 0);
  return use (resolver, PST_FIELD_ERA, 1) == 1 ? year : 1 - year;
}

/* As in Java, week 53 of a shorter year is its last week. */
static gint64
use_week_date (Resolver *resolver)
{
  int year = (int) use (resolver, PST_FIELD_WEEK_YEAR, 0);
  gint64 start = pst_week_year_start (year, resolver->rule);
  gint64 weeks = (pst_week_year_start (year + 1, resolver->rule) - start) / 7;
  gint64 week = use (resolver, PST_FIELD_WEEK, 1);
  gint64 weekday = has (resolver, BIT (WEEKDAY_FROM_SUNDAY))
                       ? use (resolver, PST_FIELD_WEEKDAY_FROM_SUNDAY, 0) - 1
                       : use (resolver, PST_FIELD_WEEKDAY, pst_weekday (start));

  return start + (MIN (week, weeks) - 1) * 7 + pst_floor_mod (weekday - pst_weekday (start), 7);
}

/* As in Java, a day from 29 to 31 that the month lacks is the month's last. */
static gint64
use_date (Resolver *resolver)
{
  guint seen = resolver->fields->seen;
  int year, month, day;

  if (!has_calendar_day (seen) && has (resolver, BIT (WEEK)))
    return use_week_date (resolver);
  year = use_year (resolver);
  /* The day of the year stays unused, so that 366 is checked against the year's length. */
  if (has (resolver, BIT (DAY_OF_YEAR)) && !has_all (seen, BIT (MONTH) | BIT (DAY)))
    return pst_days_from_civil (year, 1, 1) + resolver->fields->values[PST_FIELD_DAY_OF_YEAR] - 1;

  month = (int) (has (resolver, BIT (MONTH)) ? use (resolver, PST_FIELD_MONTH, 0)
                                             : use (resolver, PST_FIELD_QUARTER, 1) * 3 - 2);
  day = (int) use (resolver, PST_FIELD_DAY, 1);
  return pst_days_from_civil (year, month,
                              day > 28 ? MIN (day, pst_days_in_month (year, month)) : day);
}

static gint64
use_hour (Resolver *resolver)
{
  PstTimeField half = has (resolver, BIT (HOUR_0_11)) ? PST_FIELD_HOUR_0_11 : PST_FIELD_HOUR_1_12;

  if (has (resolver, BIT (HOUR)))
    return use (resolver, PST_FIELD_HOUR, 0);
  if (has (resolver, BIT (HOUR_1_24)))
    return use (resolver, PST_FIELD_HOUR_1_24, 0) % 24;
  return use (resolver, half, 0) % 12 + use (resolver, PST_FIELD_HALF_DAY, 0) * 12;
}

static gint64
use_clock (Resolver *resolver)
{
  gint64 seconds;

  if (has (resolver, BIT (NANO_OF_DAY)))
    return use (resolver, PST_FIELD_NANO_OF_DAY, 0);
  if (has (resolver, BIT (MILLI_OF_DAY)))
    return use (resolver, PST_FIELD_MILLI_OF_DAY, 0) * 1000000;
  seconds = use_hour (resolver) * 3600;
  seconds += use (resolver, PST_FIELD_MINUTE, 0) * 60;
  seconds += use (resolver, PST_FIELD_SECOND, 0);
  return seconds * PST_NANOS_PER_SECOND + use (resolver, PST_FIELD_NANO, 0);
}

static gboolean
check_unused (const Resolver *resolver, GError **error)
{
  for (guint left = resolver->unused; left != 0; left &= left - 1)
    {
      PstTimeField field = __builtin_ctz (left);
      gint64 actual = pst_time_field_get (field, resolver->days,
                                          resolver->nanos_of_day % NANOS_PER_DAY, resolver->rule);

      if (actual != resolver->fields->values[field])
        return fail (error, _ ("The %s disagrees with the rest of the text"),
                     _ (pst_time_fields[field].name));
    }
  return TRUE;
}

/* “EST” in July is UTC-5 by its name and UTC-4 to Java, which takes it for New York. */
static gboolean
apply_seasonal_name (const PstTimeFields *fields, gint64 *seconds, GError **error)
{
  const PstZoneName *name = fields->zone_name;
  int offset = name->minutes * 60;

  *seconds -= offset;
  if (pst_zone_get_offset (&fields->zone, *seconds) == offset)
    return TRUE;
  return fail (error,
               _ ("%s was not on %s at that time, so the name could mean either of two offsets; "
                  "replace it with an offset or with “%s”"),
               name->region, name->abbreviation, name->region);
}

static gboolean
is_known_to_joda (const PstZoneName *name)
{
  return g_strv_contains ((const char *[]){ "UT", "UTC", "GMT", "EST", "EDT", "CST", "CDT", "MST",
                                            "MDT", "PST", "PDT", NULL },
                          name->abbreviation);
}

static gboolean
apply_zone (const PstTimeFields *fields, const PstZone *zone, gint64 *seconds, GError **error)
{
  gint64 local = *seconds;

  if (fields->seen & BIT (OFFSET))
    {
      *seconds -= fields->values[PST_FIELD_OFFSET];
      return TRUE;
    }
  if ((fields->seen & BIT (ZONE)) && fields->zone_name != NULL && fields->is_joda
      && !is_known_to_joda (fields->zone_name))
    return fail (error, _ ("Joda knows only UTC, GMT and the zones of the United States by name"));
  if ((fields->seen & BIT (ZONE)) && fields->zone_name != NULL && fields->zone_name->seasonal
      && !fields->is_joda)
    return apply_seasonal_name (fields, seconds, error);
  zone = fields->seen & BIT (ZONE) ? &fields->zone : zone;
  *seconds = pst_zone_to_utc (zone, local);
  return !fields->is_joda || *seconds + pst_zone_get_offset (zone, *seconds) == local
         || fail (error, _ ("The clocks skip that time"));
}

static gboolean
make_value (const Resolver *resolver, PstKind kind, const PstZone *zone, PstValue *value,
            GError **error)
{
  gint64 seconds =
      resolver->days * PST_SECONDS_PER_DAY + resolver->nanos_of_day / PST_NANOS_PER_SECOND;

  if (kind == PST_TIME)
    {
      *value = pst_time (resolver->nanos_of_day % NANOS_PER_DAY);
      return TRUE;
    }
  if (kind == PST_TIMESTAMP && !apply_zone (resolver->fields, zone, &seconds, error))
    return FALSE;
  if (seconds < PST_MIN_SECONDS || seconds > PST_MAX_SECONDS)
    return fail (error, _ ("The time is outside the years 0000 to 9999"));
  *value = pst_timestamp (seconds, resolver->nanos_of_day % PST_NANOS_PER_SECOND);
  if (kind == PST_DATE)
    *value = pst_timestamp_get_date (*value);
  return TRUE;
}

gboolean
pst_time_fields_resolve (const PstTimeFields *fields, PstWeekRule rule, PstKind kind,
                         const PstZone *zone, PstValue *value, GError **error)
{
  Resolver resolver = { .fields = fields, .rule = rule };
  const char *gap = pst_time_fields_find_gap (fields->seen, kind);

  if (gap != NULL)
    return fail (error, _ ("The text has %s"), gap);
  if (!check_ranges (fields, error))
    return FALSE;

  if (find_date_gap (fields->seen) == NULL)
    {
      resolver.unused |= fields->seen & PST_DATE_FIELDS;
      resolver.days = use_date (&resolver);
    }
  if (find_clock_gap (fields->seen) == NULL)
    {
      resolver.unused |= fields->seen & PST_CLOCK_FIELDS;
      resolver.nanos_of_day = use_clock (&resolver);
    }
  if (resolver.nanos_of_day > NANOS_PER_DAY)
    return fail (error, _ ("The hour can be 24 only in 24:00:00"));
  return check_unused (&resolver, error) && make_value (&resolver, kind, zone, value, error);
}
