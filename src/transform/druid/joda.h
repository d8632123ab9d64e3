/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"
#include "value/zone.h"

/* ISO 8601 as Joda-Time reads it, in `zone` unless it has an offset. A time that the clocks skip is
 * none. With `takes_space`, a space may stand for the T. */
gboolean pst_druid_parse_millis (PstValue text, gboolean takes_space, const PstZone *zone,
                                 gint64 *millis);
/* The same with a space, as a timestamp. Null if it is none, or is outside the years 0000 to 9999.
 */
PstValue pst_druid_parse_time (PstValue text, const PstZone *zone);
/* Also by Java's short names, such as PST. */
gboolean pst_druid_find_zone (PstValue id, PstZone *zone);
