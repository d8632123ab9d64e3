/* SPDX-License-Identifier: MIT */
/* A table that has been renamed or copied in the target looks like one that has been added, but a
 * backfill would double its rows. */

#include "runner/run-private.h"

typedef struct
{
  PstRun *run;
  PstTarget *target;
  const PstPositions *positions;
  GHashTable *others; /* the other pipelines' positions, once they are needed */
} Renaming;

/* Of char *, which lie in the positions. */
static GPtrArray *
list_leavers (const PstPositions *positions, const PstKeyedStream *keyed)
{
  const GArray *listed = pst_membership_list_tables (positions, keyed->key);
  GPtrArray *names = g_ptr_array_new ();

  for (guint i = 0; i < listed->len; i++)
    {
      const char *name = g_array_index (listed, PstPosition, i).part;

      if (*name && pst_membership_is_loading (positions, keyed->key, name)
          && !pst_stream_find_route (keyed->stream, name))
        g_ptr_array_add (names, (char *) name);
    }
  return names;
}

/* Whether that pipeline has given the table rows which it did not have under another name. */
static gboolean
has_filled (gpointer id, gpointer positions, gpointer table)
{
  return pst_membership_has_loaded (positions, table)
         && !pst_positions_find (positions, PST_RENAMED, ((const PstTable *) table)->name);
}

static gboolean
lists_table (const PstPositions *positions, const char *source, const PstTable *table)
{
  const GArray *listed = pst_membership_list_tables (positions, source);

  for (guint i = 0; i < listed->len; i++)
    if (g_str_equal (g_array_index (listed, PstPosition, i).part, table->name))
      return TRUE;
  return FALSE;
}

static const char *
name_in_target (const PstTarget *target, const PstTable *table)
{
  return table->stored ? table->stored->sql_name
                       : pst_target_get_table_name (pst_target_get_plan (target), table);
}

/* Whether the target has a table of that name beside `table`. */
static gboolean
is_also_there (const Renaming *self, const char *name, const PstTable *table)
{
  const PstPlan *plan = self->run->plan;
  g_autoptr (PstPlan) probe = pst_plan_new ("", 0, &plan->options);
  g_auto (GStrv) parts = g_strsplit (name, ".", -1);
  g_autoptr (PstTarget) target = NULL;
  gboolean exists = TRUE;

  probe->id = plan->id;
  pst_plan_ensure_table (probe, (const char *const *) parts, (PstSpan){ 0 });
  if (!(target = pst_run_connect (probe, self->run->options->target, NULL)))
    return TRUE;

  const PstTable *other = pst_target_get_plan (target)->tables->pdata[0];

  return !pst_target_find_table (target, other, &exists, NULL)
         || (exists
             && !g_str_equal (name_in_target (target, other),
                              name_in_target (self->target, table)));
}

/* One that comes back has its own old rows, and does lack the others, unless it was renamed back.
 */
static gboolean
may_be_heir (const Renaming *self, const char *source, const PstTable *table,
             const GPtrArray *leavers)
{
  if (lists_table (self->positions, source, table))
    return !pst_membership_is_loading (self->positions, source, table->name) && leavers->len == 1
           && pst_positions_find (self->positions, PST_RENAMED, leavers->pdata[0])
           && !is_also_there (self, leavers->pdata[0], table);
  return !has_filled (NULL, (gpointer) self->positions, (gpointer) table)
         && !g_hash_table_find (self->others, has_filled, (gpointer) table);
}

/* Of PstTable: the new ones, with rows that no run has put there. */
static GPtrArray *
list_heirs (Renaming *self, const PstKeyedStream *keyed, const GPtrArray *leavers, GError **error)
{
  const GPtrArray *tables = pst_target_get_plan (self->target)->tables;
  g_autoptr (GPtrArray) heirs = g_ptr_array_new ();

  if (!self->others && !(self->others = pst_positions_read_others (self->target, error)))
    return NULL;
  for (guint i = 0; i < tables->len; i++)
    {
      PstTable *table = tables->pdata[i];

      if (pst_stream_find_route (keyed->stream, table->name)
          && may_be_heir (self, keyed->key, table, leavers)
          && pst_target_holds_rows (self->target, table))
        g_ptr_array_add (heirs, table);
    }
  return g_steal_pointer (&heirs);
}

/* Where several are renamed at once, nothing tells which is which. That matters only for a gap. */
static gboolean
check_gaps (const Renaming *self, const PstKeyedStream *keyed, const GPtrArray *leavers,
            GError **error)
{
  for (guint i = 0; i < leavers->len; i++)
    if (pst_membership_has_gaps (self->positions, keyed->key, leavers->pdata[i]))
      return pst_run_refuse (error,
                             _ ("Several tables seem to have been renamed, and one of them, "
                                "formerly %s, still lacks its backfill. Rename one table at a "
                                "time, with a run after each"),
                             (const char *) leavers->pdata[i]);
  return TRUE;
}

static gboolean
follow (Renaming *self, const PstKeyedStream *keyed, GError **error)
{
  g_autoptr (GPtrArray) leavers = list_leavers (self->positions, keyed);
  g_autoptr (GPtrArray) heirs = leavers->len > 0 ? list_heirs (self, keyed, leavers, error) : NULL;

  if (!heirs || heirs->len == 0)
    return !*error;
  if (leavers->len > 1 && !check_gaps (self, keyed, leavers, error))
    return FALSE;
  for (guint i = 0; i < heirs->len; i++)
    {
      const char *name = ((const PstTable *) heirs->pdata[i])->name;
      const char *former = leavers->len == 1 && heirs->len == 1 ? leavers->pdata[0] : NULL;

      pst_membership_pass_on (self->positions, self->target, keyed->key, leavers->pdata[0], name);
      pst_positions_move (self->positions, self->target, PST_RENAMED,
                          &(PstPosition){ name, .version = former });
      pst_run_note (self->run,
                    g_strdup_printf (_ ("%s has rows, and takes the place of a table that has left "
                                        "the pipeline. So it counts as that table, renamed, and "
                                        "needs no backfill."),
                                     name));
    }
  return TRUE;
}

gboolean
pst_run_follow_renamed_tables (PstRun *run, PstTarget *target, PstPositions **positions,
                               GError **error)
{
  Renaming self = { run, target, *positions };

  for (guint i = 0; i < run->streams->len && !*error; i++)
    follow (&self, &g_array_index (run->streams, PstKeyedStream, i), error);
  g_clear_pointer (&self.others, g_hash_table_unref);
  return !*error && pst_positions_commit (positions, target, error);
}
