/* SPDX-License-Identifier: MIT */
#include "target/sqlite/sqlite-statements.h"

#include <glib/gi18n.h>

#include "target/target-private.h"
#include "value/bounds.h"
#include "value/text.h"

#define STEPS_BETWEEN_LOOKS_AT_CLOCK 10000

static int
authorize_query (void *data, int action, const char *a, const char *b, const char *c, const char *d)
{
  gboolean reads = action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION
                   || action == SQLITE_RECURSIVE;

  return reads ? SQLITE_OK : SQLITE_DENY;
}

static int
authorize_ddl (void *data, int action, const char *table, const char *b, const char *c,
               const char *d)
{
  switch (action)
    {
    case SQLITE_CREATE_TABLE:
    case SQLITE_CREATE_INDEX:
    case SQLITE_CREATE_VIEW:
    case SQLITE_ALTER_TABLE:
    case SQLITE_REINDEX:
      return SQLITE_OK;
    case SQLITE_INSERT:
    case SQLITE_UPDATE:
      return g_str_has_prefix (table, "sqlite_") ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_PRAGMA: /* with which ALTER TABLE checks the rows */
      return g_str_equal (table, "quick_check") ? SQLITE_OK : SQLITE_DENY;
    default:
      return authorize_query (data, action, table, b, c, d);
    }
}

gboolean
pst_sqlite_run_ddl (sqlite3 *db, const char *ddl, GError **error)
{
  int code;

  sqlite3_set_authorizer (db, authorize_ddl, NULL);
  code = sqlite3_exec (db, ddl, NULL, NULL, NULL);
  if (code == SQLITE_AUTH)
    pst_target_fail (error, PST_TARGET_ERROR_FAILED,
                     _ ("The DDL may only create tables, indexes and views, and alter tables"));
  else if (code != SQLITE_OK)
    pst_sqlite_fail (db, error);
  sqlite3_set_authorizer (db, NULL, NULL);
  return code == SQLITE_OK;
}

static int
is_late (void *deadline)
{
  return g_get_monotonic_time () > *(const gint64 *) deadline;
}

static char *
dup_cell (sqlite3_stmt *query, int column)
{
  PstValue value = pst_sqlite_get_value (query, column);

  if (value.kind == PST_STRING)
    return g_utf8_make_valid (value.text, value.length);
  return value.kind == PST_NULL ? NULL : pst_value_to_text (value);
}

static int
fetch_rows (sqlite3_stmt *query, PstSqlResult *result)
{
  int code;

  result->n_columns = (guint) sqlite3_column_count (query);
  for (guint i = 0; i < result->n_columns; i++)
    pst_sql_result_add (result, g_utf8_make_valid (sqlite3_column_name (query, (int) i), -1));
  while ((code = sqlite3_step (query)) == SQLITE_ROW && pst_sql_result_has_room (result))
    for (guint i = 0; i < result->n_columns; i++)
      pst_sql_result_add (result, dup_cell (query, (int) i));
  return code == SQLITE_ROW || code == SQLITE_DONE ? SQLITE_OK : code;
}

static gboolean
run_query (sqlite3 *db, const char *sql, PstSqlResult *result, GError **error)
{
  g_autoptr (sqlite3_stmt) query = NULL;
  g_autoptr (sqlite3_stmt) second = NULL;
  int code = sqlite3_prepare_v2 (db, sql, -1, &query, &sql);

  if (code == SQLITE_OK)
    code = sqlite3_prepare_v2 (db, sql, -1, &second, NULL);
  if (code == SQLITE_AUTH
      || (code == SQLITE_OK && (!query || second || !sqlite3_stmt_readonly (query))))
    return pst_target_fail (error, PST_TARGET_ERROR_FAILED,
                            _ ("A query must be one statement that only reads"));
  if (code == SQLITE_OK)
    code = fetch_rows (query, result);
  if (code == SQLITE_INTERRUPT)
    return pst_target_fail (error, PST_TARGET_ERROR_FAILED,
                            _ ("The query exceeded the limit of %d seconds"), PST_QUERY_SECONDS);
  return code == SQLITE_OK
         || pst_target_fail (error, PST_TARGET_ERROR_FAILED, "%s", sqlite3_errmsg (db));
}

gboolean
pst_sqlite_run_query (sqlite3 *db, const char *sql, PstSqlResult *result, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + PST_QUERY_SECONDS * G_TIME_SPAN_SECOND;
  int longest = sqlite3_limit (db, SQLITE_LIMIT_LENGTH, 2 * PST_MAX_RECORD_SIZE);
  gboolean answered;

  sqlite3_set_authorizer (db, authorize_query, NULL);
  sqlite3_progress_handler (db, STEPS_BETWEEN_LOOKS_AT_CLOCK, is_late, &deadline);
  answered = run_query (db, sql, result, error);
  sqlite3_progress_handler (db, 0, NULL, NULL);
  sqlite3_set_authorizer (db, NULL, NULL);
  sqlite3_limit (db, SQLITE_LIMIT_LENGTH, longest);
  return answered;
}
