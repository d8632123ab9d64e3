/* SPDX-License-Identifier: MIT */
/* A folder for each table, with a file for each commit. Rows stream into staged parts. Replacing
 * the manifest commits them, and whoever next holds the lock can finish giving them their names. */

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#include "target/disk.h"
#include "target/failure-row.h"
#include "target/manifest.h"
#include "target/row-format.h"
#include "value/bounds.h"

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
folder_open (PstTarget *target, const char *location, const PstRowFormat *format, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;
  const PstPlan *plan = target->plan;

  self->arena = pst_arena_new ();
  self->root = pst_arena_adopt (self->arena, pst_target_resolve_path (location), g_free);
  self->own_folder = join_path (self, self->root, PST_RESERVED_PREFIX);
  self->staging = join_path (self, self->own_folder, "staging");
  self->lock = join_path (self, self->own_folder, "lock");
  self->manifest = join_path (self, self->own_folder, "manifest.json");
  self->outputs = pst_arena_new0 (self->arena, Output, plan->tables->len + 1);
  target->name = g_strconcat (target->class->scheme, ":", self->root, NULL);
  if (!pst_target_check_table_names (plan, error) || !pst_disk_make_folder (self->root, error))
    return FALSE;

  for (guint i = 0; i < plan->tables->len; i++)
    {
      const PstTable *table = plan->tables->pdata[i];
      g_autofree const char **columns = pst_target_list_columns (table);

      add_output (self, pst_target_get_table_name (plan, table), columns, format);
      if (!pst_disk_make_folder (join_path (self, self->root, self->outputs[i].folder), error))
        return FALSE;
    }
  add_output (self, PST_FAILURES_TABLE, pst_failure_columns, &pst_jsonl_row_format);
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
  pst_arena_free (self->arena);
}

static char *
folder_explain_starting_over (const PstTarget *target)
{
  return g_strdup_printf (_ ("To start over, choose another target, or delete the folders of the "
                             "tables and _penstock in %s."),
                          ((const FolderTarget *) target)->root);
}

static gboolean
folder_read_positions (PstTarget *target, const char *source, PstArena *arena, GArray *positions,
                       GError **error)
{
  FolderTarget *self = (FolderTarget *) target;
  g_autoptr (PstDiskLock) lock = pst_disk_lock (self->lock, error);
  g_autoptr (PstManifest) manifest = lock ? recover (self, error) : NULL;

  if (!manifest)
    return FALSE;
  pst_manifest_list_positions (manifest, target->plan->id, source, arena, positions);
  return TRUE;
}

static char *
folder_encode_row (const PstTarget *target, const PstTable *table, const PstValue *cells,
                   GString *out, guint *column)
{
  const Output *output = &((const FolderTarget *) target)->outputs[table->index];

  output->format->append_row (output->prepared, cells, out);
  return NULL;
}

static gboolean
open_part (FolderTarget *self, Output *output, GError **error)
{
  /* Or another runner could find the part between its creation and its being held. */
  g_autoptr (PstDiskLock) lock = pst_disk_lock (self->lock, error);
  g_autofree char *name = g_uuid_string_random ();
  g_autofree char *path = g_build_filename (self->staging, name, NULL);
  g_autoptr (GString) header = g_string_new (NULL);

  output->fd = lock ? pst_disk_create_held (path, error) : -1;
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
  return (output->staged || open_part (self, output, error))
         && pst_disk_write (output->fd, rows, output->staged, error);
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
folder_replace (PstTarget *target, const PstTable *table, GError **error)
{
  ((FolderTarget *) target)->outputs[table->index].replaces = TRUE;
  if (table->replacement->column)
    g_set_error (error, PST_TARGET_ERROR, PST_TARGET_ERROR_MISMATCH,
                 _ ("Files cannot have only some of their rows replaced; use OVERWRITE ALL, or a "
                    "database as the target"));
  return !table->replacement->column;
}

/* Only the files that bear our names. */
static gboolean
list_replaced (const FolderTarget *self, PstManifest *manifest, const Output *output,
               GError **error)
{
  g_autofree char *folder = g_build_filename (self->root, output->folder, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);
  const char *name;

  while (dir && (name = g_dir_read_name (dir)))
    if (g_str_has_suffix (name, output->format->suffix)
        && g_regex_match_simple ("^\\d{10}-[0-9a-f]{8}\\.\\w+$", name, G_REGEX_RAW, 0))
      g_array_append_vals (
          manifest->parts,
          &(PstManifestPart){ NULL, output->folder, pst_arena_strdup (manifest->arena, name) }, 1);
  return dir != NULL;
}

static gboolean
folder_commit (PstTarget *target, const GPtrArray *moves, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;
  g_autoptr (PstDiskLock) lock = pst_disk_lock (self->lock, error);
  g_autoptr (PstManifest) manifest = lock ? recover (self, error) : NULL;

  if (!manifest)
    return FALSE;

  for (guint i = 0; i < moves->len; i++)
    {
      gint64 stored = pst_manifest_move (manifest, target->plan->id, moves->pdata[i]);

      if (!pst_target_check_move (target, moves->pdata[i], stored, error))
        return FALSE;
    }

  manifest->n_commits++;
  for (guint i = 0; i < self->n_outputs; i++)
    if ((self->outputs[i].replaces && !list_replaced (self, manifest, &self->outputs[i], error))
        || (self->outputs[i].staged && !list_part (manifest, &self->outputs[i], error)))
      return FALSE;
  if (!pst_disk_sync_folder (self->staging, error)
      || !pst_manifest_write (manifest, self->manifest, error)
      || !pst_disk_sync_folder (self->own_folder, error) || !name_parts (self, manifest, error))
    return FALSE;

  for (guint i = 0; i < self->n_outputs; i++)
    close_part (&self->outputs[i]);
  return TRUE;
}

static gboolean
jsonl_open (PstTarget *target, const char *location, GError **error)
{
  return folder_open (target, location, &pst_jsonl_row_format, error);
}

const PstTargetClass pst_jsonl_target_class = {
  .scheme = "jsonl",
  .usage = "jsonl:DIR",
  .instance_size = sizeof (FolderTarget),
  /* Long, because each commit leaves a file for each table. */
  .commit_size = 32 * PST_MIB,
  .commit_age = 5 * G_TIME_SPAN_SECOND,
  .open = jsonl_open,
  .close = folder_close,
  .explain_starting_over = folder_explain_starting_over,
  .read_positions = folder_read_positions,
  .encode_row = folder_encode_row,
  .replace = folder_replace,
  .write_rows = folder_write_rows,
  .write_failure = folder_write_failure,
  .commit = folder_commit,
};
