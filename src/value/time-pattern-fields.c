/* SPDX-License-Identifier: MIT */
#include "value/time-pattern-private.h"

#include <glib/gi18n.h>

/* The ranges are those of Java's SMART resolver, which takes 24:00 and a clock hour of 0. */
const PstTimeFieldInfo pst_time_fields[PST_N_FIELDS] = {
  [PST_FIELD_ERA] = { N_ ("era"), 0, 1 },
  [PST_FIELD_YEAR] = { N_ ("year"), PST_MIN_YEAR, PST_MAX_YEAR },
  [PST_FIELD_YEAR_OF_ERA] = { N_ ("year"), 1, PST_MAX_YEAR },
  [PST_FIELD_WEEK_YEAR] = { N_ ("week-based year"), PST_MIN_YEAR, PST_MAX_YEAR },
  [PST_FIELD_QUARTER] = { N_ ("quarter"), 1, 4 },
  [PST_FIELD_MONTH] = { N_ ("month"), 1, 12 },
  [PST_FIELD_WEEK] = { N_ ("week"), 1, 53 },
  [PST_FIELD_WEEK_OF_MONTH] = { N_ ("week of the month"), 0, 6 },
  [PST_FIELD_DAY_OF_YEAR] = { N_ ("day of the year"), 1, 366 },
  [PST_FIELD_DAY] = { N_ ("day of the month"), 1, 31 },
  [PST_FIELD_WEEKDAY] = { N_ ("day of the week"), 1, 7 },
  [PST_FIELD_WEEKDAY_FROM_SUNDAY] = { N_ ("day of the week"), 1, 7 },
  [PST_FIELD_HALF_DAY] = { N_ ("AM or PM marker"), 0, 1 },
  [PST_FIELD_HOUR] = { N_ ("hour"), 0, 24 },
  [PST_FIELD_HOUR_1_24] = { N_ ("hour"), 0, 24 },
  [PST_FIELD_HOUR_0_11] = { N_ ("hour of the 12-hour clock"), 0, 11 },
  [PST_FIELD_HOUR_1_12] = { N_ ("hour of the 12-hour clock"), 0, 12 },
  [PST_FIELD_MINUTE] = { N_ ("minute"), 0, 59 },
  [PST_FIELD_SECOND] = { N_ ("second"), 0, 59 },
  [PST_FIELD_NANO] = { N_ ("fraction of a second"), 0, PST_NANOS_PER_SECOND - 1 },
  [PST_FIELD_MILLI_OF_DAY] = { N_ ("millisecond of the day"), 0, 86399999 },
  [PST_FIELD_NANO_OF_DAY] = { N_ ("nanosecond of the day"), 0, G_GINT64_CONSTANT (86399999999999) },
  [PST_FIELD_OFFSET] = { N_ ("offset"), -PST_MAX_OFFSET, PST_MAX_OFFSET },
  [PST_FIELD_ZONE] = { N_ ("time zone"), 0, 0 },
  [PST_FIELD_CENTURY] = { N_ ("century"), 1, 99 },
  [PST_FIELD_SEVEN_DAYS_OF_YEAR] = { N_ ("week"), 1, 53 },
  [PST_FIELD_SEVEN_DAYS_OF_MONTH] = { N_ ("week of the month"), 1, 5 },
};

