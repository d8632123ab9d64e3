/* SPDX-License-Identifier: MIT */
#include "assist/cursor-place.h"

#include "language/json-walk.h"
#include "language/sql/lexer.h"

/* Whether what is typed at `offset`, which is in the token or at its end, is a comment's or a
 * string's. A name in double quotes may be a field's. */
static gboolean
is_sql_text (const char *text, PstSqlToken token, guint offset)
{
  if (token.kind == PST_SQL_INVALID)
    return text[token.start] != '"';
  if (token.kind == PST_SQL_COMMENT)
    return offset < token.end || text[token.start] == '-';
  return token.kind == PST_SQL_STRING && offset < token.end;
}

static PstCursorPlace
find_in_sql (const char *text, guint offset)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  const PstSnippet *snippet = pst_snippet_new (text, strlen (text), arena);
  PstSqlToken token = { 0 };
  guint line = offset;

  while (token.end < offset)
    token = pst_sql_lex (snippet, token.end, arena);
  while (line > 0 && text[line - 1] != '\n')
    line--;
  return (PstCursorPlace){ token.start < offset && is_sql_text (text, token, offset)
                               ? PST_PLACE_OTHER
                               : PST_PLACE_EXPRESSION,
                           line };
}

/* Of JMESPath or a native expression that starts at `at`. */
static gboolean
is_in_literal (const char *text, guint at, guint offset)
{
  char quote = 0;

  for (; at < offset; at++)
    if (!quote && (text[at] == '\'' || text[at] == '`'))
      quote = text[at];
    else if (text[at] == quote)
      quote = 0;
    else
      at += text[at] == '\\';
  return quote != 0;
}

static PstPlaceKind
classify_in_spec (const PstJsonWalk *walk)
{
  if (!pst_json_walk_is_in_value (walk))
    return pst_json_walk_is_under (walk, 1, "consumerProperties") ? PST_PLACE_OTHER : PST_PLACE_KEY;
  if (pst_json_walk_is_under (walk, 0, "dimensions dimension column fieldName")
      || (pst_json_walk_is_under (walk, 0, "name")
          && pst_json_walk_is_under (walk, 1, "dimensions")))
    return PST_PLACE_FIELD;
  return pst_json_walk_is_under (walk, 0, "expression") ? PST_PLACE_EXPRESSION : PST_PLACE_OTHER;
}

static PstPlaceKind
classify_in_lat (const PstJsonWalk *walk)
{
  if (!pst_json_walk_is_in_value (walk))
    return pst_json_walk_is_under (walk, 1, "columns tables topics file_groups") ? PST_PLACE_OTHER
                                                                                 : PST_PLACE_KEY;
  return pst_json_walk_is_under (walk, 1, "columns") || pst_json_walk_is_under (walk, 0, "filter")
             ? PST_PLACE_EXPRESSION
             : PST_PLACE_OTHER;
}

static PstCursorPlace
find_in_json (PstDialect dialect, const char *text, guint offset)
{
  PstJsonWalk walk;

  pst_json_walk_init (&walk, text);
  while (walk.token.end < offset && pst_json_walk_next (&walk))
    ;

  guint start = (guint) walk.token.start + 1;

  if (text[start - 1] != '"' || offset < start || offset >= walk.token.end + walk.token.unclosed
      || is_in_literal (text, start, offset))
    return (PstCursorPlace){ PST_PLACE_OTHER };
  return (PstCursorPlace){ dialect == PST_DIALECT_DRUID_SPEC ? classify_in_spec (&walk)
                                                             : classify_in_lat (&walk),
                           start };
}

PstCursorPlace
pst_find_cursor_place (PstDialect dialect, const char *text, guint offset)
{
  return pst_dialect_is_json (dialect) ? find_in_json (dialect, text, offset)
                                       : find_in_sql (text, offset);
}
