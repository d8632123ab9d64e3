/* SPDX-License-Identifier: MIT */
#include "target/postgres/postgres-own-tables.h"

#define DIVISION_BY_ZERO "22012"

static const char create_positions[] =
    "CREATE TABLE IF NOT EXISTS _penstock_positions ("
    "pipeline text NOT NULL, source text NOT NULL, part text NOT NULL, "
    "position bigint NOT NULL, finished boolean NOT NULL, part_version text, "
    "format_version integer NOT NULL, PRIMARY KEY (pipeline, source, part));";

static gboolean
find_own_tables (PGconn *connection, gboolean *exist, GError **error)
{
  g_autoptr (PGresult) found = pst_postgres_query (
      connection,
      "SELECT 1 WHERE (to_regclass ('_penstock_positions'), to_regclass ('_penstock_errors')) "
      "IS NOT NULL",
      NULL, error);

  *exist = found && PQntuples (found) > 0;
  return found != NULL;
}

static gboolean
create_own_tables (PGconn *connection, GError **error)
{
  g_autoptr (GString) sql = g_string_new (PST_POSTGRES_BEGIN_DDL);

  g_string_append_printf (sql, "%s CREATE TABLE IF NOT EXISTS _penstock_errors (",
                          create_positions);
  for (guint i = 0; i < PST_N_FAILURE_COLUMNS; i++)
    {
      g_autofree char *type = pst_postgres_system.write_type (pst_failure_column_get_type (i));

      g_string_append_printf (sql, "%s %s, ", pst_failure_columns[i], type);
    }
  g_string_append (sql, "PRIMARY KEY (id)); COMMIT");
  return pst_postgres_execute (connection, sql->str, error);
}

gboolean
pst_postgres_open_own_tables (PGconn *connection, const PstTarget *target, GError **error)
{
  g_autoptr (PGresult) version = NULL;
  gboolean exist;

  /* Even IF NOT EXISTS needs the right to create. */
  if (!find_own_tables (connection, &exist, error)
      || (!exist && !create_own_tables (connection, error)))
    return FALSE;
  version = pst_postgres_query (connection, "SELECT max (format_version) FROM _penstock_positions",
                                NULL, error);
  return version
         && pst_target_check_version (
             target, g_ascii_strtoll (PQgetvalue (version, 0, 0), NULL, 10), error);
}

gboolean
pst_postgres_read_positions (PGconn *connection, const PstTarget *target, PstArena *arena,
                             GArray *moves, GError **error)
{
  g_autofree char *sql =
      g_strdup_printf ("SELECT source, part, position, finished, part_version, pipeline "
                       "FROM _penstock_positions WHERE pipeline %s $1",
                       target->reads_others ? "<>" : "=");
  g_autoptr (PGresult) rows = NULL;
  gboolean exist;

  if (!find_own_tables (connection, &exist, error))
    return FALSE;
  if (!exist)
    return TRUE;
  rows = pst_postgres_query (connection, sql, (const char *[]){ target->plan->id, NULL }, error);
  for (int i = 0; rows && i < PQntuples (rows); i++)
    {
      PstMove move = {
        .source = pst_arena_strdup (arena, PQgetvalue (rows, i, 0)),
        .position.part = pst_arena_strdup (arena, PQgetvalue (rows, i, 1)),
        .position.to = g_ascii_strtoll (PQgetvalue (rows, i, 2), NULL, 10),
        .position.finished = *PQgetvalue (rows, i, 3) == 't',
        .position.version =
            PQgetisnull (rows, i, 4) ? NULL : pst_arena_strdup (arena, PQgetvalue (rows, i, 4)),
        .pipeline = target->reads_others ? pst_arena_strdup (arena, PQgetvalue (rows, i, 5)) : NULL,
      };

      g_array_append_val (moves, move);
    }
  return rows != NULL;
}

/* It outlasts commits, so the server sorts the failures only once. */
static char *
write_failures_cursor (void)
{
  GString *sql = g_string_new ("DECLARE failures SCROLL CURSOR WITH HOLD FOR SELECT ");

  for (guint i = 0; i < PST_N_FAILURE_COLUMNS; i++)
    {
      PstTypeKind kind = pst_failure_column_get_type (i)->kind;

      g_string_append_printf (sql, "%s%s%s%s", i ? ", " : "",
                              kind == PST_TYPE_VARBINARY ? "encode (" : "", pst_failure_columns[i],
                              kind == PST_TYPE_VARBINARY ? ", 'hex')" : "");
    }
  g_string_append (sql, " FROM _penstock_errors WHERE pipeline = $1 "
                        "ORDER BY failed_at, record_offset");
  return g_string_free (sql, FALSE);
}

/* Returns whether to go on. */
static gboolean
pass_on_failures (const PGresult *rows, PstTarget *target, PstFailureRowFunc func, gpointer data)
{
  PstValue cells[PST_N_FAILURE_COLUMNS];

  for (int row = 0; row < PQntuples (rows); row++)
    {
      for (int i = 0; i < PST_N_FAILURE_COLUMNS; i++)
        cells[i] =
            PQgetisnull (rows, row, i) ? pst_null () : pst_cstring (PQgetvalue (rows, row, i));
      cells[PST_FAILURE_FORMAT_VERSION] = pst_integer (
          g_ascii_strtoll (PQgetvalue (rows, row, PST_FAILURE_FORMAT_VERSION), NULL, 10));
      target->failure_cursor++;
      if (!func (cells, data))
        return FALSE;
    }
  if (PQntuples (rows) == 0)
    target->failure_reading = PST_FAILURES_ENDED;
  return PQntuples (rows) > 0;
}

