/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* Timestamps, dates and times of day, in the proleptic Gregorian calendar. Neither `TZ` nor the
 * locale has any effect here. */

#define PST_SECONDS_PER_DAY G_GINT64_CONSTANT (86400)
#define PST_NANOS_PER_SECOND G_GINT64_CONSTANT (1000000000)

/* Times that are read or computed lie in the years 0000 to 9999. */
#define PST_MIN_YEAR 0
#define PST_MAX_YEAR 9999
#define PST_MIN_SECONDS G_GINT64_CONSTANT (-62167219200)
#define PST_MAX_SECONDS G_GINT64_CONSTANT (253402300799)
/* The furthest that an offset can be from UTC, in seconds. */
#define PST_MAX_OFFSET (18 * 3600)

/* For a positive divisor. */
static inline gint64
pst_floor_div (gint64 a, gint64 divisor)
{
  return a / divisor - (a % divisor < 0);
}

static inline gint64
pst_floor_mod (gint64 a, gint64 divisor)
{
  gint64 remainder = a % divisor;

  return remainder < 0 ? remainder + divisor : remainder;
}

/* The calendar. Days count from 1970-01-01. */

typedef struct
{
  int year;
  int month; /* from 1 */
  int day;   /* from 1 */
} PstCivilDate;

gint64 pst_days_from_civil (int year, int month, int day);
PstCivilDate pst_civil_from_days (gint64 days);
int pst_days_in_month (int year, int month);
/* Monday is 1 and Sunday 7. */
int pst_weekday (gint64 days);

typedef enum
{
  PST_WEEKS_ISO, /* begin on Monday; week 1 holds 4 January */
  PST_WEEKS_US,  /* begin on Sunday; week 1 holds 1 January */
} PstWeekRule;

/* The first day of week 1. */
gint64 pst_week_year_start (int week_year, PstWeekRule rule);
/* The week, from 1, and the year that it belongs to. */
int pst_week_of (gint64 days, PstWeekRule rule, int *week_year);

/* Values. */

PstValue pst_timestamp_now (void);
PstValue pst_timestamp_from_millis (gint64 millis);
/* Rounds down. */
gint64 pst_timestamp_to_millis (PstValue timestamp);
/* The date and the time of day in UTC. */
PstValue pst_timestamp_get_date (PstValue timestamp);
PstValue pst_timestamp_get_time (PstValue timestamp);

/* ISO 8601. */

/* Room for the text of any of the three, and a NUL. */
#define PST_TIME_TEXT_SIZE 48

/* A timestamp has `Z` and 3, 6 or 9 fraction digits; a time of day has as many, or none if they
 * are all zeroes. Returns the length written. */
gsize pst_time_format_iso (PstValue value, char text[PST_TIME_TEXT_SIZE]);

/* A date, then optionally `T` or a space, a time and an offset. With no offset it is UTC. */
gboolean pst_timestamp_parse_iso (const char *text, gsize length, PstValue *timestamp);
/* The same text, before its offset is applied. `offset` is left alone if the text has none. */
gboolean pst_timestamp_parse_iso_local (const char *text, gsize length, PstValue *local,
                                        int *offset);
/* `2030-01-02` */
gboolean pst_date_parse_iso (const char *text, gsize length, PstValue *date);
/* `03:04`, `03:04:05` or `03:04:05.678` */
gboolean pst_time_parse_iso (const char *text, gsize length, PstValue *time);
/* `Z`, `UTC`, `+02`, `+0230`, `+02:30` or `+02:30:15`, as seconds east of UTC. */
gboolean pst_offset_parse_iso (const char *text, gsize length, int *offset);
