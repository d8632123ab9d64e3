/* SPDX-License-Identifier: MIT */
#include "runner/run.h"

#include <glib/gi18n.h>

#include "runner/conveyor.h"
#include "runner/summary.h"
#include "value/text.h"

#define PROGRESS_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
#define MAX_LISTED_FAILURES 5

G_DEFINE_QUARK (PstRunError, pst_run_error)

typedef struct
{
  PstPlan *plan;
  const PstRunOptions *options;
  GCancellable *cancellable;
  PstRunReport *report;
  PstTarget *target;
  PstConveyor *conveyor; /* one of these two makes the loads */
  PstSummary *summary;
  const PstTable *replaced;  /* or NULL. Such a run starts anew, and keeps no positions */
  gboolean commits_once;     /* at the end, and not at all if it is stopped */
  const guint64 *max_errors; /* or NULL */
  PstRunProgress written;    /* the report's totals, and what the next commit will add */
  gboolean endless;
  gint64 started;
  gint64 progress_time;
} Run;

char *
pst_run_dup_default_target (const PstPlan *plan)
{
  g_autofree char *name = pst_escape_file_name (plan->id);
  g_autofree char *stem = g_build_filename (plan->folder, name, NULL);

  return g_strconcat ("sqlite:", stem, ".db", NULL);
}

void
pst_run_report_free (PstRunReport *report)
{
  g_free (report->totals.tables);
  g_free (report->target);
  g_free (report->start_over);
  g_ptr_array_unref (report->first_failures);
  g_array_unref (report->notices);
  g_clear_error (&report->error);
  g_free (report);
}

gboolean
pst_run_check (const PstPlan *plan, PstDiagnostics *diagnostics)
{
  const PstExpr *unavailable = pst_plan_find_unavailable (plan);
  g_autofree char *name = unavailable ? pst_value_to_text (unavailable->value) : NULL;

  if (unavailable)
    pst_diagnose_error (diagnostics, unavailable->span, "vendor-only",
                        _ ("only the vendor’s system can compute “%s”, so this pipeline previews "
                           "but cannot be run"),
                        name);
  return unavailable == NULL;
}

static gboolean
check_plan (const PstPlan *plan, GError **error)
{
  g_autoptr (PstDiagnostics) diagnostics = pst_diagnostics_new ();
  const PstDiagnostic *first;
  PstLocation place;

  if (pst_run_check (plan, diagnostics))
    return TRUE;
  first = diagnostics->pdata[0];
  place = pst_text_locate (plan->text, first->span.start);
  g_set_error (error, PST_RUN_ERROR, PST_RUN_ERROR_CANNOT_RUN, _ ("Line %u, column %u: %s"),
               place.line, place.column, first->message);
  return FALSE;
}

/* Of PstStream. */
static GPtrArray *
choose_streams (const PstPlan *plan, const PstRunOptions *options, GError **error)
{
  g_autoptr (GPtrArray) streams = g_ptr_array_new ();

  for (guint i = 0; i < plan->streams->len; i++)
    {
      PstStream *stream = plan->streams->pdata[i];

      if (options->stream && stream->name && !g_str_equal (stream->name, options->stream))
        continue;
      if (stream->source.kind == PST_SOURCE_NONE && !options->records)
        {
          g_set_error_literal (error, PST_RUN_ERROR, PST_RUN_ERROR_CANNOT_RUN,
                               _ ("The pipeline has no source, so it needs a file of records"));
          return NULL;
        }
      g_ptr_array_add (streams, stream);
    }

  if (streams->len == 0 && options->stream)
    {
      g_set_error (error, PST_RUN_ERROR, PST_RUN_ERROR_CANNOT_RUN,
                   _ ("The pipeline has no stream “%s”"), options->stream);
      return NULL;
    }
  return g_steal_pointer (&streams);
}

