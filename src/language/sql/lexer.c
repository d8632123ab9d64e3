/* SPDX-License-Identifier: MIT */
#include "language/sql/lexer.h"

#include "format/input.h"

typedef struct
{
  const PstSnippet *snippet;
  const char *start;
  const char *at;
  PstArena *arena;
  PstSqlToken token;
} Lexer;

static void
set_text (Lexer *lexer, PstSqlTokenKind kind, const char *text, gsize length)
{
  lexer->token.kind = kind;
  lexer->token.value = pst_string (pst_arena_strndup (lexer->arena, text, length), length);
}

static void
take_as_written (Lexer *lexer, PstSqlTokenKind kind)
{
  set_text (lexer, kind, lexer->start, (gsize) (lexer->at - lexer->start));
}

static void
refuse (Lexer *lexer, const char *problem)
{
  set_text (lexer, PST_SQL_INVALID, problem, strlen (problem));
}

/* After its closer; or NULL. */
static const char *
find_comment_end (const char *at, gboolean nests)
{
  for (guint depth = 0; *at;)
    if (at[0] == '/' && at[1] == '*' && (nests || depth == 0))
      {
        depth++;
        at += 2;
      }
    else if (at[0] != '*' || at[1] != '/')
      at++;
    else if (at += 2, --depth == 0)
      return at;
  return NULL;
}

static void
lex_comment (Lexer *lexer)
{
  const char *end = *lexer->at == '-'
                        ? lexer->at + strcspn (lexer->at, "\r\n")
                        : find_comment_end (lexer->at, lexer->snippet->nests_comments);

  lexer->token.kind = PST_SQL_COMMENT;
  lexer->at = end ? end : lexer->at + strlen (lexer->at);
  if (!end)
    refuse (lexer, find_comment_end (lexer->start, FALSE)
                       ? _ ("this comment is never closed: comments nest, so the /* within it "
                            "needs a */ of its own")
                       : _ ("this comment is never closed with */"));
}

static gboolean
append_code_point (GString *text, const char **at, guint n_digits)
{
  gunichar character = 0;

  for (guint i = 0; i < n_digits; i++, (*at)++)
    {
      if (!g_ascii_isxdigit (**at))
        return FALSE;
      character = character * 16 + (gunichar) g_ascii_xdigit_value (**at);
    }
  g_string_append_unichar (text, character);
  return g_unichar_validate (character);
}

/* After the backslash. `prefix` is E, or U for a Unicode string. */
static gboolean
append_escape (GString *text, const char **at, char prefix)
{
  const char *letter = **at ? strchr ("tnrbf\\'", **at) : NULL;

  if (letter && (prefix == 'E' || *letter == '\\'))
    {
      g_string_append_c (text, "\t\n\r\b\f\\'"[strcspn ("tnrbf\\'", (char[]){ *(*at)++, '\0' })]);
      return TRUE;
    }
  if (prefix == 'E')
    return (**at == 'u' || **at == 'x') && append_code_point (text, at, *(*at)++ == 'u' ? 4 : 2);
  return **at == '+' ? (*at)++ && append_code_point (text, at, 6) : append_code_point (text, at, 4);
}

static void
set_string (Lexer *lexer, const char *start, const char *end, PstQuoting quoting, PstValue text)
{
  lexer->token.kind = PST_SQL_STRING;
  lexer->token.string =
      pst_snippet_new_quoted (lexer->snippet, (gsize) (start - lexer->snippet->text),
                              (gsize) (end - lexer->snippet->text), quoting, text, lexer->arena);
  lexer->token.value = pst_string (lexer->token.string->text, text.length);
}

static void
lex_quoted (Lexer *lexer, char prefix)
{
  g_autoptr (GString) text = g_string_new (NULL);
  char quote = *lexer->at++;
  const char *start = lexer->at;
  gboolean sound = TRUE;

  while (*lexer->at && (*lexer->at != quote || lexer->at[1] == quote))
    if (*lexer->at++ == '\\' && prefix)
      sound &= append_escape (text, &lexer->at, prefix);
    else
      {
        g_string_append_c (text, lexer->at[-1]);
        lexer->at += lexer->at[-1] == quote;
      }
  if (!*lexer->at)
    {
      refuse (lexer, _ ("this quote is never closed"));
      return;
    }
  if (!sound || (quote == '"' && text->len == 0))
    refuse (lexer, sound ? _ ("a name cannot be empty; text takes single quotes")
                         : _ ("this string has an escape that is not valid"));
  else if (quote == '"')
    set_text (lexer, PST_SQL_QUOTED_NAME, text->str, text->len);
  else
    set_string (lexer, start, lexer->at, PST_QUOTING_SQL, pst_string (text->str, text->len));
  lexer->at++;
}

