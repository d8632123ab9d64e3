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
  /* As it was written. */
  gint64 years; /* among the months */
  char unit;    /* if it has just one: Y, M, W, D, H, m, S, or s for a millisecond */
} PstPeriod;

#define PST_PERIOD_DAY ((PstPeriod){ .days = 1, .unit = 'D' })

/* ISO 8601, such as `P1M` or `PT1.5S`. */
gboolean pst_period_parse (PstValue text, PstPeriod *period);
/* One `second`, `MONTHS` and so on, from milliseconds to millennia: in ISO 8601, or NULL. */
const char *pst_period_name_unit (PstValue name);
gboolean pst_period_from_unit (PstValue name, PstPeriod *period);

/* These follow Joda-Time and Druid, in milliseconds since 1970. A day that a month lacks becomes
 * its last. FALSE if a long cannot hold the result. */
gboolean pst_period_add_millis (gint64 time, PstPeriod period, gint64 times, const PstZone *zone,
                                gint64 *sum);
/* The edge at or before the time. Edges count from `origin`. If that is NULL they count from the
 * start of 1970 in the zone, but single weeks from a Monday. The period must be positive. */
gboolean pst_period_floor_millis (gint64 time, PstPeriod period, const gint64 *origin,
                                  const PstZone *zone, gint64 *edge);
/* The same edge if the time is on it, and else a period later. */
gboolean pst_period_ceil_millis (gint64 time, PstPeriod period, const gint64 *origin,
                                 const PstZone *zone, gint64 *edge);
/* Of the work to find that edge, which for a period such as P1DT1H grows with the distance. */
gint64 pst_period_count_steps (gint64 time, PstPeriod period, const gint64 *origin,
                               const PstZone *zone);
/* The whole months from one to the other, toward zero. */
gint64 pst_count_months (gint64 from, gint64 to, const PstZone *zone);

/* The same for timestamps, with null outside the years 0000 to 9999. `origin` may be null. */
PstValue pst_period_add (PstValue timestamp, PstPeriod period, gint64 times, const PstZone *zone);
PstValue pst_period_round (PstValue timestamp, PstPeriod period, PstValue origin,
                           const PstZone *zone, gboolean up);