static gboolean
open_source (Run *run, const PstStream *stream, GError **error)
{
  PstSourceOptions options = { .until_end = run->options->until_end,
                               .records_path = run->options->records };
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autofree char *key = pst_source_identify (stream, &options);
  g_autoptr (GArray) positions = pst_target_read_positions (run->target, key, arena, error);
  PstSource *source;

  if (!positions)
    return FALSE;
  options.positions = (const PstPosition *) positions->data;
  options.n_positions = run->replaced ? 0 : positions->len;
  source = pst_source_open (run->plan, stream, &options, run->cancellable, error);
  if (!source)
    return FALSE;

  run->report->resumed |= options.n_positions > 0;
  run->endless |= pst_source_is_endless (stream, &options);
  if (run->conveyor)
    pst_conveyor_add_source (run->conveyor, source, key);
  else
    run->summary = pst_summary_new (run->plan, run->target, source, key);
  return TRUE;
}

static gboolean
start (Run *run, GError **error)
{
  const PstRunOptions *options = run->options;
  g_autoptr (GPtrArray) streams = choose_streams (run->plan, options, error);
  g_autofree char *uri =
      options->target ? g_strdup (options->target) : pst_run_dup_default_target (run->plan);

  if (!streams || !check_plan (run->plan, error))
    return FALSE;
  run->target = pst_target_open (uri, run->plan, error);
  if (!run->target)
    return FALSE;
  run->report->target = g_strdup (pst_target_get_name (run->target));
  run->report->start_over = pst_target_explain_starting_over (run->target);

  if (!pst_plan_find_summarizing_route (run->plan))
    run->conveyor = pst_conveyor_new (
        run->plan, run->target, options->n_threads ? options->n_threads : g_get_num_processors (),
        run->cancellable);
  for (guint i = 0; i < streams->len; i++)
    if (!open_source (run, streams->pdata[i], error))
      return FALSE;
  if (run->conveyor)
    pst_conveyor_start (run->conveyor);
  return !run->replaced || pst_target_replace (run->target, run->replaced, error);
}

static void
list_failures (PstRunReport *report, const PstLoad *load)
{
  GPtrArray *lines = report->first_failures;

  for (guint i = 0; i < load->failures->len && lines->len < MAX_LISTED_FAILURES; i++)
    {
      const PstSetAside *failure = &g_array_index (load->failures, PstSetAside, i);
      g_autofree char *place =
          pst_record_describe_place (pst_batch_get_record (load->batch, failure->record));

      g_ptr_array_add (lines,
                       g_strdup_printf ("%s: %s%s%s: %s", place, failure->table->name,
                                        failure->column ? "." : "",
                                        failure->column ? failure->column : "", failure->reason));
    }
}

static void
count (PstRunProgress *progress, const PstLoad *load)
{
  progress->n_records += load->batch->records->len;
  progress->n_bytes += load->batch->n_bytes;
  progress->n_set_aside += g_hash_table_size (load->failed_records);
  for (guint i = 0; i < load->n_tables; i++)
    {
      const PstCounts *counts = &load->tables[i].counts;

      progress->tables[i].rows += counts->rows;
      progress->tables[i].loaded += counts->loaded;
      progress->tables[i].filtered += counts->filtered;
      progress->tables[i].failed += counts->failed;
    }
}

static gboolean
commit (Run *run, GError **error)
{
  PstRunProgress *totals = &run->report->totals;
  PstCounts *tables = totals->tables;

  if (!pst_target_commit (run->target, error))
    return FALSE;
  *totals = run->written;
  totals->tables = tables;
  for (guint i = 0; i < totals->n_tables; i++)
    tables[i] = run->written.tables[i];
  return TRUE;
}

static gboolean
passes_error_limit (const Run *run, const PstLoad *load)
{
  const guint64 *limit = run->max_errors;

  return limit && run->written.n_set_aside + g_hash_table_size (load->failed_records) > *limit;
}

/* The batch that passes the limit is never committed, so a later run meets it again. */
static gboolean
write_load (Run *run, PstLoad *load, GError **error)
{
  if (run->replaced)
    g_array_set_size (load->batch->positions, 0);

  gboolean succeeded = passes_error_limit (run, load) ? run->commits_once || commit (run, error)
                                                      : pst_target_write (run->target, load, error);

  if (!succeeded)
    return FALSE;
  list_failures (run->report, load);
  /* Asked again, because the target may have refused rows. */
  if (passes_error_limit (run, load))
    {
      g_set_error (error, PST_RUN_ERROR, PST_RUN_ERROR_TOO_MANY_FAILURES,
                   _ ("More records failed than the limit of %llu. The last of them were not "
                      "committed, and the next run will meet them again."),
                   (unsigned long long) *run->max_errors);
      return FALSE;
    }
  count (&run->written, load);
  return TRUE;
}

