/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/sample/sample.h"
#include "target/target.h"

/* What a target would refuse of a sample, found out by loading it into scratch copies of the
 * tables. It never changes once made, so any thread may read it. */
typedef struct
{
  PstSample *sample;
  PstSchemas *schemas;  /* just read from the target; or NULL */
  GError *error;        /* why it was not reached, or why a run would stop; or NULL */
  gboolean is_offline;  /* it was not reached */
  GPtrArray *unchecked; /* sentences on what the trial could not tell */

  PstArena *arena;
  GHashTable *refusals; /* by a table's name and then by record */
} PstTrial;

/* Without asking the target. A record stays refused where a run has seen it refused, or else keeps
 * its verdict from `earlier`, which may be NULL or of another sample. */
PstTrial *pst_trial_new (PstSample *sample, const PstTrial *earlier);
/* Blocks, and changes nothing in the target. With no `uri`, or out of its reach, the schemas that
 * the plan is bound to tell what they can. NULL only if cancelled. */
PstTrial *pst_trial_run (PstPlan *plan, PstSample *sample, const char *uri, PstValue now,
                         GCancellable *cancellable);
PstTrial *pst_trial_ref (PstTrial *trial);
void pst_trial_unref (PstTrial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstTrial, pst_trial_unref)

/* Why the target would not take the rows of the sample's `record` on that route, or NULL. The route
 * may be of any version of the plan. The stage is PST_STAGE_FILTER if it would just drop them. */
const PstFailure *pst_trial_find_refusal (const PstTrial *trial, const PstRoute *route,
                                          guint record);
/* These take NULL, which refuses nothing. */
gboolean pst_trial_refuses_any (const PstTrial *trial);
gboolean pst_trials_refuse_alike (const PstTrial *a, const PstTrial *b);
