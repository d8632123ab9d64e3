/* SPDX-License-Identifier: MIT */
/* A folder for each table, with a file for each commit. Failures are lines of JSON in one more. */

#include <glib/gi18n.h>

#include "target/files/file-format.h"
#include "target/files/file-sink.h"
#include "value/bounds.h"
#include "value/text.h"

typedef struct
{
  PstSinkFolder *folder;
  gboolean replaces; /* the next commit removes the folder's other files */
} Output;

typedef struct
{
  PstTarget parent;
  PstArena *arena;
  PstFileSink *sink;
  Output *tables;
  PstSinkFolder *failures;
  PstChunk failure;
} FolderTarget;

static PstSinkFolder *
add_folder (FolderTarget *self, const char *name, const PstTable *table,
            const PstFileFormat *format, GError **error)
{
  PstChunk header = pst_chunk_new (&format->encoding, table, self->arena);

  if (format->append_header)
    format->append_header (&header);
  return pst_file_sink_add_folder (self->sink, name, format->suffix, header.bytes, error);
}

static gboolean
folder_connect (PstTarget *target, const char *location, const PstFileFormat *format,
                GError **error)
{
  FolderTarget *self = (FolderTarget *) target;
  const PstPlan *plan = target->plan;

  self->arena = pst_arena_new ();
  self->tables = pst_arena_new0 (self->arena, Output, plan->tables->len);
  self->failure = pst_chunk_new (&pst_jsonl_format.encoding, pst_failure_table_get (), self->arena);
  if (!(self->sink = pst_file_sink_new (target, location, error))
      || !pst_target_check_table_names (plan, error))
    return FALSE;
  for (guint i = 0; i < plan->tables->len; i++)
    {
      const PstTable *table = plan->tables->pdata[i];

      if (!(self->tables[i].folder =
                add_folder (self, pst_target_get_table_name (plan, table), table, format, error)))
        return FALSE;
    }
  self->failures =
      add_folder (self, PST_FAILURES_TABLE, pst_failure_table_get (), &pst_jsonl_format, error);
  return self->failures != NULL;
}

static gboolean
folder_begin_writing (PstTarget *target, const PstWriter *writer, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;

  if (!pst_file_sink_create (self->sink, error))
    return FALSE;
  for (guint i = 0; i < target->plan->tables->len && !writer->writes_no_rows; i++)
    if (!pst_sink_folder_create (self->tables[i].folder, error))
      return FALSE;
  return TRUE;
}

static void
folder_close (PstTarget *target)
{
  FolderTarget *self = (FolderTarget *) target;

  g_clear_pointer (&self->sink, pst_file_sink_free);
  g_clear_pointer (&self->arena, pst_arena_free);
}

static gboolean
folder_read_positions (PstTarget *target, PstArena *arena, GArray *moves, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;

  if (pst_file_sink_is_new (self->sink))
    return TRUE;

  g_autoptr (PstSinkTurn) turn = pst_file_sink_take_turn (self->sink, error);

  if (turn)
    pst_manifest_list_positions (turn->manifest, target->plan->id, arena, moves);
  return turn != NULL;
}

/* A walk through the failures of a file. */
typedef struct
{
  PstFailureRowFunc func;
  gpointer data;
  PstValue line; /* of the failure that `func` is given, without its end */
  gboolean has_stopped;
} Reading;

static gboolean
read_failure_file (FolderTarget *self, const char *name, Reading *reading, GError **error)
{
  g_autofree char *place = NULL;
  g_autoptr (GBytes) file = pst_sink_folder_read (self->failures, name, &place, error);
  g_autoptr (PstArena) arena = pst_arena_new ();
  gsize length = 0;
  const char *text = file ? g_bytes_get_data (file, &length) : NULL;

  for (gsize start = 0, number = 1; start < length && !reading->has_stopped; number++)
    {
      const char *end = memchr (text + start, '\n', length - start);
      PstValue cells[PST_N_FAILURE_COLUMNS];

      reading->line = pst_string (text + start, (end ? (gsize) (end - text) : length) - start);
      if (!pst_failure_row_parse (reading->line, arena, cells))
        return pst_target_fail (error, PST_TARGET_ERROR_FAILED, _ ("Line %zu of %s is damaged"),
                                number, place);
      reading->has_stopped = !reading->func (cells, reading->data);
      start += reading->line.length + 1;
      pst_arena_reset (arena);
    }
  return file != NULL;
}

static gboolean
folder_read_failures (PstTarget *target, PstFailureRowFunc func, gpointer data, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;
  Reading reading = { func, data };

  if (pst_file_sink_is_new (self->sink))
    return TRUE;

  g_autoptr (PstSinkTurn) turn = pst_file_sink_take_turn (self->sink, error);
  g_autoptr (GPtrArray) names = turn ? pst_sink_folder_list (self->failures, error) : NULL;

  for (guint i = 0; names && i < names->len && !reading.has_stopped; i++)
    if (!read_failure_file (self, names->pdata[i], &reading, error))
      return FALSE;
  return names != NULL;
}

