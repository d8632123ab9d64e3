/* SPDX-License-Identifier: MIT */
#pragma once

#include "runner/run.h"
#include "source/source.h"

typedef struct
{
  const char *target; /* a URI; NULL for the default */
  PstStart start;     /* the oldest record, or a time */
  const char *stream; /* the only one to start anew; or NULL */
  gboolean truncates; /* also removes the tables' rows, and the pipeline's failures */
} PstResetOptions;

/* Has the pipeline's next run begin at `start`, and fences off any that is running. Returns the
 * target's name, and sets whether the pipeline had ever run there. */
char *pst_reset (PstPlan *given, const PstResetOptions *options, gboolean *had_run,
                 GCancellable *cancellable, GError **error);

typedef struct
{
  guint64 n_offsets;
  guint64 n_files;
} PstSkipped;

/* Moves the positions past the offsets and files that they wait for and that are gone, and moves
 * no other. `uri` is NULL for the default target. Returns the target's name. */
char *pst_reset_skip_lost (PstPlan *given, const char *uri, PstSkipped *skipped,
                           GCancellable *cancellable, GError **error);
