/* SPDX-License-Identifier: MIT */
#include <math.h>

#include "target/sqlite/sqlite-cell.h"
#include "target/sqlite/sqlite-database.h"

/* Returns a query that stands on a row with the type and the value that a column of that
 * declaration stored. */
static sqlite3_stmt *
store (sqlite3 *db, const char *declaration, const GString *cell)
{
  g_autofree char *create =
      g_strdup_printf ("DROP TABLE IF EXISTS t; CREATE TABLE t (v %s)", declaration);
  g_autoptr (sqlite3_stmt) insert = NULL;
  const char *cursor = cell->str;
  sqlite3_stmt *query;

  g_assert_true (pst_sqlite_execute (db, create, NULL));
  insert = pst_sqlite_prepare (db, "INSERT INTO t VALUES (?)", NULL);
  g_assert_cmpint (pst_sqlite_cell_bind (insert, 1, &cursor), ==, SQLITE_OK);
  g_assert_true (cursor == cell->str + cell->len);
  g_assert_cmpint (sqlite3_step (insert), ==, SQLITE_DONE);

  query = pst_sqlite_prepare (db, "SELECT typeof (v), v FROM t", NULL);
  g_assert_cmpint (sqlite3_step (query), ==, SQLITE_ROW);
  return query;
}

static PstValue
decimal (const char *text)
{
  return pst_decimal (text, strlen (text));
}

static void
test_storage (void)
{
  const struct
  {
    PstValue value;
    const char *type;
    const char *text;
  } cases[] = {
    { pst_null (), "null", NULL },
    { pst_boolean (TRUE), "integer", "1" },
    { pst_integer (G_MININT64), "integer", "-9223372036854775808" },
    { decimal ("19.90"), "real", "19.9" },
    { decimal ("0.0"), "real", "0.0" },
    { decimal ("1e300"), "real", "1.0e+300" },
    { decimal ("1e400"), "text", "1e400" },
    { decimal ("1e-400"), "text", "1e-400" },
    { decimal ("1.2345e-323"), "text", "1.2345e-323" },
    { decimal ("0.10000000000000001"), "text", "0.10000000000000001" },
    { decimal ("18446744073709552000"), "text", "18446744073709552000" },
    { decimal ("1234567890123456800.0"), "integer", "1234567890123456800" },
    { pst_double (NAN), "text", "NaN" },
    { { .kind = PST_DOUBLE, .flags = PST_VALUE_SINGLE, .real = 0.1F }, "real", "0.1" },
    { pst_cstring (""), "text", "" },
    { pst_cstring ("007"), "text", "007" },
    { pst_bytes ("ab", 2), "blob", "ab" },
    { pst_timestamp (0, 1), "text", "1970-01-01T00:00:00.000000001Z" },
    { pst_array ((PstValue[]){ decimal ("1.50"), pst_null () }, 2), "text", "[1.50,null]" },
  };
  g_autoptr (sqlite3) db = pst_sqlite_open (":memory:", SQLITE_OPEN_READWRITE, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) cell = g_string_new (NULL);
      g_autoptr (sqlite3_stmt) stored = NULL;

      g_assert_true (pst_sqlite_cell_pack (cell, cases[i].value, (PstSqliteColumn){ 0 }));
      stored = store (db, "", cell);
      g_assert_cmpstr ((const char *) sqlite3_column_text (stored, 1), ==, cases[i].text);
      g_assert_cmpstr ((const char *) sqlite3_column_text (stored, 0), ==, cases[i].type);
    }
}

/* SQLite itself is the oracle: text is refused exactly when a NUMERIC column would convert it. */
static void
test_numeric_affinity (void)
{
  static const char alphabet[] = "0019..eE+- \tx";
  g_autoptr (sqlite3) db = pst_sqlite_open (":memory:", SQLITE_OPEN_READWRITE, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < 3000; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GString) cell = g_string_new (NULL);
      g_autoptr (sqlite3_stmt) stored = NULL;
      gboolean accepted;

      for (int n = g_rand_int_range (random, 0, 6); n > 0; n--)
        g_string_append_c (text, alphabet[g_rand_int_range (random, 0, sizeof alphabet - 1)]);
      accepted = pst_sqlite_cell_pack (cell, pst_cstring (text->str),
                                       (PstSqliteColumn){ .reads_numbers = TRUE });
      stored = store (db, "NUMERIC", cell);
      if (accepted != (sqlite3_column_type (stored, 1) == SQLITE_TEXT))
        g_test_fail_printf ("“%s” was %s", text->str, accepted ? "changed" : "refused needlessly");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sqlite-cell/storage", test_storage);
  g_test_add_func ("/sqlite-cell/numeric-affinity", test_numeric_affinity);
  return g_test_run ();
}
