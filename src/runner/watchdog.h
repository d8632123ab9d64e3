/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/target.h"

/* Sees to it that a run which is told to stop does, however slow its target is. */
typedef struct PstWatchdog PstWatchdog;

/* Some seconds after `cancellable` fires, it interrupts the target, which must outlive it. */
PstWatchdog *pst_watchdog_new (PstTarget *target, GCancellable *cancellable);
void pst_watchdog_free (PstWatchdog *self);

/* Whether it is time to commit, and to write no more of what has been read. */
gboolean pst_watchdog_says_stop (PstWatchdog *self);
/* Whether a failure of the target may be its doing. */
gboolean pst_watchdog_has_interrupted (PstWatchdog *self);
