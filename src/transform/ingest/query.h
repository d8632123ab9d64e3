/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/call.h"

/* The two languages of a flattenSpec, as the libraries inside Druid have them: JsonPath 2.9 and
 * jackson-jq 0.0.10. */

typedef struct
{
  const PstFunction *function; /* NULL if the text cannot be run */
  gconstpointer compiled;      /* for a call of that */
  PstValue key;   /* its argument is this member of the record; or if null the record itself */
  PstValue steps; /* if it is a plain path: a key, an index, or null for each item; or else null */
  /* Where a test asks whether a member exists, which Druid always affirms; or NULL. */
  const char *vain_test_end;

  /* Why it cannot be run. */
  const char *fault;   /* the place in the text */
  gboolean is_vendors; /* Druid has what stands there */
  gboolean is_at_call;
  const char *lacking; /* a function that Druid does not have, as in "round/0"; or NULL */
} PstQuery;

/* The `value` of a call of these is the query's text. */
extern const PstFunction pst_path_function, pst_jq_function;

/* All that they make lies in `arena`. */
PstQuery pst_json_path_compile (const char *text, PstArena *arena);
PstQuery pst_jq_compile (const char *text, PstArena *arena);

/* What both parsers read with. After a fault, they are at the end of the text. */
typedef struct
{
  const char *at;
  PstArena *arena;
  PstQuery query;
  guint depth;
} PstQueryScanner;

/* Both return NULL. */
gpointer pst_query_fail (PstQueryScanner *self);
gpointer pst_query_leave_to_vendor (PstQueryScanner *self);
/* These pass over spaces. A word is not taken from the start of a longer one. */
char pst_query_peek (PstQueryScanner *self);
gboolean pst_query_accept (PstQueryScanner *self, const char *symbol);
void pst_query_expect (PstQueryScanner *self, const char *symbol);
/* Null if none stands here. */
PstValue pst_query_read_number (PstQueryScanner *self);
/* After a backslash. */
void pst_query_read_escape (PstQueryScanner *self, GString *out);

/* Fails the record where the library throws, which ends Druid's whole task. Returns null. */
PstValue pst_call_fail_task (PstCall *call, PstValue value, const char *reason);
