/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/preview.h"

/* Which of a preview's records to list. All zeroes is all of them. */
typedef struct
{
  guint fates;       /* bits by PstFateKind; or 0 for any */
  const char *stage; /* a PstFlowNode's id */
  const char *cause; /* a PstCause's id; only the listed failures have causes */
  const char *text;  /* found in any case, in the record, its key, its headers or its place */
} PstRecordQuery;

/* Failures at one place for one reason, whatever their values. */
typedef struct
{
  char *id;
  char *example; /* the first one, explained */
  guint n_records;
} PstCause;

/* The id of a failed outcome's cause. */
char *pst_outcome_identify_cause (const PstOutcome *outcome);

typedef struct
{
  GArray *records;   /* of guint, rising */
  GPtrArray *causes; /* of PstCause, the commonest first; the query's own does not narrow them */
} PstQueryResult;

/* Incomplete if cancelled. */
PstQueryResult *pst_query_records (const PstPreview *preview, const PstRecordQuery *query,
                                   GCancellable *cancellable);
void pst_query_result_free (PstQueryResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstQueryResult, pst_query_result_free)
