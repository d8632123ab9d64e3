/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "target/postgres/postgres-own-tables.h"
#include "value/bounds.h"

/* Bad data, constraints, a view's check, a row too large, and a trigger's RAISE. */
#define REFUSING_STATES "22 23 44 54000 P0001"

/* A deferred constraint could not tell whose row is at fault. */
#define BEGIN_LOADING "BEGIN ISOLATION LEVEL READ COMMITTED; SET CONSTRAINTS ALL IMMEDIATE;"

#define PIECE_SIZE ((gsize) 64 * 1024)

typedef struct
{
  PstTarget parent;
  PGconn *connection;
  PstPostgresTable *tables;
  PstPostgresTable failures;
  GString *failure_rows; /* not yet sent */
} PostgresTarget;

static gboolean
postgres_connect (PstTarget *target, const char *location, GError **error)
{
  PostgresTarget *self = (PostgresTarget *) target;

  self->tables = g_new0 (PstPostgresTable, target->plan->tables->len);
  self->failure_rows = g_string_new (NULL);
  self->connection = pst_postgres_connect (target, location, error);
  return self->connection
         && pst_postgres_execute (self->connection, "SET TimeZone = UTC; SET DateStyle = ISO",
                                  error);
}

static void
postgres_close (PstTarget *target)
{
  PostgresTarget *self = (PostgresTarget *) target;

  if (!self->tables)
    return;
  PQfinish (self->connection);
  for (guint i = 0; i < target->plan->tables->len; i++)
    pst_postgres_table_clear (&self->tables[i]);
  pst_postgres_table_clear (&self->failures);
  g_string_free (self->failure_rows, TRUE);
  g_free (self->tables);
}

static gboolean
postgres_read_table (PstTarget *target, PstTable *table, PstTableShape *shape, GError **error)
{
  PostgresTarget *self = (PostgresTarget *) target;

  pst_postgres_table_clear (&self->tables[table->index]);
  if (!pst_postgres_read_table (self->connection, target->plan, table, shape,
                                &self->tables[table->index], error))
    return FALSE;
  for (guint i = 0; i < table->index; i++)
    if (g_str_equal (target->shapes[i].name, shape->name))
      return pst_target_fail (error, PST_TARGET_ERROR_MISMATCH,
                              _ ("The tables “%s” and “%s” would have the same name in the target"),
                              ((const PstTable *) target->plan->tables->pdata[i])->name,
                              table->name);
  return TRUE;
}

static gboolean
postgres_read_positions (PstTarget *target, PstArena *arena, GArray *moves, GError **error)
{
  return pst_postgres_read_positions (((PostgresTarget *) target)->connection, target, arena, moves,
                                      error);
}

static gboolean
postgres_read_failures (PstTarget *target, PstFailureRowFunc func, gpointer data, GError **error)
{
  return pst_postgres_read_failures (((PostgresTarget *) target)->connection, target, func, data,
                                     error);
}

static gboolean
postgres_execute_ddl (PstTarget *target, const char *ddl, GError **error)
{
  PGconn *connection = ((PostgresTarget *) target)->connection;

  return pst_postgres_execute (connection, PST_POSTGRES_BEGIN_DDL "SET LOCAL lock_timeout = '30s'",
                               error)
         && pst_postgres_execute (connection, ddl, error)
         && pst_postgres_execute (connection, "COMMIT", error);
}

static void
add_cells (const PGresult *rows, PstSqlResult *result)
{
  result->n_columns = (guint) PQnfields (rows);
  for (int i = 0; i < PQnfields (rows); i++)
    pst_sql_result_add (result, g_strdup (PQfname (rows, i)));
  for (int row = 0; row < PQntuples (rows) && pst_sql_result_has_room (result); row++)
    for (int i = 0; i < PQnfields (rows); i++)
      pst_sql_result_add (result,
                          PQgetisnull (rows, row, i) ? NULL : g_strdup (PQgetvalue (rows, row, i)));
}

