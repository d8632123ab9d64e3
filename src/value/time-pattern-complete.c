/* SPDX-License-Identifier: MIT */
/* Where Joda's and Ocient's readings differ from Java's: the fields are brought into a form that
 * Java's rules then resolve in the same way. */

#include <glib/gi18n.h>

#include "value/time-pattern-private.h"

#define BIT PST_FIELD_BIT

static void
supply (PstTimeFields *fields, PstTimeField field, gint64 value)
{
  if (!(fields->seen & (1U << field)))
    fields->values[field] = value;
  fields->seen |= 1U << field;
}

static void
complete_ocient (const PstTimePattern *pattern, PstTimeFields *fields)
{
  gint64 *values = fields->values;

  for (guint i = 0; (fields->seen & BIT (CENTURY)) && i < pattern->elements->len; i++)
    {
      const PstTimeElement *year = &g_array_index (pattern->elements, PstTimeElement, i);

      /* The century counts only beside a year of one or two digits. */
      if (year->century_from && year->min_width <= 2)
        values[year->field] =
            (values[PST_FIELD_CENTURY] - 1) * 100 + (values[year->field] + 99) % 100 + 1;
    }
  if ((fields->seen & BIT (SEVEN_DAYS_OF_MONTH)))
    supply (fields, PST_FIELD_DAY, values[PST_FIELD_SEVEN_DAYS_OF_MONTH] * 7 - 6);
  if ((fields->seen & BIT (SEVEN_DAYS_OF_YEAR)) && !(fields->seen & BIT (DAY)))
    supply (fields, PST_FIELD_DAY_OF_YEAR, values[PST_FIELD_SEVEN_DAYS_OF_YEAR] * 7 - 6);
  fields->seen &= ~(BIT (CENTURY) | BIT (SEVEN_DAYS_OF_MONTH) | BIT (SEVEN_DAYS_OF_YEAR));
}

/* Sets one field of a date, and with `floors` goes back to the start of what it names. FALSE if the
 * date cannot have that value. */
static gboolean
set_field (gint64 *days, PstTimeField field, gint64 value, gboolean floors)
{
  PstCivilDate date = pst_civil_from_days (*days);
  int week_year, week = pst_week_of (*days, PST_WEEKS_ISO, &week_year);

  if (value < pst_time_fields[field].least || value > pst_time_fields[field].most)
    return FALSE;
  if (field == PST_FIELD_WEEK_YEAR || field == PST_FIELD_WEEK)
    {
      week_year = field == PST_FIELD_WEEK ? week_year : (int) value;

      gint64 start = pst_week_year_start (week_year, PST_WEEKS_ISO);
      gint64 n_weeks = (pst_week_year_start (week_year + 1, PST_WEEKS_ISO) - start) / 7;

      week = field == PST_FIELD_WEEK ? (int) value : floors ? 1 : (int) MIN (week, n_weeks);
      *days = start + (gint64) (week - 1) * 7 + (floors ? 0 : pst_weekday (*days) - 1);
      return week <= n_weeks;
    }
  if (field == PST_FIELD_YEAR || field == PST_FIELD_YEAR_OF_ERA || field == PST_FIELD_MONTH)
    {
      date.year = field == PST_FIELD_MONTH ? date.year : (int) value;
      date.month = field == PST_FIELD_MONTH ? (int) value : floors ? 1 : date.month;
      *days = pst_days_from_civil (
          date.year, date.month,
          floors ? 1 : MIN (date.day, pst_days_in_month (date.year, date.month)));
      return TRUE;
    }
  *days += value - pst_time_field_get (field, *days, 0, PST_WEEKS_ISO);
  return pst_time_field_get (field, *days, 0, PST_WEEKS_ISO) == value;
}

/* Joda sets the fields from the coarsest to the finest, twice over, and checks none against
 * another. */
