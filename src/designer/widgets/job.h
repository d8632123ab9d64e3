/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

/* Long work that the user can watch and stop. It keeps the application alive until it is finished,
 * so that stopped work can finish cleanly.
 *
 * Signal "changed", on the main thread: time to read the detail and the fraction again. */
#define PST_TYPE_JOB (pst_job_get_type ())
G_DECLARE_FINAL_TYPE (PstJob, pst_job, PST, JOB, GObject)

PstJob *pst_job_new (const char *title);
/* Call on the main thread when the work has ended. */
void pst_job_finish (PstJob *self);

const char *pst_job_get_title (PstJob *self);
char *pst_job_dup_detail (PstJob *self);
/* Negative while the end is unknown. */
double pst_job_get_fraction (PstJob *self);
GCancellable *pst_job_get_cancellable (PstJob *self);
void pst_job_stop (PstJob *self);

/* For work that looks at pst_job_get_paused() on the main thread. */
void pst_job_allow_pause (PstJob *self);
gboolean pst_job_can_pause (PstJob *self);
gboolean pst_job_get_paused (PstJob *self);
void pst_job_set_paused (PstJob *self, gboolean paused);

/* From any thread. */
void pst_job_report (PstJob *self, double fraction, const char *detail);