static double
get_seconds (const Run *run)
{
  return (double) (g_get_monotonic_time () - run->started) / G_TIME_SPAN_SECOND;
}

static void
report_progress (Run *run)
{
  run->written.seconds = get_seconds (run);
  run->progress_time = g_get_monotonic_time () + PROGRESS_INTERVAL;
  if (run->options->progress)
    run->options->progress (&run->written, run->options->progress_data);
}

static gint64
get_commit_time (const Run *run)
{
  return run->commits_once ? G_MAXINT64 : pst_target_get_commit_time (run->target);
}

static gboolean
load_summary (Run *run, GError **error)
{
  PstLoad *load;

  while ((load = pst_summary_take (run->summary, run->cancellable, error))
         && write_load (run, load, error))
    {
      run->written.fraction = pst_summary_get_fraction (run->summary);
      if (g_get_monotonic_time () >= run->progress_time)
        report_progress (run);
    }
  /* A run that finds nothing new must not add a row of empty totals. */
  return !*error && ((run->report->resumed && run->written.n_records == 0) || commit (run, error));
}

static gboolean
load_all (Run *run, GError **error)
{
  do
    {
      gint64 deadline = MIN (run->progress_time, get_commit_time (run));
      PstLoad *load = pst_conveyor_take (run->conveyor, deadline);

      if (load && !write_load (run, load, error))
        return FALSE;
      run->written.fraction = run->endless ? -1 : pst_conveyor_get_fraction (run->conveyor);
      if (g_get_monotonic_time () >= get_commit_time (run) && !commit (run, error))
        return FALSE;
      if (g_get_monotonic_time () >= run->progress_time)
        report_progress (run);
    }
  while (!pst_conveyor_has_ended (run->conveyor));

  if (!run->commits_once)
    return commit (run, error) && pst_conveyor_finish (run->conveyor, run->report->notices, error);
  return pst_conveyor_finish (run->conveyor, run->report->notices, error)
         && !g_cancellable_set_error_if_cancelled (run->cancellable, error) && commit (run, error);
}

static const PstTable *
find_replaced_table (const PstPlan *plan)
{
  for (guint i = 0; i < plan->tables->len; i++)
    if (((const PstTable *) plan->tables->pdata[i])->replacement)
      return plan->tables->pdata[i];
  return NULL;
}

static PstRunProgress
progress_new (const PstPlan *plan)
{
  return (PstRunProgress){ .n_tables = plan->tables->len,
                           .tables = g_new0 (PstCounts, plan->tables->len) };
}

PstRunReport *
pst_run (PstPlan *plan, const PstRunOptions *options, GCancellable *cancellable)
{
  PstRunReport *report = g_new0 (PstRunReport, 1);
  Run run = {
    .plan = plan,
    .options = options,
    .cancellable = cancellable,
    .report = report,
    .replaced = find_replaced_table (plan),
    .commits_once = find_replaced_table (plan) || pst_plan_find_summarizing_route (plan),
    .max_errors = options->max_errors ? options->max_errors : plan->max_errors,
    .written = progress_new (plan),
    .started = g_get_monotonic_time (),
  };

  report->totals = progress_new (plan);
  report->first_failures = g_ptr_array_new_with_free_func (g_free);
  report->notices = g_array_new (FALSE, FALSE, sizeof (PstNotice));

  if (start (&run, &report->error))
    (run.summary ? load_summary : load_all) (&run, &report->error);
  if (g_error_matches (report->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_clear_error (&report->error);
  report->stopped = g_cancellable_is_cancelled (cancellable);

  g_clear_pointer (&run.conveyor, pst_conveyor_free);
  g_clear_pointer (&run.summary, pst_summary_free);
  g_clear_pointer (&run.target, pst_target_free);
  g_free (run.written.tables);
  report->totals.seconds = get_seconds (&run);
  return report;
}
