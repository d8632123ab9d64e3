/* SPDX-License-Identifier: MIT */
#pragma once

#include "runner/run.h"

/* Loads each stored failure into the table that it missed, and removes it in the same commit. One
 * that fails again is stored anew. The report counts a record once for each table. Of the options,
 * only the target and the observer's `warn` are read. Otherwise as pst_run(). */
PstRunReport *pst_replay (PstPlan *given, const PstRunOptions *options, GCancellable *cancellable);
