/* SPDX-License-Identifier: MIT */
#include "runner/discovering.h"

#include "pipeline/discovery.h"
#include "runner/failure-sample.h"

#define RECORDS_TO_LOOK_AT 10000
/* A quiet topic gives no more by waiting. */
#define MAX_WAIT_MS 5000

static PstSample *
sample_source (PstPlan *plan, const PstRunOptions *options, GCancellable *cancellable)
{
  const PstStream *stream = plan->streams->pdata[0];
  gboolean is_topic = stream->source.kind == PST_SOURCE_KAFKA && !options->records;

  /* What is piped can be read only once. */
  if (options->records && !g_file_test (options->records, G_FILE_TEST_IS_REGULAR))
    return NULL;
  return pst_sample_take (plan,
                          &(PstSampleOptions){ .records_path = options->records,
                                               .limit = RECORDS_TO_LOOK_AT,
                                               .start = { is_topic ? PST_START_NEWEST : 0 },
                                               .spreads = !is_topic,
                                               .all_columns = TRUE,
                                               .timeout_ms = is_topic ? MAX_WAIT_MS : 0 },
                          cancellable, NULL);
}

PstPlan *
pst_run_discover (PstPlan *plan, const PstRunOptions *options, gboolean is_replay,
                  GCancellable *cancellable)
{
  if (!pst_plan_discovers (plan))
    return pst_plan_ref (plan);

  g_autoptr (PstTarget) target = pst_run_connect (plan, options->target, NULL);
  g_autoptr (PstPlan) stored =
      pst_plan_discover_stored (plan, target ? pst_target_get_plan (target) : plan);
  g_autoptr (PstSample) sample = NULL;

  /* A run alters no table, so the records that have other fields are set aside. */
  if (target && pst_target_get_kind (target)->system
      && !pst_table_is_missing (pst_target_get_plan (target)->tables->pdata[0]))
    return g_steal_pointer (&stored);
  if (target)
    sample = is_replay ? pst_sample_failures (target, RECORDS_TO_LOOK_AT, NULL)
                       : sample_source (plan, options, cancellable);
  return pst_plan_discover (stored, sample);
}
