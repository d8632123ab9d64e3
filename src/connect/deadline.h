/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

/* Cancels a GCancellable at a given g_get_monotonic_time(), with no need of a main loop. */
typedef struct PstDeadline PstDeadline;

PstDeadline *pst_deadline_new (gint64 time, GCancellable *cancellable);
/* Calls it off, if it has not passed. */
void pst_deadline_free (PstDeadline *deadline);

/* Cancels `stop` with `cancellable`, which may be NULL, until g_cancellable_disconnect(). */
gulong pst_cancellable_forward (GCancellable *cancellable, GCancellable *stop);
