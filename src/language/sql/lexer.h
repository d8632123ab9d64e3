/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/builder.h"

typedef enum
{
  PST_SQL_END,
  PST_SQL_INVALID, /* `value` says what is wrong */
  PST_SQL_WORD,
  PST_SQL_QUOTED_NAME,
  PST_SQL_STRING,
  PST_SQL_NUMBER,
  PST_SQL_SYMBOL,
  PST_SQL_COMMENT,
} PstSqlTokenKind;

typedef struct
{
  PstSqlTokenKind kind;
  guint32 start; /* in the snippet */
  guint32 end;
  PstValue value;           /* its text, without quotes or escapes and ending with a NUL */
  const PstSnippet *string; /* of a string */
} PstSqlToken;

/* A whole script, with the comments of the dialect that it is in. */
const PstSnippet *pst_sql_snippet_new (const char *text, gsize length, PstArena *arena);

/* The first token at or after `offset`. It lies in `arena`. */
PstSqlToken pst_sql_lex (const PstSnippet *snippet, gsize offset, PstArena *arena);
