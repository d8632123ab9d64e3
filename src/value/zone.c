/* SPDX-License-Identifier: MIT */
#include "value/zone.h"

#include <stdio.h>

#include "value/datetime.h"

/* GLib follows a zone's rules only up to the year 2999, but they repeat every 400 years. */
#define START_OF_2500 G_GINT64_CONSTANT (16725225600)
#define SECONDS_PER_CYCLE (146097 * PST_SECONDS_PER_DAY)

static GRWLock regions_lock;
static GHashTable *regions; /* id → PstZone */

/* An id may come from a record. With no dots and no leading slash it stays inside the database,
 * and the capital keeps out `localtime`, which would make rows depend on the machine. */
static gboolean
is_region_id (const char *id, gsize length)
{
  if (length == 0 || length > PST_MAX_ZONE_ID_SIZE || !g_ascii_isupper (id[0]))
    return FALSE;
  for (gsize i = 1; i < length; i++)
    if (!pst_zone_id_can_hold (id[i]) || (id[i] == '/' && id[i - 1] == '/'))
      return FALSE;
  return TRUE;
}

static gboolean
is_zone_file (const char *path)
{
  FILE *file = fopen (path, "rbe");
  char magic[4];
  gboolean is_zone;

  if (file == NULL)
    return FALSE;
  is_zone = fread (magic, sizeof magic, 1, file) == 1 && memcmp (magic, "TZif", sizeof magic) == 0;
  (void) fclose (file);
  return is_zone;
}

static const char *
get_database (void)
{
  const char *folder = g_getenv ("TZDIR");

  return folder ? folder : "/usr/share/zoneinfo";
}

char *
pst_zone_spell_region (const char *id)
{
  g_autofree char *spelled = g_strdup (id);

  for (char *part = spelled; *part; part += *part == '/')
    {
      g_autofree char *folder =
          g_strdup_printf ("%s/%.*s", get_database (), (int) (part - spelled), spelled);
      g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
      gsize length = strcspn (part, "/");
      const char *name = NULL;

      while (listing && (name = g_dir_read_name (listing))
             && (strlen (name) != length || g_ascii_strncasecmp (name, part, length) != 0))
        ;
      if (!name)
        return NULL;
      part = mempcpy (part, name, length);
    }
  return g_steal_pointer (&spelled);
}

/* By path, because GLib would read an unknown id such as `ABC3` as a rule of its own. */
static PstZone *
load_region (const char *id)
{
  g_autofree char *path = g_build_filename (get_database (), id, NULL);
  GTimeZone *rules = is_zone_file (path) ? g_time_zone_new_identifier (path) : NULL;
  PstZone *zone;

  if (rules == NULL)
    return NULL;
  zone = g_new (PstZone, 1);
  *zone = (PstZone){ .rules = rules, .id = g_intern_string (id) };
  return zone;
}

static const PstZone *
find_region (const char *id)
{
  PstZone *zone;

  g_rw_lock_reader_lock (&regions_lock);
  zone = regions ? g_hash_table_lookup (regions, id) : NULL;
  g_rw_lock_reader_unlock (&regions_lock);
  if (zone != NULL)
    return zone;

  g_rw_lock_writer_lock (&regions_lock);
  if (regions == NULL)
    regions = g_hash_table_new (g_str_hash, g_str_equal);
  zone = g_hash_table_lookup (regions, id);
  if (zone == NULL)
    zone = load_region (id);
  if (zone != NULL)
    g_hash_table_insert (regions, (gpointer) zone->id, zone);
  g_rw_lock_writer_unlock (&regions_lock);
  return zone;
}

static gboolean
parse_offset (const char *text, gsize length, int *offset)
{
  if (length == 0 || (text[0] != '+' && text[0] != '-'))
    return FALSE;
  if (length == 2)
    return pst_offset_parse_iso ((const char[]){ text[0], '0', text[1] }, 3, offset);
  return pst_offset_parse_iso (text, length, offset);
}

static gboolean
find_fixed (const char *id, gsize length, PstZone *zone)
{
  static const char *const prefixes[] = { "UTC", "GMT", "UT", "" };

  *zone = (PstZone){ 0 };
  if (length == 1 && id[0] == 'Z')
    return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    {
      gsize skipped = strlen (prefixes[i]);

      if (length == 0 || length < skipped || memcmp (id, prefixes[i], skipped) != 0)
        continue;
      if (length > skipped)
        return parse_offset (id + skipped, length - skipped, &zone->offset);
      zone->id = prefixes[i];
      return TRUE;
    }
  return FALSE;
}

gboolean
pst_zone_find (const char *id, gsize length, PstZone *zone)
{
  char terminated[PST_MAX_ZONE_ID_SIZE + 1] = { 0 };
  const PstZone *region;

  if (find_fixed (id, length, zone))
    return TRUE;
  if (!is_region_id (id, length))
    return FALSE;
  memcpy (terminated, id, length);
  region = find_region (terminated);
  if (region != NULL)
    *zone = *region;
  return region != NULL;
}

static int
find_interval (const PstZone *zone, gint64 seconds)
{
  if (seconds > START_OF_2500)
    seconds = START_OF_2500 + (seconds - START_OF_2500) % SECONDS_PER_CYCLE;
  return g_time_zone_find_interval (zone->rules, G_TIME_TYPE_UNIVERSAL, seconds);
}

int
pst_zone_get_offset (const PstZone *zone, gint64 seconds)
{
  if (zone->rules == NULL)
    return zone->offset;
  return g_time_zone_get_offset (zone->rules, find_interval (zone, seconds));
}

const char *
pst_zone_get_abbreviation (const PstZone *zone, gint64 seconds)
{
  if (zone->rules == NULL)
    return zone->id;
  return g_time_zone_get_abbreviation (zone->rules, find_interval (zone, seconds));
}

gint64
pst_zone_to_utc (const PstZone *zone, gint64 local)
{
  int before = pst_zone_get_offset (zone, local - PST_SECONDS_PER_DAY);
  int after = pst_zone_get_offset (zone, local + PST_SECONDS_PER_DAY);

  if (before != after && pst_zone_get_offset (zone, local - before) != before
      && pst_zone_get_offset (zone, local - after) == after)
    return local - after;
  return local - before;
}
