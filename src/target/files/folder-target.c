/* SPDX-License-Identifier: MIT */
/* A folder for each table, with a file for each commit. Rows stream into staged parts. Replacing
 * the manifest commits them, and whoever next holds the lock can finish giving them their names. */

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#include "connect/permits.h"
#include "target/files/disk.h"
#include "target/files/failure-files.h"
#include "target/files/manifest.h"
#include "target/files/row-format.h"
#include "value/bounds.h"
#include "value/text.h"

/* One table's rows, or the failures. */
typedef struct
{
  const PstRowFormat *format;
  gconstpointer prepared;
  char *folder; /* its name */
  char *staged; /* the path of its open part, or NULL */
  int fd;
  gboolean replaces; /* the next commit removes the folder's other files */
} Output;

typedef struct
{
  PstTarget parent;
  PstArena *arena;
  const char *root;
  const char *own_folder;
  const char *staging;
  const char *lock;
  const char *manifest;
  guint n_outputs;
  Output *outputs; /* the tables, then the failures */
} FolderTarget;

static gboolean
name_part (FolderTarget *self, const PstManifestPart *part, GError **error)
{
  g_autofree char *staged = g_build_filename (self->staging, part->staged, NULL);
  g_autofree char *folder = g_build_filename (self->root, part->folder, NULL);
  g_autofree char *path = g_build_filename (folder, part->name, NULL);

  if (!part->staged)
    return unlink (path) == 0 ? pst_disk_sync_folder (folder, error)
                              : errno == ENOENT || pst_disk_fail (path, error);

  if (access (staged, F_OK) != 0)
    return errno == ENOENT || pst_disk_fail (staged, error);
  return pst_disk_make_folder (folder, error)
         && (rename (staged, path) == 0 || pst_disk_fail (path, error))
         && pst_disk_sync_folder (folder, error) && pst_disk_sync_folder (self->root, error);
}

static gboolean
name_parts (FolderTarget *self, const PstManifest *manifest, GError **error)
{
  for (guint i = 0; i < manifest->parts->len; i++)
    if (!name_part (self, &g_array_index (manifest->parts, PstManifestPart, i), error))
      return FALSE;
  return TRUE;
}

/* Reads the manifest, and finishes its commit if a crash cut that short. Hold the lock. */
static PstManifest *
recover (FolderTarget *self, GError **error)
{
  g_autoptr (PstManifest) manifest = pst_manifest_read (&self->parent, self->manifest, error);

  if (!manifest || !name_parts (self, manifest, error)
      || !pst_disk_remove_abandoned (self->staging, error))
    return NULL;
  g_array_set_size (manifest->parts, 0);
  return g_steal_pointer (&manifest);
}

static void
add_output (FolderTarget *self, const char *name, const char *const *columns,
            const PstRowFormat *format)
{
  self->outputs[self->n_outputs++] = (Output){
    .format = format,
    .prepared = format->prepare (columns, self->arena),
    .folder = pst_escape_file_name (name),
  };
}

static const char *
join_path (FolderTarget *self, const char *folder, const char *name)
{
  return pst_arena_adopt (self->arena, g_build_filename (folder, name, NULL), g_free);
}

static gboolean
folder_connect (PstTarget *target, const char *location, const PstRowFormat *format, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;
  const PstPlan *plan = target->plan;

  self->arena = pst_arena_new ();
  self->root =
      pst_arena_adopt (self->arena, pst_target_resolve_path (target, location, error), g_free);
  if (!self->root || !pst_target_check_table_names (plan, error))
    return FALSE;
  self->own_folder = join_path (self, self->root, PST_RESERVED_PREFIX);
  self->staging = join_path (self, self->own_folder, "staging");
  self->lock = join_path (self, self->own_folder, "lock");
  self->manifest = join_path (self, self->own_folder, "manifest.json");
  self->outputs = pst_arena_new0 (self->arena, Output, plan->tables->len + 1);
  for (guint i = 0; i < plan->tables->len; i++)
    {
      const PstTable *table = plan->tables->pdata[i];
      g_autofree const char **columns = pst_target_list_columns (table);

      add_output (self, pst_target_get_table_name (plan, table), columns, format);
    }
  add_output (self, PST_FAILURES_TABLE, pst_failure_columns, &pst_jsonl_row_format);
  for (guint i = 0; i < self->n_outputs; i++)
    if (!pst_permit_path (join_path (self, self->root, self->outputs[i].folder), NULL, error))
      return FALSE;
  return pst_permit_path (self->staging, NULL, error);
}