PstValue
pst_time_field_get_name (PstTimeField field, gint64 value, PstNameStyle style)
{
  static const char *const months[] = { "January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December" };
  static const char *const weekdays[] = { "Monday", "Tuesday",  "Wednesday", "Thursday",
                                          "Friday", "Saturday", "Sunday" };
  static const char *const eras[][3] = { { "BC", "Before Christ", "B" },
                                         { "AD", "Anno Domini", "A" } };
  static const char *const quarters[][3] = { { "Q1", "1st quarter", "1" },
                                             { "Q2", "2nd quarter", "2" },
                                             { "Q3", "3rd quarter", "3" },
                                             { "Q4", "4th quarter", "4" } };
  static const char *const numerals[] = { "I",   "II",   "III", "IV", "V",  "VI",
                                          "VII", "VIII", "IX",  "X",  "XI", "XII" };
  static const char *const dotted[][2] = { { "B.C.", "A.D." }, { "A.M.", "P.M." } };
  const char *name;

  if (style == PST_NAME_ROMAN || style == PST_NAME_DOTTED)
    return pst_cstring (style == PST_NAME_ROMAN ? numerals[value - 1]
                                                : dotted[field == PST_FIELD_HALF_DAY][value]);
  if (field == PST_FIELD_HALF_DAY)
    return pst_cstring (value == 0 ? "AM" : "PM");
  if (field == PST_FIELD_ERA)
    return pst_cstring (eras[value][style]);
  if (field == PST_FIELD_QUARTER)
    return pst_cstring (quarters[value - 1][style]);

  name = field == PST_FIELD_MONTH ? months[value - 1] : weekdays[value - 1];
  if (style == PST_NAME_FULL)
    return pst_cstring (name);
  return pst_string (name, style == PST_NAME_SHORT ? 3 : 1);
}

static gint64
get_week_of_month (gint64 days, int day, PstWeekRule rule)
{
  int place = rule == PST_WEEKS_ISO ? pst_weekday (days) - 1 : pst_weekday (days) % 7;
  int day_in_first_week = rule == PST_WEEKS_ISO ? 4 : 1;

  return pst_floor_div (day - place + 6 - day_in_first_week, 7) + 1;
}

static gint64
get_date_field (PstTimeField field, gint64 days, PstWeekRule rule)
{
  PstCivilDate date = pst_civil_from_days (days);
  int week_year;

  switch (field)
    {
    case PST_FIELD_ERA:
      return date.year > 0;
    case PST_FIELD_YEAR:
      return date.year;
    case PST_FIELD_YEAR_OF_ERA:
      return date.year > 0 ? date.year : 1 - date.year;
    case PST_FIELD_WEEK_YEAR:
      pst_week_of (days, rule, &week_year);
      return week_year;
    case PST_FIELD_QUARTER:
      return (date.month + 2) / 3;
    case PST_FIELD_MONTH:
      return date.month;
    case PST_FIELD_WEEK:
      return pst_week_of (days, rule, &week_year);
    case PST_FIELD_WEEK_OF_MONTH:
      return get_week_of_month (days, date.day, rule);
    case PST_FIELD_DAY_OF_YEAR:
      return days - pst_days_from_civil (date.year, 1, 1) + 1;
    case PST_FIELD_WEEKDAY:
      return pst_weekday (days);
    case PST_FIELD_WEEKDAY_FROM_SUNDAY:
      return pst_weekday (days) % 7 + 1;
    default:
      return date.day;
    }
}

gint64
pst_time_field_get (PstTimeField field, gint64 days, gint64 nanos_of_day, PstWeekRule rule)
{
  gint64 seconds = nanos_of_day / PST_NANOS_PER_SECOND;
  gint64 hour = seconds / 3600;

  switch (field)
    {
    case PST_FIELD_HALF_DAY:
      return hour / 12;
    case PST_FIELD_HOUR:
      return hour;
    case PST_FIELD_HOUR_1_24:
      return hour == 0 ? 24 : hour;
    case PST_FIELD_HOUR_0_11:
      return hour % 12;
    case PST_FIELD_HOUR_1_12:
      return (hour + 11) % 12 + 1;
    case PST_FIELD_MINUTE:
      return seconds / 60 % 60;
    case PST_FIELD_SECOND:
      return seconds % 60;
    case PST_FIELD_NANO:
      return nanos_of_day % PST_NANOS_PER_SECOND;
    case PST_FIELD_MILLI_OF_DAY:
      return nanos_of_day / 1000000;
    case PST_FIELD_NANO_OF_DAY:
      return nanos_of_day;
    default:
      return get_date_field (field, days, rule);
    }
}
