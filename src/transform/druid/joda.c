/* SPDX-License-Identifier: MIT */
#include "transform/druid/joda.h"

#include "value/datetime.h"

#define MAX_YEAR 292000000

typedef struct
{
  const char *at, *end;
} Reader;

static inline gboolean
accept (Reader *reader, const char *choices)
{
  for (; reader->at < reader->end && *choices; choices++)
    if (*reader->at == *choices)
      return reader->at++ != NULL;
  return FALSE;
}

static inline guint
count_digits (const Reader *reader)
{
  guint n = 0;

  while (reader->at + n < reader->end && n <= 9 && g_ascii_isdigit (reader->at[n]))
    n++;
  return n;
}

/* Of up to `width` digits; or -1 if it has none, or is not from `least` to `most`. */
static inline int
read_number (Reader *reader, guint width, int least, int most)
{
  const char *start = reader->at;
  int number = 0;

  while (width-- > 0 && reader->at < reader->end && g_ascii_isdigit (*reader->at))
    number = number * 10 + (*reader->at++ - '0');
  return reader->at > start && number >= least && number <= most ? number : -1;
}

static gboolean
read_week_date (Reader *reader, int year, gint64 *days)
{
  gint64 start = pst_week_year_start (year, PST_WEEKS_ISO);
  int week =
      read_number (reader, 2, 1, (int) (pst_week_year_start (year + 1, PST_WEEKS_ISO) - start) / 7);
  int weekday = accept (reader, "-") ? read_number (reader, 1, 1, 7) : 1;

  *days = start + (gint64) (week - 1) * 7 + weekday - 1;
  return week > 0 && weekday > 0;
}

static gboolean
read_date (Reader *reader, gint64 *days)
{
  int sign = accept (reader, "-") ? -1 : (accept (reader, "+"), 1);
  int year = read_number (reader, 9, 0, MAX_YEAR), month = 1, day = 1;

  if (year < 0)
    return FALSE;
  year *= sign;
  if (accept (reader, "-"))
    {
      if (accept (reader, "Ww"))
        return read_week_date (reader, year, days);
      if (count_digits (reader) == 3)
        day = read_number (reader, 3, 1, 337 + pst_days_in_month (year, 2));
      else if ((month = read_number (reader, 2, 1, 12)) > 0 && accept (reader, "-"))
        day = read_number (reader, 2, 1, pst_days_in_month (year, month));
    }
  *days = pst_days_from_civil (year, MAX (month, 1), 1) + day - 1;
  return month > 0 && day > 0;
}

/* Its last part may have a fraction. */
static gboolean
read_clock (Reader *reader, gint64 *millis)
{
  gint64 unit = 3600000;
  int part = read_number (reader, 2, 0, 23);

  for (*millis = part * unit; part >= 0 && unit > 1000 && accept (reader, ":");
       *millis += part * unit)
    {
      unit /= 60;
      part = read_number (reader, 2, 0, 59);
    }
  if (part < 0 || !accept (reader, ".,"))
    return part >= 0;

  gint64 whole = 1;

  for (guint n = MIN (count_digits (reader), 9); n > 0; n--)
    whole *= 10;
  part = read_number (reader, 9, 0, G_MAXINT);
  *millis += part * unit / whole;
  return part >= 0;
}

static gboolean
read_offset (Reader *reader, gint64 *offset)
{
  int sign = *reader->at == '-' ? -1 : 1;

  *offset = 0;
  if (accept (reader, "Zz"))
    return TRUE;
  if (!accept (reader, "+-"))
    return FALSE;

  gboolean has_colons = reader->end - reader->at > 2 && reader->at[2] == ':';

  for (gint64 unit = 3600000; unit >= 1000 && (unit == 3600000 || reader->at < reader->end);
       unit /= 60)
    {
      int part =
          (unit == 3600000 || !has_colons || accept (reader, ":")) && count_digits (reader) >= 2
              ? read_number (reader, 2, 0, unit == 3600000 ? 23 : 59)
              : -1;

      if (part < 0)
        return FALSE;
      *offset += sign * unit * part;
    }
  return TRUE;
}

gboolean
pst_druid_parse_millis (PstValue text, gboolean takes_space, const PstZone *zone, gint64 *millis)
{
  Reader reader = { text.text, text.text + text.length };
  gint64 days, clock = 0, offset;

  if (!read_date (&reader, &days))
    return FALSE;

  gboolean has_time = accept (&reader, takes_space ? "Tt " : "Tt");

  if (has_time && reader.at < reader.end && g_ascii_isdigit (*reader.at)
      && !read_clock (&reader, &clock))
    return FALSE;
  *millis = days * PST_SECONDS_PER_DAY * 1000 + clock;
  if (reader.at < reader.end)
    {
      if (!has_time || !read_offset (&reader, &offset))
        return FALSE;
      *millis -= offset;
      return reader.at == reader.end;
    }

  gint64 local = pst_floor_div (*millis, 1000), seconds = pst_zone_to_utc (zone, local);

  *millis += (seconds - local) * 1000;
  return seconds + pst_zone_get_offset (zone, seconds) == local;
}

PstValue
pst_druid_parse_time (PstValue text, const PstZone *zone)
{
  gint64 millis;

  return pst_druid_parse_millis (text, TRUE, zone, &millis) && millis >= PST_MIN_SECONDS * 1000
                 && millis < (PST_MAX_SECONDS + 1) * 1000
             ? pst_timestamp_from_millis (millis)
             : pst_null ();
}

gboolean
pst_druid_find_zone (PstValue id, PstZone *zone)
{
  static const char *const short_ids[][2] = {
    { "ACT", "Australia/Darwin" },     { "AET", "Australia/Sydney" },
    { "AGT", "America/Buenos_Aires" }, { "ART", "Africa/Cairo" },
    { "AST", "America/Anchorage" },    { "BET", "America/Sao_Paulo" },
    { "BST", "Asia/Dhaka" },           { "CAT", "Africa/Harare" },
    { "CNT", "America/St_Johns" },     { "CST", "America/Chicago" },
    { "CTT", "Asia/Shanghai" },        { "EAT", "Africa/Addis_Ababa" },
    { "ECT", "Europe/Paris" },         { "IET", "America/Indianapolis" },
    { "IST", "Asia/Kolkata" },         { "JST", "Asia/Tokyo" },
    { "MIT", "Pacific/Apia" },         { "NET", "Asia/Yerevan" },
    { "NST", "Pacific/Auckland" },     { "PLT", "Asia/Karachi" },
    { "PNT", "America/Phoenix" },      { "PRT", "America/Puerto_Rico" },
    { "PST", "America/Los_Angeles" },  { "SST", "Pacific/Guadalcanal" },
    { "VST", "Asia/Ho_Chi_Minh" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (short_ids) && id.length == 3; i++)
    if (pst_text_equal (id, pst_cstring (short_ids[i][0])))
      id = pst_cstring (short_ids[i][1]);
  /* Of the words before an offset, Java knows only GMT. */
  return !(id.length > strlen ("UTC") && memcmp (id.text, "UT", 2) == 0)
         && pst_zone_find (id.text, id.length, zone);
}
