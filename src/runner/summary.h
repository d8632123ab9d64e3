/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/source.h"
#include "target/target.h"

/* Loads a stream whose one route groups or limits its rows. That needs the records in order, so it
 * is done on the calling thread, in place of a PstWorkerPool. */
typedef struct PstSummary PstSummary;

/* Takes `source`, and copies `key`. `resumes` tells that the source starts from a position. */
PstSummary *pst_summary_new (PstPlan *plan, const PstRoute *route, const PstTarget *target,
                             PstSource *source, const char *key, gboolean resumes);
void pst_summary_free (PstSummary *self);

/* The next load, which lasts until the next call. The last ones hold the groups' rows. NULL at the
 * end, or with `error`. */
PstLoad *pst_summary_take (PstSummary *self, GCancellable *cancellable, GError **error);
double pst_summary_get_fraction (const PstSummary *self);
