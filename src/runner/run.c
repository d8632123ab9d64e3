/* SPDX-License-Identifier: MIT */
#include "runner/run.h"

#include <glib/gi18n.h>

#include "runner/conveyor.h"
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
  PstConveyor *conveyor;
  PstRunProgress written; /* the report's totals, and what the next commit will add */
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
  options.n_positions = positions->len;
  source = pst_source_open (run->plan, stream, &options, run->cancellable, error);
  if (!source)
    return FALSE;

  run->report->resumed |= positions->len > 0;
  run->endless |= pst_source_is_endless (stream, &options);
  pst_conveyor_add_source (run->conveyor, source, key);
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

  run->conveyor = pst_conveyor_new (
      run->plan, run->target, options->n_threads ? options->n_threads : g_get_num_processors (),
      run->cancellable);
  for (guint i = 0; i < streams->len; i++)
    if (!open_source (run, streams->pdata[i], error))
      return FALSE;
  pst_conveyor_start (run->conveyor);
  return TRUE;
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
  const guint64 *limit = run->options->max_errors;

  return limit && run->written.n_set_aside + g_hash_table_size (load->failed_records) > *limit;
}

/* The batch that passes the limit is never committed, so a later run meets it again. */
static gboolean
write_load (Run *run, PstLoad *load, GError **error)
{
  gboolean succeeded = passes_error_limit (run, load) ? commit (run, error)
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
                   (unsigned long long) *run->options->max_errors);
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

static gboolean
load_all (Run *run, GError **error)
{
  do
    {
      gint64 deadline = MIN (run->progress_time, pst_target_get_commit_time (run->target));
      PstLoad *load = pst_conveyor_take (run->conveyor, deadline);

      if (load && !write_load (run, load, error))
        return FALSE;
      run->written.fraction = run->endless ? -1 : pst_conveyor_get_fraction (run->conveyor);
      if (g_get_monotonic_time () >= pst_target_get_commit_time (run->target)
          && !commit (run, error))
        return FALSE;
      if (g_get_monotonic_time () >= run->progress_time)
        report_progress (run);
    }
  while (!pst_conveyor_has_ended (run->conveyor));

  return commit (run, error) && pst_conveyor_finish (run->conveyor, run->report->notices, error);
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
    .written = progress_new (plan),
    .started = g_get_monotonic_time (),
  };

  report->totals = progress_new (plan);
  report->first_failures = g_ptr_array_new_with_free_func (g_free);
  report->notices = g_array_new (FALSE, FALSE, sizeof (PstNotice));

  if (start (&run, &report->error))
    load_all (&run, &report->error);
  if (g_error_matches (report->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_clear_error (&report->error);
  report->stopped = g_cancellable_is_cancelled (cancellable);

  g_clear_pointer (&run.conveyor, pst_conveyor_free);
  g_clear_pointer (&run.target, pst_target_free);
  g_free (run.written.tables);
  report->totals.seconds = get_seconds (&run);
  return report;
}
