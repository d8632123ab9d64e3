/* SPDX-License-Identifier: MIT */
#include "value/zone-name.h"

#include <string.h>

static const PstZoneName names[] = {
  { "UTC", "Coordinated Universal Time", "UTC", FALSE, 0 },
  { "GMT", "Greenwich Mean Time", "GMT", FALSE, 0 },
  { "EST", "Eastern Standard Time", "America/New_York", TRUE, -300 },
  { "EDT", "Eastern Daylight Time", "America/New_York", TRUE, -240 },
  { "CST", "Central Standard Time", "America/Chicago", TRUE, -360 },
  { "CDT", "Central Daylight Time", "America/Chicago", TRUE, -300 },
  { "MST", "Mountain Standard Time", "America/Denver", TRUE, -420 },
  { "MDT", "Mountain Daylight Time", "America/Denver", TRUE, -360 },
  { "PST", "Pacific Standard Time", "America/Los_Angeles", TRUE, -480 },
  { "PDT", "Pacific Daylight Time", "America/Los_Angeles", TRUE, -420 },
  { "AKST", "Alaska Standard Time", "America/Anchorage", TRUE, -540 },
  { "AKDT", "Alaska Daylight Time", "America/Anchorage", TRUE, -480 },
  { "HST", "Hawaii-Aleutian Standard Time", "Pacific/Honolulu", FALSE, -600 },
  { "AST", "Atlantic Standard Time", "America/Halifax", TRUE, -240 },
  { "ADT", "Atlantic Daylight Time", "America/Halifax", TRUE, -180 },
  { "NST", "Newfoundland Standard Time", "America/St_Johns", TRUE, -210 },
  { "NDT", "Newfoundland Daylight Time", "America/St_Johns", TRUE, -150 },
  { "BST", "British Summer Time", "Europe/London", TRUE, 60 },
  { "WET", "Western European Standard Time", "Atlantic/Canary", TRUE, 0 },
  { "WEST", "Western European Summer Time", "Atlantic/Canary", TRUE, 60 },
  { "CET", "Central European Standard Time", "Europe/Paris", TRUE, 60 },
  { "CEST", "Central European Summer Time", "Europe/Paris", TRUE, 120 },
  { "EET", "Eastern European Standard Time", "Europe/Bucharest", TRUE, 120 },
  { "EEST", "Eastern European Summer Time", "Europe/Bucharest", TRUE, 180 },
  { "MSK", "Moscow Standard Time", "Europe/Moscow", FALSE, 180 },
  { "WAT", "West Africa Standard Time", "Africa/Lagos", FALSE, 60 },
  { "CAT", "Central Africa Time", "Africa/Maputo", FALSE, 120 },
  { "SAST", "South Africa Standard Time", "Africa/Johannesburg", FALSE, 120 },
  { "EAT", "East Africa Time", "Africa/Nairobi", FALSE, 180 },
  { "PKT", "Pakistan Standard Time", "Asia/Karachi", FALSE, 300 },
  { NULL, "India Standard Time", "Asia/Kolkata", FALSE, 330 },
  { "WIB", "Western Indonesia Time", "Asia/Jakarta", FALSE, 420 },
  { NULL, "China Standard Time", "Asia/Shanghai", FALSE, 480 },
  { "HKT", "Hong Kong Standard Time", "Asia/Hong_Kong", FALSE, 480 },
  { "SGT", "Singapore Standard Time", "Asia/Singapore", FALSE, 480 },
  { "JST", "Japan Standard Time", "Asia/Tokyo", FALSE, 540 },
  { "KST", "Korean Standard Time", "Asia/Seoul", FALSE, 540 },
  { "AWST", "Australian Western Standard Time", "Australia/Perth", FALSE, 480 },
  { "ACST", "Australian Central Standard Time", "Australia/Adelaide", TRUE, 570 },
  { "ACDT", "Australian Central Daylight Time", "Australia/Adelaide", TRUE, 630 },
  { "AEST", "Australian Eastern Standard Time", "Australia/Sydney", TRUE, 600 },
  { "AEDT", "Australian Eastern Daylight Time", "Australia/Sydney", TRUE, 660 },
  { "NZST", "New Zealand Standard Time", "Pacific/Auckland", TRUE, 720 },
  { "NZDT", "New Zealand Daylight Time", "Pacific/Auckland", TRUE, 780 },
};

static gboolean
starts_with (const char *text, gsize length, const char *name, gsize *matched)
{
  if (name == NULL || length == 0 || name[0] != text[0])
    return FALSE;
  *matched = strlen (name);
  return *matched <= length && memcmp (text, name, *matched) == 0;
}

const PstZoneName *
pst_zone_name_match (const char *text, gsize length, gsize *matched)
{
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (starts_with (text, length, names[i].abbreviation, matched)
        || starts_with (text, length, names[i].full, matched))
      return &names[i];
  return NULL;
}

const PstZoneName *
pst_zone_name_find (const char *abbreviation, int offset)
{
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (names[i].minutes * 60 == offset && names[i].abbreviation != NULL
        && g_strcmp0 (names[i].abbreviation, abbreviation) == 0)
      return &names[i];
  return NULL;
}
