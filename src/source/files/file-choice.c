/* SPDX-License-Identifier: MIT */
/* Which files a file source reads, and in what order. */
#include "source/files/file-source.h"

#include <glib/gi18n.h>

#define MAX_LISTED_TO_SPREAD 20000
#define WATCH_PAUSE (100 * G_TIME_SPAN_MILLISECOND)

void
pst_file_free (PstFile *file)
{
  g_free (file->name);
  g_free (file->location);
  g_free (file->origin);
  g_free (file->part);
  g_free (file->version);
  g_free (file);
}

void
pst_file_source_check (const PstSourceSpec *spec, PstDiagnostics *diagnostics)
{
  const PstFileFilter *filter = &spec->files;
  g_autoptr (PstNamePattern) pattern = NULL;
  g_autoptr (GError) error = NULL;

  if (filter->pattern == NULL || pst_text_has_reference (filter->pattern))
    return;
  pattern = pst_name_pattern_new (filter->pattern, filter->syntax, &error);
  if (pattern == NULL)
    pst_diagnose_error (diagnostics, filter->pattern_span, "bad-file-pattern", "%s",
                        error->message);
}

gboolean
pst_file_source_resolve_filter (PstFileSource *source, GError **error)
{
  PstSource *base = &source->parent;
  PstFileFilter *filter = &source->filter;

  *filter = base->stream->source.files;
  return pst_source_resolve (base, &filter->prefix, error)
         && pst_source_resolve (base, &filter->pattern, error)
         && pst_source_resolve (base, &filter->first_name, error)
         && pst_source_resolve (base, &filter->last_name, error);
}

gboolean
pst_file_source_compile_pattern (PstFileSource *source, GError **error)
{
  if (source->filter.pattern == NULL)
    return TRUE;
  source->pattern = pst_name_pattern_new (source->filter.pattern, source->filter.syntax, error);
  return source->pattern != NULL;
}

/* A bound with no slash is a file's own name, whatever its folder. */
static int
compare_to_bound (const char *name, const char *bound)
{
  const char *slash = strrchr (name, '/');

  return strcmp (slash != NULL && strchr (bound, '/') == NULL ? slash + 1 : name, bound);
}

static gboolean
is_within_bounds (const PstFileSource *source, const PstFile *file)
{
  const PstFileFilter *filter = &source->filter;
  const PstSourceOptions *options = &source->parent.options;
  gboolean is_early =
      options->start.kind == PST_START_TIME && file->modified < options->start.value;

  return (filter->first_name == NULL || compare_to_bound (file->name, filter->first_name) >= 0)
         && (filter->last_name == NULL || compare_to_bound (file->name, filter->last_name) <= 0)
         && (filter->modified_from == NULL || file->modified >= *filter->modified_from)
         && (filter->modified_before == NULL || file->modified < *filter->modified_before)
         && is_early == options->marks_start;
}

gboolean
pst_file_source_check_version (PstFileSource *source, const PstFile *file, GError **error)
{
  const PstPosition *stored = g_hash_table_lookup (source->parent.stored, file->part);

  if (source->parent.bounds)
    stored = g_hash_table_lookup (source->parent.bounds, file->part);
  /* Nothing was loaded from a file that was empty then, so it may start afresh. */
  if (stored == NULL || stored->to == 0 || g_strcmp0 (stored->version, file->version) == 0)
    return TRUE;
  return pst_source_fail (error, PST_SOURCE_ERROR_CHANGED,
                          _ ("%s has changed since records were loaded from it (it was %s, and is "
                             "now %s). Put new records in a new file, or start the pipeline over"),
                          file->origin, stored->version != NULL ? stored->version : "?",
                          file->version);
}

static gboolean
has_more_to_read (const PstFileSource *source, const PstFile *file)
{
  const PstPosition *stored = g_hash_table_lookup (source->parent.stored, file->part);

  if (source->parent.bounds)
    {
      const PstPosition *bound = g_hash_table_lookup (source->parent.bounds, file->part);

      return bound != NULL && bound->to > (stored != NULL ? stored->to : 0);
    }
  return stored == NULL || !stored->finished || g_strcmp0 (stored->version, file->version) != 0;
}

/* Whether it is older than the last listing, or two in a row have found it the same. */
static gboolean
has_settled (PstFileSource *source, const PstFile *file)
{
  gint64 age_ms = g_get_real_time () / G_TIME_SPAN_MILLISECOND - file->modified;

  if (source->unsettled == NULL
      || (age_ms > source->parent.options.watch_ms
          && !g_hash_table_contains (source->unsettled, file->part)))
    return TRUE;
  if (g_strcmp0 (g_hash_table_lookup (source->unsettled, file->part), file->version) == 0)
    return g_hash_table_remove (source->unsettled, file->part);
  g_hash_table_insert (source->unsettled, g_strdup (file->part), g_strdup (file->version));
  return FALSE;
}

gboolean
pst_file_source_offer (PstFileSource *source, PstFile *file, GError **error)
{
  g_autoptr (PstFile) offered = file;
  GError *failure = NULL;

  if (source->offered && !g_hash_table_add (source->offered, g_strdup (file->part)))
    return TRUE;
  if (source->n_seen++ == 0 && source->first_seen == NULL)
    source->first_seen = g_strdup (file->name);
  if (source->pattern != NULL && !pst_name_pattern_matches (source->pattern, file->name, &failure))
    {
      if (failure != NULL)
        g_propagate_error (error, failure);
      return failure == NULL;
    }
  source->n_named++;
  if (!is_within_bounds (source, file))
    return TRUE;
  source->n_chosen++;
  if (pst_held_back_see (source->parent.held_back, file->part, file->version))
    return TRUE;
  if (!pst_file_source_check_version (source, file, error))
    return pst_file_source_hold_back (source, file, TRUE, error);
  if (!has_more_to_read (source, file))
    pst_held_back_remove (source->parent.held_back, file->part);
  if (!has_more_to_read (source, file) || !has_settled (source, file))
    return TRUE;
  source->parent.progress.n_left++;
  source->parent.progress.total += file->size;
  g_queue_push_tail (&source->waiting, g_steal_pointer (&offered));
  return TRUE;
}

