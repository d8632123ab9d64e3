/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "value/time-pattern-private.h"

#define YEAR_DIGITS 9
#define TWO_DIGIT_YEARS_BEHIND 80

static const struct
{
  char letter;
  PstTimeField field;
  guint max_width; /* 0 for a name */
} letters[] = {
  { 'G', PST_FIELD_ERA },
  { 'y', PST_FIELD_YEAR, YEAR_DIGITS },
  { 'Y', PST_FIELD_YEAR_OF_ERA, YEAR_DIGITS },
  { 'x', PST_FIELD_WEEK_YEAR, YEAR_DIGITS },
  { 'w', PST_FIELD_WEEK, 2 },
  { 'e', PST_FIELD_WEEKDAY, 1 },
  { 'E', PST_FIELD_WEEKDAY },
  { 'M', PST_FIELD_MONTH, 2 },
  { 'd', PST_FIELD_DAY, 2 },
  { 'D', PST_FIELD_DAY_OF_YEAR, 3 },
  { 'a', PST_FIELD_HALF_DAY },
  { 'H', PST_FIELD_HOUR, 2 },
  { 'k', PST_FIELD_HOUR_1_24, 2 },
  { 'K', PST_FIELD_HOUR_0_11, 2 },
  { 'h', PST_FIELD_HOUR_1_12, 2 },
  { 'm', PST_FIELD_MINUTE, 2 },
  { 's', PST_FIELD_SECOND, 2 },
  { 'S', PST_FIELD_NANO, 9 },
  { 'Z', PST_FIELD_OFFSET },
  { 'z', PST_FIELD_ZONE },
};

static gboolean
starts_number (const char *text)
{
  return *text && (strchr ("yYxwedDHkKhmsS", *text) || (*text == 'M' && strspn (text, "M") <= 2));
}

static PstTimeElement
make_element (PstTimeField field, guint max_width, guint count, const char *rest)
{
  PstTimeElement element = { PST_ELEMENT_NUMBER, field, MIN (count, PST_MAX_FIELD_WIDTH),
                             MIN (MAX (count, max_width), PST_MAX_FIELD_WIDTH) };

  if (field == PST_FIELD_OFFSET && count < 3)
    return (PstTimeElement){ PST_ELEMENT_OFFSET, field, 2, 2, .colons = count == 2 };
  if (field == PST_FIELD_OFFSET || field == PST_FIELD_ZONE)
    return (PstTimeElement){ field == PST_FIELD_ZONE ? PST_ELEMENT_ZONE_NAME : PST_ELEMENT_ZONE_ID,
                             PST_FIELD_ZONE, .style = count >= 4 || field == PST_FIELD_OFFSET };
  if (max_width == 0 || (field == PST_FIELD_MONTH && count >= 3))
    return (PstTimeElement){ PST_ELEMENT_NAME, field,
                             .style = count >= 4 && field != PST_FIELD_ERA };
  if (field == PST_FIELD_NANO)
    return (PstTimeElement){ PST_ELEMENT_FRACTION, field, MIN (count, max_width),
                             MIN (count, max_width) };
  if (max_width == YEAR_DIGITS && starts_number (rest))
    element.max_width = element.min_width;
  if (max_width == YEAR_DIGITS && count == 2)
    element.century_from =
        pst_civil_from_days (pst_timestamp_get_date (pst_timestamp_now ()).days).year
        - TWO_DIGIT_YEARS_BEHIND;
  return element;
}

static gsize
compile_field (PstTimePattern *pattern, const char *text)
{
  gsize count = strspn (text, (char[]){ *text, '\0' });

  for (guint i = 0; i < G_N_ELEMENTS (letters); i++)
    if (letters[i].letter == *text)
      {
        pst_time_pattern_add (
            pattern,
            make_element (letters[i].field, letters[i].max_width, (guint) count, text + count),
            text, count);
        return count;
      }
  return 0;
}

PstTimePattern *
pst_time_pattern_new_joda (const char *given, gsize length, GError **error)
{
  g_autoptr (PstTimePattern) pattern = pst_time_pattern_new (PST_WEEKS_ISO);
  g_autofree char *text = g_strndup (given, length);
  gboolean quoted = FALSE;
  gsize size;

  if (!pst_time_pattern_check_size (length, error))
    return NULL;
  pattern->reading = PST_READING_JODA;
  for (const char *at = text; *at; at += size)
    {
      size = (gsize) (g_utf8_next_char (at) - at);
      if (*at == '\'' && at[1] != '\'')
        quoted = !quoted;
      else if (*at == '\'' || quoted || !g_ascii_isalpha (*at))
        pst_time_pattern_add_literal (pattern, at, size);
      else if ((size = compile_field (pattern, at)) == 0)
        {
          g_set_error (error, PST_TIME_ERROR, PST_TIME_ERROR_PATTERN,
                       _ ("At character %ld of the pattern: “%c” is not a letter of Joda’s that is "
                          "supported; to match it as text, put it in single quotes"),
                       g_utf8_pointer_to_offset (text, at) + 1, *at);
          return NULL;
        }
      size += *at == '\'' && at[1] == '\'';
    }
  return g_steal_pointer (&pattern);
}