static void
lex_dollar_quoted (Lexer *lexer)
{
  const char *start = lexer->at + 2;
  const char *end = strstr (start, "$$");

  lexer->at = end ? end + 2 : start + strlen (start);
  if (end)
    set_string (lexer, start, end, PST_QUOTING_NONE, pst_string (start, (gsize) (end - start)));
  else
    refuse (lexer, _ ("this $$ is never closed"));
}

/* In `$1.name` and `$.1` the point is no part of a number. */
static gboolean
is_after_dollar (const Lexer *lexer)
{
  return lexer->at > lexer->snippet->text && lexer->at[-1] == '$';
}

static void
lex_number (Lexer *lexer)
{
  const char *at = lexer->at + strspn (lexer->at, "0123456789");

  if (*at == '.' && !is_after_dollar (lexer))
    at += 1 + strspn (at + 1, "0123456789");
  if (g_ascii_tolower (*at) == 'e' && g_ascii_isdigit (at[1 + (at[1] == '+' || at[1] == '-')]))
    at += 2 + strspn (at + 2, "0123456789");
  lexer->at = at;
  take_as_written (lexer, PST_SQL_NUMBER);
}

static void
lex_word (Lexer *lexer)
{
  while (*lexer->at == '_' || g_unichar_isalnum (g_utf8_get_char (lexer->at)))
    lexer->at = g_utf8_next_char (lexer->at);
  take_as_written (lexer, PST_SQL_WORD);
}

static void
lex_symbol (Lexer *lexer)
{
  /* Longer ones come before their own beginnings. */
  static const char *const symbols[] = { "<<->>", "<->", "<#>", "<=", ">=", "<>", "!=", "||", "::",
                                         "->",    "=>",  "==",  "@>", "<@", "&&", "~=", NULL };
  const char *const *symbol = symbols;
  gunichar character = g_utf8_get_char (lexer->at);

  while (*symbol && strncmp (lexer->at, *symbol, strlen (*symbol)) != 0)
    symbol++;
  lexer->at = *symbol ? lexer->at + strlen (*symbol) : g_utf8_next_char (lexer->at);
  if (character < 128 && g_ascii_ispunct ((char) character))
    take_as_written (lexer, PST_SQL_SYMBOL);
  else if (character >= 0x2018 && character <= 0x201d)
    refuse (lexer, _ ("SQL takes straight quotes"));
  else
    refuse (lexer, pst_arena_printf (lexer->arena, _ ("the character U+%04X has no meaning in SQL"),
                                     character));
}

static gboolean
starts_with (const char *text, const char *start)
{
  return g_ascii_strncasecmp (text, start, strlen (start)) == 0;
}

static void
lex_token (Lexer *lexer)
{
  const char *text = lexer->at;

  if (starts_with (text, "--") || starts_with (text, "/*"))
    lex_comment (lexer);
  else if (*text == '\'' || *text == '"' || starts_with (text, "e'") || starts_with (text, "u&'"))
    {
      lexer->at += strcspn (text, "'\"");
      lex_quoted (lexer, (char) (lexer->at > text ? g_ascii_toupper (*text) : '\0'));
    }
  else if (starts_with (text, "$$"))
    lex_dollar_quoted (lexer);
  else if (g_ascii_isdigit (text[*text == '.' && !is_after_dollar (lexer)]))
    lex_number (lexer);
  else if (*text == '_' || g_unichar_isalpha (g_utf8_get_char (text)))
    lex_word (lexer);
  else
    lex_symbol (lexer);
}

PstSqlToken
pst_sql_lex (const PstSnippet *snippet, gsize offset, PstArena *arena)
{
  const char *text = snippet->text + offset;

  /* Text pasted from a web page often has no-break spaces. */
  while (starts_with (text, PST_UTF8_BOM) || g_unichar_isspace (g_utf8_get_char (text)))
    text = g_utf8_next_char (text);

  Lexer lexer = { snippet,
                  text,
                  text,
                  arena,
                  { PST_SQL_END, (guint32) (text - snippet->text), .value = pst_cstring ("") } };

  if (lexer.token.start < snippet->length)
    lex_token (&lexer);
  lexer.token.end = (guint32) (lexer.at - snippet->text);
  return lexer.token;
}
