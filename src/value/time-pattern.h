/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/datetime.h"
#include "value/zone.h"

/* A pattern that reads and writes times (docs/time-patterns.md). It is immutable once compiled,
 * and allocates only to describe a failure. */
typedef struct PstTimePattern PstTimePattern;

/* In bytes. It also bounds how deeply optional sections nest. */
#define PST_MAX_TIME_PATTERN_SIZE 1024

#define PST_TIME_ERROR (pst_time_error_quark ())
GQuark pst_time_error_quark (void);

typedef enum
{
  PST_TIME_ERROR_PATTERN, /* the pattern is malformed, or cannot do what is asked */
  PST_TIME_ERROR_TEXT,    /* the text does not fit the pattern, or names no real time */
} PstTimeError;

/* The syntax of Java's DateTimeFormatter, in US English. */
PstTimePattern *pst_time_pattern_new_java (const char *text, gsize length, GError **error);
/* Joda-Time's, which reads more leniently, and supplies what the text leaves out. */
PstTimePattern *pst_time_pattern_new_joda (const char *given, gsize length, GError **error);
/* Ocient's own, such as `YYYY-MM-DD HH24:MI`. Only for reading. */
PstTimePattern *pst_time_pattern_new_ocient (const char *given, gsize length, GError **error);
void pst_time_pattern_free (PstTimePattern *pattern);

/* Below, `kind` is PST_TIMESTAMP, PST_DATE or PST_TIME. */

/* FALSE if the pattern lacks what it takes to read a `kind` from any text. */
gboolean pst_time_pattern_can_read (const PstTimePattern *pattern, PstKind kind, GError **error);

/* Reads all of `text`. A timestamp is in `zone` unless the text says otherwise; a date or a time of
 * day is taken as written. */
gboolean pst_time_pattern_parse (const PstTimePattern *pattern, const char *text, gsize length,
                                 PstKind kind, const PstZone *zone, PstValue *value,
                                 GError **error);

/* Appends a timestamp as the clocks of `zone` show it, or a date or a time of day as it is. Fails
 * if the pattern needs a field that `value` lacks. */
gboolean pst_time_pattern_format (const PstTimePattern *pattern, PstValue value,
                                  const PstZone *zone, GString *out, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstTimePattern, pst_time_pattern_free)

/* Whether it has a zone's name, such as CET, as against its id or offset. */
gboolean pst_time_pattern_names_zone (const PstTimePattern *pattern);
