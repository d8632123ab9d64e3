/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/source.h"
#include "target/target.h"

/* Reads each source on a thread of its own, transforms and encodes the batches on a pool of
 * workers, and hands them over in the order that they were read. Only a bounded amount is ever on
 * its way, and the sources take turns at adding to it.
 *
 * A lone source of local files has no thread. The workers read it in turn, since a batch is then
 * transformed by the core that has it in its cache. The thread that takes the loads is one of them
 * while none is ready, so that no more threads run than there are cores. */
typedef struct PstWorkerPool PstWorkerPool;

/* Its loads are for the target's plan as it is now. It fills every table, or `only` that one.
 * Cancelling ends the reading; what has been read still arrives. So does a source's failure. */
PstWorkerPool *pst_worker_pool_new (const PstTarget *target, const PstTable *only, guint n_workers,
                                    GCancellable *cancellable);
/* Drops what has not been taken. */
void pst_worker_pool_free (PstWorkerPool *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstWorkerPool, pst_worker_pool_free)

/* Takes `source`, and copies `key`, which its loads will bear. */
void pst_worker_pool_add_source (PstWorkerPool *self, PstSource *source, const char *key);
/* Call once, after the sources are added. */
/* For a pool whose one source is of a stream that groups or limits its rows. `resumes` tells that
 * it starts from a position. */
void pst_worker_pool_roll_up (PstWorkerPool *self, const PstStream *stream, gboolean resumes);
/* Of the batches that are read from now on, as far as that is below the usual. */
void pst_worker_pool_limit_records (PstWorkerPool *self, guint max_records);
void pst_worker_pool_start (PstWorkerPool *self);
/* As cancelling does. */
void pst_worker_pool_stop (PstWorkerPool *self);

/* The next load, which lasts until the next call. NULL at `deadline`, in g_get_monotonic_time(),
 * or up to a batch's time after it; or if it has ended. */
PstLoad *pst_worker_pool_take (PstWorkerPool *self, gint64 deadline);
gboolean pst_worker_pool_has_ended (PstWorkerPool *self);
/* How much of the sources has been taken, from 0 to 1. */
double pst_worker_pool_get_fraction (const PstWorkerPool *self);
/* The lag or the files of the sources that count in that unit; negative if none does. */
gint64 pst_worker_pool_count_left (PstWorkerPool *self, PstUnit unit);

/* Once it has ended: adds the PstNotices of all the records, and fails if a source did. */
gboolean pst_worker_pool_finish (PstWorkerPool *self, GArray *notices, GError **error);
/* After that: the next load of the groups' rows, which lasts until the next call. NULL after the
 * last, or with `error`. */
PstLoad *pst_worker_pool_take_groups (PstWorkerPool *self, GError **error);
