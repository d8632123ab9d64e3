/* SPDX-License-Identifier: MIT */
#include "runner/lost-tables.h"

#include <glib/gi18n.h>

#include "runner/membership.h"
#include "runner/run.h"

#define AWAITED "awaited"

gboolean
pst_check_no_table_is_lost (PstTarget *target, PstPositions **read, GError **error)
{
  const GPtrArray *tables = pst_target_get_plan (target)->tables;
  g_autoptr (PstPositions) positions = NULL;

  for (guint i = 0; i < tables->len; i++)
    {
      const PstTable *table = tables->pdata[i];
      gboolean exists;

      if (!pst_target_find_table (target, table, &exists, error))
        return FALSE;
      if (exists || table->replacement)
        continue;
      if (!positions && !(positions = pst_positions_read (target, error)))
        return FALSE;
      if (pst_membership_has_loaded (positions, table)
          && !pst_positions_find (positions, AWAITED, table->name))
        return pst_run_refuse (
            error,
            _ ("The table %s is gone from %s, but the pipeline has loaded it. To load all its "
               "tables anew, use “penstock reset --to oldest --truncate”. To go on without the "
               "lost rows, create the table again."),
            table->name, pst_target_get_name (target));
    }
  if (read)
    *read = g_steal_pointer (&positions);
  return TRUE;
}

void
pst_note_awaited_tables (const PstPositions *positions, PstTarget *target)
{
  const GPtrArray *tables = pst_target_get_plan (target)->tables;

  for (guint i = 0; pst_target_get_kind (target)->system && i < tables->len; i++)
    {
      const PstTable *table = tables->pdata[i];

      if (pst_table_is_missing (table)
          != (pst_positions_find (positions, AWAITED, table->name) != NULL))
        pst_positions_move (positions, target, AWAITED,
                            &(PstPosition){ table->name, .to = pst_table_is_missing (table)
                                                                   ? 0
                                                                   : PST_NO_POSITION });
    }
}
