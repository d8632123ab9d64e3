/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "target/sqlite/sqlite-own-tables.h"
#include "target/sqlite/sqlite-statements.h"
#include "target/sqlite/sqlite-types.h"
#include "value/bounds.h"
#include "value/text.h"

typedef struct
{
  sqlite3_stmt *insert;
  PstSqliteColumn *columns;
} Table;

typedef struct
{
  PstTarget parent;
  char *path;
  sqlite3 *db; /* an empty one in memory, while there is no file */
  gboolean is_writable;
  Table *tables;
  sqlite3_stmt *insert_failure;
} SqliteTarget;

static gboolean
sqlite_connect (PstTarget *target, const char *location, GError **error)
{
  SqliteTarget *self = (SqliteTarget *) target;

  self->tables = g_new0 (Table, target->plan->tables->len);
  self->path = pst_target_resolve_path (target, location, error);
  if (!self->path || !pst_target_check_table_names (target->plan, error))
    return FALSE;
  /* Not read-only, which could not roll back what a crash has left. */
  self->db = pst_sqlite_open (
      g_file_test (self->path, G_FILE_TEST_EXISTS) ? self->path : ":memory:", SQLITE_OPEN_READWRITE,
      error);
  return self->db != NULL;
}

static gboolean
sqlite_read_table (PstTarget *target, PstTable *table, PstTableShape *shape, GError **error)
{
  SqliteTarget *self = (SqliteTarget *) target;
  Table *stored = &self->tables[table->index];

  g_free (stored->columns);
  stored->columns = g_new0 (PstSqliteColumn, table->columns->len);
  return pst_sqlite_read_types (self->db, target->plan, table, shape, stored->columns, error);
}

static gboolean
make_writable (SqliteTarget *self, GError **error)
{
  gint64 n_pages = 0;

  sqlite3_close (self->db);
  self->db = pst_sqlite_open (self->path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
  if (!self->db || !pst_sqlite_query_integer (self->db, "PRAGMA page_count", &n_pages, error))
    return FALSE;

  /* So that a new database can be queried while it loads. Failing that, it still loads. */
  if (n_pages == 0)
    pst_sqlite_execute (self->db, "PRAGMA journal_mode = WAL", NULL);
  return self->is_writable = TRUE;
}

static gboolean
begin (SqliteTarget *self, GError **error)
{
  return (self->is_writable || make_writable (self, error))
         && (!sqlite3_get_autocommit (self->db)
             || pst_sqlite_execute (self->db, "BEGIN IMMEDIATE", error));
}

static gboolean
sqlite_execute_ddl (PstTarget *target, const char *ddl, GError **error)
{
  SqliteTarget *self = (SqliteTarget *) target;

  return begin (self, error) && pst_sqlite_run_ddl (self->db, ddl, error)
         && pst_sqlite_execute (self->db, "COMMIT", error);
}

static gboolean
sqlite_query (PstTarget *target, const char *sql, PstSqlResult *result, GError **error)
{
  return pst_sqlite_run_query (((SqliteTarget *) target)->db, sql, result, error);
}

static gboolean
sqlite_begin_writing (PstTarget *target, const PstWriter *writer, GError **error)
{
  SqliteTarget *self = (SqliteTarget *) target;

  if (!begin (self, error)
      || !(self->insert_failure = pst_sqlite_open_own_tables (self->db, target, error)))
    return FALSE;
  for (guint i = 0; i < target->plan->tables->len && !writer->writes_no_rows; i++)
    {
      const PstTable *table = target->plan->tables->pdata[i];
      const char *name = pst_target_get_table_name (target->plan, table);
      g_autofree const char **columns = pst_target_list_columns (table);

      if (!pst_sqlite_create_table (self->db, name, columns, error)
          || !(self->tables[i].insert = pst_sqlite_prepare_insert (self->db, name, columns, error)))
        return FALSE;
    }
  return pst_sqlite_execute (self->db, "COMMIT", error);
}

static void
sqlite_close (PstTarget *target)
{
  SqliteTarget *self = (SqliteTarget *) target;

  for (guint i = 0; self->tables && i < target->plan->tables->len; i++)
    {
      sqlite3_finalize (self->tables[i].insert);
      g_free (self->tables[i].columns);
    }
  sqlite3_finalize (self->insert_failure);
  sqlite3_close (self->db);
  g_free (self->tables);
  g_free (self->path);
}

static gboolean
sqlite_read_positions (PstTarget *target, PstArena *arena, GArray *moves, GError **error)
{
  return pst_sqlite_read_positions (((SqliteTarget *) target)->db, target, arena, moves, error);
}

static gboolean
sqlite_read_failures (PstTarget *target, PstFailureRowFunc func, gpointer data, GError **error)
{
  return pst_sqlite_read_failures (((SqliteTarget *) target)->db, target, func, data, error);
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

static gboolean
sqlite_replace (PstTarget *target, const PstTable *table, const PstReplacement *replacement,
                GError **error)
{
  SqliteTarget *self = (SqliteTarget *) target;
  const PstTableShape *shape = &target->shapes[table->index];
  g_autofree char *sql = pst_write_replacing_delete (shape->name, replacement);
  gboolean exists = shape->exists || self->tables[table->index].insert;

  return begin (self, error) && (!exists || pst_sqlite_execute (self->db, sql, error));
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
sqlite_commit (PstTarget *target, GError **error)
{
  SqliteTarget *self = (SqliteTarget *) target;

  return begin (self, error) && pst_sqlite_commit (self->db, target, error);
}

const PstTargetClass pst_sqlite_target_class = {
  .scheme = "sqlite",
  .kind = { "sqlite:FILE", PST_SQL_SQLITE },
  .instance_size = sizeof (SqliteTarget),
  /* Short, because an open transaction keeps other writers out. */
  .commit_size = 16 * PST_MIB,
  .commit_age = 250 * G_TIME_SPAN_MILLISECOND,
  .connect = sqlite_connect,
  .close = sqlite_close,
  .read_positions = sqlite_read_positions,
  .read_failures = sqlite_read_failures,
  .read_table = sqlite_read_table,
  .execute_ddl = sqlite_execute_ddl,
  .query = sqlite_query,
  .begin_writing = sqlite_begin_writing,
  .encode_row = sqlite_encode_row,
  .replace = sqlite_replace,
  .write_rows = sqlite_write_rows,
  .write_failure = sqlite_write_failure,
  .commit = sqlite_commit,
};
