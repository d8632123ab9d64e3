/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/settings.h"

/* Druid's native ingestion specs: a batch task, or a supervisor. */

/* Whether the JSON, which may be unfinished, has the keys of one. */
gboolean pst_druid_spec_recognize (const char *text, gsize length);
/* By a spec's "type". */
gboolean pst_druid_is_supervisor (const char *type);
void pst_druid_spec_compile (PstBuilder *builder);
PstExpr *pst_druid_spec_parse_expression (PstBuilder *builder, const PstSnippet *snippet);

/* Ends with NULL. */
extern const PstKeySet *const pst_druid_spec_key_sets[];

typedef struct PstNative PstNative;

/* A function of the native expression language. */
typedef struct PstNativeFunction
{
  const char *name;
  const char *sql; /* the Druid SQL function that does its work */
  /* A letter for what each argument becomes; see convert() in functions.c. Those after `|` are
   * optional, and `*` repeats the last. */
  const char *takes;
  /* For one that differs from its SQL function; or NULL. */
  PstExpr *(*build) (PstNative *self, const char *sql, PstSpan span, GPtrArray *args);
  const char *help; /* where that of the SQL function would mislead */
} PstNativeFunction;

/* Ends with an entry that has no name. */
extern const PstNativeFunction pst_native_functions[];
