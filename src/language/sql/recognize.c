/* SPDX-License-Identifier: MIT */
/* Tells a script from JSON, and Druid's from Ocient's, by its first words. */

#include "language/sql/ocient.h"
#include "language/sql/sql.h"

static PstSqlToken
find_token (const PstSnippet *snippet, gsize offset, PstArena *arena, gboolean *has_line_comment)
{
  PstSqlToken token = { .end = (guint32) offset };

  while ((token = pst_sql_lex (snippet, token.end, arena)).kind == PST_SQL_COMMENT)
    *has_line_comment |= snippet->text[token.start] == '-';
  return token;
}

static gboolean
starts_as_ocient (PstSnippet snippet, PstArena *arena)
{
  PstSqlToken tokens[4] = { 0 };

  snippet.nests_comments = TRUE;
  for (guint i = 0; i < 3; i++)
    tokens[i] = find_token (&snippet, i > 0 ? tokens[i - 1].end : 0, arena, &(gboolean){ FALSE });
  return pst_sql_token_is_among (tokens, "CREATE PREVIEW START " PST_OCIENT_IDLE_STATEMENTS)
         || (pst_sql_token_is (tokens, "SET SCHEMA") && !pst_sql_token_is (tokens + 2, "="));
}

static gboolean
starts_as_druid (const PstSnippet *snippet, PstArena *arena)
{
  PstSqlToken token = find_token (snippet, 0, arena, &(gboolean){ FALSE });

  return pst_sql_token_is_among (&token, "SET INSERT REPLACE WITH SELECT")
         && !starts_as_ocient (*snippet, arena);
}

const PstSnippet *
pst_sql_snippet_new (const char *text, gsize length, PstArena *arena)
{
  PstSnippet snippet = { text, length };

  snippet.nests_comments = !starts_as_druid (&snippet, arena);
  return pst_arena_memdup (arena, &snippet, sizeof snippet);
}

gboolean
pst_sql_recognize (const char *text, gsize length, gboolean *is_druid)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  PstSnippet snippet = { pst_arena_strndup (arena, text, length), length };
  gboolean has_line_comment = FALSE;

  *is_druid = starts_as_druid (&snippet, arena);
  snippet.nests_comments = starts_as_ocient (snippet, arena);

  PstSqlToken token = find_token (&snippet, 0, arena, &has_line_comment);
  const char *rest = snippet.text + token.end;

  return has_line_comment
         || (token.kind == PST_SQL_WORD
             && (!strchr (":{", rest[strspn (rest, " \r\n")]) || !strchr (snippet.text, '{')));
}
