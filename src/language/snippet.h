/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/span.h"
#include "value/value.h"

typedef enum
{
  PST_QUOTING_NONE,
  PST_QUOTING_JSON,
  PST_QUOTING_SQL,
} PstQuoting;

/* A text to parse, which knows where each of its bytes stands in the pipeline's file: the whole
 * file, or the contents of a string in another snippet, with the escapes undone. */
typedef struct PstSnippet
{
  const char *text; /* ends with a NUL, and may hold others */
  gsize length;
  const struct PstSnippet *parent;
  PstQuoting quoting;     /* how the parent spells it */
  gsize start;            /* in the parent */
  const guint32 *offsets; /* in the parent, of each byte and the end; NULL if nothing is escaped */
  gboolean foreign; /* it is of another file, so all its places are the start of the pipeline's */
  gboolean nests_comments; /* in SQL, each opener within a comment needs a closer of its own */
} PstSnippet;

const PstSnippet *pst_snippet_new (const char *text, gsize length, PstArena *arena);
/* `string` is what the parent's bytes from `start` to `end`, within the quotes, stand for. */
const PstSnippet *pst_snippet_new_quoted (const PstSnippet *parent, gsize start, gsize end,
                                          PstQuoting quoting, PstValue string, PstArena *arena);

/* The place in the file of these bytes of the snippet. */
PstSpan pst_snippet_span (const PstSnippet *snippet, gsize start, gsize end);
/* What to write in the file for the snippet to hold `text`. */
char *pst_snippet_escape (const PstSnippet *snippet, const char *text);
/* What stands between the quotes of a JSON string. */
char *pst_escape_for_json (const char *text);
