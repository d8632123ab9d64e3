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

static void
complete_joda (PstTimeFields *fields)
{
  /* Joda reads a day with no year in a leap year, so that 29 February can be read. */
  gint64 year = fields->seen & (BIT (MONTH) | BIT (DAY) | BIT (DAY_OF_YEAR)) ? 2000 : 1970;

  if (fields->seen & BIT (WEEK_YEAR) && !(fields->seen & (BIT (MONTH) | BIT (DAY))))
    {
      supply (fields, PST_FIELD_WEEK, 1);
      supply (fields, PST_FIELD_WEEKDAY, 1);
    }
  else if (!(fields->seen & BIT (YEAR_OF_ERA)))
    supply (fields, PST_FIELD_YEAR, year);
  if (!(fields->seen & (BIT (DAY_OF_YEAR) | BIT (WEEK))))
    {
      supply (fields, PST_FIELD_MONTH, 1);
      supply (fields, PST_FIELD_DAY, 1);
    }
  if (fields->seen & (BIT (HOUR_0_11) | BIT (HOUR_1_12)))
    supply (fields, PST_FIELD_HALF_DAY, 0);
  else if (!(fields->seen & BIT (HOUR_1_24)))
    supply (fields, PST_FIELD_HOUR,
            fields->seen & BIT (HALF_DAY) ? 12 * fields->values[PST_FIELD_HALF_DAY] : 0);
  supply (fields, PST_FIELD_MINUTE, 0);
  supply (fields, PST_FIELD_SECOND, 0);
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
  if (pattern->reading == PST_READING_JODA)
    complete_joda (fields);
  else
    complete_ocient (pattern, fields);

  PstTimeField impossible = find_impossible (fields);

  if (impossible != PST_N_FIELDS)
    g_set_error (error, PST_TIME_ERROR, PST_TIME_ERROR_TEXT, _ ("The %s cannot be %lld"),
                 _ (pst_time_fields[impossible].name), (long long) fields->values[impossible]);
  return impossible == PST_N_FIELDS;
}