/* A cursor takes only a query, and a statement with parameters cannot be followed by another. */
static gboolean
postgres_query (PstTarget *target, const char *sql, PstSqlResult *result, GError **error)
{
  PGconn *connection = ((PostgresTarget *) target)->connection;
  g_autofree char *begin =
      g_strdup_printf ("BEGIN READ ONLY; SET LOCAL statement_timeout = '%ds'", PST_QUERY_SECONDS);
  g_autofree char *declare = g_strconcat ("DECLARE answer NO SCROLL CURSOR FOR ", sql, NULL);
  g_autofree char *fetch = g_strdup_printf ("FETCH %d FROM answer", PST_QUERY_MAX_ROWS + 1);
  g_autoptr (PGresult) declared = pst_postgres_execute (connection, begin, error)
                                      ? pst_postgres_query (connection, declare, NULL, error)
                                      : NULL;
  g_autoptr (PGresult) rows = declared ? pst_postgres_query (connection, fetch, NULL, error) : NULL;

  if (rows)
    add_cells (rows, result);
  pst_postgres_execute (connection, "ROLLBACK", NULL);
  return rows != NULL;
}

static gboolean
postgres_begin_writing (PstTarget *target, const PstWriter *writer, GError **error)
{
  PostgresTarget *self = (PostgresTarget *) target;

  for (guint i = 0; i < target->plan->tables->len && !writer->writes_no_rows; i++)
    if (!target->shapes[i].exists)
      return pst_target_fail (error, PST_TARGET_ERROR_MISMATCH, _ ("%s has no table %s"),
                              target->name, target->shapes[i].name);
  /* So that a frozen runner's rows do not keep others from a unique key for long. */
  return pst_postgres_open_own_tables (self->connection, target, &self->failures, error)
         && (writer->commits_once
             || pst_postgres_execute (self->connection,
                                      "SET idle_in_transaction_session_timeout = '60s'", error));
}

static char *
postgres_encode_row (const PstTarget *target, const PstTable *table, const PstValue *cells,
                     GString *out, guint *column)
{
  const PstPostgresTable *stored = &((const PostgresTarget *) target)->tables[table->index];

  return g_strdup (
      pst_postgres_append_row (out, cells, stored->columns, stored->n_columns, column));
}

static void
postgres_list_warnings (const PstTarget *target, GPtrArray *warnings)
{
  for (guint i = 0; i < target->plan->tables->len; i++)
    {
      const PstPostgresTable *stored = &((const PostgresTarget *) target)->tables[i];
      const PstTable *table = target->plan->tables->pdata[i];

      for (guint k = 0; stored->columns && k < stored->n_columns; k++)
        if (g_atomic_int_get (&stored->columns[k].has_cut_time))
          g_ptr_array_add (
              warnings,
              g_strdup_printf (_ ("Times in %s.%s lose their last digits: PostgreSQL keeps "
                                  "microseconds at most. A text column would keep them."),
                               table->name, ((const PstColumn *) table->columns->pdata[k])->name));
    }
}

static gboolean
begin (PostgresTarget *self, GError **error)
{
  return PQtransactionStatus (self->connection) != PQTRANS_IDLE
         || pst_postgres_execute (self->connection, BEGIN_LOADING, error);
}

/* Runs statements of which one is a COPY of `rows`. Returns the first that failed, or NULL. */
static PGresult *
copy (PGconn *connection, const char *sql, const char *rows, gsize length)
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

