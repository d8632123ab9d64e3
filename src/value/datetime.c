/* SPDX-License-Identifier: MIT */
#include "value/datetime.h"

#include <time.h>

/* The calendar repeats every 400 years. Its sums are simplest in years that begin on 1 March,
 * which puts the leap day last. */
#define DAYS_PER_CYCLE 146097
#define DAYS_FROM_MARCH_0000_TO_1970 719468

gint64
pst_days_from_civil (int year, int month, int day)
{
  gint64 march_year = (gint64) year - (month <= 2);
  int year_of_cycle = (int) pst_floor_mod (march_year, 400);
  int day_of_year = (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5 + day - 1;
  int day_of_cycle = year_of_cycle * 365 + year_of_cycle / 4 - year_of_cycle / 100 + day_of_year;

  return pst_floor_div (march_year, 400) * DAYS_PER_CYCLE + day_of_cycle
         - DAYS_FROM_MARCH_0000_TO_1970;
}

PstCivilDate
pst_civil_from_days (gint64 days)
{
  gint64 shifted = days + DAYS_FROM_MARCH_0000_TO_1970;
  guint day = (guint) pst_floor_mod (shifted, DAYS_PER_CYCLE);
  guint year = (day - day / 1460 + day / 36524 - day / (DAYS_PER_CYCLE - 1)) / 365;
  guint day_of_year = day - (year * 365 + year / 4 - year / 100);
  guint from_march = (5 * day_of_year + 2) / 153;

  return (PstCivilDate){
    .year = (int) (pst_floor_div (shifted, DAYS_PER_CYCLE) * 400 + year + (from_march >= 10)),
    .month = (int) (from_march < 10 ? from_march + 3 : from_march - 9),
    .day = (int) (day_of_year - (153 * from_march + 2) / 5 + 1),
  };
}

int
pst_days_in_month (int year, int month)
{
  if (month == 2)
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
  return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

int
pst_weekday (gint64 days)
{
  return (int) pst_floor_mod (days + 3, 7) + 1;
}

gint64
pst_week_year_start (int week_year, PstWeekRule rule)
{
  gint64 anchor = pst_days_from_civil (week_year, 1, rule == PST_WEEKS_ISO ? 4 : 1);

  return anchor - (rule == PST_WEEKS_ISO ? pst_weekday (anchor) - 1 : pst_weekday (anchor) % 7);
}

int
pst_week_of (gint64 days, PstWeekRule rule, int *week_year)
{
  int year = pst_civil_from_days (days).year + 1;

  while (pst_week_year_start (year, rule) > days)
    year--;
  *week_year = year;
  return (int) ((days - pst_week_year_start (year, rule)) / 7) + 1;
}

/* In whole microseconds, so that it fits PostgreSQL. */
PstValue
pst_timestamp_now (void)
{
  gint64 now = g_get_real_time ();

  return pst_timestamp (now / G_USEC_PER_SEC, (guint32) (now % G_USEC_PER_SEC) * 1000);
}

PstValue
pst_timestamp_from_millis (gint64 millis)
{
  return pst_timestamp (pst_floor_div (millis, 1000),
                        (guint32) pst_floor_mod (millis, 1000) * 1000000);
}

gint64
pst_timestamp_to_millis (PstValue timestamp)
{
  /* Unsigned, because the product alone overflows near the lowest count of milliseconds. */
  return (gint64) ((guint64) timestamp.seconds * 1000 + timestamp.nanos / 1000000);
}

PstValue
pst_timestamp_get_date (PstValue timestamp)
{
  return pst_date (pst_floor_div (timestamp.seconds, PST_SECONDS_PER_DAY));
}

PstValue
pst_timestamp_get_time (PstValue timestamp)
{
  return pst_time (pst_floor_mod (timestamp.seconds, PST_SECONDS_PER_DAY) * PST_NANOS_PER_SECOND
                   + timestamp.nanos);
}

/* `number` is under 100. */
static inline void
put_two_digits (char *out, guint number)
{
#define TENS(digit)                                                                                \
  digit "0" digit "1" digit "2" digit "3" digit "4" digit "5" digit "6" digit "7" digit "8" digit  \
        "9"
  static const char pairs[] = TENS ("0") TENS ("1") TENS ("2") TENS ("3") TENS ("4") TENS ("5")
      TENS ("6") TENS ("7") TENS ("8") TENS ("9");
#undef TENS

  memcpy (out, pairs + (gsize) 2 * number, 2);
}

static inline char *
put_digits (char *out, guint number, int width)
{
  for (int i = width - 2; i >= 0; i -= 2, number /= 100)
    put_two_digits (out + i, number % 100);
  if (width % 2 == 1)
    *out = (char) ('0' + number);
  return out + width;
}

static char *
put_date (char *out, gint64 days)
{
  PstCivilDate date = pst_civil_from_days (days);

  if (G_LIKELY (date.year >= PST_MIN_YEAR && date.year <= PST_MAX_YEAR))
    out = put_digits (out, date.year, 4);
  else
    out += g_snprintf (out, sizeof "-2147483648", "%+05d", date.year);
  *out++ = '-';
  out = put_digits (out, date.month, 2);
  *out++ = '-';
  return put_digits (out, date.day, 2);
}

static char *
put_clock (char *out, guint second_of_day)
{
  out = put_digits (out, second_of_day / 3600, 2);
  *out++ = ':';
  out = put_digits (out, second_of_day / 60 % 60, 2);
  *out++ = ':';
  return put_digits (out, second_of_day % 60, 2);
}

static char *
put_fraction (char *out, guint nanos)
{
  *out++ = '.';
  if (nanos % 1000000 == 0)
    return put_digits (out, nanos / 1000000, 3);
  if (nanos % 1000 == 0)
    return put_digits (out, nanos / 1000, 6);
  return put_digits (out, nanos, 9);
}

gsize
pst_time_format_iso (PstValue value, char text[PST_TIME_TEXT_SIZE])
{
  char *out = text;

  if (value.kind == PST_TIMESTAMP)
    {
      out = put_date (out, pst_floor_div (value.seconds, PST_SECONDS_PER_DAY));
      *out++ = 'T';
      out = put_clock (out, (guint) pst_floor_mod (value.seconds, PST_SECONDS_PER_DAY));
      out = put_fraction (out, value.nanos);
      *out++ = 'Z';
    }
  else if (value.kind == PST_DATE)
    out = put_date (out, value.days);
  else
    {
      guint nanos = (guint) (value.nanos_of_day % PST_NANOS_PER_SECOND);

      out = put_clock (out, (guint) (value.nanos_of_day / PST_NANOS_PER_SECOND));
      if (nanos != 0)
        out = put_fraction (out, nanos);
    }
  *out = '\0';
  return out - text;
}

typedef struct
{
  const char *at;
  const char *end;
} Scanner;

static inline gboolean
take (Scanner *scanner, char c)
{
  if (scanner->at == scanner->end || *scanner->at != c)
    return FALSE;
  scanner->at++;
  return TRUE;
}

static inline gboolean
take_digits (Scanner *scanner, int width, int most, int *number)
{
  if (scanner->end - scanner->at < width)
    return FALSE;
  *number = 0;
  for (int i = 0; i < width; i++)
    {
      guint digit = (guchar) *scanner->at++ - (guint) '0';

      if (digit > 9)
        return FALSE;
      *number = *number * 10 + (int) digit;
    }
  return *number <= most;
}

static gboolean
take_date (Scanner *scanner, gint64 *days)
{
  int year, month, day;

  if (!take_digits (scanner, 4, PST_MAX_YEAR, &year) || !take (scanner, '-')
      || !take_digits (scanner, 2, 12, &month) || month == 0 || !take (scanner, '-')
      || !take_digits (scanner, 2, pst_days_in_month (year, month), &day) || day == 0)
    return FALSE;
  *days = pst_days_from_civil (year, month, day);
  return TRUE;
}

/* Past the ninth digit only zeroes are taken, so that nothing is dropped. */
static gboolean
take_fraction (Scanner *scanner, guint32 *nanos)
{
  const char *start = scanner->at;

  for (guint32 unit = 100000000;
       unit > 0 && scanner->at < scanner->end && g_ascii_isdigit (*scanner->at); unit /= 10)
    *nanos += unit * (*scanner->at++ - '0');
  while (take (scanner, '0'))
    ;
  return scanner->at > start;
}

static gboolean
take_clock (Scanner *scanner, int *second_of_day, guint32 *nanos)
{
  int hour, minute, second = 0;

  if (!take_digits (scanner, 2, 23, &hour) || !take (scanner, ':')
      || !take_digits (scanner, 2, 59, &minute))
    return FALSE;
  if (take (scanner, ':'))
    {
      if (!take_digits (scanner, 2, 59, &second))
        return FALSE;
      if ((take (scanner, '.') || take (scanner, ',')) && !take_fraction (scanner, nanos))
        return FALSE;
    }
  *second_of_day = hour * 3600 + minute * 60 + second;
  return TRUE;
}

gboolean
pst_offset_parse_iso (const char *text, gsize length, int *offset)
{
  Scanner scanner = { text, text + length };
  gboolean colons = length > 3 && text[3] == ':';
  int total = 0;

  if ((length == 1 && g_ascii_toupper (*text) == 'Z')
      || (length == 3 && memcmp (text, "UTC", 3) == 0))
    {
      *offset = 0;
      return TRUE;
    }
  if (length < 3 || (!take (&scanner, '+') && !take (&scanner, '-')))
    return FALSE;
  for (int unit = 3600; unit > 0 && scanner.at < scanner.end; unit /= 60)
    {
      int part;

      if ((unit < 3600 && colons && !take (&scanner, ':')) || !take_digits (&scanner, 2, 59, &part))
        return FALSE;
      total += part * unit;
    }
  if (scanner.at < scanner.end || total > PST_MAX_OFFSET)
    return FALSE;
  *offset = *text == '-' ? -total : total;
  return TRUE;
}

gboolean
pst_timestamp_parse_iso_local (const char *text, gsize length, PstValue *local, int *offset)
{
  Scanner scanner = { text, text + length };
  gint64 days;
  int second_of_day = 0;
  guint32 nanos = 0;

  if (!take_date (&scanner, &days))
    return FALSE;
  if (scanner.at < scanner.end)
    {
      if (!(take (&scanner, 'T') || take (&scanner, ' ') || take (&scanner, 't'))
          || !take_clock (&scanner, &second_of_day, &nanos))
        return FALSE;
    }
  if (scanner.at < scanner.end)
    {
      take (&scanner, ' ');
      if (!pst_offset_parse_iso (scanner.at, scanner.end - scanner.at, offset))
        return FALSE;
    }
  *local = pst_timestamp (days * PST_SECONDS_PER_DAY + second_of_day, nanos);
  return TRUE;
}

gboolean
pst_timestamp_parse_iso (const char *text, gsize length, PstValue *timestamp)
{
  int offset = 0;

  if (!pst_timestamp_parse_iso_local (text, length, timestamp, &offset))
    return FALSE;
  timestamp->seconds -= offset;
  return timestamp->seconds >= PST_MIN_SECONDS && timestamp->seconds <= PST_MAX_SECONDS;
}

gboolean
pst_date_parse_iso (const char *text, gsize length, PstValue *date)
{
  Scanner scanner = { text, text + length };
  gint64 days;

  if (!take_date (&scanner, &days) || scanner.at < scanner.end)
    return FALSE;
  *date = pst_date (days);
  return TRUE;
}

gboolean
pst_time_parse_iso (const char *text, gsize length, PstValue *time)
{
  Scanner scanner = { text, text + length };
  int second_of_day;
  guint32 nanos = 0;

  if (!take_clock (&scanner, &second_of_day, &nanos) || scanner.at < scanner.end)
    return FALSE;
  *time = pst_time (second_of_day * PST_NANOS_PER_SECOND + nanos);
  return TRUE;
}
