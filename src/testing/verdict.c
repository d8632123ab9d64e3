/* SPDX-License-Identifier: MIT */
/* Runs a test. */

#include "testing/test-file.h"

#include "base/messages.h"
#include "pipeline/pipeline.h"

/* A failure's wording depends on the language and the version, so only its column must agree. */
static void
pass_over_wording (PstSnapshotTable *found, const PstSnapshotTable *expected, guint n_records)
{
  g_autofree const PstSnapshotFate **by_record = g_new0 (const PstSnapshotFate *, n_records);

  for (guint i = 0; expected && i < expected->fates->len; i++)
    {
      const PstSnapshotFate *fate = &g_array_index (expected->fates, PstSnapshotFate, i);

      by_record[fate->record] = fate;
    }
  for (guint i = 0; i < found->fates->len; i++)
    {
      PstSnapshotFate *fate = &g_array_index (found->fates, PstSnapshotFate, i);
      const PstSnapshotFate *wanted = by_record[fate->record];

      if (wanted && wanted->kind == fate->kind && g_strcmp0 (wanted->column, fate->column) == 0)
        fate->message = NULL;
    }
}

PstPreview *
pst_test_preview_new (PstPlan *plan, PstSample *sample, PstValue now, GCancellable *cancellable,
                      GError **error)
{
  G_GNUC_UNUSED g_auto (PstEnglish) english = pst_english_begin ();

  g_autoptr (PstPlan) alone = pst_pipeline_dup_without_target (plan);

  return pst_preview_new (alone, sample, &(PstPreviewOptions){ .now = now }, cancellable, error);
}

PstVerdict *
pst_verdict_new (PstTestFile *test, PstPlan *plan, GCancellable *cancellable)
{
  PstSample *sample = test->expected->sample;
  PstPreview *preview = pst_test_preview_new (plan, sample, test->now, cancellable, NULL);

  if (!preview)
    return NULL;

  g_autoptr (PstSnapshot) found = pst_snapshot_of_preview (preview);
  PstVerdict *verdict = g_new0 (PstVerdict, 1);

  for (guint i = 0; i < found->tables->len; i++)
    {
      PstSnapshotTable *table = found->tables->pdata[i];

      pass_over_wording (table, pst_snapshot_find_table (test->expected, table->name),
                         pst_sample_get_length (sample));
    }
  verdict->test = pst_test_file_ref (test);
  verdict->preview = preview;
  verdict->comparison = pst_comparison_new_for_snapshots (test->expected, found);
  verdict->passes = pst_comparison_is_same (verdict->comparison)
                    && pst_comparison_count_records_read (verdict->comparison) > 0;
  return verdict;
}

void
pst_verdict_free (PstVerdict *verdict)
{
  pst_comparison_free (verdict->comparison);
  pst_preview_unref (verdict->preview);
  pst_test_file_unref (verdict->test);
  g_free (verdict);
}