/* Loads the groups from `first` up to `end`. A refusal is traced to its records by halving. */
static gboolean
write_groups (PostgresTarget *self, PstLoad *load, const PstTable *table, guint first, guint end,
              GError **error)
{
  const PstTableLoad *rows = &load->tables[table->index];
  const PstRowGroup *groups = (const PstRowGroup *) rows->groups->data;
  gsize stop = end < rows->groups->len ? groups[end].start : rows->encoded->len;
  g_autofree char *sql =
      g_strdup_printf ("SAVEPOINT attempt; %s; RELEASE attempt", self->tables[table->index].copy);
  g_autoptr (PGresult) failed = copy (
      self->connection, sql, rows->encoded->str + groups[first].start, stop - groups[first].start);

  if (!failed)
    return TRUE;
  if (!pst_postgres_state_is (failed, REFUSING_STATES))
    return pst_postgres_fail (self->connection, failed, error);
  if (!pst_postgres_execute (self->connection, "ROLLBACK TO attempt; RELEASE attempt", error))
    return FALSE;
  if (end - first > 1)
    return write_groups (self, load, table, first, (first + end) / 2, error)
           && write_groups (self, load, table, (first + end) / 2, end, error);

  g_autofree char *reason = pst_postgres_explain (failed);

  return pst_target_refuse (load, table, &groups[first], reason, error);
}

static gboolean
send_failures (PostgresTarget *self, GError **error)
{
  GString *rows = self->failure_rows;
  g_autoptr (PGresult) failed =
      rows->len > 0 ? copy (self->connection, self->failures.copy, rows->str, rows->len) : NULL;

  g_string_truncate (rows, 0);
  return !failed || pst_postgres_fail (self->connection, failed, error);
}

static gboolean
postgres_write_rows (PstTarget *target, PstLoad *load, GError **error)
{
  PostgresTarget *self = (PostgresTarget *) target;

  if (!begin (self, error) || !send_failures (self, error))
    return FALSE;
  for (guint i = 0; i < load->n_tables; i++)
    if (load->tables[i].counts.rows > 0
        && !write_groups (self, load, target->plan->tables->pdata[i], 0,
                          load->tables[i].groups->len, error))
      return FALSE;
  return TRUE;
}

static gboolean
postgres_write_failure (PstTarget *target, const PstValue *cells, GError **error)
{
  PostgresTarget *self = (PostgresTarget *) target;
  guint column;

  pst_postgres_append_row (self->failure_rows, cells, self->failures.columns, PST_N_FAILURE_COLUMNS,
                           &column);
  return TRUE;
}

/* DELETE, unlike TRUNCATE, leaves readers the old rows until the commit. The lock keeps a second
 * replacement from adding its rows to this one's. */
static gboolean
postgres_replace (PstTarget *target, const PstTable *table, const PstReplacement *replacement,
                  GError **error)
{
  PostgresTarget *self = (PostgresTarget *) target;
  const PstTableShape *shape = &target->shapes[table->index];
  g_autofree char *removal = pst_write_replacing_delete (shape->name, replacement);
  g_autofree char *sql =
      g_strdup_printf ("LOCK %s IN SHARE ROW EXCLUSIVE MODE; %s", shape->name, removal);

  return !shape->exists
         || (begin (self, error) && pst_postgres_execute (self->connection, sql, error));
}

static gboolean
postgres_commit (PstTarget *target, GError **error)
{
  PostgresTarget *self = (PostgresTarget *) target;

  return begin (self, error) && send_failures (self, error)
         && pst_postgres_commit (self->connection, target, error);
}

/* Batches are large, because each COPY costs the server a millisecond whatever its size. */
const PstTargetClass pst_postgres_target_class = {
  .scheme = "postgresql",
  .kind = { "postgresql://HOST/DATABASE", PST_SQL_POSTGRES, .is_server = TRUE,
            .batch_size = 8 * PST_MIB, .needs_types = TRUE },
  .instance_size = sizeof (PostgresTarget),
  .commit_size = 64 * PST_MIB,
  .commit_age = 500 * G_TIME_SPAN_MILLISECOND,
  .connect = postgres_connect,
  .close = postgres_close,
  .read_positions = postgres_read_positions,
  .read_failures = postgres_read_failures,
  .read_table = postgres_read_table,
  .execute_ddl = postgres_execute_ddl,
  .query = postgres_query,
  .begin_writing = postgres_begin_writing,
  .encode_row = postgres_encode_row,
  .list_warnings = postgres_list_warnings,
  .replace = postgres_replace,
  .write_rows = postgres_write_rows,
  .write_failure = postgres_write_failure,
  .commit = postgres_commit,
};
