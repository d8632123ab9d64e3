/* SPDX-License-Identifier: MIT */
#pragma once

#include "runner/run.h"

/* The plan with the columns that it discovers: those of the target's table, and the fields of the
 * source's first records or, for a replay, of those set aside. What cannot be reached adds none;
 * the run will say why. */
PstPlan *pst_run_discover (PstPlan *plan, const PstRunOptions *options, gboolean is_replay,
                           GCancellable *cancellable);
