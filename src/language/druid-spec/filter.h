/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/druid-spec/native.h"
#include "transform/ingest/matching.h"

/* A filter that tests one dimension or column. */
typedef struct
{
  PstNative *native;
  PstSetting *filter;
  const PstSetting *subject; /* the setting that names it */
  PstMatcher *matcher;

  /* For its likeness. */
  GPtrArray *choices; /* of PstSetting: the values that it may have */
  PstTypeKind type;   /* of those or of its bounds */
} PstNativeTest;

/* NULL, after saying so, if `object` lacks it. */
PstSetting *pst_native_require (PstNative *self, const PstSetting *object, const char *name);

/* matcher.c. Each fills the matcher from the filter of that type. */
void pst_native_match_selector (PstNativeTest *self);
void pst_native_match_equals (PstNativeTest *self);
void pst_native_match_null (PstNativeTest *self);
void pst_native_match_in (PstNativeTest *self);
void pst_native_match_typed_in (PstNativeTest *self);
void pst_native_match_element (PstNativeTest *self);
void pst_native_match_bound (PstNativeTest *self);
void pst_native_match_range (PstNativeTest *self);
void pst_native_match_regex (PstNativeTest *self);
void pst_native_match_like (PstNativeTest *self);
void pst_native_match_search (PstNativeTest *self);
void pst_native_match_interval (PstMatcher *matcher, PstTimeRange range, PstArena *arena);
PstSearch pst_native_read_search (PstNative *self, PstSetting *query);

/* extraction.c. Appends PstExtraction. */
void pst_native_read_extraction (PstNative *self, PstSetting *function, GArray *extractions);

/* filter-sql.c. Likenesses, which may be NULL. */
PstExpr *pst_native_liken_test (const PstNativeTest *test);
PstExpr *pst_native_liken_comparison (PstNative *self, const PstSetting *names, PstSpan span);
