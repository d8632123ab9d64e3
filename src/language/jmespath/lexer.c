/* SPDX-License-Identifier: MIT */
#include "language/jmespath/lexer.h"

#include "format/json/json-parser.h"
#include "value/number.h"
#include "value/text.h"

typedef struct
{
  PstBuilder *builder;
  const PstSnippet *snippet;
  PstJmesToken token;
} Lexer;

/* Longer ones come before their own beginnings. */
static const struct
{
  const char *text;
  PstJmesTokenKind kind;
} symbols[] = {
  { ".", PST_JMES_DOT },         { "*", PST_JMES_STAR },         { "[]", PST_JMES_FLATTEN },
  { "[?", PST_JMES_FILTER },     { "[", PST_JMES_OPEN_BRACKET }, { "]", PST_JMES_CLOSE_BRACKET },
  { "{", PST_JMES_OPEN_BRACE },  { "}", PST_JMES_CLOSE_BRACE },  { "(", PST_JMES_OPEN_PAREN },
  { ")", PST_JMES_CLOSE_PAREN }, { ",", PST_JMES_COMMA },        { ":", PST_JMES_COLON },
  { "@", PST_JMES_CURRENT },     { "&&", PST_JMES_AND },         { "&", PST_JMES_AMPERSAND },
  { "||", PST_JMES_OR },         { "|", PST_JMES_PIPE },         { "==", PST_JMES_COMPARATOR },
  { "!=", PST_JMES_COMPARATOR }, { "<=", PST_JMES_COMPARATOR },  { ">=", PST_JMES_COMPARATOR },
  { "<", PST_JMES_COMPARATOR },  { ">", PST_JMES_COMPARATOR },   { "!", PST_JMES_NOT },
};

