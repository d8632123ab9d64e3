/* SPDX-License-Identifier: MIT */
/* Reads the chosen files one after another, and keeps count of the records consumed. A bad file is
 * held back where it went wrong, and the others are read. */
#include "source/files/file-source.h"

#include <glib/gi18n.h>

static void
cursor_clear (PstFileCursor *cursor)
{
  g_clear_pointer (&cursor->reader, pst_reader_free);
  g_clear_object (&cursor->access.seekable);
  g_clear_object (&cursor->stream);
  g_clear_pointer (&cursor->origin, pst_origin_unref);
  g_clear_pointer (&cursor->file, pst_file_free);
}

void
pst_file_source_close (PstSource *base)
{
  PstFileSource *source = (PstFileSource *) base;

  cursor_clear (&source->cursor);
  g_queue_clear_full (&source->waiting, (GDestroyNotify) pst_file_free);
  g_clear_pointer (&source->pattern, pst_name_pattern_free);
  g_clear_pointer (&source->offered, g_hash_table_unref);
  g_clear_pointer (&source->unsettled, g_hash_table_unref);
  g_free (source->first_seen);
}

gboolean
pst_file_source_hold_back (PstFileSource *source, const PstFile *file, gboolean lasts,
                           GError **error)
{
  PstSourceError code = (PstSourceError) (*error)->code;

  if ((*error)->domain != PST_SOURCE_ERROR
      || (code != PST_SOURCE_ERROR_UNREADABLE && code != PST_SOURCE_ERROR_CHANGED
          && code != PST_SOURCE_ERROR_NOT_FOUND && code != PST_SOURCE_ERROR_FAILED))
    return FALSE;
  pst_held_back_add (source->parent.held_back, file->part, lasts ? file->version : NULL,
                     (*error)->message);
  g_clear_error (error);
  return TRUE;
}

static gboolean
fail_to_read (PstFileSource *source, const GError *failure, GError **error)
{
  PstSourceError code = failure->domain == PST_SOURCE_ERROR ? (PstSourceError) failure->code
                        : source->store->remote && failure->domain != PST_FORMAT_ERROR
                            ? PST_SOURCE_ERROR_UNREACHABLE
                            : PST_SOURCE_ERROR_FAILED;

  return !g_cancellable_set_error_if_cancelled (source->parent.stop, error)
         && pst_source_fail (error, code, _ ("Cannot read %s to its end: %s"),
                             source->cursor.file->origin, failure->message);
}

/* FALSE at the end of the file, or with `error`, which must not be NULL. */
static gboolean
next_record (PstFileSource *source, PstRecord *record, GError **error)
{
  PstFileCursor *cursor = &source->cursor;
  GCancellable *stop = source->parent.stop;
  g_autoptr (GError) failure = NULL;

  if (G_UNLIKELY (cursor->consumed >= cursor->bound))
    return FALSE;
  if (G_LIKELY (pst_reader_next (cursor->reader, record, stop, &failure)))
    {
      cursor->consumed++;
      return TRUE;
    }
  return failure != NULL && fail_to_read (source, failure, error);
}

static gboolean
skip_loaded_records (PstFileSource *source, GError **error)
{
  PstFileCursor *cursor = &source->cursor;
  PstRecord record;

  while (cursor->consumed < cursor->reported)
    if (!next_record (source, &record, error))
      {
        if (*error == NULL)
          pst_source_fail (
              error, PST_SOURCE_ERROR_CHANGED,
              _ ("%s now has fewer records than were loaded from it. Has its format been changed?"),
              cursor->file->origin);
        return FALSE;
      }
  return TRUE;
}

static gboolean
open_reader (PstFileSource *source, GError **error)
{
  PstFileCursor *cursor = &source->cursor;
  const PstStream *stream = source->parent.stream;
  gboolean is_random = pst_format_needs_random_access (&stream->format);
  g_autoptr (GError) failure = NULL;

  if (!(is_random && source->store->open_range)
      && !(cursor->stream = source->store->open (source, cursor->file, error)))
    return FALSE;
  if (!pst_file_source_check_version (source, cursor->file, error))
    return FALSE;
  if (is_random
      && !pst_file_access_open (&cursor->access, source, cursor->file, cursor->stream, &failure))
    return fail_to_read (source, failure, error);
  cursor->origin = pst_origin_new_file (cursor->file->origin, cursor->file->modified);
  cursor->reader =
      is_random
          ? pst_reader_new_random (&stream->format, &cursor->access.parent,
                                   source->parent.options.all_columns ? NULL : stream->selection,
                                   cursor->origin)
          : pst_reader_new (&stream->format, cursor->stream, cursor->origin);
  return TRUE;
}

static gint64
find_bound (PstFileSource *source)
{
  const PstSource *base = &source->parent;
  const PstPosition *bound =
      base->bounds ? g_hash_table_lookup (base->bounds, source->cursor.file->part) : NULL;

  if (bound || source->n_to_spread == 0)
    return bound ? bound->to : G_MAXINT64;
  return source->to_skip
         + MAX (((gint64) base->options.limit - (gint64) source->n_given) / source->n_to_spread, 1);
}

