/* SPDX-License-Identifier: MIT */
#include "cli/comparing.h"

#include "preview/compare/report.h"
#include "preview/compare/sample-match.h"

/* One of the two versions that are compared. */
typedef struct
{
  PstPipelineFile *file;
  PstSample *sample;
} Version;

static void
version_clear (Version *version)
{
  g_clear_pointer (&version->sample, pst_sample_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Version, version_clear)

static void
replace_sample (Version *version, PstSample *sample)
{
  version_clear (version);
  version->sample = sample;
}

/* The records up to that line, as the stream that was asked for. */
static PstSample *
copy_records (const PstSample *sample, gint64 last_line)
{
  PstSample *copy = pst_sample_new ();

  for (guint i = 0; i < pst_sample_get_length (sample); i++)
    if (pst_sample_get (sample, i)->record.line <= last_line)
      pst_sample_add (copy, pst_previewing.stream, &pst_sample_get (sample, i)->record);
  return copy;
}

static gint64
get_last_line (const PstSample *sample)
{
  return pst_sample_get_end (sample) == PST_SAMPLE_END_FULL
             ? pst_sample_get (sample, pst_sample_get_length (sample) - 1)->record.line
             : G_MAXINT64;
}

/* Each format cuts the file into records in its own way. A header that only one of them skips
 * must not make the limit fall on different lines. */
static gboolean
read_records_again (Version *first, Version *second, const PstStream *reader)
{
  g_autoptr (PstSample) sample = NULL;
  g_autoptr (PstSample) cut = NULL;
  gint64 last_line;

  if (!g_file_test (pst_previewing.records, G_FILE_TEST_IS_REGULAR))
    {
      pst_diagnose_error (second->file->diagnostics, PST_NOWHERE, "source",
                          _ ("the two pipelines have different formats, so the records must be "
                             "read twice; save %s as a regular file first"),
                          pst_previewing.records);
      return FALSE;
    }
  if (!(sample = pst_previewing_sample (second->file, pst_previewing.stream ? reader->name : NULL)))
    return FALSE;
  last_line = MIN (get_last_line (first->sample), get_last_line (sample));
  cut = copy_records (sample, last_line);
  replace_sample (first, copy_records (first->sample, last_line));
  replace_sample (second, pst_sample_adapt (cut, second->file->plan, first->file->plan));
  return TRUE;
}

static gboolean
get_samples (Version *first, Version *second)
{
  const PstStream *reader, *other_reader;

  if (!first->sample
      && !(first->sample = pst_previewing_sample (first->file, pst_previewing.stream)))
    return FALSE;
  second->sample = pst_sample_adapt (first->sample, second->file->plan, first->file->plan);
  reader = pst_sample_find_reader (first->sample, first->file->plan);
  other_reader = pst_sample_find_reader (second->sample, second->file->plan);
  if (pst_previewing.records && reader && other_reader
      && !pst_format_spec_equal (&reader->format, &other_reader->format)
      && !read_records_again (first, second, other_reader))
    return FALSE;
  replace_sample (first, pst_sample_adapt (first->sample, first->file->plan, second->file->plan));
  return TRUE;
}

PstComparison *
pst_compare_pipelines (PstPipelineFile *old, PstSample *old_sample, PstPipelineFile *new)
{
  g_auto (Version) before = { old, old_sample ? pst_sample_ref (old_sample) : NULL };
  g_auto (Version) after = { new };
  gboolean old_reads = old_sample
                       || (pst_previewing.stream && pst_previewing_has_records ()
                           && !pst_plan_find_stream (new->plan, pst_previewing.stream)
                           && pst_plan_find_stream (old->plan, pst_previewing.stream));

  if (!get_samples (old_reads ? &before : &after, old_reads ? &after : &before))
    return NULL;
  if (!pst_previewing.records)
    pst_warn_of_other_cut (after.sample, new->plan, old->plan, new->diagnostics);

  g_autoptr (PstPreview) old_preview = pst_previewing_preview_sample (old, before.sample, NULL);
  g_autoptr (PstPreview) new_preview = pst_previewing_preview_sample (new, after.sample, NULL);
  g_autoptr (PstComparison) comparison = pst_comparison_new (old_preview, new_preview);

  if (pst_comparison_count_records_read (comparison) > 0)
    return g_steal_pointer (&comparison);
  pst_diagnose_error (new->diagnostics, PST_NOWHERE, "source",
                      _ ("no record reaches a table, so there is nothing to compare"));
  return NULL;
}
