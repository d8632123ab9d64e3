/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/functions/regex.h"
#include "transform/ingest/orderings.h"
#include "value/period.h"
#include "value/time-pattern.h"

/* Native filters. Druid has a test for text, one for longs and one for doubles, and chooses by each
 * record's value. A field's array is a multi-value string, which matches if any of its values does.
 */

/* A regular expression, or texts that must all be contained. */
typedef struct
{
  const PstRegex *regex;
  PstValue fragments; /* an array */
  gboolean ignores_case;
} PstSearch;

gboolean pst_search_finds (const PstSearch *search, PstValue text, PstCall *call);

typedef enum
{
  PST_EXTRACT_GROUP,
  PST_EXTRACT_FOUND, /* the text itself, if the search finds it */
  PST_EXTRACT_SUBSTRING,
  PST_EXTRACT_LENGTH,
  PST_EXTRACT_UPPER,
  PST_EXTRACT_LOWER,
  PST_EXTRACT_LOOKUP,
  PST_EXTRACT_FORMAT,
  PST_EXTRACT_BUCKET,
  PST_EXTRACT_TIME,
} PstExtractionKind;

/* An extractionFn, which changes a value before it is tested. */
typedef struct
{
  PstExtractionKind kind;
  PstSearch search;
  gint64 index;          /* of the group, or the first character */
  gint64 length;         /* or negative for all */
  PstValue map;          /* an object */
  gboolean keeps_missed; /* a value that is not found stays, and is otherwise `missed` */
  PstValue missed;       /* for a format, what stands for null */
  PstValue before, after;
  double size, offset;
  const PstTimePattern *pattern; /* NULL for milliseconds */
  PstZone zone;
  PstPeriod grain; /* or all zeroes */
} PstExtraction;

/* Text or null. */
PstValue pst_extraction_apply (const PstExtraction *self, PstValue value, PstCall *call);

typedef enum
{
  PST_MATCH_AMONG,
  PST_MATCH_BOUNDS,
  PST_MATCH_SEARCH,
} PstMatchKind;

typedef struct
{
  PstValue text;        /* null if that side is open */
  PstValue whole, real; /* for longs and for doubles; null if it is no number */
  gboolean is_strict;
} PstBound;

typedef struct
{
  PstMatchKind kind;
  const PstExtraction *extractions;
  guint n_extractions;
  gboolean is_computed; /* by a transform, whose array is one value */

  /* Each a sorted array of what a value of that kind may be. */
  PstValue texts, longs, doubles;
  PstKind text_kind;     /* what a text is first read as */
  gboolean wants_digits; /* so 3.0 is not read as a long */
  gboolean takes_null;
  PstValue array; /* that an array may equal, or with `tests_items` hold; or null */
  gboolean tests_items;
  gboolean knows_arrays; /* without which an array is an error */

  PstBound lower, upper;
  PstOrdering ordering;
  gboolean orders_null; /* as the first value, and not as an unknown one */

  PstSearch search;
} PstMatcher;

/* Sorts what a matcher looks values up in. */
void pst_matcher_sort_choices (PstValue *choices, guint n_choices);

/* Its `compiled` is a PstMatcher. */
extern const PstFunction pst_match_function;
/* Whether every two of its arguments share a value. */
extern const PstFunction pst_overlap_function;
