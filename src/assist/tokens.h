/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/plan.h"

/* The tokens of a plan's text, without its comments, for edits that reach past one expression. */
typedef struct PstTokens PstTokens;

typedef struct
{
  PstSpan span;
  const char *name; /* if it is a word or a quoted name of SQL's */
} PstToken;

/* Indexes of tokens, both included. */
typedef struct
{
  int first;
  int last;
} PstTokenRange;

/* Borrows the plan, and reads its text only when first asked. */
PstTokens *pst_tokens_new (const PstPlan *plan);
void pst_tokens_free (PstTokens *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstTokens, pst_tokens_free)

/* An empty one beyond either end. */
PstToken pst_tokens_get (PstTokens *self, int index);
/* Whether it is written so, in any case. */
gboolean pst_tokens_is_at (PstTokens *self, int index, const char *word);
/* 1 for a bracket that opens, -1 for one that closes, and otherwise 0. */
int pst_tokens_count_bracket (PstTokens *self, int index);

/* The first that ends after `offset`. */
int pst_tokens_find (PstTokens *self, guint32 offset);
PstTokenRange pst_tokens_find_span (PstTokens *self, PstSpan span);
PstTokenRange pst_tokens_find_statement (PstTokens *self, guint32 offset);
/* Just past the range if the word is not in it. */
int pst_tokens_find_word (PstTokens *self, PstTokenRange range, const char *word);

/* What is between the brackets that declare a Druid statement's fields; an empty range if a
 * signature does that. */
PstTokenRange pst_tokens_find_declarations (PstTokens *self, PstTokenRange statement);
gboolean pst_tokens_is_declared (PstTokens *self, PstTokenRange declarations, const char *name);
