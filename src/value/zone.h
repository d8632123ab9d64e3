/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* A region of the system's zone database, or a fixed offset. It owns nothing, since regions are
 * loaded once and kept. All zeroes is UTC. */
typedef struct
{
  GTimeZone *rules; /* NULL for a fixed offset */
  const char *id;   /* may be NULL for a fixed offset */
  int offset;       /* seconds east of UTC, if fixed */
} PstZone;

#define PST_MAX_ZONE_ID_SIZE 64

static inline gboolean
pst_zone_id_can_hold (char c)
{
  return g_ascii_isalnum (c) || c == '/' || c == '_' || c == '-' || c == '+';
}

/* `Europe/Oslo`, `UTC`, `Z`, `+02:00` or `GMT+2`. Thread-safe. */
gboolean pst_zone_find (const char *id, gsize length, PstZone *zone);
/* The region's id as the database spells it, given it in any case; or NULL. */
char *pst_zone_spell_region (const char *id);

int pst_zone_get_offset (const PstZone *zone, gint64 seconds);
/* As the database has it (`CEST`, or `+04` where there is no name); NULL for a bare offset. */
const char *pst_zone_get_abbreviation (const PstZone *zone, gint64 seconds);

/* The moment at which the zone's clocks show `local`. As in Java, a time that they show twice is
 * the earlier moment, and one that they skip is moved on by the length of the gap. */
gint64 pst_zone_to_utc (const PstZone *zone, gint64 local);