static gboolean
folder_begin_writing (PstTarget *target, const PstWriter *writer, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;

  if (!pst_disk_make_folder (self->root, error))
    return FALSE;
  for (guint i = 0; i < target->plan->tables->len && !writer->writes_no_rows; i++)
    if (!pst_disk_make_folder (join_path (self, self->root, self->outputs[i].folder), error))
      return FALSE;
  return pst_disk_make_folder (self->staging, error) && pst_disk_sync_folder (self->root, error);
}

/* The part is left where it is, because the manifest may list it. */
static void
close_part (Output *output)
{
  if (output->staged)
    close (output->fd);
  g_clear_pointer (&output->staged, g_free);
}

static void
folder_close (PstTarget *target)
{
  FolderTarget *self = (FolderTarget *) target;
  gboolean has_parts = FALSE;

  for (guint i = 0; i < self->n_outputs; i++)
    {
      has_parts |= self->outputs[i].staged != NULL;
      close_part (&self->outputs[i]);
      g_free (self->outputs[i].folder);
    }
  if (has_parts)
    {
      /* This removes them, unless they were committed. If it fails, the next run does it. */
      g_autoptr (PstDiskLock) lock = pst_disk_lock (self->lock, NULL);
      G_GNUC_UNUSED g_autoptr (PstManifest) manifest = lock ? recover (self, NULL) : NULL;
    }
  g_clear_pointer (&self->arena, pst_arena_free);
}

static gboolean
is_new (const FolderTarget *self)
{
  return !g_file_test (self->staging, G_FILE_TEST_EXISTS)
         && !g_file_test (self->manifest, G_FILE_TEST_EXISTS);
}

static gboolean
folder_read_positions (PstTarget *target, PstArena *arena, GArray *moves, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;

  if (is_new (self))
    return TRUE;

  g_autoptr (PstDiskLock) lock = pst_disk_lock (self->lock, error);
  g_autoptr (PstManifest) manifest = lock ? recover (self, error) : NULL;

  if (manifest)
    pst_manifest_list_positions (manifest, target->plan->id, arena, moves);
  return manifest != NULL;
}

static GPtrArray *
list_files (FolderTarget *self, const Output *output, GError **error)
{
  g_autofree char *folder = g_build_filename (self->root, output->folder, NULL);

  return pst_list_parts (folder, output->format->suffix, error);
}

static gboolean
read_failure_file (FolderTarget *self, const char *name, PstFailureLineFunc func, gpointer data,
                   gboolean *stopped, GError **error)
{
  g_autofree char *path = g_build_filename (self->root, PST_FAILURES_TABLE, name, NULL);

  return pst_failure_file_read (path, func, data, stopped, error);
}

typedef struct
{
  PstFailureRowFunc func;
  gpointer data;
} Reading;

static gboolean
pass_on_cells (PstValue line, const PstValue *cells, gpointer data)
{
  const Reading *reading = data;

  return reading->func (cells, reading->data);
}

static gboolean
folder_read_failures (PstTarget *target, PstFailureRowFunc func, gpointer data, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;
  gboolean stopped = FALSE;

  if (is_new (self))
    return TRUE;

  g_autoptr (PstDiskLock) lock = pst_disk_lock (self->lock, error);
  g_autoptr (PstManifest) manifest = lock ? recover (self, error) : NULL;
  g_autoptr (GPtrArray) names =
      manifest ? list_files (self, &self->outputs[self->n_outputs - 1], error) : NULL;

  for (guint i = 0; names && i < names->len && !stopped; i++)
    if (!read_failure_file (self, names->pdata[i], pass_on_cells, &(Reading){ func, data },
                            &stopped, error))
      return FALSE;
  return names != NULL;
}

