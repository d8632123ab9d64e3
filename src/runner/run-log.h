/* SPDX-License-Identifier: MIT */
#pragma once

#include "runner/run.h"

/* What a run without an end says as it goes. All zeroes is a new one. */

typedef struct
{
  guint64 count; /* as of its last line */
  gint64 said_at;
  GTimeSpan pause;
} PstLogTopic;

typedef struct
{
  PstLogTopic records;
  PstLogTopic failures;
  PstLogTopic guarded;
} PstRunLog;

/* Tells the observer what has been committed since the last lines, unless those are too recent.
 * `now` is monotonic. */
void pst_run_log_update (PstRunLog *log, const PstRunReport *report, const PstRunObserver *observer,
                         gint64 now);
