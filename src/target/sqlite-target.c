/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "target/failure-row.h"
#include "target/sqlite-database.h"
#include "target/sqlite-types.h"
#include "target/target-private.h"
#include "value/bounds.h"
#include "value/datetime.h"
#include "value/text.h"

static const char create_positions[] =
    "CREATE TABLE IF NOT EXISTS _penstock_positions ("
    "pipeline TEXT NOT NULL, source TEXT NOT NULL, part TEXT NOT NULL, "
    "position INTEGER NOT NULL, finished INTEGER NOT NULL, part_version TEXT, "
    "format_version INTEGER NOT NULL, PRIMARY KEY (pipeline, source, part))";

typedef struct
{
  sqlite3_stmt *insert;
  PstSqliteColumn *columns;
} Table;

typedef struct
{
  PstTarget parent;
  char *path;
  sqlite3 *db;
  Table *tables;
  sqlite3_stmt *insert_failure;
} SqliteTarget;

static gboolean
sqlite_read_types (const char *location, PstPlan *plan, GError **error)
{
  g_autofree char *path = pst_target_resolve_path (location);
  g_autoptr (sqlite3) db = NULL;

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;
  db = pst_sqlite_open (path, SQLITE_OPEN_READONLY, error);
  if (!db)
    return FALSE;

  for (guint i = 0; i < plan->tables->len; i++)
    if (!pst_sqlite_read_types (db, plan, plan->tables->pdata[i], NULL, error))
      return FALSE;
  return TRUE;
}

static gboolean
open_table (SqliteTarget *self, PstTable *table, GError **error)
{
  PstPlan *plan = self->parent.plan;
  Table *stored = &self->tables[table->index];
  const char *name = pst_target_get_table_name (plan, table);
  g_autofree const char **columns = pst_target_list_columns (table);

  stored->columns = g_new0 (PstSqliteColumn, table->columns->len);
  if (!pst_sqlite_read_types (self->db, plan, table, stored->columns, error)
      || !pst_sqlite_create_table (self->db, name, columns, error))
    return FALSE;
  stored->insert = pst_sqlite_prepare_insert (self->db, name, columns, error);
  return stored->insert != NULL;
}

static gboolean
open_own_tables (SqliteTarget *self, GError **error)
{
  gint64 version = 0;

  if (!pst_sqlite_execute (self->db, create_positions, error)
      || !pst_sqlite_query_integer (
          self->db, "SELECT max (format_version) FROM _penstock_positions", &version, error)
      || !pst_target_check_version (&self->parent, version, error)
      || !pst_sqlite_create_table (self->db, PST_FAILURES_TABLE, pst_failure_columns, error))
    return FALSE;
  self->insert_failure =
      pst_sqlite_prepare_insert (self->db, PST_FAILURES_TABLE, pst_failure_columns, error);
  return self->insert_failure != NULL;
}

static gboolean
begin (SqliteTarget *self, GError **error)
{
  return !sqlite3_get_autocommit (self->db)
         || pst_sqlite_execute (self->db, "BEGIN IMMEDIATE", error);
}

