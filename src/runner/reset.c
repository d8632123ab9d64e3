/* SPDX-License-Identifier: MIT */
#include "runner/reset.h"

#include "connect/kafka-properties.h"
#include "runner/membership.h"

/* Without a position a source starts at its oldest record, unless the pipeline says otherwise. */
static gboolean
needs_positions (const PstStream *stream, PstStart start)
{
  return start.kind == PST_START_TIME
         || pst_kafka_find_property (&stream->source.kafka, "auto.offset.reset");
}

/* Of PstBatch: the positions to start from. */
static GPtrArray *
find_starts (PstPlan *plan, PstStart start, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) starts = g_ptr_array_new_with_free_func ((GDestroyNotify) pst_batch_free);

  for (guint i = 0; i < plan->streams->len; i++)
    if (needs_positions (plan->streams->pdata[i], start))
      {
        PstBatch *batch = pst_batch_new ();

        g_ptr_array_add (starts, batch);
        if (!pst_source_find_start (plan, plan->streams->pdata[i], start, batch, cancellable,
                                    error))
          return NULL;
      }
  return g_steal_pointer (&starts);
}

static void
advance_counters (const PstPositions *positions, PstTarget *target)
{
  const GArray *all = pst_positions_get_all (positions);

  for (guint i = 0; i < all->len; i++)
    {
      const PstMove *stored = &g_array_index (all, PstMove, i);
      PstPosition next = stored->position;

      next.to++;
      if (g_str_equal (next.part, PST_COUNTER))
        pst_positions_move (positions, target, stored->source, &next);
    }
  pst_positions_advance (positions, target, PST_REPLAYS, PST_COUNTER);
}

static void
move_to_starts (const PstPositions *positions, PstTarget *target, const GPtrArray *starts)
{
  const GArray *all = pst_positions_get_all (positions);

  for (guint i = 0; i < all->len; i++)
    {
      const PstMove *stored = &g_array_index (all, PstMove, i);

      if (!g_str_equal (stored->position.part, PST_COUNTER))
        pst_positions_move (positions, target, stored->source,
                            &(PstPosition){ stored->position.part, .to = PST_NO_POSITION });
    }
  for (guint i = 0; i < starts->len; i++)
    {
      const PstBatch *batch = starts->pdata[i];
      g_autofree char *key = pst_source_identify (batch->stream, &(PstSourceOptions){ 0 });

      for (guint k = 0; k < batch->positions->len; k++)
        pst_positions_move (positions, target, key,
                            &g_array_index (batch->positions, PstPosition, k));
    }
}

static gboolean
remove_failure (const PstStoredFailure *failure, gpointer target)
{
  pst_target_remove_failure (target, failure->id);
  return TRUE;
}

static gboolean
empty_tables (const PstPlan *plan, PstTarget *target, GError **error)
{
  if (!pst_target_read_failures (target, remove_failure, target, error))
    return FALSE;
  for (guint i = 0; i < plan->tables->len; i++)
    if (!pst_target_replace (target, plan->tables->pdata[i], &(PstReplacement){ 0 }, error))
      return FALSE;
  return TRUE;
}

char *
pst_reset (PstPlan *plan, const PstResetOptions *options, GCancellable *cancellable, GError **error)
{
  static const PstWriter writer = { "reset", .commits_once = TRUE, .writes_no_rows = TRUE };
  g_autoptr (GPtrArray) starts = find_starts (plan, options->start, cancellable, error);
  g_autoptr (PstTarget) target = starts ? pst_run_connect (plan, options->target, error) : NULL;
  g_autoptr (PstPositions) positions = NULL;

  if (!target || !pst_target_begin_writing (target, &writer, error)
      || !(positions = pst_positions_read (target, error)))
    return NULL;

  /* First, so that no runner adds a position that has not been read. */
  advance_counters (positions, target);
  if (!pst_positions_commit (&positions, target, error))
    return NULL;
  advance_counters (positions, target);
  move_to_starts (positions, target, starts);
  if ((options->truncates && !empty_tables (plan, target, error))
      || !pst_target_commit (target, error))
    return NULL;
  return g_strdup (pst_target_get_name (target));
}