static gboolean
folder_write_rows (PstTarget *target, PstLoad *load, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;

  for (guint i = 0; i < load->n_tables; i++)
    if (!pst_sink_folder_append (self->tables[i].folder, load->tables[i].chunk.bytes, error))
      return FALSE;
  return TRUE;
}

static gboolean
folder_write_failure (PstTarget *target, const PstValue *cells, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;

  pst_chunk_roll_back (&self->failure, 0);
  pst_jsonl_format.encoding.append (&self->failure, cells, NULL);
  return pst_sink_folder_append (self->failures, self->failure.bytes, error);
}

static gboolean
folder_replace (PstTarget *target, const PstTable *table, const PstReplacement *replacement,
                GError **error)
{
  ((FolderTarget *) target)->tables[table->index].replaces = TRUE;
  return !replacement->column
         || pst_target_fail (
             error, PST_TARGET_ERROR_MISMATCH,
             _ ("Files cannot have only some of their rows replaced; use OVERWRITE ALL, or a "
                "database as the target"));
}

static gboolean
remove_replaced (PstSinkTurn *turn, Output *output, GError **error)
{
  g_autoptr (GPtrArray) names = pst_sink_folder_list (output->folder, error);

  for (guint i = 0; names && i < names->len; i++)
    pst_sink_turn_remove (turn, output->folder, names->pdata[i]);
  output->replaces = FALSE;
  return names != NULL;
}

typedef struct
{
  Reading reading;
  GHashTable *removed;
  GString *kept;
  gboolean has_removed;
} Sifting;

static gboolean
sift_failure (const PstValue *cells, gpointer data)
{
  Sifting *sifting = data;
  PstValue line = sifting->reading.line;
  g_autofree char *id = pst_value_to_text (cells[PST_FAILURE_ID]);

  if (g_hash_table_contains (sifting->removed, id))
    sifting->has_removed = TRUE;
  else
    g_string_append_c (g_string_append_len (sifting->kept, line.text, line.length), '\n');
  return TRUE;
}

/* A file that holds a removed failure goes, and its others join the new part. */
static gboolean
remove_failures (FolderTarget *self, PstSinkTurn *turn, GError **error)
{
  g_autoptr (GPtrArray) names = pst_sink_folder_list (self->failures, error);

  for (guint i = 0; names && i < names->len; i++)
    {
      g_autoptr (GString) kept = g_string_new (NULL);
      Sifting sifting = { { sift_failure, &sifting }, self->parent.removed_failures, kept };

      if (!read_failure_file (self, names->pdata[i], &sifting.reading, error)
          || (sifting.has_removed && !pst_sink_folder_append (self->failures, kept, error)))
        return FALSE;
      if (sifting.has_removed)
        pst_sink_turn_remove (turn, self->failures, names->pdata[i]);
    }
  return names != NULL;
}

static gboolean
folder_commit (PstTarget *target, GError **error)
{
  FolderTarget *self = (FolderTarget *) target;
  g_autoptr (PstSinkTurn) turn = pst_file_sink_take_turn (self->sink, error);

  if (!turn)
    return FALSE;
  for (guint i = 0; i < target->moves->len; i++)
    {
      const PstMove *move = target->moves->pdata[i];

      if (pst_manifest_move (turn->manifest, target->plan->id, move) != move->position.from)
        return pst_target_fence (target, move, error);
    }
  if (g_hash_table_size (target->removed_failures) > 0 && !remove_failures (self, turn, error))
    return FALSE;
  for (guint i = 0; i < target->plan->tables->len; i++)
    if (self->tables[i].replaces && !remove_replaced (turn, &self->tables[i], error))
      return FALSE;
  return pst_sink_turn_commit (turn, error);
}

static gboolean
jsonl_connect (PstTarget *target, const char *location, GError **error)
{
  return folder_connect (target, location, &pst_jsonl_format, error);
}

static gboolean
csv_connect (PstTarget *target, const char *location, GError **error)
{
  return folder_connect (target, location, &pst_csv_format, error);
}

/* Commits are rare, because each leaves a file for each table. */
#define FOLDER_CLASS(name, format, connect_func)                                                   \
  {                                                                                                \
    .scheme = name, .kind = { name ":DIR", &(format).encoding },                                   \
    .instance_size = sizeof (FolderTarget), .commit_size = 32 * PST_MIB,                           \
    .commit_age = 5 * G_TIME_SPAN_SECOND, .connect = (connect_func), .close = folder_close,        \
    .read_positions = folder_read_positions, .read_failures = folder_read_failures,                \
    .begin_writing = folder_begin_writing, .replace = folder_replace,                              \
    .write_rows = folder_write_rows, .write_failure = folder_write_failure,                        \
    .commit = folder_commit,                                                                       \
  }

const PstTargetClass pst_jsonl_target_class =
    FOLDER_CLASS ("jsonl", pst_jsonl_format, jsonl_connect);
const PstTargetClass pst_csv_target_class = FOLDER_CLASS ("csv", pst_csv_format, csv_connect);