static char *
folder_encode_row (const PstTarget *target, const PstTable *table, const PstValue *cells,
                   GString *out, guint *column)
{
  const Output *output = &((const FolderTarget *) target)->outputs[table->index];

  output->format->append_row (output->prepared, cells, out);
  return NULL;
}

/* Hold the lock, or another runner could find the part between its creation and its being held. */
static gboolean
open_part (FolderTarget *self, Output *output, GError **error)
{
  g_autofree char *name = g_uuid_string_random ();
  g_autofree char *path = g_build_filename (self->staging, name, NULL);
  g_autoptr (GString) header = g_string_new (NULL);

  output->fd = pst_disk_create_held (path, error);
  if (output->fd < 0)
    return FALSE;
  output->staged = g_steal_pointer (&path);
  if (output->format->append_header)
    output->format->append_header (output->prepared, header);
  return pst_disk_write (output->fd, header, output->staged, error);
}

static gboolean
append (FolderTarget *self, Output *output, const GString *rows, GError **error)
{
  if (rows->len == 0)
    return TRUE;
  if (!output->staged)
    {
      g_autoptr (PstDiskLock) lock = pst_disk_lock (self->lock, error);

      if (!lock || !open_part (self, output, error))
        return FALSE;
    }
  return pst_disk_write (output->fd, rows, output->staged, error);
}

static gboolean
folder_write_rows (PstTarget *target, PstLoad *load, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;

  for (guint i = 0; i < load->n_tables; i++)
    if (!append (self, &self->outputs[i], load->tables[i].encoded, error))
      return FALSE;
  return TRUE;
}

static gboolean
folder_write_failure (PstTarget *target, const PstValue *cells, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;
  Output *output = &self->outputs[self->n_outputs - 1];
  g_autoptr (GString) row = g_string_new (NULL);

  output->format->append_row (output->prepared, cells, row);
  return append (self, output, row, error);
}

/* Names sort in the order of the commits. Their random end keeps a folder that has lost its
 * manifest from losing files too. */
static gboolean
list_part (PstManifest *manifest, const Output *output, GError **error)
{
  PstManifestPart part = { .staged = strrchr (output->staged, '/') + 1, .folder = output->folder };

  part.name = pst_arena_printf (manifest->arena, "%010" G_GINT64_FORMAT "-%.8s%s",
                                manifest->n_commits, part.staged, output->format->suffix);
  g_array_append_val (manifest->parts, part);
  /* Writing to a part that someone has deleted does not fail. */
  return (fdatasync (output->fd) == 0 && access (output->staged, F_OK) == 0)
         || pst_disk_fail (output->staged, error);
}

static gboolean
folder_replace (PstTarget *target, const PstTable *table, const PstReplacement *replacement,
                GError **error)
{
  ((FolderTarget *) target)->outputs[table->index].replaces = TRUE;
  if (replacement->column)
    g_set_error (error, PST_TARGET_ERROR, PST_TARGET_ERROR_MISMATCH,
                 _ ("Files cannot have only some of their rows replaced; use OVERWRITE ALL, or a "
                    "database as the target"));
  return !replacement->column;
}

static void
list_removal (PstManifest *manifest, const Output *output, const char *name)
{
  PstManifestPart part = { NULL, output->folder, pst_arena_strdup (manifest->arena, name) };

  g_array_append_val (manifest->parts, part);
}

static gboolean
list_replaced (FolderTarget *self, PstManifest *manifest, const Output *output, GError **error)
{
  g_autoptr (GPtrArray) names = list_files (self, output, error);

  for (guint i = 0; names && i < names->len; i++)
    list_removal (manifest, output, names->pdata[i]);
  return names != NULL;
}

typedef struct
{
  GHashTable *removed;
  GString *kept;
  gboolean has_removed;
} Sifting;

