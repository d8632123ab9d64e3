/* SPDX-License-Identifier: MIT */
#include "runner/record-loop.h"

#include "value/bounds.h"
#include "value/datetime.h"

/* The rows that a thread computes ahead, before it waits for its turn at a rollup. */
#define MAX_HELD_SIZE (8 * PST_MIB)

struct PstRecordLoop
{
  PstTransformer *transformer;
  PstArena *arena;
  PstValue now;
  GArray *held; /* of PstFate, for the records before the present one */
};

PstRecordLoop *
pst_record_loop_new (PstPlan *plan, PstValue now)
{
  PstRecordLoop self = { pst_transformer_new (plan, now), pst_arena_new (), now,
                         g_array_new (FALSE, FALSE, sizeof (PstFate)) };

  return g_memdup2 (&self, sizeof self);
}

void
pst_record_loop_free (PstRecordLoop *self)
{
  pst_transformer_free (self->transformer);
  pst_arena_free (self->arena);
  g_array_unref (self->held);
  g_free (self);
}

static const PstStream *
get_stream (const PstLoad *load)
{
  return load->plan->streams->pdata[load->batch->stream->index];
}

static void
add_fates (PstLoad *load, const PstStream *stream, guint record, const PstFate *fates)
{
  const PstTable *only = load->only->len > 0 ? load->only->pdata[record] : NULL;

  for (guint i = 0; i < stream->routes->len; i++)
    {
      const PstTable *table = ((const PstRoute *) stream->routes->pdata[i])->table;

      if (!only || only->index == table->index)
        pst_load_add_fate (load, record, table, &fates[i]);
    }
}

/* `end` is the record after those that are held. */
static gboolean
roll_up_held (PstRecordLoop *self, PstLoad *load, const PstRollupTurn *turn, guint end,
              GError **error)
{
  PstFate *fates = (PstFate *) self->held->data;
  guint first = end - self->held->len;

  if (turn->await_turn)
    turn->await_turn (turn->data);
  for (guint i = first; i < end; i++)
    {
      if (!pst_rollup_add (turn->rollup, &fates[i - first], error))
        return FALSE;
      add_fates (load, get_stream (load), i, &fates[i - first]);
    }
  g_array_set_size (self->held, 0);
  return TRUE;
}

static gboolean
take_records (PstRecordLoop *self, PstLoad *load, const PstRollupTurn *turn, GError **error)
{
  const PstStream *stream = get_stream (load);
  guint n_records = load->batch->records->len;

  pst_load_clear (load);
  pst_arena_reset (self->arena);
  g_array_set_size (self->held, 0);
  pst_evaluator_set_now (pst_transformer_get_evaluator (self->transformer),
                         self->now.kind == PST_NULL ? pst_timestamp_now () : self->now);
  for (guint i = 0; i < n_records; i++)
    {
      const PstFate *fates = pst_transformer_run (
          self->transformer, stream, pst_batch_get_record (load->batch, i), NULL, self->arena);

      if (!turn)
        add_fates (load, stream, i, fates);
      else
        {
          g_array_append_vals (self->held, fates, 1);
          if (i + 1 < n_records && pst_arena_get_size (self->arena) < MAX_HELD_SIZE)
            continue;
          if (!roll_up_held (self, load, turn, i + 1, error))
            return FALSE;
        }
      pst_arena_reset (self->arena);
    }
  return TRUE;
}

gboolean
pst_record_loop_run (PstRecordLoop *self, PstLoad *load, const PstRollupTurn *turn, GError **error)
{
  gboolean succeeded = take_records (self, load, turn, error);

  pst_load_finish (load);
  return succeeded;
}

gboolean
pst_record_loop_add_groups (PstRecordLoop *self, PstLoad *load, PstRollup *rollup, gsize max_size,
                            GError **error)
{
  const PstTable *table = pst_stream_find_summarizing_route (get_stream (load))->table;
  GError *failure = NULL;
  const PstValue *cells;

  while (load->n_encoded < max_size
         && (cells = pst_rollup_next_row (rollup, self->transformer, self->arena, &failure))
         && pst_load_add_group (load, table, cells, &failure))
    pst_arena_reset (self->arena);
  pst_load_finish (load);
  if (failure)
    g_propagate_error (error, failure);
  return failure == NULL;
}

gboolean
pst_record_loop_run_all (PstRecordLoop *self, PstLoad *load, GError **error)
{
  const PstRoute *route = pst_stream_find_summarizing_route (get_stream (load));
  g_autoptr (PstRollup) rollup = route ? pst_rollup_new (route) : NULL;

  if (!rollup)
    return pst_record_loop_run (self, load, NULL, error);
  return take_records (self, load, &(PstRollupTurn){ rollup }, error)
         && pst_record_loop_add_groups (self, load, rollup, G_MAXSIZE, error);
}

void
pst_record_loop_take_notices (PstRecordLoop *self, GArray *notices)
{
  pst_evaluator_take_notices (pst_transformer_get_evaluator (self->transformer), notices);
}
