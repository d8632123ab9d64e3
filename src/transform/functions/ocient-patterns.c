/* SPDX-License-Identifier: MIT */
/* LIKE and its kin, in which a backslash escapes unless ESCAPE names another character. */

#include "transform/functions/characters.h"
#include "transform/functions/regex.h"
#include "transform/functions/sql.h"

static gboolean
read_escape (const PstValue *args, guint n_args, PstValue *escape, GError **error)
{
  *escape = n_args > 2 ? args[2] : pst_cstring ("\\");
  if (pst_text_count_characters (*escape) == 1)
    return TRUE;
  g_set_error_literal (error, PST_REGEX_ERROR, PST_REGEX_ERROR_PATTERN,
                       _ ("ESCAPE takes one character"));
  return FALSE;
}

static gboolean
is_escape (const char *at, const char *end, PstValue escape)
{
  return (gsize) (end - at) > escape.length && memcmp (at, escape.text, escape.length) == 0;
}

static gpointer
compile_wildcards (const PstValue *args, guint n_args, PstRegexFlags flags, GError **error)
{
  PstValue escape;

  return read_escape (args, n_args, &escape, error)
             ? pst_like_regex_new (args[1], escape, flags, error)
             : NULL;
}

static gpointer
compile_like (const PstValue *args, guint n_args, GError **error)
{
  return compile_wildcards (args, n_args, 0, error);
}

static gpointer
compile_ilike (const PstValue *args, guint n_args, GError **error)
{
  return compile_wildcards (args, n_args, PST_REGEX_IGNORE_CASE, error);
}

/* At the opening bracket. Returns the closing one, or the last byte. */
static const char *
append_class (GString *regex, const char *at, const char *end, PstValue escape)
{
  const char *first = at + 1 + (at + 1 < end && at[1] == '^');

  g_string_append_len (regex, at, first - at);
  for (at = first; at < end && (*at != ']' || at == first); at = g_utf8_next_char (at))
    {
      const char *close = end - at > 2 && at[0] == '[' && at[1] == ':'
                              ? memmem (at + 2, (gsize) (end - at - 2), ":]", 2)
                              : NULL;

      if (close && close > at + 3)
        {
          g_string_append_printf (regex, "\\p{%c%c%.*s}", g_ascii_toupper (at[2]),
                                  at[2] == 'x' ? g_ascii_toupper (at[3]) : at[3],
                                  (int) (close - at - 4), at + 4);
          at = close + 1;
        }
      else if (*at == '-')
        g_string_append_c (regex, '-');
      else
        pst_regex_append_plain (regex, is_escape (at, end, escape) ? at += escape.length : at);
    }
  g_string_append (regex, at < end ? "]" : "");
  return MIN (at, end - 1);
}

/* SQL's own regular expressions: LIKE's wildcards, with choices, repeats and classes. */
static gpointer
compile_similar (const PstValue *args, guint n_args, GError **error)
{
  const char *end = args[1].text + args[1].length;
  g_autoptr (GString) regex = g_string_new ("\\A(?:");
  PstValue escape;

  if (!read_escape (args, n_args, &escape, error))
    return NULL;
  for (const char *at = args[1].text; at < end; at = g_utf8_next_char (at))
    if (is_escape (at, end, escape))
      {
        at += escape.length;
        if (*at && strchr ("dDsSwW", *at))
          g_string_append_c (regex, '\\');
        pst_regex_append_plain (regex, at);
      }
    else if (*at == '%' || *at == '_' || *at == '(')
      g_string_append (regex, *at == '%' ? "(?:.*)" : *at == '_' ? "." : "(?:");
    else if (*at == '[')
      at = append_class (regex, at, end, escape);
    else if (*at && strchr ("|*+?{,})", *at))
      g_string_append_c (regex, *at);
    else
      pst_regex_append_plain (regex, at);
  g_string_append (regex, ")\\z");
  return pst_regex_new (pst_string (regex->str, regex->len), PST_REGEX_DOT_ALL, error);
}

static const PstArgumentCompiler like = { compile_like, (GDestroyNotify) pst_regex_free };
static const PstArgumentCompiler ilike = { compile_ilike, (GDestroyNotify) pst_regex_free };
static const PstArgumentCompiler similar = { compile_similar, (GDestroyNotify) pst_regex_free };

static PstValue
run_matches (PstCall *call)
{
  return pst_boolean (pst_regex_next (&(PstRegexScan){ call->compiled, call->args[0] }, call));
}

#define MATCHING(name, compiler)                                                                   \
  name, NULL, PST_IN_OCIENT,                                                                       \
      { TEXT ("text"), TEXT ("pattern", PST_COMPILED),                                             \
        TEXT ("escape", PST_COMPILED | PST_OPTIONAL) },                                            \
      PST_TYPE_BOOLEAN, NULLS | PST_OPERATOR, run_matches, &compiler, 0

const PstFunction pst_ocient_pattern_functions[] = {
  { MATCHING ("LIKE", like),
    N_ ("Whether the whole text matches, with % for any text and _ for one character; a backslash, "
        "or the character that ESCAPE names, makes the next one plain"),
    "'a_b' LIKE '%\\_b'", "true" },
  { MATCHING ("ILIKE", ilike), N_ ("The same as LIKE, in any case"), "'Pump' ILIKE 'p%'", "true" },
  { MATCHING ("SIMILAR TO", similar),
    N_ ("The same as LIKE, with |, *, +, ?, {m,n}, brackets and parentheses as in a regular "
        "expression"),
    "'pump-12' SIMILAR TO '(pump|valve)_[0-9]+'", "true" },
  { 0 },
};
