/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "value/time-pattern-private.h"

#define NUMBER(field, most)                                                                        \
  {                                                                                                \
    PST_ELEMENT_NUMBER, PST_FIELD_##field, 1, most                                                 \
  }
#define SHORT_YEAR(field, digits, from)                                                            \
  {                                                                                                \
    PST_ELEMENT_NUMBER, PST_FIELD_##field, digits, digits, .century_from = from                    \
  }
#define NAME(field, how)                                                                           \
  {                                                                                                \
    PST_ELEMENT_NAME, PST_FIELD_##field, .style = PST_NAME_##how                                   \
  }
#define FRACTION(most)                                                                             \
  {                                                                                                \
    PST_ELEMENT_FRACTION, PST_FIELD_NANO, 1, most                                                  \
  }
#define OFFSET(colon)                                                                              \
  {                                                                                                \
    PST_ELEMENT_OFFSET, PST_FIELD_OFFSET, 1, 2, .colons = colon                                    \
  }

/* Longer ones come before their own beginnings. */
static const struct
{
  const char *name;
  PstTimeElement element;
} words[] = {
  { "Y,YYY", { PST_ELEMENT_NUMBER, PST_FIELD_YEAR_OF_ERA, 4, 4, .grouped = TRUE } },
  { "YYYY", { PST_ELEMENT_NUMBER, PST_FIELD_YEAR_OF_ERA, 4, 4 } },
  { "YYY", SHORT_YEAR (YEAR_OF_ERA, 3, 1600) },
  { "YY", SHORT_YEAR (YEAR_OF_ERA, 2, 1970) },
  { "Y", SHORT_YEAR (YEAR_OF_ERA, 1, 2000) },
  { "IYYY", { PST_ELEMENT_NUMBER, PST_FIELD_WEEK_YEAR, 4, 4 } },
  { "IYY", SHORT_YEAR (WEEK_YEAR, 3, 1600) },
  { "IY", SHORT_YEAR (WEEK_YEAR, 2, 1970) },
  { "IW", NUMBER (WEEK, 2) },
  { "ID", NUMBER (WEEKDAY, 1) },
  { "I", SHORT_YEAR (WEEK_YEAR, 1, 2000) },
  { "CC", NUMBER (CENTURY, 2) },
  { "BC", NAME (ERA, SHORT) },
  { "AD", NAME (ERA, SHORT) },
  { "B.C.", NAME (ERA, DOTTED) },
  { "A.D.", NAME (ERA, DOTTED) },
  { "MONTH", NAME (MONTH, FULL) },
  { "MON", NAME (MONTH, SHORT) },
  { "MM", NUMBER (MONTH, 2) },
  { "RM", NAME (MONTH, ROMAN) },
  { "WW", NUMBER (SEVEN_DAYS_OF_YEAR, 2) },
  { "W", NUMBER (SEVEN_DAYS_OF_MONTH, 1) },
  { "DDD", NUMBER (DAY_OF_YEAR, 3) },
  { "DD", NUMBER (DAY, 2) },
  { "DAY", NAME (WEEKDAY, FULL) },
  { "DY", NAME (WEEKDAY, SHORT) },
  { "D", NUMBER (WEEKDAY_FROM_SUNDAY, 1) },
  { "HH24", NUMBER (HOUR, 2) },
  { "HH12", NUMBER (HOUR_1_12, 2) },
  { "HH", NUMBER (HOUR_1_12, 2) },
  { "MI", NUMBER (MINUTE, 2) },
  { "SS", NUMBER (SECOND, 2) },
  { "MS", FRACTION (3) },
  { "US", FRACTION (6) },
  { "NS", FRACTION (9) },
  { "AM", NAME (HALF_DAY, SHORT) },
  { "PM", NAME (HALF_DAY, SHORT) },
  { "A.M.", NAME (HALF_DAY, DOTTED) },
  { "P.M.", NAME (HALF_DAY, DOTTED) },
  { "TZH:TZM", OFFSET (TRUE) },
  { "TZHTZM", OFFSET (FALSE) },
  { "TZH", OFFSET (FALSE) },
};

static gsize
compile_piece (PstTimePattern *pattern, const char *text)
{
  const char *closing = *text == '"' ? strchr (text + 1, '"') : NULL;
  gsize size = (gsize) (g_utf8_next_char (text) - text);

  if (closing)
    {
      pst_time_pattern_add_literal (pattern, text + 1, (gsize) (closing - text - 1));
      return (gsize) (closing + 1 - text);
    }
  if (g_ascii_strncasecmp (text, "FM", 2) == 0)
    return 2;
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_ascii_strncasecmp (text, words[i].name, strlen (words[i].name)) == 0)
      {
        pst_time_pattern_add (pattern, words[i].element, text, strlen (words[i].name));
        return strlen (words[i].name);
      }
  pst_time_pattern_add (pattern, (PstTimeElement){ PST_ELEMENT_ANY_CHARACTER }, text, size);
  return size;
}

PstTimePattern *
pst_time_pattern_new_ocient (const char *given, gsize length, GError **error)
{
  g_autoptr (PstTimePattern) pattern = pst_time_pattern_new (PST_WEEKS_ISO);
  g_autofree char *text = g_strndup (given, length);

  if (!pst_time_pattern_check_size (length, error))
    return NULL;
  if (strstr (text, "MM") && strstr (text, "mm"))
    {
      g_set_error_literal (error, PST_TIME_ERROR, PST_TIME_ERROR_PATTERN,
                           _ ("“mm” is the month here, and minutes are “MI”; for a Java pattern, "
                              "add 'java' as the third argument"));
      return NULL;
    }
  pattern->reading = PST_READING_OCIENT;
  for (const char *at = text; *at;)
    at += compile_piece (pattern, at);
  return g_steal_pointer (&pattern);
}
