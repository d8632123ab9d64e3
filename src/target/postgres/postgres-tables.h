/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/postgres/postgres-connection.h"
#include "target/postgres/postgres-rows.h"

typedef struct
{
  PstPostgresColumn *columns;
  guint n_columns;
  char *copy; /* the statement that loads it */
} PstPostgresTable;

void pst_postgres_table_clear (PstPostgresTable *stored);
/* `names` ends with NULL, and is as the table has them. */
void pst_postgres_table_set_copy (PstPostgresTable *stored, const char *table,
                                  const char *const *names);

/* Gives the table's columns the types that they have in the database, and fills the last two. */
gboolean pst_postgres_read_table (PGconn *connection, PstPlan *plan, PstTable *table,
                                  PstTableShape *shape, PstPostgresTable *stored, GError **error);
