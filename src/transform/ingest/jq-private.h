/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/decoder.h"
#include "transform/ingest/query.h"

/* A jq program gives any number of values for one. */

typedef struct PstJq PstJq;

typedef struct
{
  PstCall *call;
  /* What the program has thrown, which `?` and `try` catch; or NULL. */
  const char *error;
} PstJqRun;

typedef struct
{
  const char *name;
  guint n_arguments;
  guint takes; /* PST_TAKES bits of its input; or 0 */
  /* It is called for each value of its argument, which is otherwise null. */
  PstValue (*run) (PstJqRun *run, PstValue input, PstValue argument, const PstJq *node);
  const char *definition; /* in place of `run`, with `f` for its argument */
} PstJqBuiltin;

typedef enum
{
  PST_JQ_INPUT,
  PST_JQ_LITERAL,
  PST_JQ_EMPTY,
  PST_JQ_DESCEND,
  PST_JQ_EACH, /* of the first operand */
  PST_JQ_PIPE,
  PST_JQ_BOTH,
  PST_JQ_OTHERWISE,
  PST_JQ_IF,
  PST_JQ_TRY,
  PST_JQ_COLLECT,
  PST_JQ_OPERATOR, /* `builtin`, on each pair of its operands' values */
  PST_JQ_CALL,
} PstJqKind;

struct PstJq
{
  PstJqKind kind;
  PstJq *operands[3];
  PstValue value;
  const PstJqBuiltin *builtin;
  gconstpointer regex;
  gboolean is_lenient; /* a step that a `?` follows */
  guint depth;
};

/* An operator by its symbol, or a function. NULL if there is none. */
const PstJqBuiltin *pst_jq_find_builtin (PstValue name, guint n_arguments);

/* Throws that `what` cannot take the value. Returns null. */
PstValue pst_jq_throw (PstJqRun *run, const char *what, PstValue value);

#define PST_JQ_NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* Gives a query that is left to Druid another fault, if it calls a function that Druid lacks. */
void pst_jq_find_lacking (PstQuery *query, const char *text, PstArena *arena);
