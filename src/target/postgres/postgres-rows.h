/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/type.h"

/* Rows in the text format of COPY. */

typedef struct
{
  const PstType *type; /* as it is stored */
  guint32 tick;        /* the nanoseconds that its times are a multiple of */
  int has_cut_time;    /* atomic */
} PstPostgresColumn;

/* On any thread. Returns NULL, or why PostgreSQL cannot hold the cell at `*column`. */
const char *pst_postgres_append_row (GString *out, const PstValue *cells,
                                     PstPostgresColumn *columns, guint n_columns, guint *column);
