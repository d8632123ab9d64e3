/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "target/failure-row.h"
#include "target/target-private.h"
#include "value/bounds.h"

G_DEFINE_QUARK (PstTargetError, pst_target_error)

static const PstTargetClass *const classes[] = {
  &pst_sqlite_target_class,
  &pst_jsonl_target_class,
};

static const PstTargetClass *
find_class (const char *uri, const char **location, GError **error)
{
  g_autoptr (GString) usages = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    {
      gsize length = strlen (classes[i]->scheme);

      if (g_ascii_strncasecmp (uri, classes[i]->scheme, length) == 0 && uri[length] == ':'
          && uri[length + 1] != '\0')
        {
          *location = uri + length + 1;
          return classes[i];
        }
      g_string_append_printf (usages, "%s%s", i ? ", " : "", classes[i]->usage);
    }

  /* The URI is not repeated, because it may hold a password. */
  g_set_error (error, PST_TARGET_ERROR, PST_TARGET_ERROR_BAD_URI, _ ("A target must be one of: %s"),
               usages->str);
  return NULL;
}

gboolean
pst_target_check_uri (const char *uri, GError **error)
{
  const char *location = NULL;

  return find_class (uri, &location, error) != NULL;
}

gboolean
pst_target_read_types (const char *uri, PstPlan *plan, GError **error)
{
  const char *location = NULL;
  const PstTargetClass *class = find_class (uri, &location, error);

  return class && (!class->read_types || class->read_types (location, plan, error));
}

static guint
hash_move (gconstpointer data)
{
  const PstMove *move = data;

  return g_str_hash (move->source) ^ g_str_hash (move->position.part);
}

static gboolean
moves_are_of_one_part (gconstpointer first, gconstpointer second)
{
  const PstMove *a = first;
  const PstMove *b = second;

  return g_str_equal (a->source, b->source) && g_str_equal (a->position.part, b->position.part);
}

PstTarget *
pst_target_open (const char *uri, PstPlan *plan, GError **error)
{
  const char *location = NULL;
  const PstTargetClass *class = find_class (uri, &location, error);
  g_autoptr (PstTarget) target = NULL;

  if (!class)
    return NULL;

  target = g_malloc0 (class->instance_size);
  target->class = class;
  target->plan = pst_plan_ref (plan);
  target->moves = g_ptr_array_new ();
  target->moves_by_part = g_hash_table_new (hash_move, moves_are_of_one_part);
  target->arena = pst_arena_new ();
  target->commit_time = G_MAXINT64;
  return class->open (target, location, error) ? g_steal_pointer (&target) : NULL;
}

void
pst_target_free (PstTarget *target)
{
  target->class->close (target);
  g_ptr_array_unref (target->moves);
  g_hash_table_unref (target->moves_by_part);
  pst_arena_free (target->arena);
  pst_plan_unref (target->plan);
  g_free (target->name);
  g_free (target);
}

const char *
pst_target_get_name (const PstTarget *target)
{
  return target->name;
}

char *
pst_target_explain_starting_over (const PstTarget *target)
{
  return target->class->explain_starting_over (target);
}

GArray *
pst_target_read_positions (PstTarget *target, const char *source, PstArena *arena, GError **error)
{
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (PstPosition));

  if (!target->class->read_positions (target, source, arena, positions, error))
    return NULL;
  return g_steal_pointer (&positions);
}

/* Returns NULL, or why the rows cannot be loaded; `*column` is then the one at fault, if any is. */
static char *
append_rows (const PstTarget *target, const PstTable *table, const PstFate *fate, GString *out,
             const char **column)
{
  gsize start = out->len;

  for (gsize row = 0; row < fate->n_rows; row++)
    {
      const PstValue *cells = fate->cells + row * table->columns->len;
      guint index = 0;
      char *reason = target->class->encode_row (target, table, cells, out, &index);

      if (G_UNLIKELY (reason))
        {
          *column = ((const PstColumn *) table->columns->pdata[index])->name;
          return reason;
        }
      /* Exploded rows share their other values only until here, where each gets a copy. */
      if (G_UNLIKELY (out->len - start > PST_MAX_COMPUTED_SIZE))
        return g_strdup_printf (_ ("the rows of this record pass the limit of %u MiB"),
                                (guint) (PST_MAX_COMPUTED_SIZE / PST_MIB));
    }
  return NULL;
}

static void
encode_rows (const PstTarget *target, PstLoad *load, guint record, const PstTable *table,
             const PstFate *fate)
{
  PstTableLoad *rows = &load->tables[table->index];
  PstRowGroup group = { record, fate->n_rows, rows->encoded->len };
  const char *column = NULL;
  g_autofree char *reason = append_rows (target, table, fate, rows->encoded, &column);

  if (G_UNLIKELY (reason))
    {
      g_string_truncate (rows->encoded, group.start);
      pst_load_set_aside (load, &(PstSetAside){ record, table, PST_STAGE_LOAD, column, reason });
      return;
    }

  g_array_append_val (rows->groups, group);
  rows->counts.rows += fate->n_rows;
  rows->counts.loaded++;
}

