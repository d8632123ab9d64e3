/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/datetime.h"
#include "value/time-pattern.h"
#include "value/zone-name.h"

/* Each syntax is a small compiler to these elements. Reading and writing know only the elements. */

typedef enum
{
  PST_FIELD_ERA, /* BC is 0 */
  PST_FIELD_YEAR,
  PST_FIELD_YEAR_OF_ERA,
  PST_FIELD_WEEK_YEAR,
  PST_FIELD_QUARTER,
  PST_FIELD_MONTH,
  PST_FIELD_WEEK,
  PST_FIELD_WEEK_OF_MONTH,
  PST_FIELD_DAY_OF_YEAR,
  PST_FIELD_DAY,
  PST_FIELD_WEEKDAY,             /* Monday is 1 */
  PST_FIELD_WEEKDAY_FROM_SUNDAY, /* Sunday is 1 */

  PST_FIELD_HALF_DAY, /* AM is 0 */
  PST_FIELD_HOUR,
  PST_FIELD_HOUR_1_24,
  PST_FIELD_HOUR_0_11,
  PST_FIELD_HOUR_1_12,
  PST_FIELD_MINUTE,
  PST_FIELD_SECOND,
  PST_FIELD_NANO,
  PST_FIELD_MILLI_OF_DAY,
  PST_FIELD_NANO_OF_DAY,

  PST_FIELD_OFFSET,
  PST_FIELD_ZONE,

  /* Only until pst_time_fields_complete(). */
  PST_FIELD_CENTURY,
  PST_FIELD_SEVEN_DAYS_OF_YEAR,
  PST_FIELD_SEVEN_DAYS_OF_MONTH,
  PST_N_FIELDS,
} PstTimeField;

/* Sets of fields. */
#define PST_FIELD_BIT(name) (1U << PST_FIELD_##name)
#define PST_DATE_FIELDS (PST_FIELD_BIT (HALF_DAY) - 1)
#define PST_CLOCK_FIELDS (PST_FIELD_BIT (OFFSET) - PST_FIELD_BIT (HALF_DAY))

typedef struct
{
  const char *name; /* marked with N_() */
  gint64 least;
  gint64 most;
} PstTimeFieldInfo;

extern const PstTimeFieldInfo pst_time_fields[PST_N_FIELDS];

typedef enum
{
  PST_ELEMENT_LITERAL,
  PST_ELEMENT_ANY_CHARACTER,
  PST_ELEMENT_NUMBER,
  PST_ELEMENT_FRACTION,
  PST_ELEMENT_NAME,
  PST_ELEMENT_OFFSET,     /* +02:30, whose widths count its parts: hours, minutes, seconds */
  PST_ELEMENT_GMT_OFFSET, /* GMT+2, or GMT+02:00 in the full style */
  PST_ELEMENT_ZONE_ID,
  PST_ELEMENT_ZONE_NAME,
  PST_ELEMENT_OPTIONAL, /* the next `length` elements: all of them or none */
} PstTimeElementKind;

typedef enum
{
  PST_NAME_SHORT,
  PST_NAME_FULL,
  PST_NAME_INITIAL,
  PST_NAME_DOTTED, /* of an era or a half day */
  PST_NAME_ROMAN,  /* of a month */
} PstNameStyle;

/* The most digits that a number can have. */
#define PST_MAX_FIELD_WIDTH 18

typedef struct
{
  PstTimeElementKind kind;
  PstTimeField field;
  guint min_width;
  guint max_width;
  guint reserved;   /* digits that a number leaves for the fixed-width numbers right after it */
  guint padded_to;  /* with spaces before it; or 0 */
  int century_from; /* for a year of `min_width` last digits, the first of the years that it can
                       mean; or 0 */
  PstNameStyle style;
  gboolean colons;  /* between an offset's parts */
  const char *text; /* a literal; or what stands for an offset of zero, if not its digits */
  guint length;
  const char *source; /* as written in the pattern, for messages */
  gboolean grouped;   /* a comma follows its first digit */
  guint
      plain_width; /* of a literal of one byte, or the least of a number with no more rules; or 0 */
} PstTimeElement;

/* All but Java's take letters in any case, and an offset with or without a colon. */
typedef enum
{
  PST_READING_JAVA,
  PST_READING_JODA, /* also fewer digits than it would write, and names short or full */
  PST_READING_OCIENT,
} PstTimeReading;

struct PstTimePattern
{
  GArray *elements;
  GStringChunk *strings;
  PstWeekRule week_rule;
  PstTimeReading reading;
};

/* Compiling. */

gboolean pst_time_pattern_check_size (gsize length, GError **error);
PstTimePattern *pst_time_pattern_new (PstWeekRule week_rule);
void pst_time_pattern_add (PstTimePattern *pattern, PstTimeElement element, const char *source,
                           gsize source_length);
void pst_time_pattern_add_literal (PstTimePattern *pattern, const char *text, gsize length);
/* Returns what to close it with. */
guint pst_time_pattern_open_optional (PstTimePattern *pattern);
void pst_time_pattern_close_optional (PstTimePattern *pattern, guint opened);
void pst_time_pattern_finish (PstTimePattern *pattern);

static inline const PstTimeElement *
pst_time_pattern_begin (const PstTimePattern *pattern)
{
  return (const PstTimeElement *) pattern->elements->data;
}

static inline const PstTimeElement *
pst_time_pattern_end (const PstTimePattern *pattern)
{
  return pst_time_pattern_begin (pattern) + pattern->elements->len;
}

/* Fields. */

/* The English name of an era, quarter, month, weekday or half day. `value` must be in range. */
PstValue pst_time_field_get_name (PstTimeField field, gint64 value, PstNameStyle style);
/* Any field but the offset and the zone. */
gint64 pst_time_field_get (PstTimeField field, gint64 days, gint64 nanos_of_day, PstWeekRule rule);

/* What a text said. Only the fields in `seen` are set. */
typedef struct
{
  guint seen;
  gint64 values[PST_N_FIELDS];
  PstZone zone;
  const PstZoneName *zone_name; /* or NULL */
  gboolean is_joda; /* a name stands for its region, and a time that the clocks skip is none */
} PstTimeFields;

/* For the readings other than Java's, before the fields are resolved. */
gboolean pst_time_fields_complete (PstTimeFields *fields, const PstTimePattern *pattern,
                                   GError **error);
/* A translated reason why the fields in `seen` do not make a `kind`, or NULL if they do. */
const char *pst_time_fields_find_gap (guint seen, PstKind kind);
gboolean pst_time_fields_resolve (const PstTimeFields *fields, PstWeekRule rule, PstKind kind,
                                  const PstZone *zone, PstValue *value, GError **error);
