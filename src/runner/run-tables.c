/* SPDX-License-Identifier: MIT */
/* Creates missing tables, with types from a sample. */

#include "runner/run-private.h"

#include "runner/proposal.h"

static gboolean
has_undeclared_column (const PstTable *table)
{
  for (guint i = 0; i < table->columns->len; i++)
    if (pst_type_get_kind (((const PstColumn *) table->columns->pdata[i])->type) == PST_TYPE_ANY)
      return TRUE;
  return FALSE;
}

static gboolean
is_mere_emptiness (const PstRun *run, const GError *error)
{
  return g_error_matches (error, PST_SOURCE_ERROR, PST_SOURCE_ERROR_EMPTY)
         || (run->is_endless
             && g_error_matches (error, PST_SOURCE_ERROR, PST_SOURCE_ERROR_NO_MATCH));
}

static PstSample *
take_sample (PstRun *run, GError **error)
{
  const char *records = run->options->records;
  PstSampleOptions options = { .stream = records ? run->options->stream : NULL,
                               .records_path = records };
  g_autoptr (PstSample) sample = NULL;
  const PstSampleOutcome *outcomes;
  guint n_outcomes;

  if (records && g_file_test (records, G_FILE_TEST_EXISTS)
      && !g_file_test (records, G_FILE_TEST_IS_REGULAR))
    {
      pst_run_refuse (error,
                      _ ("%s can be read only once, so it cannot give the types of new tables. "
                         "Create them first, or declare them with --schema"),
                      records);
      return NULL;
    }
  sample = pst_sample_take (run->plan, &options, run->cancellable, error);
  if (!sample || g_cancellable_set_error_if_cancelled (run->cancellable, error))
    return NULL;

  outcomes = pst_sample_get_outcomes (sample, &n_outcomes);
  for (guint i = 0; i < n_outcomes; i++)
    if (outcomes[i].n_records == 0 && !is_mere_emptiness (run, outcomes[i].error))
      {
        g_propagate_error (error, g_error_copy (outcomes[i].error));
        return NULL;
      }
  if (pst_sample_get_length (sample) > 0)
    return g_steal_pointer (&sample);
  g_set_error_literal (error, PST_SOURCE_ERROR, PST_SOURCE_ERROR_EMPTY,
                       _ ("Waiting for the first records, which give the tables their types."));
  return NULL;
}

gboolean
pst_run_create_tables (PstRun *run, PstTarget *target, GError **error)
{
  PstPlan *plan = pst_target_get_plan (target);
  const PstSqlSystem *system = pst_target_get_kind (target)->system;
  gboolean lacks_any = FALSE, needs_sample = FALSE;
  g_autoptr (PstSample) sample = NULL;
  g_autoptr (PstSchemas) proposed = NULL;
  char *told;

  for (guint i = 0; system && i < plan->tables->len; i++)
    if (pst_table_is_missing (plan->tables->pdata[i]))
      {
        lacks_any = TRUE;
        needs_sample |= has_undeclared_column (plan->tables->pdata[i]);
      }
  if (lacks_any && run->options->ddl)
    return pst_target_execute_ddl (target, run->options->ddl, error);
  if (!lacks_any || !system->needs_types)
    return TRUE;
  /* A run that no one reviews never alters a table. */
  if (!pst_plan_check_columns (plan, error)
      || (needs_sample && !(sample = take_sample (run, error))))
    return FALSE;
  proposed = pst_propose_schemas (plan, system, sample, PST_PROPOSE_FOR_RUN);
  if (!(told = pst_target_create_tables (target, proposed, error)))
    return FALSE;
  pst_run_note (run, told);
  return TRUE;
}