gboolean
pst_target_refuse (PstLoad *load, const PstTable *table, const PstRowGroup *group,
                   const char *reason, GError **error)
{
  if (group->record != PST_NO_RECORD)
    pst_load_refuse (load, table, group, reason);
  else
    g_set_error (error, PST_TARGET_ERROR, PST_TARGET_ERROR_FAILED,
                 _ ("The table %s cannot take a group’s row: %s"), table->name, reason);
  return group->record != PST_NO_RECORD;
}

gboolean
pst_target_encode_group (const PstTarget *target, PstLoad *load, const PstTable *table,
                         const PstValue *cells, GError **error)
{
  PstTableLoad *rows = &load->tables[table->index];
  PstRowGroup group = { PST_NO_RECORD, 1, rows->encoded->len };
  guint column;
  g_autofree char *reason =
      target->class->encode_row (target, table, cells, rows->encoded, &column);

  g_array_append_val (rows->groups, group);
  rows->counts.rows++;
  return !reason || pst_target_refuse (load, table, &group, reason, error);
}

gboolean
pst_target_replace (PstTarget *target, const PstTable *table, GError **error)
{
  target->commit_time = g_get_monotonic_time ();
  return target->class->replace (target, table, error);
}

void
pst_target_encode (const PstTarget *target, PstLoad *load, guint record, const PstTable *table,
                   const PstFate *fate)
{
  switch (fate->kind)
    {
    case PST_FATE_LOADED:
      encode_rows (target, load, record, table, fate);
      break;
    case PST_FATE_FILTERED:
      load->tables[table->index].counts.filtered++;
      break;
    case PST_FATE_FAILED:
      pst_load_set_aside (load, &(PstSetAside){ record, table, fate->failure->stage,
                                                fate->failure->column, fate->failure->message });
      break;
    }
}

/* Successive moves of a part become one, from where the first began. */
static void
add_move (PstTarget *target, const char *source, const PstPosition *position)
{
  PstMove *move = g_hash_table_lookup (target->moves_by_part, &(PstMove){ source, *position });

  if (!move)
    {
      move = pst_arena_new0 (target->arena, PstMove, 1);
      move->source = pst_arena_strdup (target->arena, source);
      move->position.part = pst_arena_strdup (target->arena, position->part);
      move->position.from = position->from;
      g_ptr_array_add (target->moves, move);
      g_hash_table_add (target->moves_by_part, move);
    }
  move->position.to = position->to;
  move->position.finished = position->finished;
  move->position.version = pst_arena_strdup (target->arena, position->version);
}

static gboolean
write_failures (PstTarget *target, const PstLoad *load, GError **error)
{
  for (guint i = 0; i < load->failures->len; i++)
    {
      PstValue cells[PST_N_FAILURE_COLUMNS];

      pst_failure_row_fill (cells, target->plan, load,
                            &g_array_index (load->failures, PstSetAside, i));
      if (!target->class->write_failure (target, cells, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
pst_target_write (PstTarget *target, PstLoad *load, GError **error)
{
  const PstBatch *batch = load->batch;
  gint64 now = g_get_monotonic_time ();

  if (!target->class->write_rows (target, load, error) || !write_failures (target, load, error))
    return FALSE;
  for (guint i = 0; i < batch->positions->len; i++)
    add_move (target, load->source, &g_array_index (batch->positions, PstPosition, i));

  target->n_bytes += batch->n_bytes;
  if (target->n_bytes >= target->class->commit_size)
    target->commit_time = now;
  else
    target->commit_time = MIN (target->commit_time, now + target->class->commit_age);
  return TRUE;
}

gint64
pst_target_get_commit_time (const PstTarget *target)
{
  return target->commit_time;
}

gboolean
pst_target_commit (PstTarget *target, GError **error)
{
  if (target->commit_time == G_MAXINT64)
    return TRUE;
  if (!target->class->commit (target, target->moves, error))
    return FALSE;

  g_ptr_array_set_size (target->moves, 0);
  g_hash_table_remove_all (target->moves_by_part);
  pst_arena_reset (target->arena);
  target->n_bytes = 0;
  target->commit_time = G_MAXINT64;
  return TRUE;
}

gboolean
pst_target_check_move (const PstTarget *target, const PstMove *move, gint64 stored, GError **error)
{
  if (stored == move->position.from)
    return TRUE;

  g_set_error (error, PST_TARGET_ERROR, PST_TARGET_ERROR_FENCED,
               _ ("Another runner of “%s” has moved the position of %s (%s) in %s, so this one "
                  "stops. Nothing was loaded twice."),
               target->plan->id, move->position.part, move->source, target->name);
  return FALSE;
}

gboolean
pst_target_check_version (const PstTarget *target, gint64 version, GError **error)
{
  if (version <= PST_TARGET_FORMAT_VERSION)
    return TRUE;

  g_set_error (error, PST_TARGET_ERROR, PST_TARGET_ERROR_NEWER_FORMAT,
               _ ("%s was loaded by a newer Penstock: its positions have format version %lld, and "
                  "this one reads version %d"),
               target->name, (long long) version, PST_TARGET_FORMAT_VERSION);
  return FALSE;
}