static int
compare_files (gconstpointer first, gconstpointer second, gpointer data)
{
  const PstFileFilter *filter = data;
  const PstFile *a = filter->descending ? second : first;
  const PstFile *b = filter->descending ? first : second;

  if (filter->order == PST_SORT_BY_MODIFIED && a->modified != b->modified)
    return a->modified < b->modified ? -1 : 1;
  return strcmp (a->name, b->name);
}

/* Until there is a file that is known to be the next, or no more. */
static gboolean
list_enough (PstFileSource *source, GError **error)
{
  gboolean in_order = source->store->lists_by_name && source->filter.order == PST_SORT_BY_NAME
                      && !source->filter.descending;

  while (!source->listed_all && (!in_order || g_queue_is_empty (&source->waiting)))
    {
      if (!source->store->list (source, error))
        return FALSE;
      if (source->listed_all && !in_order)
        g_queue_sort (&source->waiting, compare_files, &source->filter);
    }
  return TRUE;
}

/* A listing that is too long to finish soon is judged by its start. */
static gboolean
spread (PstFileSource *source, GError **error)
{
  while (!source->listed_all && source->n_seen < MAX_LISTED_TO_SPREAD)
    if (!source->store->list (source, error))
      return FALSE;
  source->n_to_spread = pst_files_spread (&source->waiting);
  return TRUE;
}

static gboolean
fail_for_no_match (const PstFileSource *source, GError **error)
{
  const char *pattern = source->filter.pattern;

  if (source->n_named > 0)
    return pst_source_fail (
        error, PST_SOURCE_ERROR_NO_MATCH,
        _ ("No file at %s is within the bounds on name and time (files outside them: %u)"),
        source->place, source->n_named);
  if (source->n_seen > 0)
    return pst_source_fail (
        error, PST_SOURCE_ERROR_NO_MATCH,
        _ ("No file at %s matches “%s”. The pattern must match a whole path, such as “%s”"),
        source->place, pattern, source->first_seen);
  if (pattern != NULL)
    return pst_source_fail (error, PST_SOURCE_ERROR_NO_MATCH, _ ("No file at %s matches “%s”"),
                            source->place, pattern);
  return pst_source_fail (error, PST_SOURCE_ERROR_NO_MATCH, _ ("There is no file at %s"),
                          source->place);
}

gboolean
pst_file_source_start (PstFileSource *source, const PstFileStore *store, GError **error)
{
  const PstSourceOptions *options = &source->parent.options;
  gboolean resuming = options->n_positions > 0;

  source->store = store;
  if (source->parent.stream->source.files.names || source->parent.stream->source.files.prefixes)
    source->offered = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (options->watch_ms > 0 && store->shows_unfinished)
    source->unsettled = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  source->parent.progress.unit = PST_UNIT_BYTES;
  if (options->start.kind == PST_START_NEWEST)
    {
      source->filter.order = PST_SORT_BY_MODIFIED;
      source->filter.descending = TRUE;
    }
  if (options->start.kind == PST_START_OFFSET && !resuming)
    source->to_skip = options->start.value;

  if (!list_enough (source, error) || (options->spreads && !spread (source, error)))
    return FALSE;
  /* Files are often cleared away once they are loaded. */
  return source->n_chosen > 0 || resuming || options->watch_ms > 0 || options->marks_start
         || options->bounds || fail_for_no_match (source, error);
}

void
pst_file_source_watch (PstFileSource *source)
{
  gint64 now = g_get_monotonic_time ();

  if (source->next_listing == 0)
    source->next_listing = now + source->parent.options.watch_ms * G_TIME_SPAN_MILLISECOND;
  if (now < source->next_listing)
    {
      g_usleep (MIN (source->next_listing - now, WATCH_PAUSE));
      return;
    }
  source->next_listing = 0;
  source->listed_all = FALSE;
  pst_held_back_forget_unseen (source->parent.held_back);
  if (source->offered != NULL)
    g_hash_table_remove_all (source->offered);
  if (source->store->rewind != NULL)
    source->store->rewind (source);
}

PstFile *
pst_file_source_take_next (PstFileSource *source, GError **error)
{
  return list_enough (source, error) ? g_queue_pop_head (&source->waiting) : NULL;
}

GError *
pst_file_source_explain_delay (PstSource *base)
{
  PstFileSource *source = (PstFileSource *) base;

  if (source->listed_all || source->n_seen == 0 || source->cursor.file != NULL)
    return NULL;
  return g_error_new (PST_SOURCE_ERROR, PST_SOURCE_ERROR_DEADLINE,
                      _ ("Time ran out while listing %s (files seen: %u, chosen: %u). A longer "
                         "prefix would narrow the search"),
                      source->place, source->n_seen, source->n_chosen);
}

char *
pst_file_source_explain_emptiness (PstSource *base)
{
  PstFileSource *source = (PstFileSource *) base;

  if (base->options.start.kind == PST_START_OFFSET && base->options.start.value > 0)
    return g_strdup_printf (_ ("There are no records at %s from that offset on"), source->place);
  return g_strdup_printf (_ ("There are no records at %s: what is there is empty"), source->place);
}
