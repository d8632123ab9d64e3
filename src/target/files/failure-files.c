/* SPDX-License-Identifier: MIT */
#include "target/files/failure-files.h"

#include <errno.h>
#include <glib/gi18n.h>

#define COPY_SIZE ((gsize) 256 * 1024)

/* Lines that follow each other, in bytes. */
typedef struct
{
  guint file;
  goffset start;
  goffset end;
} Range;

struct PstFailureFiles
{
  PstSinkFolder *folder;
  GPtrArray *names;
  GArray *removed; /* of Range, in order */
  Range line;      /* the last that was read */
  gsize line_number;
  FILE *file; /* NULL between two files */
  char *text;
  size_t capacity;
};

PstFailureFiles *
pst_failure_files_open (PstFileSink *sink, PstSinkFolder *folder, GError **error)
{
  g_autoptr (PstSinkTurn) turn = pst_file_sink_take_turn (sink, error);
  PstFailureFiles self = { folder, turn ? pst_sink_folder_list (folder, error) : NULL };

  if (!self.names)
    return NULL;
  self.removed = g_array_new (FALSE, FALSE, sizeof (Range));
  return g_memdup2 (&self, sizeof self);
}

static void
leave_file (PstFailureFiles *self, guint next)
{
  if (self->file)
    (void) fclose (g_steal_pointer (&self->file));
  self->line = (Range){ next };
  self->line_number = 0;
}

void
pst_failure_files_free (PstFailureFiles *self)
{
  leave_file (self, 0);
  g_ptr_array_unref (self->names);
  g_array_unref (self->removed);
  free (self->text);
  g_free (self);
}

PstFailureReading
pst_failure_files_get_reading (const PstFailureFiles *self)
{
  if (self->file)
    return PST_FAILURES_WITHIN_FILE;
  return self->line.file < self->names->len ? PST_FAILURES_PAUSED : PST_FAILURES_ENDED;
}

/* Stays in the file if `func` stops it. One that has gone since the listing is passed over. */
static gboolean
read_file (PstFailureFiles *self, PstFailureRowFunc func, gpointer data, GError **error)
{
  g_autofree char *path =
      pst_sink_folder_dup_path (self->folder, self->names->pdata[self->line.file]);
  g_autoptr (PstArena) arena = pst_arena_new ();
  gssize length;

  if (!self->file && !(self->file = fopen (path, "re")) && errno != ENOENT)
    return pst_disk_fail_to_read (path, error);
  while (self->file && (length = getline (&self->text, &self->capacity, self->file)) >= 0)
    {
      PstValue cells[PST_N_FAILURE_COLUMNS];

      self->line.start = self->line.end;
      self->line.end += length;
      self->line_number++;
      if (!pst_failure_row_parse (pst_string (self->text, (gsize) length), arena, cells))
        return pst_target_fail (error, PST_TARGET_ERROR_FAILED, _ ("Line %zu of %s is damaged"),
                                self->line_number, path);
      if (!func (cells, data))
        return TRUE;
      pst_arena_reset (arena);
    }
  if (self->file && !feof (self->file))
    return pst_disk_fail_to_read (path, error);
  leave_file (self, self->line.file + 1);
  return TRUE;
}

gboolean
pst_failure_files_read (PstFailureFiles *self, PstFailureRowFunc func, gpointer data,
                        GError **error)
{
  if (self->file)
    return read_file (self, func, data, error);
  while (pst_failure_files_get_reading (self) == PST_FAILURES_PAUSED)
    if (!read_file (self, func, data, error))
      return FALSE;
  return TRUE;
}

void
pst_failure_files_remove (PstFailureFiles *self)
{
  Range *last =
      self->removed->len > 0 ? &g_array_index (self->removed, Range, self->removed->len - 1) : NULL;

  if (last && last->file == self->line.file && last->end == self->line.start)
    last->end = self->line.end;
  else
    g_array_append_val (self->removed, self->line);
}

/* Up to the file's end, if that comes first. A last line that lacks its end gets one. */
static gboolean
keep (PstFailureFiles *self, FILE *file, const char *path, goffset start, goffset end,
      GError **error)
{
  g_autoptr (GString) bytes = g_string_sized_new (COPY_SIZE);
  char last = '\n';

  if (fseeko (file, start, SEEK_SET) != 0)
    return pst_disk_fail_to_read (path, error);
  for (; start < end && !feof (file); start += (goffset) bytes->len)
    {
      g_string_set_size (bytes,
                         fread (bytes->str, 1, MIN ((gsize) (end - start), COPY_SIZE), file));
      if (ferror (file))
        return pst_disk_fail_to_read (path, error);
      if (!pst_sink_folder_append (self->folder, bytes, error))
        return FALSE;
      if (bytes->len > 0)
        last = bytes->str[bytes->len - 1];
    }
  return last == '\n'
         || pst_sink_folder_append (self->folder, g_string_assign (bytes, "\n"), error);
}

/* Moves `*index` past the ranges of its file. */
static gboolean
sift_file (PstFailureFiles *self, PstSinkTurn *turn, guint *index, GError **error)
{
  const Range *ranges = (const Range *) self->removed->data;
  guint number = ranges[*index].file;
  g_autofree char *path = pst_sink_folder_dup_path (self->folder, self->names->pdata[number]);
  g_autoptr (FILE) file = fopen (path, "re");
  goffset start = 0;

  if (!file)
    return pst_disk_fail_to_read (path, error);
  for (; *index < self->removed->len && ranges[*index].file == number;
       start = ranges[(*index)++].end)
    if (!keep (self, file, path, start, ranges[*index].start, error))
      return FALSE;
  pst_sink_turn_remove (turn, self->folder, self->names->pdata[number]);
  return keep (self, file, path, start, G_MAXOFFSET, error);
}

gboolean
pst_failure_files_sift (PstFailureFiles *self, PstSinkTurn *turn, GError **error)
{
  for (guint i = 0; i < self->removed->len;)
    if (!sift_file (self, turn, &i, error))
      return FALSE;
  g_array_set_size (self->removed, 0);
  if (self->file)
    leave_file (self, self->names->len);
  return TRUE;
}