static gboolean
sift_line (PstValue line, const PstValue *cells, gpointer data)
{
  Sifting *sifting = data;
  g_autofree char *id = pst_value_to_text (cells[PST_FAILURE_ID]);

  if (g_hash_table_contains (sifting->removed, id))
    sifting->has_removed = TRUE;
  else
    g_string_append_c (g_string_append_len (sifting->kept, line.text, line.length), '\n');
  return TRUE;
}

/* A file that holds a removed failure goes, and its others join the new part. */
static gboolean
remove_failures (FolderTarget *self, PstManifest *manifest, GError **error)
{
  Output *output = &self->outputs[self->n_outputs - 1];
  g_autoptr (GPtrArray) names = list_files (self, output, error);

  for (guint i = 0; names && i < names->len; i++)
    {
      g_autoptr (GString) kept = g_string_new (NULL);
      Sifting sifting = { self->parent.removed_failures, kept };

      if (!read_failure_file (self, names->pdata[i], sift_line, &sifting, &(gboolean){ 0 }, error))
        return FALSE;
      if (!sifting.has_removed)
        continue;
      if ((kept->len > 0 && !output->staged && !open_part (self, output, error))
          || !append (self, output, kept, error))
        return FALSE;
      list_removal (manifest, output, names->pdata[i]);
    }
  return names != NULL;
}

static gboolean
list_changes (FolderTarget *self, PstManifest *manifest, GError **error)
{
  manifest->n_commits++;
  if (g_hash_table_size (self->parent.removed_failures) > 0
      && !remove_failures (self, manifest, error))
    return FALSE;
  for (guint i = 0; i < self->n_outputs; i++)
    if ((self->outputs[i].replaces && !list_replaced (self, manifest, &self->outputs[i], error))
        || (self->outputs[i].staged && !list_part (manifest, &self->outputs[i], error)))
      return FALSE;
  manifest->n_commits -= manifest->parts->len == 0;
  return TRUE;
}

static gboolean
folder_commit (PstTarget *target, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;
  g_autoptr (PstDiskLock) lock = pst_disk_lock (self->lock, error);
  g_autoptr (PstManifest) manifest = lock ? recover (self, error) : NULL;

  if (!manifest)
    return FALSE;
  for (guint i = 0; i < target->moves->len; i++)
    {
      const PstMove *move = target->moves->pdata[i];

      if (pst_manifest_move (manifest, target->plan->id, move) != move->position.from)
        return pst_target_fence (target, move, error);
    }
  if (!list_changes (self, manifest, error) || !pst_disk_sync_folder (self->staging, error)
      || !pst_manifest_write (manifest, self->manifest, error)
      || !pst_disk_sync_folder (self->own_folder, error) || !name_parts (self, manifest, error))
    return FALSE;

  for (guint i = 0; i < self->n_outputs; i++)
    {
      close_part (&self->outputs[i]);
      self->outputs[i].replaces = FALSE;
    }
  return TRUE;
}

static gboolean
jsonl_connect (PstTarget *target, const char *location, GError **error)
{
  return folder_connect (target, location, &pst_jsonl_row_format, error);
}

static gboolean
csv_connect (PstTarget *target, const char *location, GError **error)
{
  return folder_connect (target, location, &pst_csv_row_format, error);
}

/* Commits are rare, because each leaves a file for each table. */
#define FOLDER_CLASS(name, connect_func)                                                           \
  {                                                                                                \
    .scheme = name, .kind = { name ":DIR" }, .instance_size = sizeof (FolderTarget),               \
    .commit_size = 32 * PST_MIB, .commit_age = 5 * G_TIME_SPAN_SECOND, .connect = (connect_func),  \
    .close = folder_close, .read_positions = folder_read_positions,                                \
    .read_failures = folder_read_failures, .begin_writing = folder_begin_writing,                  \
    .encode_row = folder_encode_row, .replace = folder_replace, .write_rows = folder_write_rows,   \
    .write_failure = folder_write_failure, .commit = folder_commit,                                \
  }

const PstTargetClass pst_jsonl_target_class = FOLDER_CLASS ("jsonl", jsonl_connect);
const PstTargetClass pst_csv_target_class = FOLDER_CLASS ("csv", csv_connect);
