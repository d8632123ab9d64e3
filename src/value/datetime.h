/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* Timestamps, dates and times of day, in the proleptic Gregorian calendar. Neither `TZ` nor the
 * locale has any effect here. */

/* Room for the text of any of the three, and a NUL. */
#define PST_TIME_TEXT_SIZE 48

/* ISO 8601; a timestamp has `Z` and 3, 6 or 9 fraction digits. Returns the length written. */
gsize pst_time_format_iso (PstValue value, char text[PST_TIME_TEXT_SIZE]);

/* A date, then optionally `T` or a space, a time and an offset. With no offset it is UTC. */
gboolean pst_timestamp_parse_iso (const char *text, gsize length, PstValue *timestamp);

PstValue pst_timestamp_now (void);
PstValue pst_timestamp_from_millis (gint64 millis);
/* Rounds down. */
gint64 pst_timestamp_to_millis (PstValue timestamp);
