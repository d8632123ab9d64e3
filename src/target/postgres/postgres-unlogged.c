/* SPDX-License-Identifier: MIT */
/* A crash empties UNLOGGED tables, but leaves the positions. So each such table gets a row among
 * the positions, and one in an UNLOGGED table of ours. Where only the first is left, rows are lost.
 */

#include "target/postgres/postgres-unlogged.h"

#include <glib/gi18n.h>

#include "target/postgres/postgres-own-tables.h"

static const char is_unlogged[] =
    "SELECT FROM pg_class WHERE relpersistence = 'u'"
    "  AND oid IN (SELECT $1::regclass UNION SELECT relid FROM pg_partition_tree ($1::regclass))";

/* Even IF NOT EXISTS needs the right to create. */
static const char begin_watching[] =
    PST_POSTGRES_BEGIN_DDL "DO $$ BEGIN IF to_regclass ('_penstock_unlogged') IS NULL THEN"
                           "  CREATE UNLOGGED TABLE _penstock_unlogged (pipeline text, part text, "
                           "PRIMARY KEY (pipeline, part));"
                           "END IF; END $$";

/* Gives a row if the second mark had to be made anew, but not the first. */
static const char set_marks[] =
    "WITH lasting AS (INSERT INTO _penstock_positions"
    "    VALUES ($1, 'unlogged', $2, 0, false, NULL, " G_STRINGIFY (
        PST_TARGET_FORMAT_VERSION) ")"
                                   "    ON CONFLICT DO NOTHING RETURNING 1),"
                                   "  fleeting AS (INSERT INTO _penstock_unlogged VALUES ($1, $2) "
                                   "ON CONFLICT DO NOTHING RETURNING 1) "
                                   "TABLE fleeting EXCEPT TABLE lasting";

static gboolean
watch_table (PGconn *connection, const PstTarget *target, const PstTable *table, GError **error)
{
  g_autoptr (PGresult) found = pst_postgres_query (
      connection, is_unlogged, (const char *[]){ table->stored->sql_name, NULL }, error);
  g_autoptr (PGresult) lost = NULL;

  if (!found || PQntuples (found) == 0)
    return found != NULL;
  if (!pst_postgres_execute (connection, begin_watching, error)
      || !(lost =
               pst_postgres_query (connection, set_marks,
                                   (const char *[]){ target->plan->id, table->name, NULL }, error)))
    return FALSE;
  if (PQntuples (lost) == 0)
    return pst_postgres_execute (connection, "COMMIT", error);
  return pst_target_fail (
      error, PST_TARGET_ERROR_MISMATCH,
      _ ("The table %s is UNLOGGED, and a crash of the server has emptied it. To load all the "
         "pipeline’s tables anew, use “penstock reset --to oldest --truncate”."),
      table->stored->sql_name);
}

gboolean
pst_postgres_watch_unlogged_tables (PGconn *connection, const PstTarget *target, GError **error)
{
  for (guint i = 0; i < target->plan->tables->len; i++)
    {
      const PstTable *table = target->plan->tables->pdata[i];

      if (!pst_table_is_missing (table) && !table->replacement
          && !watch_table (connection, target, table, error))
        return FALSE;
    }
  return TRUE;
}