static gboolean
declare_failures (PGconn *connection, PstTarget *target, GError **error)
{
  g_autofree char *sql = write_failures_cursor ();
  g_autoptr (PGresult) declared = NULL;
  gboolean exist;

  if (!find_own_tables (connection, &exist, error))
    return FALSE;
  target->failure_reading = exist ? PST_FAILURES_PAUSED : PST_FAILURES_ENDED;
  /* Enough to merge the sorted runs of millions of failures in one pass. */
  if (exist && pst_postgres_execute (connection, "SET work_mem = '16MB'", error))
    declared =
        pst_postgres_query (connection, sql, (const char *[]){ target->plan->id, NULL }, error);
  return !exist || declared;
}

gboolean
pst_postgres_read_failures (PGconn *connection, PstTarget *target, PstFailureRowFunc func,
                            gpointer data, GError **error)
{
  g_autofree char *move =
      g_strdup_printf ("MOVE ABSOLUTE %" G_GINT64_FORMAT " IN failures", target->failure_cursor);

  if (!(target->failure_reading == PST_FAILURES_UNREAD
            ? declare_failures (connection, target, error)
            : pst_postgres_execute (connection, move, error)))
    return FALSE;
  while (target->failure_reading != PST_FAILURES_ENDED)
    {
      g_autoptr (PGresult) rows =
          pst_postgres_query (connection, "FETCH 100 FROM failures", NULL, error);

      if (!rows || !pass_on_failures (rows, target, func, data))
        return rows != NULL;
    }
  return TRUE;
}

static void
append_key (PGconn *connection, GString *sql, const PstTarget *target, const PstMove *move)
{
  pst_postgres_append_literal (connection, sql, target->plan->id);
  pst_postgres_append_literal (connection, g_string_append (sql, ", "), move->source);
  pst_postgres_append_literal (connection, g_string_append (sql, ", "), move->position.part);
}

static void
append_state (PGconn *connection, GString *sql, const PstPosition *position)
{
  g_string_append_printf (sql, "%" G_GINT64_FORMAT ", %s, ", position->to,
                          position->finished ? "true" : "false");
  pst_postgres_append_literal (connection, sql, position->version);
  g_string_append_printf (sql, ", %d", PST_TARGET_FORMAT_VERSION);
}

/* It divides by zero, and so fails the transaction, unless it starts from the stored position. */
static void
append_move (PGconn *connection, GString *sql, const PstTarget *target, const PstMove *move)
{
  const PstPosition *position = &move->position;

  g_string_append (sql, "WITH moved AS (");
  if (position->from == PST_NO_POSITION)
    {
      append_key (connection, g_string_append (sql, "INSERT INTO _penstock_positions VALUES ("),
                  target, move);
      append_state (connection, g_string_append (sql, ", "), position);
      g_string_append (sql, ") ON CONFLICT DO NOTHING");
    }
  else
    {
      g_string_append (sql, position->to == PST_NO_POSITION
                                ? "DELETE FROM _penstock_positions"
                                : "UPDATE _penstock_positions "
                                  "SET (position, finished, part_version, format_version) = (");
      if (position->to != PST_NO_POSITION)
        append_state (connection, sql, position);
      g_string_append (sql, position->to != PST_NO_POSITION ? ")" : "");
      append_key (connection,
                  g_string_append (sql, " WHERE (pipeline, source, part, position) = ("), target,
                  move);
      g_string_append_printf (sql, ", %" G_GINT64_FORMAT ")", position->from);
    }
  g_string_append (sql, " RETURNING 1) SELECT 1 / count (*) FROM moved;");
}

/* The planner would rather scan all the failures, at each commit of a replay. */
static void
append_removal (PGconn *connection, GString *sql, const GPtrArray *ids)
{
  if (ids->len == 0)
    return;
  g_string_append (
      sql, "SET LOCAL enable_seqscan = off; DELETE FROM _penstock_errors WHERE id IN (NULL");
  for (guint i = 0; i < ids->len; i++)
    pst_postgres_append_literal (connection, g_string_append_c (sql, ','), ids->pdata[i]);
  g_string_append (sql, ");");
}

/* All in one message, so that a runner that freezes never holds a lock on a position. */
gboolean
pst_postgres_commit (PGconn *connection, const PstTarget *target, GError **error)
{
  g_autoptr (GString) sql = g_string_new (NULL);
  g_autoptr (PGresult) failed = NULL;
  guint n_succeeded = 0;
  PGresult *result;

  for (guint i = 0; i < target->moves->len; i++)
    append_move (connection, sql, target, target->moves->pdata[i]);
  append_removal (connection, sql, target->removed_failures);
  if (!PQsendQuery (connection, g_string_append (sql, "COMMIT")->str))
    return pst_postgres_fail (connection, NULL, error);

  while ((result = PQgetResult (connection)))
    if (!failed && !pst_postgres_has_succeeded (result))
      failed = result;
    else
      {
        n_succeeded += !failed;
        PQclear (result);
      }
  if (failed && n_succeeded < target->moves->len
      && pst_postgres_state_is (failed, DIVISION_BY_ZERO))
    return pst_target_fence (target, target->moves->pdata[n_succeeded], error);
  return !failed || pst_postgres_fail (connection, failed, error);
}
