/* SPDX-License-Identifier: MIT */
/* Samples a source whose format is not yet known. */

#include <glib/gi18n.h>

#include "assist/starter.h"
#include "connect/registry/schema-finder.h"
#include "format/schema.h"
#include "format/sniff.h"

#define COMPRESSED "(\\.(gz|zst|bz2|xz|lz4|sz|snappy))?$"

static void
choose_format (PstFormatSpec *format, const char *name)
{
  static const char *const comma[] = { ",", NULL }, *const tab[] = { "\t", NULL };
  gboolean is_csv = g_regex_match_simple ("\\.csv" COMPRESSED, name, G_REGEX_CASELESS, 0);

  if (is_csv || g_regex_match_simple ("\\.tsv" COMPRESSED, name, G_REGEX_CASELESS, 0))
    *format = (PstFormatSpec){ PST_FORMAT_DELIMITED, .empty_as_null = TRUE,
                               .delimited = { is_csv ? comma : tab, .quote = '"',
                                              .n_header_lines = 1, .named_by_header = TRUE } };
  else if (g_regex_match_simple ("\\.xml" COMPRESSED, name, G_REGEX_CASELESS, 0))
    *format = (PstFormatSpec){ PST_FORMAT_XML, .empty_as_null = TRUE };
}

/* `orders` for `exports/Orders.jsonl.gz`. */
static char *
name_stream (const PstSourceSpec *source)
{
  const char *path =
      source->files.prefix && *source->files.prefix ? source->files.prefix : source->s3.bucket;
  char *name = g_path_get_basename (path ? path : "records");

  name[strcspn (name + 1, ".") + 1] = '\0';
  return name;
}

PstPlan *
pst_starter_new_probe (const PstSourceSpec *source)
{
  PstPlan *plan = pst_plan_new ("", 0, &(PstCompileOptions){ 0 });
  g_autofree char *name =
      source->kafka.topic ? g_strdup (source->kafka.topic) : name_stream (source);
  PstStream *stream = pst_plan_add_stream (plan, name, pst_span (0, 0));
  PstSourceSpec *copy = &stream->source;
  PstProperty *properties = pst_arena_new0 (plan->arena, PstProperty, source->kafka.n_properties);
  const char **texts[] = { &copy->kafka.topic, &copy->s3.endpoint, &copy->s3.bucket,
                           &copy->files.prefix, &copy->connection };

  *copy = *source;
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    *texts[i] = pst_arena_strdup (plan->arena, *texts[i]);
  for (guint i = 0; i < source->kafka.n_properties; i++)
    properties[i] =
        (PstProperty){ pst_arena_strdup (plan->arena, source->kafka.properties[i].name),
                       pst_arena_strdup (plan->arena, source->kafka.properties[i].value) };
  copy->kafka.properties = properties;
  choose_format (&stream->format, copy->files.prefix ? copy->files.prefix : "");
  pst_plan_finish (plan);
  return plan;
}

static PstSample *
take_some (PstPlan *probe, guint limit, GCancellable *cancellable, GError **error)
{
  return pst_sample_take (
      probe, &(PstSampleOptions){ .limit = limit, .all_columns = TRUE, .tries_format = TRUE },
      cancellable, error);
}

static gboolean
is_unreadable (const PstSample *sample)
{
  guint n_outcomes;
  const PstSampleOutcome *outcome = sample ? pst_sample_get_outcomes (sample, &n_outcomes) : NULL;

  return outcome && outcome->n_records == 0
         && g_error_matches (outcome->error, PST_SOURCE_ERROR, PST_SOURCE_ERROR_HELD_BACK);
}

/* The reader refuses a header that seems to have another delimiter, as spreadsheets write. */
static PstSample *
take_with_any_delimiter (PstPlan *probe, GCancellable *cancellable, GError **error)
{
  static const char *const others[][2] = { { ";" }, { "\t" }, { "|" }, { "," } };
  PstFormatSpec *format = &((PstStream *) probe->streams->pdata[0])->format;
  g_autoptr (PstSample) first = take_some (probe, 0, cancellable, error);

  for (guint i = 0;
       i < G_N_ELEMENTS (others) && format->kind == PST_FORMAT_DELIMITED && is_unreadable (first);
       i++)
    {
      format->delimited.delimiters = others[i];

      g_autoptr (PstSample) sample = take_some (probe, 0, cancellable, NULL);

      if (sample && pst_sample_get_length (sample) > 0)
        return g_steal_pointer (&sample);
    }
  return g_steal_pointer (&first);
}