/* FALSE if there is none, or with `error`. */
static gboolean
open_next_file (PstFileSource *source, GError **error)
{
  PstFileCursor *cursor = &source->cursor;
  const PstPosition *stored;

  cursor->file = pst_file_source_take_next (source, error);
  if (cursor->file == NULL || !open_reader (source, error))
    return FALSE;
  stored = g_hash_table_lookup (source->parent.stored, cursor->file->part);
  cursor->reported = stored != NULL ? stored->to : PST_NO_POSITION;
  cursor->bound = find_bound (source);
  cursor->consumed = 0;
  source->n_to_spread -= source->n_to_spread > 0;
  return skip_loaded_records (source, error);
}

static void
report_position (PstFileSource *source, PstBatch *batch, gboolean finished, gboolean has_failed)
{
  PstFileCursor *cursor = &source->cursor;
  guint64 size = cursor->file->size;
  PstPosition position = {
    .part = cursor->file->part,
    .from = cursor->reported,
    .to = cursor->consumed,
    .finished = finished,
    .version = cursor->file->version,
  };

  if (finished || cursor->consumed > MAX (cursor->reported, 0))
    {
      pst_batch_add_position (batch, &position);
      cursor->reported = cursor->consumed;
    }
  if (finished)
    {
      source->finished_bytes += size;
      pst_held_back_remove (source->parent.held_back, position.part);
    }
  if ((finished || (has_failed && cursor->consumed > 0)) && source->parent.options.watch_ms > 0)
    pst_source_remember (&source->parent, source->parent.stored, &position);
  source->parent.progress.n_left = source->waiting.length + !finished;
  source->parent.progress.done =
      source->finished_bytes
      + (finished ? 0 : MIN (pst_reader_get_bytes_read (cursor->reader), size));
}

static gboolean
has_room (const PstBatch *batch, guint max_records, gsize max_bytes)
{
  return batch->records->len < max_records && batch->n_bytes < max_bytes;
}

static void
read_from_file (PstFileSource *source, PstBatch *batch, guint max_records, gsize max_bytes,
                GError **error)
{
  gboolean more = TRUE;
  gboolean finished;
  PstRecord record;

  while (has_room (batch, max_records, max_bytes) && (more = next_record (source, &record, error)))
    if (G_UNLIKELY (pst_record_is_filler (&record)))
      source->cursor.bound += source->cursor.bound < G_MAXINT64 && !source->parent.bounds;
    else if (G_UNLIKELY (source->to_skip > 0))
      source->to_skip--;
    else
      {
        pst_batch_add_record (batch, &record);
        source->n_given++;
      }

  finished = !more && *error == NULL;
  report_position (source, batch, finished, *error != NULL);
  if (finished)
    cursor_clear (&source->cursor);
}

/* A file that could not be opened may be restored, or be given other rights. */
static gboolean
hold_back_current (PstFileSource *source, GError **error)
{
  PstFileCursor *cursor = &source->cursor;
  gboolean is_bad = cursor->reader != NULL && (*error)->code == PST_SOURCE_ERROR_FAILED;

  if (cursor->file == NULL || !pst_file_source_hold_back (source, cursor->file, is_bad, error))
    return FALSE;
  source->n_bad += (guint) is_bad;
  source->finished_bytes += cursor->file->size;
  source->parent.progress.n_left = source->waiting.length;
  cursor_clear (cursor);
  return TRUE;
}

/* A file that is passed over counts as read, with no records. */
static PstReadResult
mark_passed_files (PstFileSource *source, PstBatch *batch, GError **error)
{
  PstFile *file;

  while ((file = pst_file_source_take_next (source, error)))
    {
      pst_batch_add_position (
          batch, &(PstPosition){ file->part, PST_NO_POSITION, 0, TRUE, file->version });
      pst_file_free (file);
    }
  return *error != NULL ? PST_READ_FAILED : PST_READ_END;
}

PstReadResult
pst_file_source_read (PstSource *base, PstBatch *batch, guint max_records, gsize max_bytes,
                      GError **error)
{
  PstFileSource *source = (PstFileSource *) base;

  if (base->options.marks_start)
    return mark_passed_files (source, batch, error);

  /* Positions count too, or empty files could fill a batch without bound. */
  while (has_room (batch, max_records, max_bytes) && batch->positions->len < max_records)
    {
      gboolean has_file = source->cursor.file != NULL || open_next_file (source, error);

      if (has_file)
        read_from_file (source, batch, max_records, max_bytes, error);
      if (*error != NULL && !hold_back_current (source, error))
        return PST_READ_FAILED;
      if (source->n_given == 0 && source->n_bad > 0 && source->n_bad == base->options.max_bad_files)
        return PST_READ_END;
      if (has_file || !source->listed_all || source->waiting.length > 0)
        continue;
      if (base->options.watch_ms == 0)
        return PST_READ_END;
      if (batch->positions->len == 0)
        pst_file_source_watch (source);
      break;
    }
  return PST_READ_MORE;
}