static gboolean
is_name_character (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

/* `fix` replaces the token, and may be NULL. */
static void
refuse (Lexer *lexer, const char *message, const char *fix)
{
  PstJmesToken *token = &lexer->token;
  PstDiagnostic *diagnostic =
      pst_build_error (lexer->builder, pst_snippet_span (lexer->snippet, token->start, token->end),
                       "syntax", "%s", message);

  if (fix)
    pst_build_fix (diagnostic, lexer->snippet, token->start, token->end, fix);
  token->kind = PST_JMES_INVALID;
}

static PstValue
get_text (const Lexer *lexer)
{
  return pst_string (lexer->snippet->text + lexer->token.start,
                     lexer->token.end - lexer->token.start);
}

static PstValue
terminate (const Lexer *lexer, PstValue text)
{
  return pst_string (pst_arena_strndup (lexer->builder->arena, text.text, text.length),
                     text.length);
}

/* Takes in what the user probably means as one name, though JMESPath does not. */
static void
refuse_odd_name (Lexer *lexer)
{
  const char *text = lexer->snippet->text;
  gsize *end = &lexer->token.end;

  while (is_name_character (text[*end]) || text[*end] == '-' || text[*end] == '$'
         || g_unichar_isalnum (g_utf8_get_char (text + *end)))
    *end = (gsize) (g_utf8_next_char (text + *end) - text);

  g_autofree char *quoted = pst_value_to_json (get_text (lexer));

  refuse (lexer,
          pst_arena_printf (lexer->builder->arena,
                            _ ("a field with such a name needs double quotes: %s"), quoted),
          quoted);
}

static void
lex_name (Lexer *lexer)
{
  const char *text = lexer->snippet->text;
  PstJmesToken *token = &lexer->token;

  while (is_name_character (text[token->end]))
    token->end++;
  token->kind = PST_JMES_NAME;
  token->value = terminate (lexer, get_text (lexer));
  if ((text[token->end] == '-' && is_name_character (text[token->end + 1]))
      || g_unichar_isalnum (g_utf8_get_char (text + token->end)))
    refuse_odd_name (lexer);
}

/* A fraction is no JMESPath, but taking it in lets the parser offer the whole number's backticks.
 */
static void
lex_number (Lexer *lexer)
{
  const char *text = lexer->snippet->text;
  PstJmesToken *token = &lexer->token;

  token->end++;
  while (g_ascii_isdigit (text[token->end])
         || (text[token->end] == '.' && g_ascii_isdigit (text[token->end + 1])))
    token->end++;
  token->kind = PST_JMES_NUMBER;
  if (is_name_character (text[token->end])
      || !pst_number_parse (text + token->start, token->end - token->start, lexer->builder->arena,
                            &token->value))
    refuse_odd_name (lexer);
}

static gboolean
find_closing_quote (Lexer *lexer)
{
  const char *text = lexer->snippet->text;
  gsize length = lexer->snippet->length;
  PstJmesToken *token = &lexer->token;
  gsize at = token->start + 1;

  while (at < length && text[at] != text[token->start])
    at += text[at] == '\\' ? 2 : 1;
  token->end = MIN (at + 1, length);
  if (at >= length)
    refuse (
        lexer,
        pst_arena_printf (lexer->builder->arena, _ ("this %c is never closed"), text[token->start]),
        NULL);
  return at < length;
}

/* The text within the quotes, without the backslash before any of `escaped`. */
static PstValue
unescape (const Lexer *lexer, const char *escaped)
{
  PstValue quoted = get_text (lexer);
  char *text = pst_arena_alloc (lexer->builder->arena, quoted.length);
  gsize length = 0;

  for (guint i = 1; i + 1 < quoted.length; i++)
    {
      if (quoted.text[i] == '\\' && !memchr (escaped, quoted.text[++i], strlen (escaped)))
        text[length++] = '\\';
      text[length++] = quoted.text[i];
    }
  text[length] = '\0';
  return pst_string (text, length);
}

static void
lex_quoted_name (Lexer *lexer)
{
  PstValue quoted = get_text (lexer);
  const char *problem = pst_json_read_string (&quoted.text, quoted.text + quoted.length,
                                              lexer->builder->arena, &lexer->token.value);

  lexer->token.kind = PST_JMES_QUOTED_NAME;
  if (problem)
    refuse (lexer, problem, NULL);
  else
    lexer->token.value = terminate (lexer, lexer->token.value);
}

static void
lex_json_literal (Lexer *lexer)
{
  PstArena *arena = lexer->builder->arena;
  PstValue json = unescape (lexer, "`");
  PstJsonError problem;

  lexer->token.kind = PST_JMES_LITERAL;
  if (pst_json_parse (json.text, json.length, NULL, arena, &lexer->token.value, &problem))
    {
      /* Outside the strings. */
      if (lexer->builder->vocabulary == PST_IN_LAT
          && g_regex_match_simple ("\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*FAIL)|\\d[eE][+-]?0\\d",
                                   json.text, 0, 0))
        refuse (lexer, _ ("LAT takes no exponent with a leading zero"), NULL);
      return;
    }
  if (g_ascii_isalpha (json.text[0]) && !strpbrk (json.text, "'\\"))
    refuse (lexer, _ ("backticks hold JSON; text takes single quotes"),
            pst_arena_printf (arena, "'%s'", json.text));
  else
    refuse (lexer, pst_arena_printf (arena, _ ("backticks must hold JSON: %s"), problem.message),
            NULL);
}

static void
lex_quoted (Lexer *lexer, char quote)
{
  if (!find_closing_quote (lexer))
    return;
  if (quote == '"')
    lex_quoted_name (lexer);
  else if (quote == '`')
    lex_json_literal (lexer);
  else
    {
      lexer->token.kind = PST_JMES_LITERAL;
      lexer->token.value = unescape (lexer, lexer->builder->vocabulary == PST_IN_LAT ? "'\\" : "'");
    }
}

static void
refuse_character (Lexer *lexer)
{
  const char *text = lexer->snippet->text + lexer->token.start;
  gunichar character = g_utf8_get_char (text);
  PstArena *arena = lexer->builder->arena;

  lexer->token.end = (gsize) (g_utf8_next_char (text) - lexer->snippet->text);
  if (character == '=')
    refuse (lexer, _ ("equality is written =="), "==");
  else if (character == '$' && text[1] == '.')
    refuse (lexer, _ ("in JMESPath a path starts with the field’s name, or with @"), "@");
  else if (character == '$' || g_unichar_isalnum (character))
    refuse_odd_name (lexer);
  else if (character != 0 && character < 128 && strchr ("+-/%", (int) character))
    refuse (lexer,
            _ ("JMESPath has no arithmetic; LAT has add(), subtract(), multiply(), divide() and "
               "concat()"),
            NULL);
  else if (character == 0x2018 || character == 0x2019)
    refuse (lexer, _ ("text takes straight single quotes"), "'");
  else if (g_unichar_isgraph (character))
    refuse (lexer,
            pst_arena_printf (arena, _ ("“%.*s” has no meaning in JMESPath"),
                              (int) get_text (lexer).length, text),
            NULL);
  else
    refuse (lexer,
            pst_arena_printf (
                arena, _ ("the invisible character U+%04X has no meaning in JMESPath"), character),
            " ");
}

static void
lex_symbol (Lexer *lexer)
{
  PstJmesToken *token = &lexer->token;

  const char *text = lexer->snippet->text + token->start;
  gsize n_spaces = *text == '[' ? strspn (text + 1, " \t\r\n") : 0;

  /* LAT's library allows space within `[]`. */
  if (n_spaces > 0 && text[1 + n_spaces] == ']' && lexer->builder->vocabulary == PST_IN_LAT)
    {
      *token = (PstJmesToken){ PST_JMES_FLATTEN, token->start, token->start + n_spaces + 2,
                               pst_cstring ("[]") };
      return;
    }
  for (guint i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (strncmp (lexer->snippet->text + token->start, symbols[i].text, strlen (symbols[i].text))
        == 0)
      {
        token->kind = symbols[i].kind;
        token->value = pst_cstring (symbols[i].text);
        token->end += token->value.length;
        return;
      }
  refuse_character (lexer);
}

PstJmesToken
pst_jmespath_lex (PstBuilder *builder, const PstSnippet *snippet, gsize offset)
{
  offset += strspn (snippet->text + offset, " \t\r\n");

  Lexer lexer = { builder, snippet, { PST_JMES_END, offset, offset } };
  const char *text = snippet->text + offset;

  if (offset >= snippet->length)
    return lexer.token;
  if (g_ascii_isalpha (*text) || *text == '_')
    lex_name (&lexer);
  else if (g_ascii_isdigit (text[*text == '-']))
    lex_number (&lexer);
  else if (*text == '"' || *text == '\'' || *text == '`')
    lex_quoted (&lexer, *text);
  else
    lex_symbol (&lexer);
  return lexer.token;
}
