/* SPDX-License-Identifier: MIT */
#pragma once

#include "runner/run.h"

/* The plan with the columns that it discovers: those of the target's table, or the fields of the
 * records that are set aside. What cannot be reached adds none; the replay will say why. */
PstPlan *pst_replay_discover (PstPlan *plan, const PstRunOptions *options);
/* The same with the source's first records, and with a stream for each topic of a pattern. */
PstPlan *pst_run_discover (PstPlan *plan, const PstRunOptions *options, GCancellable *cancellable,
                           GError **error);
