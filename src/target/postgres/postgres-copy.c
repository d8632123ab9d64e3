/* SPDX-License-Identifier: MIT */
#include "target/postgres/postgres-copy.h"

/* Bad data, constraints, a view's check, a row too large, and a trigger's RAISE. */
#define REFUSING_STATES "22 23 44 54000 P0001"

#define PIECE_SIZE ((gsize) 64 * 1024)

/* Runs statements of which one is a COPY of `rows`. Returns the first that failed, or NULL. */
static PGresult *
send_rows (PGconn *connection, const char *sql, const char *rows, gsize length)
{
  PGresult *failed = NULL;
  PGresult *result;

  if (!PQsendQuery (connection, sql))
    return PQmakeEmptyPGresult (connection, PGRES_FATAL_ERROR);
  while ((result = PQgetResult (connection)))
    {
      if (PQresultStatus (result) == PGRES_COPY_IN)
        {
          for (gsize sent = 0; sent < length; sent += PIECE_SIZE)
            PQputCopyData (connection, rows + sent, (int) MIN (length - sent, PIECE_SIZE));
          PQputCopyEnd (connection, NULL);
        }
      if (!failed && !pst_postgres_has_succeeded (result))
        failed = result;
      else
        PQclear (result);
    }
  return failed;
}

static char *
write_statements (const PstPostgresCopy *copy)
{
  g_autofree char *columns = pst_quote_sql_columns (copy->table);

  return g_strdup_printf ("SAVEPOINT attempt; COPY %s (%s) FROM STDIN; RELEASE attempt", copy->name,
                          columns);
}

gboolean
pst_postgres_copy_chunk (const PstPostgresCopy *copy, const PstChunk *chunk, GError **error)
{
  g_autofree char *sql = write_statements (copy);
  g_autoptr (PGresult) failed =
      send_rows (copy->connection, sql, chunk->bytes->str, chunk->bytes->len);

  return !failed || pst_postgres_fail (copy->connection, failed, error);
}

/* Loads the groups from `first` up to `end`. A refusal is traced to its records by halving. */
static gboolean
copy_groups (const PstPostgresCopy *copy, const char *sql, PstLoad *load, guint first, guint end,
             GError **error)
{
  const PstTableLoad *rows = &load->tables[copy->table->index];
  const PstRowGroup *groups = (const PstRowGroup *) rows->groups->data;
  gsize stop = end < rows->groups->len ? groups[end].start : rows->chunk.bytes->len;
  g_autoptr (PGresult) failed = NULL;

  if (g_cancellable_set_error_if_cancelled (copy->cancellable, error))
    return FALSE;
  failed = send_rows (copy->connection, sql, rows->chunk.bytes->str + groups[first].start,
                      stop - groups[first].start);
  if (!failed)
    return TRUE;
  if (!pst_postgres_state_is (failed, REFUSING_STATES))
    return pst_postgres_fail (copy->connection, failed, error);
  if (!pst_postgres_execute (copy->connection, "ROLLBACK TO attempt; RELEASE attempt", error))
    return FALSE;
  if (end - first > 1)
    return copy_groups (copy, sql, load, first, (first + end) / 2, error)
           && copy_groups (copy, sql, load, (first + end) / 2, end, error);

  g_autofree char *reason = pst_postgres_explain (failed);

  return copy->keeps_load || pst_load_refuse (load, copy->table, &groups[first], reason, error);
}

gboolean
pst_postgres_copy_load (const PstPostgresCopy *copy, PstLoad *load, GError **error)
{
  const PstTableLoad *rows = &load->tables[copy->table->index];
  g_autofree char *sql = write_statements (copy);

  return rows->counts.rows == 0 || copy_groups (copy, sql, load, 0, rows->groups->len, error);
}
