/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"
#include "value/zone.h"

/* A length of time on the calendar. Months and days follow the clocks of a zone. */
typedef struct
{
  gint64 months;
  gint64 days;
  gint64 millis;
  gboolean in_weeks; /* as it was written */
} PstPeriod;

/* ISO 8601, such as `P1M` or `PT1.5S`. */
gboolean pst_period_parse (PstValue text, PstPeriod *period);
/* One `second`, `MONTHS` and so on, from milliseconds to millennia: in ISO 8601, or NULL. */
const char *pst_period_name_unit (PstValue name);
gboolean pst_period_from_unit (PstValue name, PstPeriod *period);

/* These give null outside the years 0000 to 9999. A day that a month lacks becomes its last. */
PstValue pst_period_add (PstValue timestamp, PstPeriod period, gint64 times, const PstZone *zone);
/* The edge at or before the timestamp; or, if `up`, at or after it. Edges count from `origin`. If
 * that is null they count from the start of 1970 in the zone, but single weeks from a Monday. The
 * period must be positive. */
PstValue pst_period_round (PstValue timestamp, PstPeriod period, PstValue origin,
                           const PstZone *zone, gboolean up);
/* How many whole periods lie between the two, toward zero. */
gint64 pst_period_count (PstValue from, PstValue to, PstPeriod period, const PstZone *zone);
