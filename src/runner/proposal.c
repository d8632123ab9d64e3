/* SPDX-License-Identifier: MIT */
#include "runner/proposal.h"

#include "runner/record-loop.h"

/* The state of a chunk that keeps no rows, only their types. */
typedef struct
{
  PstArena *arena;
  guint n_columns;
  const PstType *types[];
} Seen;

static gpointer
prepare_seeing (const PstTable *table, PstArena *arena)
{
  Seen *seen = pst_arena_alloc0 (arena, sizeof (Seen) + table->columns->len * sizeof (PstType *));

  seen->arena = arena;
  seen->n_columns = table->columns->len;
  return seen;
}

static char *
see_row (PstChunk *chunk, const PstValue *cells, guint *column)
{
  Seen *seen = chunk->state;

  for (guint i = 0; i < seen->n_columns; i++)
    if (cells[i].kind != PST_NULL)
      seen->types[i] = pst_type_widen (seen->types[i], cells[i], seen->arena);
  return NULL;
}

static void
see_sample (PstLoad *load, const PstSample *sample)
{
  g_autoptr (PstRecordLoop) loop = pst_record_loop_new (load->plan, pst_null ());

  for (guint i = 0; i < load->plan->streams->len; i++)
    {
      pst_batch_clear (load->batch);
      load->batch->stream = load->plan->streams->pdata[i];
      for (guint k = 0; k < pst_sample_get_length (sample); k++)
        if (pst_sampled_belongs_to (pst_sample_get (sample, k), load->batch->stream))
          pst_batch_borrow_record (load->batch, &pst_sample_get (sample, k)->record);
      /* Whoever loads these records will meet any failure again. */
      pst_record_loop_run_all (loop, load, NULL);
    }
}

static gboolean
lacks_column (const PstPlan *plan)
{
  for (guint i = 0; i < plan->tables->len; i++)
    {
      const GPtrArray *columns = ((const PstTable *) plan->tables->pdata[i])->columns;

      for (guint k = 0; k < columns->len; k++)
        if (!((const PstColumn *) columns->pdata[k])->stored)
          return TRUE;
    }
  return FALSE;
}

PstSchemas *
pst_propose_schemas (PstPlan *plan, const PstSqlSystem *system, const PstSample *sample,
                     PstProposalKind kind)
{
  static const PstEncoding seeing = { prepare_seeing, see_row };
  const PstSchemas *stored = pst_plan_get_schemas (plan);
  PstSchemas *schemas = pst_schemas_new (system, stored ? stored->target : NULL);
  /* The proposal borrows from the load and its plan. */
  PstLoad *load = pst_arena_adopt (
      schemas->arena,
      pst_load_new (stored && stored->system != system ? plan->unbound : plan, &seeing),
      (GDestroyNotify) pst_load_free);

  if (sample && lacks_column (load->plan))
    see_sample (load, sample);
  for (guint i = 0; i < load->n_tables; i++)
    pst_schemas_propose (schemas, load->plan, load->plan->tables->pdata[i],
                         ((const Seen *) load->tables[i].chunk.state)->types, kind);
  return schemas;
}

char *
pst_propose_ddl (PstPlan *plan, const PstSqlSystem *system, const PstSample *sample)
{
  g_autoptr (PstSchemas) proposed =
      pst_propose_schemas (plan, system, sample, PST_PROPOSE_FOR_REVIEW);

  return pst_ddl_write (plan, proposed);
}