static gboolean
sqlite_open (PstTarget *target, const char *location, GError **error)
{
  SqliteTarget *self = (SqliteTarget *) target;
  const GPtrArray *tables = target->plan->tables;
  gint64 n_pages = 0;

  self->path = pst_target_resolve_path (location);
  self->tables = g_new0 (Table, tables->len);
  target->name = g_strconcat ("sqlite:", self->path, NULL);
  if (!pst_target_check_table_names (target->plan, error))
    return FALSE;
  self->db = pst_sqlite_open (self->path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
  if (!self->db || !pst_sqlite_query_integer (self->db, "PRAGMA page_count", &n_pages, error))
    return FALSE;

  /* So that a new database can be queried while it loads. Failing that, it still loads. */
  if (n_pages == 0)
    pst_sqlite_execute (self->db, "PRAGMA journal_mode = WAL", NULL);

  if (!begin (self, error) || !open_own_tables (self, error))
    return FALSE;
  for (guint i = 0; i < tables->len; i++)
    if (!open_table (self, tables->pdata[i], error))
      return FALSE;
  return pst_sqlite_execute (self->db, "COMMIT", error);
}

static void
sqlite_close (PstTarget *target)
{
  SqliteTarget *self = (SqliteTarget *) target;

  for (guint i = 0; i < target->plan->tables->len; i++)
    {
      sqlite3_finalize (self->tables[i].insert);
      g_free (self->tables[i].columns);
    }
  sqlite3_finalize (self->insert_failure);
  sqlite3_close (self->db);
  g_free (self->tables);
  g_free (self->path);
}

static char *
sqlite_explain_starting_over (const PstTarget *target)
{
  const SqliteTarget *self = (const SqliteTarget *) target;

  return g_strdup_printf (_ ("To start over, choose another target, or delete this pipeline’s rows "
                             "from its tables and from _penstock_positions in %s."),
                          self->path);
}

/* Prepares `sql` with the pipeline as ?1 and the source as ?2. */
static sqlite3_stmt *
prepare_for_source (SqliteTarget *self, const char *sql, const char *source, GError **error)
{
  sqlite3_stmt *statement = pst_sqlite_prepare (self->db, sql, error);

  if (statement)
    {
      sqlite3_bind_text (statement, 1, self->parent.plan->id, -1, SQLITE_STATIC);
      sqlite3_bind_text (statement, 2, source, -1, SQLITE_STATIC);
    }
  return statement;
}

static gboolean
sqlite_read_positions (PstTarget *target, const char *source, PstArena *arena, GArray *positions,
                       GError **error)
{
  static const char sql[] = "SELECT part, position, finished, part_version "
                            "FROM _penstock_positions WHERE pipeline = ?1 AND source = ?2";
  SqliteTarget *self = (SqliteTarget *) target;
  g_autoptr (sqlite3_stmt) query = prepare_for_source (self, sql, source, error);
  int result;

  if (!query)
    return FALSE;
  while ((result = sqlite3_step (query)) == SQLITE_ROW)
    {
      PstPosition position = {
        .part = pst_arena_strdup (arena, (const char *) sqlite3_column_text (query, 0)),
        .to = sqlite3_column_int64 (query, 1),
        .finished = sqlite3_column_int (query, 2),
        .version = pst_arena_strdup (arena, (const char *) sqlite3_column_text (query, 3)),
      };

      g_array_append_val (positions, position);
    }
  return result == SQLITE_DONE || pst_sqlite_fail (self->db, error);
}

static char *
sqlite_encode_row (const PstTarget *target, const PstTable *table, const PstValue *cells,
                   GString *out, guint *column)
{
  const Table *stored = &((const SqliteTarget *) target)->tables[table->index];

  for (guint i = 0; i < table->columns->len; i++)
    if (!pst_sqlite_cell_pack (out, cells[i], stored->columns[i]))
      {
        g_autofree char *value = pst_value_describe (cells[i]);

        *column = i;
        return g_strdup_printf (_ ("SQLite would change %s to suit the column’s numeric affinity; "
                                   "a TEXT column, or one with no type, would keep it"),
                                value);
      }
  return NULL;
}

/* Returns SQLITE_DONE, or the code of the failure. */
static int
insert_rows (sqlite3_stmt *insert, const char *cursor, guint n_rows)
{
  int n_columns = sqlite3_bind_parameter_count (insert);
  int result = SQLITE_DONE;

  for (guint row = 0; row < n_rows && result == SQLITE_DONE; row++)
    {
      result = SQLITE_OK;
      for (int i = 1; i <= n_columns && result == SQLITE_OK; i++)
        result = pst_sqlite_cell_bind (insert, i, &cursor);
      if (result == SQLITE_OK)
        result = sqlite3_step (insert);
      sqlite3_reset (insert);
    }
  return result;
}

/* Whether the row is at fault, not the database, and the transaction has survived it. */
static gboolean
is_refusal (SqliteTarget *self, int result)
{
  return (result == SQLITE_CONSTRAINT || result == SQLITE_MISMATCH || result == SQLITE_TOOBIG)
         && !sqlite3_get_autocommit (self->db);
}

/* Inserts all the rows, or on a refusal none of them: `*refusal` then says why. */
static gboolean
try_rows (SqliteTarget *self, sqlite3_stmt *insert, const char *encoded, guint n_rows,
          char **refusal, GError **error)
{
  int result;

  if (!pst_sqlite_execute (self->db, "SAVEPOINT attempt", error))
    return FALSE;
  result = insert_rows (insert, encoded, n_rows);
  if (result == SQLITE_DONE)
    return pst_sqlite_execute (self->db, "RELEASE attempt", error);
  if (!is_refusal (self, result))
    return pst_sqlite_fail (self->db, error);

  *refusal = g_strdup (sqlite3_errmsg (self->db));
  return pst_sqlite_execute (self->db, "ROLLBACK TO attempt; RELEASE attempt", error);
}

/* Refusals are rare and savepoints are slow, so records go in one by one only after a refusal. */
static gboolean
write_table (SqliteTarget *self, PstLoad *load, const PstTable *table, GError **error)
{
  const PstTableLoad *rows = &load->tables[table->index];
  sqlite3_stmt *insert = self->tables[table->index].insert;
  g_autofree char *any_refusal = NULL;

  if (!try_rows (self, insert, rows->encoded->str, (guint) rows->counts.rows, &any_refusal, error))
    return FALSE;

  for (guint i = 0; any_refusal && i < rows->groups->len; i++)
    {
      const PstRowGroup *group = &g_array_index (rows->groups, PstRowGroup, i);
      g_autofree char *refusal = NULL;

      if (!try_rows (self, insert, rows->encoded->str + group->start, group->n_rows, &refusal,
                     error))
        return FALSE;
      if (refusal && !pst_target_refuse (load, table, group, refusal, error))
        return FALSE;
    }
  return TRUE;
}

/* Timestamps are stored as ISO 8601 text, which sorts as they do. */
static void
append_bound (sqlite3_str *sql, const char *column, const char *comparison, gint64 millis)
{
  char text[PST_TIME_TEXT_SIZE];

  if (millis / 1000 < PST_MIN_SECONDS || millis / 1000 > PST_MAX_SECONDS)
    return;
  pst_time_format_iso (pst_timestamp_from_millis (millis), text);
  sqlite3_str_appendf (sql, " AND \"%w\" %s %Q", column, comparison, text);
}

static gboolean
sqlite_replace (PstTarget *target, const PstTable *table, GError **error)
{
  SqliteTarget *self = (SqliteTarget *) target;
  const PstReplacement *replacement = table->replacement;
  sqlite3_str *sql = sqlite3_str_new (self->db);

  sqlite3_str_appendf (sql, "DELETE FROM \"%w\" WHERE %d",
                       pst_target_get_table_name (target->plan, table), !replacement->column);
  for (guint i = 0; i < replacement->n_ranges; i++)
    {
      sqlite3_str_appendall (sql, " OR 1");
      append_bound (sql, replacement->column, ">=", replacement->ranges[i].start);
      append_bound (sql, replacement->column, "<", replacement->ranges[i].end);
    }

  gboolean deleted =
      begin (self, error) && pst_sqlite_execute (self->db, sqlite3_str_value (sql), error);

  sqlite3_free (sqlite3_str_finish (sql));
  return deleted;
}

static gboolean
sqlite_write_rows (PstTarget *target, PstLoad *load, GError **error)
{
  SqliteTarget *self = (SqliteTarget *) target;

  if (!begin (self, error))
    return FALSE;
  for (guint i = 0; i < load->n_tables; i++)
    if (load->tables[i].counts.rows > 0
        && !write_table (self, load, target->plan->tables->pdata[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
sqlite_write_failure (PstTarget *target, const PstValue *cells, GError **error)
{
  SqliteTarget *self = (SqliteTarget *) target;
  g_autoptr (GString) row = g_string_new (NULL);

  for (guint i = 0; i < PST_N_FAILURE_COLUMNS; i++)
    pst_sqlite_cell_pack (row, cells[i], (PstSqliteColumn){ 0 });
  return insert_rows (self->insert_failure, row->str, 1) == SQLITE_DONE
         || pst_sqlite_fail (self->db, error);
}

static gboolean
check_move (SqliteTarget *self, const PstMove *move, GError **error)
{
  static const char sql[] = "SELECT position FROM _penstock_positions "
                            "WHERE pipeline = ?1 AND source = ?2 AND part = ?3";
  g_autoptr (sqlite3_stmt) query = prepare_for_source (self, sql, move->source, error);

  if (!query)
    return FALSE;
  sqlite3_bind_text (query, 3, move->position.part, -1, SQLITE_STATIC);
  switch (sqlite3_step (query))
    {
    case SQLITE_ROW:
      return pst_target_check_move (&self->parent, move, sqlite3_column_int64 (query, 0), error);
    case SQLITE_DONE:
      return pst_target_check_move (&self->parent, move, PST_NO_POSITION, error);
    default:
      return pst_sqlite_fail (self->db, error);
    }
}

static gboolean
store_move (SqliteTarget *self, const PstMove *move, GError **error)
{
  static const char sql[] = "REPLACE INTO _penstock_positions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";
  g_autoptr (sqlite3_stmt) store = prepare_for_source (self, sql, move->source, error);

  if (!store)
    return FALSE;
  sqlite3_bind_text (store, 3, move->position.part, -1, SQLITE_STATIC);
  sqlite3_bind_int64 (store, 4, move->position.to);
  sqlite3_bind_int (store, 5, move->position.finished);
  sqlite3_bind_text (store, 6, move->position.version, -1, SQLITE_STATIC);
  sqlite3_bind_int (store, 7, PST_TARGET_FORMAT_VERSION);
  return sqlite3_step (store) == SQLITE_DONE || pst_sqlite_fail (self->db, error);
}

static gboolean
sqlite_commit (PstTarget *target, const GPtrArray *moves, GError **error)
{
  SqliteTarget *self = (SqliteTarget *) target;

  for (guint i = 0; i < moves->len; i++)
    if (!check_move (self, moves->pdata[i], error) || !store_move (self, moves->pdata[i], error))
      return FALSE;
  return pst_sqlite_execute (self->db, "COMMIT", error);
}

const PstTargetClass pst_sqlite_target_class = {
  .scheme = "sqlite",
  .usage = "sqlite:FILE",
  .instance_size = sizeof (SqliteTarget),
  /* Short, because an open transaction keeps other writers out. */
  .commit_size = 16 * PST_MIB,
  .commit_age = 250 * G_TIME_SPAN_MILLISECOND,
  .read_types = sqlite_read_types,
  .open = sqlite_open,
  .close = sqlite_close,
  .explain_starting_over = sqlite_explain_starting_over,
  .read_positions = sqlite_read_positions,
  .encode_row = sqlite_encode_row,
  .replace = sqlite_replace,
  .write_rows = sqlite_write_rows,
  .write_failure = sqlite_write_failure,
  .commit = sqlite_commit,
};