/* These formats refuse a file of any other at once. */
static gboolean
try_marked_formats (PstPlan *probe, GCancellable *cancellable)
{
  static const PstFormatKind kinds[] = { PST_FORMAT_PARQUET, PST_FORMAT_AVRO, PST_FORMAT_XML };
  PstFormatSpec *format = &((PstStream *) probe->streams->pdata[0])->format;

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      *format = (PstFormatSpec){ kinds[i], .empty_as_null = kinds[i] == PST_FORMAT_XML };

      g_autoptr (PstSample) sample = take_some (probe, 1, cancellable, NULL);
      const PstRecord *record =
          sample && pst_sample_get_length (sample) > 0 ? &pst_sample_get (sample, 0)->record : NULL;
      PstFormatKind guess;

      if (record
          && (kinds[i] != PST_FORMAT_XML
              || (pst_sniff_format (pst_bytes (record->bytes, record->length), &guess)
                  && guess == PST_FORMAT_XML)))
        return TRUE;
    }
  *format = (PstFormatSpec){ 0 };
  return FALSE;
}

/* If a file is one document whose root's first child comes again, each such child is a record. */
static void
find_record_element (PstPlan *probe, GCancellable *cancellable)
{
  g_autoptr (GRegex) repeated =
      g_regex_new ("<[\\w:.-]++[^>]*+>(?:\\s|<!--.*?-->)*+<([\\w:.-]++).*?</\\1>\\s*+<\\1[\\s>]"
                   "|<[\\w:.-]++[^>]*+>\\s*+<(\\w++)[^>]*?/>\\s*+<\\2\\s",
                   G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  g_autoptr (PstSample) sample = take_some (probe, 1, cancellable, NULL);
  const PstRecord *record =
      sample && pst_sample_get_length (sample) > 0 ? &pst_sample_get (sample, 0)->record : NULL;
  g_autoptr (GMatchInfo) match = NULL;
  const char *root = record ? record->bytes : "";
  const char *end = record ? root + record->length : root;

  while (root + 1 < end && !(*root == '<' && !strchr ("?!", root[1])))
    root++;
  if (record
      && g_regex_match_full (repeated, root, end - root, 0, G_REGEX_MATCH_ANCHORED, &match, NULL))
    ((PstStream *) probe->streams->pdata[0])->format.record_element = pst_arena_adopt (
        probe->arena, g_match_info_fetch (match, g_match_info_get_match_count (match) - 1), g_free);
}

/* A folder's name does not tell its format, so its first file does. */
static PstSample *
take_from_files (PstPlan *probe, GCancellable *cancellable, GError **error)
{
  PstFormatSpec *format = &((PstStream *) probe->streams->pdata[0])->format;

  if (format->kind == PST_FORMAT_JSON)
    {
      g_autoptr (PstSample) first = take_some (probe, 1, cancellable, error);

      if (first && pst_sample_get_length (first) > 0)
        choose_format (format, pst_sample_get (first, 0)->record.origin->name);
      else if (!is_unreadable (first) || !try_marked_formats (probe, cancellable))
        return g_steal_pointer (&first);
    }
  if (format->kind == PST_FORMAT_XML)
    find_record_element (probe, cancellable);
  return take_with_any_delimiter (probe, cancellable, error);
}

/* With no registry, its messages stay JSON that fails, and so say what they need. */
static PstSample *
take_from_topic (PstPlan *probe, GCancellable *cancellable, GError **error)
{
  PstFormatSpec *format = &((PstStream *) probe->streams->pdata[0])->format;
  g_autoptr (PstSample) sample = take_some (probe, 0, cancellable, error);
  const PstRecord *record = NULL;
  PstFormatKind kind;
  guint32 id;

  for (guint i = 0; sample && i < pst_sample_get_length (sample) && !(record && record->bytes); i++)
    record = &pst_sample_get (sample, i)->record;
  if (!record || !record->bytes
      || !pst_sniff_format (pst_bytes (record->bytes, record->length), &kind))
    return g_steal_pointer (&sample);
  if (kind == PST_FORMAT_XML)
    *format = (PstFormatSpec){ kind, .empty_as_null = TRUE };
  if (pst_record_get_schema_id (record, &id)
      && (kind == PST_FORMAT_JSON || format->schema.registry.url))
    {
      format->kind = kind;
      format->schema.has_id = TRUE;
    }
  return pst_schema_is_remote (format) ? take_some (probe, 0, cancellable, error)
                                       : g_steal_pointer (&sample);
}

PstSample *
pst_starter_take_sample (PstPlan *probe, GCancellable *cancellable, GError **error)
{
  g_autoptr (PstSample) sample =
      (((const PstStream *) probe->streams->pdata[0])->source.kind == PST_SOURCE_KAFKA
           ? take_from_topic
           : take_from_files) (probe, cancellable, error);
  g_autofree char *problems = sample ? pst_sample_describe_problems (sample) : NULL;

  if (sample && pst_sample_get_length (sample) > 0)
    return g_steal_pointer (&sample);
  if (sample)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                         problems ? problems : _ ("There are no records."));
  return NULL;
}
