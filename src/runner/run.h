/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

#include "plan/diagnostic.h"
#include "target/target.h"

#define PST_RUN_ERROR (pst_run_error_quark ())
GQuark pst_run_error_quark (void);

typedef enum
{
  PST_RUN_ERROR_CANNOT_RUN, /* the plan or the options rule it out */
  PST_RUN_ERROR_TOO_MANY_FAILURES,
} PstRunError;

/* How far a run has come. */
typedef struct
{
  double fraction; /* from 0 to 1; negative if the end is unknown */
  double seconds;
  guint64 n_records;
  guint64 n_bytes;
  guint64 n_set_aside; /* records that failed in at least one table */
  guint n_tables;
  PstCounts *tables; /* in the plan's order */
} PstRunProgress;

/* Called on the thread of pst_run(), a few times a second, with rows that may still await their
 * commit. `progress` lasts until it returns. */
typedef void (*PstRunProgressFunc) (const PstRunProgress *progress, gpointer data);

/* All zeroes is the default. */
typedef struct
{
  const char *target;        /* a URI; NULL for pst_run_dup_default_target() */
  const char *records;       /* a file that stands in for the source */
  const char *stream;        /* the only stream to read */
  gboolean until_end;        /* stop at the end that a topic has now */
  const guint64 *max_errors; /* fail once more records than this are set aside; NULL for no limit */
  guint n_threads;           /* that transform; 0 for one a core */
  PstRunProgressFunc progress;
  gpointer progress_data;
} PstRunOptions;

typedef struct
{
  PstRunProgress totals;
  char *target;     /* its URI, fit to show; NULL if it never opened */
  gboolean resumed; /* the target held positions of this pipeline */
  gboolean stopped; /* it was cancelled before the end */
  char
      *start_over; /* a sentence on how to load everything again; NULL if the target never opened */
  GPtrArray *first_failures; /* a few lines that each give a place, a table and a reason */
  GArray *notices;           /* of PstNotice, for pst_explain_notices() */
  GError *error; /* why the run failed, or NULL. The totals were committed all the same */
} PstRunReport;

void pst_run_report_free (PstRunReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstRunReport, pst_run_report_free)

/* Loads the plan's streams into a target, from where the last run stopped. Blocks until they end,
 * or until `cancellable` fires: what has been read is then committed, which is no error.
 *
 * `plan` must not be shared yet, because its columns take the types of the target's tables. The
 * report, never NULL, refers to it. */
PstRunReport *pst_run (PstPlan *plan, const PstRunOptions *options, GCancellable *cancellable);

/* Adds an error for what keeps the plan from being run. FALSE if there is any. */
gboolean pst_run_check (const PstPlan *plan, PstDiagnostics *diagnostics);

/* `sqlite:<pipeline id>.db`, beside the pipeline. */
char *pst_run_dup_default_target (const PstPlan *plan);
