/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/expr.h"

/* What a table is like, apart from any pipeline or connection. It lies in an arena. */

typedef enum
{
  PST_SCHEMA_DECLARED, /* by CREATE TABLE */
  PST_SCHEMA_STORED,   /* read from a target */
  PST_SCHEMA_PROPOSED, /* the target lacks the table, and would create it like this */
} PstSchemaOrigin;

typedef struct
{
  const char *name;
  const PstType *type;   /* NULL if it takes any value */
  const char *type_name; /* as the target spells it; NULL if it is only declared */
  gboolean not_null;
  const char *default_text;  /* in SQL, or NULL */
  const PstExpr *fallback;   /* the same, compiled, if it is declared */
  guint32 time_step;         /* its times are multiples of so many nanoseconds; or 0 */
  gboolean numeric_affinity; /* it turns text that looks like a number into one */
  guint32 max_length;    /* beyond which the target would cut a text short, in characters; or 0 */
  gboolean counts_bytes; /* in place of characters */
  const char *rounding_test; /* SQL that is true if the target would round the text `v`; or NULL */
  gboolean is_guessed;   /* a run took its type from a sample, so no value may be converted to it */
  gboolean is_generated; /* the target computes it, and takes no value */
  gboolean is_proposed;  /* the target lacks it */
} PstSchemaColumn;

typedef struct
{
  const char *name; /* as the pipeline qualifies it */
  PstSchemaOrigin origin;
  const char *sql_name;     /* as the target's SQL must spell it; or NULL */
  GPtrArray *columns;       /* of PstSchemaColumn */
  GPtrArray *key;           /* the names of the primary key's columns */
  const char *partitioning; /* in SQL, such as "RANGE (day)"; or NULL */
  gboolean lacks_namespace; /* the target also lacks the schema that would hold it */
} PstTableSchema;

PstTableSchema *pst_table_schema_new (const char *name, PstSchemaOrigin origin, PstArena *arena);
/* Copies the struct, but not what it points to. */
PstSchemaColumn *pst_table_schema_add_column (PstTableSchema *table, const PstSchemaColumn *column,
                                              PstArena *arena);
/* By its exact name; or NULL. */
PstSchemaColumn *pst_table_schema_find_column (const PstTableSchema *table, const char *name);

/* Whether the text of --schema is JSON, and so a target's saved schemas and not SQL. Takes NULL. */
gboolean pst_schema_is_saved (const char *text);