static PstTimeField
settle_joda_date (PstTimeFields *fields)
{
  static const PstTimeField order[] = { PST_FIELD_YEAR,  PST_FIELD_WEEK_YEAR, PST_FIELD_YEAR_OF_ERA,
                                        PST_FIELD_MONTH, PST_FIELD_WEEK,      PST_FIELD_DAY_OF_YEAR,
                                        PST_FIELD_DAY,   PST_FIELD_WEEKDAY };
  gint64 days = 0;

  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0, left = fields->seen & ~(BIT (ERA) | BIT (OFFSET) | BIT (ZONE));
         i < G_N_ELEMENTS (order); i++)
      if ((left & 1U << order[i])
          && !set_field (&days, order[i], fields->values[order[i]],
                         (left &= ~(1U << order[i])) == 0 || pass == 0))
        return order[i];

  PstCivilDate date = pst_civil_from_days (days);

  fields->seen &= ~PST_DATE_FIELDS;
  supply (fields, PST_FIELD_YEAR, date.year);
  supply (fields, PST_FIELD_MONTH, date.month);
  supply (fields, PST_FIELD_DAY, date.day);
  return PST_N_FIELDS;
}

static PstTimeField
complete_joda (PstTimeFields *fields)
{
  PstTimeField impossible = PST_N_FIELDS;

  /* Joda reads a day with no year in a leap year, so that 29 February can be read. */
  if (!(fields->seen & (BIT (YEAR_OF_ERA) | BIT (WEEK_YEAR))))
    supply (fields, PST_FIELD_YEAR, fields->seen & PST_DATE_FIELDS ? 2000 : 1970);
  if (fields->seen & (BIT (WEEK_YEAR) | BIT (WEEK) | BIT (DAY_OF_YEAR) | BIT (WEEKDAY)))
    impossible = settle_joda_date (fields);
  supply (fields, PST_FIELD_MONTH, 1);
  supply (fields, PST_FIELD_DAY, 1);
  if (fields->seen & (BIT (HOUR_0_11) | BIT (HOUR_1_12)))
    supply (fields, PST_FIELD_HALF_DAY, 0);
  else if (!(fields->seen & BIT (HOUR_1_24)))
    supply (fields, PST_FIELD_HOUR,
            fields->seen & BIT (HALF_DAY) ? 12 * fields->values[PST_FIELD_HALF_DAY] : 0);
  supply (fields, PST_FIELD_MINUTE, 0);
  supply (fields, PST_FIELD_SECOND, 0);
  return impossible;
}

/* Java would take these, and move them to a day or an hour that exists. */
static PstTimeField
find_impossible (const PstTimeFields *fields)
{
  const gint64 *values = fields->values;
  PstTimeField year = fields->seen & BIT (YEAR) ? PST_FIELD_YEAR : PST_FIELD_YEAR_OF_ERA;
  guint date = 1U << year | BIT (MONTH) | BIT (DAY);

  if ((fields->seen & date) == date && values[PST_FIELD_MONTH] >= 1 && values[PST_FIELD_MONTH] <= 12
      && values[year] <= PST_MAX_YEAR
      && values[PST_FIELD_DAY]
             > pst_days_in_month ((int) values[year], (int) values[PST_FIELD_MONTH]))
    return PST_FIELD_DAY;
  if ((fields->seen & BIT (HOUR)) && values[PST_FIELD_HOUR] == 24)
    return PST_FIELD_HOUR;
  for (PstTimeField hour = PST_FIELD_HOUR_1_24; hour <= PST_FIELD_HOUR_1_12; hour += 2)
    if ((fields->seen & (1U << hour)) && values[hour] == 0)
      return hour;
  return PST_N_FIELDS;
}

gboolean
pst_time_fields_complete (PstTimeFields *fields, const PstTimePattern *pattern, GError **error)
{
  PstTimeField impossible = PST_N_FIELDS;

  if (pattern->reading == PST_READING_JODA)
    impossible = complete_joda (fields);
  else
    complete_ocient (pattern, fields);
  impossible = impossible != PST_N_FIELDS ? impossible : find_impossible (fields);
  if (impossible != PST_N_FIELDS)
    g_set_error (error, PST_TIME_ERROR, PST_TIME_ERROR_TEXT, _ ("The %s cannot be %lld"),
                 _ (pst_time_fields[impossible].name), (long long) fields->values[impossible]);
  return impossible == PST_N_FIELDS;
}
