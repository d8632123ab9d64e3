/* SPDX-License-Identifier: MIT */
#include "runner/run-log.h"

#include <glib/gi18n.h>

#define MIN_PAUSE G_TIME_SPAN_SECOND
#define MAX_PAUSE G_TIME_SPAN_MINUTE

/* News after a quiet time is told at once. While it keeps coming, the pauses double. */
static gboolean
take_turn (PstLogTopic *topic, guint64 count, gint64 now)
{
  GTimeSpan since = now - topic->said_at;

  if (count == topic->count || since < topic->pause)
    return FALSE;
  topic->pause =
      since > topic->pause + MAX_PAUSE ? MIN_PAUSE : CLAMP (2 * topic->pause, MIN_PAUSE, MAX_PAUSE);
  topic->count = count;
  topic->said_at = now;
  return TRUE;
}

static char *
describe_totals (const PstRunProgress *totals)
{
  return g_strdup_printf (_ ("Committed so far: records %llu, rows %llu, failed %llu"),
                          (unsigned long long) totals->n_records,
                          (unsigned long long) pst_run_progress_count_rows (totals),
                          (unsigned long long) totals->n_set_aside);
}

static char *
describe_failures (const PstRunReport *report, unsigned long long n_new)
{
  return g_strdup_printf (ngettext ("%llu record failed, and is set aside in %s: %s",
                                    "%llu records failed, and are set aside in %s. For example: %s",
                                    n_new),
                          n_new, PST_FAILURES_TABLE, report->recent_failure);
}

/* Takes `sentence`. */
static void
say (void (*func) (const char *, gpointer), char *sentence, gpointer data)
{
  if (func)
    func (sentence, data);
  g_free (sentence);
}

void
pst_run_log_update (PstRunLog *log, const PstRunReport *report, const PstRunObserver *observer,
                    gint64 now)
{
  const PstRunProgress *totals = &report->totals;
  guint64 n_new_failures = totals->n_set_aside - log->failures.count;

  if (take_turn (&log->failures, totals->n_set_aside, now))
    say (observer->warn, describe_failures (report, n_new_failures), observer->data);
  if (take_turn (&log->guarded, totals->n_guarded, now))
    say (observer->note, pst_run_progress_describe_guarded (totals), observer->data);
  if (take_turn (&log->records, totals->n_records, now))
    say (observer->note, describe_totals (totals), observer->data);
}
