/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/preview.h"

#define PST_PROFILE_BARS 12
#define PST_PROFILE_TOP 3

/* How a column's values are spread, judged by a few thousand rows from all over the table. */
typedef struct
{
  guint n_values; /* looked at, without the nulls */
  guint n_distinct;

  /* Of numbers and times that have more values than a list could show. */
  gboolean has_histogram;
  guint bars[PST_PROFILE_BARS];
  PstValue least;
  PstValue greatest;

  guint n_top;
  PstValue top[PST_PROFILE_TOP]; /* the commonest first */
  guint top_counts[PST_PROFILE_TOP];
} PstColumnProfile;

PstColumnProfile pst_profile_column (const PstPreviewTable *table, guint column);
/* "1 to 9", or "40%: “NO”, 25%: “PT”". */
char *pst_column_profile_describe (const PstColumnProfile *profile);
/* It is 0 only for none, and 100 only for all. */
guint pst_percent (guint part, guint whole);
