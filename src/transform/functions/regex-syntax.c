/* SPDX-License-Identifier: MIT */
#include "transform/functions/regex-syntax.h"

#include <glib/gi18n.h>

/* PCRE2 takes nearly every Java pattern, but reads some of them differently and says nothing:
 * `[a-z&&[^m]]`, `[a[b]]`, `(?U)`, and whatever depends on where a line ends. */

#define MAX_DEPTH 100

#define RARE_LINE_ENDS "\\x85\\x{2028}\\x{2029}"
#define ANY_CHARACTER "(?s:.)"
#define ANY_BUT_LINE_END "[^\\n\\r" RARE_LINE_ENDS "]"
#define START_OF_LINE "(?:(?!\\z)(?:\\A|(?<=[\\n" RARE_LINE_ENDS "])|(?<=\\r)(?!\\n)))"
#define END_OF_LINE "(?=\\z|(?<!\\r)\\n|[\\r" RARE_LINE_ENDS "])"
#define END_OF_LAST_LINE "(?=(?:\\r\\n|(?<!\\r)\\n|[\\r" RARE_LINE_ENDS "])?\\z)"

typedef struct
{
  PstValue pattern;
  const char *at;
  const char *end;
  PstRegexFlags flags;
  gboolean quoted; /* between \Q and \E */
  guint depth;
  GString *out;
  GArray *origins;
  GError **error;
} Translator;

/* What an atom was: one character, or else something already written out, such as `\d`. */
#define NO_CHARACTER ((gunichar) -1)

gboolean
pst_regex_fail_at (PstValue pattern, gsize offset, const char *problem, GError **error)
{
  g_set_error (error, PST_REGEX_ERROR, PST_REGEX_ERROR_PATTERN,
               _ ("At character %ld of the regular expression: %s"),
               g_utf8_pointer_to_offset (pattern.text, pattern.text + offset) + 1, problem);
  return FALSE;
}

static gboolean
fail (const Translator *self, const char *at, const char *problem)
{
  return pst_regex_fail_at (self->pattern, at - self->pattern.text, problem, self->error);
}

static char
peek (const Translator *self, gsize ahead)
{
  return (char) (ahead < (gsize) (self->end - self->at) ? self->at[ahead] : '\0');
}

/* Takes syntax, which quoted text is not. */
static gboolean
take (Translator *self, const char *text)
{
  gsize length = strlen (text);

  if (self->quoted || (gsize) (self->end - self->at) < length
      || memcmp (self->at, text, length) != 0)
    return FALSE;
  self->at += length;
  return TRUE;
}

static gunichar
take_character (Translator *self)
{
  gunichar character = g_utf8_get_char (self->at);

  self->at = g_utf8_next_char (self->at);
  return character;
}

/* Skips \Q, \E, and under `x` white space and comments. FALSE at the end of the pattern. */
static gboolean
find_token (Translator *self)
{
  while (self->at < self->end && !(self->flags & PST_REGEX_LITERAL))
    {
      gboolean spaced = (self->flags & PST_REGEX_COMMENTS) && !self->quoted;

      if (peek (self, 0) == '\\' && peek (self, 1) == (self->quoted ? 'E' : 'Q'))
        {
          self->quoted = !self->quoted;
          self->at += 2;
        }
      else if (spaced && (g_ascii_isspace (*self->at) || *self->at == '\v'))
        self->at++;
      else if (spaced && *self->at == '#')
        while (self->at < self->end && *self->at != '\n' && *self->at != '\r')
          self->at++;
      else
        break;
    }
  return self->at < self->end;
}

static void
put_character (Translator *self, gunichar character)
{
  g_string_append_printf (self->out, "\\x{%x}", character);
}

static void
copy_through (Translator *self, char last)
{
  while (self->at < self->end && *self->at != last)
    g_string_append_c (self->out, *self->at++);
  if (self->at < self->end)
    g_string_append_c (self->out, *self->at++);
}

static gboolean
take_number (Translator *self, int base, guint least, guint most, gunichar *number)
{
  guint width = 0;

  for (*number = 0; width < most; width++, self->at++)
    {
      int digit = g_ascii_xdigit_value (peek (self, 0));

      if (digit < 0 || digit >= base)
        break;
      *number = *number * base + digit;
    }
  return width >= least;
}

static gboolean
take_utf16 (Translator *self, gunichar *character)
{
  gunichar low;

  if (!take_number (self, 16, 4, 4, character))
    return FALSE;
  if (*character < 0xd800 || *character > 0xdbff)
    return TRUE;
  if (!take (self, "\\u") || !take_number (self, 16, 4, 4, &low) || low < 0xdc00 || low > 0xdfff)
    return FALSE;
  *character = 0x10000 + ((*character - 0xd800) << 10) + (low - 0xdc00);
  return TRUE;
}

/* After the backslash of an escape that stands for one character. */
static gboolean
take_escaped_character (Translator *self, gunichar *character)
{
  static const char letters[] = "aefnrt";
  static const char controls[] = "\a\033\f\n\r\t";
  const char *letter = memchr (letters, peek (self, 0), sizeof letters - 1);

  if (take (self, "u"))
    return take_utf16 (self, character);
  if (take (self, "x{"))
    return take_number (self, 16, 1, 7, character) && take (self, "}");
  if (take (self, "x"))
    return take_number (self, 16, 2, 2, character);
  if (take (self, "0"))
    return take_number (self, 8, 1, peek (self, 0) <= '3' ? 3 : 2, character);
  if (peek (self, 1) != '\0' && take (self, "c"))
    *character = take_character (self) ^ 64;
  else if (letter != NULL)
    {
      *character = controls[letter - letters];
      self->at++;
    }
  else if (self->at < self->end && !g_ascii_isalnum (*self->at))
    *character = take_character (self);
  else
    return FALSE;
  return TRUE;
}

static void
put_property (Translator *self, const char *name, gboolean negated, gboolean in_class)
{
  static const char *const posix[] = { "Lower", "Upper",  "ASCII", "Alpha", "Digit",
                                       "Alnum", "Punct",  "Graph", "Print", "Blank",
                                       "Cntrl", "XDigit", "Space", NULL };
  static const char *const renamed[][2] = {
    { "IsLetter", "L" }, { "IsDigit", "Nd" }, { "IsPunctuation", "P" }, { "IsControl", "Cc" }
  };

  if (g_strv_contains (posix, name))
    {
      g_autofree char *lower = g_ascii_strdown (name, -1);

      g_string_append_printf (self->out, in_class ? "[:%s%s:]" : "[[:%s%s:]]", negated ? "^" : "",
                              lower);
      return;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (renamed); i++)
    if (g_str_equal (name, renamed[i][0]))
      name = renamed[i][1];
  g_string_append_printf (self->out, "\\%c{%s}", negated ? 'P' : 'p',
                          g_str_has_prefix (name, "Is") ? name + 2 : name);
}

/* At `\p{` or `\P{`. */
static gboolean
translate_property (Translator *self, gboolean in_class)
{
  const char *close = memchr (self->at, '}', self->end - self->at);
  g_autofree char *name = NULL;

  if (close == NULL)
    return fail (self, self->at, _ ("this property has no closing “}”"));
  name = g_strndup (self->at + 3, close - self->at - 3);
  put_property (self, name, self->at[1] == 'P', in_class);
  self->at = close + 1;
  return TRUE;
}

static gboolean
is_one_of (char c, const char *set)
{
  return c != '\0' && strchr (set, c) != NULL;
}

/* A character, which is left for the caller to write, or an escape for a set of them. */
static gboolean
take_atom (Translator *self, gboolean in_class, gunichar *character)
{
  const char *start = self->at;
  char letter = peek (self, 1);
  gsize copied = is_one_of (letter, "pP") ? 3 : 2;

  *character = NO_CHARACTER;
  if (self->quoted || *start != '\\')
    *character = take_character (self);
  else if (is_one_of (letter, "pP") && peek (self, 2) == '{')
    return translate_property (self, in_class);
  else if (is_one_of (letter, "dDhHsSvVwWpP") && peek (self, copied - 1) != '\0')
    {
      g_string_append_len (self->out, start, (gssize) copied);
      self->at += copied;
    }
  else if (!take (self, "\\") || !take_escaped_character (self, character))
    return fail (self, start, _ ("this escape is incomplete or not supported"));
  return TRUE;
}

static gboolean
translate_class_member (Translator *self)
{
  gunichar first, last;

  if (!take_atom (self, TRUE, &first))
    return FALSE;
  if (first == NO_CHARACTER)
    return TRUE;
  put_character (self, first);
  if (!find_token (self) || is_one_of (peek (self, 1), "[]") || !take (self, "-")
      || !find_token (self))
    return TRUE;
  g_string_append_c (self->out, '-');
  if (!take_atom (self, TRUE, &last))
    return FALSE;
  if (last != NO_CHARACTER)
    put_character (self, last);
  return TRUE;
}

static gboolean translate_class (Translator *self);

static gboolean
at_end_of_union (Translator *self, const char *first)
{
  return !find_token (self)
         || (!self->quoted
             && ((*self->at == ']' && self->at > first)
                 || (*self->at == '&' && peek (self, 1) == '&')));
}

/* Members and nested classes, up to `&&` or `]`: `a-c[x-z]` becomes `[a-c]|[x-z]`. Counts the
 * alternatives, a nested class as more than one. */
static gboolean
translate_union (Translator *self, const char *first, guint *parts)
{
  for (*parts = 0; !at_end_of_union (self, first); (*parts)++)
    {
      if (*parts > 0)
        g_string_append_c (self->out, '|');
      if (!self->quoted && *self->at == '[')
        {
          if (!translate_class (self))
            return FALSE;
          (*parts)++;
          continue;
        }
      g_string_append_c (self->out, '[');
      while (!at_end_of_union (self, first) && (self->quoted || *self->at != '['))
        if (!translate_class_member (self))
          return FALSE;
      g_string_append_c (self->out, ']');
    }
  return TRUE;
}

/* A plain class stays one. Any other becomes a lookahead for each side of `&&`, then a character.
 */
static gboolean
translate_class (Translator *self)
{
  const char *opening = self->at++;
  gboolean negated = take (self, "^");
  const char *first = self->at;
  gsize start = self->out->len;
  guint total = 0;
  guint parts;

  if (++self->depth > MAX_DEPTH)
    return fail (self, opening, _ ("brackets are nested past the limit of 100"));
  do
    {
      if (total > 0)
        g_string_append (self->out, ")(?=");
      if (!translate_union (self, first, &parts))
        return FALSE;
      if (parts == 0 && self->at < self->end)
        return fail (self, opening, _ ("“&&” needs a set of characters on each side"));
      total += parts;
    }
  while (take (self, "&&"));
  if (!take (self, "]"))
    return fail (self, opening, _ ("this “[” is never closed"));
  self->depth--;

  if (total > 1)
    {
      g_string_insert (self->out, (gssize) start, negated ? "(?:(?!(?=" : "(?:(?=(?=");
      g_string_append (self->out, "))" ANY_CHARACTER ")");
    }
  else if (negated)
    g_string_insert_c (self->out, (gssize) start + 1, '^');
  return TRUE;
}

/* After `(?`. Only `i` is passed on, and it always folds all of Unicode, so `u` adds nothing. */
static gboolean
take_inline_flags (Translator *self)
{
  gboolean on = TRUE;

  for (; self->at < self->end && !is_one_of (*self->at, ":)"); self->at++)
    {
      PstRegexFlags flag = 0;

      if (*self->at == '-')
        on = FALSE;
      else if (is_one_of (*self->at, "imsx"))
        pst_regex_parse_flags (pst_string (self->at, 1), &flag, NULL);
      else if (*self->at != 'u')
        return fail (self, self->at, _ ("this kind of group or flag is not supported"));
      self->flags = on ? self->flags | flag : self->flags & ~flag;
    }
  g_string_append (self->out, self->flags & PST_REGEX_IGNORE_CASE ? "i" : "-i");
  return TRUE;
}

static gboolean translate_sequence (Translator *self);

static gboolean
translate_group (Translator *self)
{
  const char *opening = self->at++;
  PstRegexFlags outer = self->flags;

  if (self->depth == MAX_DEPTH)
    return fail (self, opening, _ ("brackets are nested past the limit of 100"));
  if (peek (self, 0) == '*')
    return fail (self, self->at, _ ("there is nothing to repeat"));

  if (take (self, "?=") || take (self, "?!") || take (self, "?>") || take (self, "?<=")
      || take (self, "?<!") || !take (self, "?"))
    g_string_append_len (self->out, opening, self->at - opening);
  else if (peek (self, 0) == '<')
    {
      g_string_append (self->out, "(?");
      copy_through (self, '>');
    }
  else
    {
      g_string_append (self->out, "(?");
      if (!take_inline_flags (self))
        return FALSE;
      g_string_append_c (self->out, peek (self, 0) == ')' ? ')' : ':');
      if (take (self, ")"))
        return TRUE;
      take (self, ":");
    }

  self->depth++;
  if (!translate_sequence (self))
    return FALSE;
  self->depth--;
  self->flags = outer;
  g_string_append_c (self->out, ')');
  return take (self, ")") || fail (self, opening, _ ("this “(” is never closed"));
}

/* PCRE2 would take a malformed count for plain text. */
static gboolean
translate_count (Translator *self)
{
  const char *opening = self->at++;
  gunichar count;

  if (!take_number (self, 10, 1, 9, &count)
      || (take (self, ",") && !take_number (self, 10, 0, 9, &count)) || !take (self, "}"))
    return fail (self, opening,
                 _ ("expected a count such as “{2}” or “{2,5}”; a plain brace is “\\{”"));
  g_string_append_len (self->out, opening, self->at - opening);
  return TRUE;
}

/* Anchors, the dot and operators; or NULL. */
static const char *
take_symbol (Translator *self)
{
  static const char *const unchanged[] = { "|",   "*",   "+",   "?",   "\\A", "\\b",
                                           "\\B", "\\G", "\\R", "\\X", "\\z" };
  gboolean multiline = (self->flags & PST_REGEX_MULTILINE) != 0;

  for (gsize i = 0; i < G_N_ELEMENTS (unchanged); i++)
    if (take (self, unchanged[i]))
      return unchanged[i];
  if (take (self, "."))
    return self->flags & PST_REGEX_DOT_ALL ? ANY_CHARACTER : ANY_BUT_LINE_END;
  if (take (self, "^"))
    return multiline ? START_OF_LINE : "\\A";
  if (take (self, "$"))
    return multiline ? END_OF_LINE : END_OF_LAST_LINE;
  return take (self, "\\Z") ? END_OF_LAST_LINE : NULL;
}

static gboolean
translate_piece (Translator *self)
{
  const char *symbol = take_symbol (self);
  char first = (char) (self->quoted ? '\0' : peek (self, 0));
  gunichar character;

  if (symbol != NULL)
    g_string_append (self->out, symbol);
  else if (first == '(')
    return translate_group (self);
  else if (first == '[')
    return translate_class (self);
  else if (first == '{')
    return translate_count (self);
  else if (first == '\\' && peek (self, 1) == 'k')
    copy_through (self, '>');
  else if (first == '\\' && is_one_of (peek (self, 1), "123456789"))
    {
      self->at++;
      take_number (self, 10, 1, 5, &character);
      g_string_append_printf (self->out, "\\g{%u}", character);
    }
  else if (!take_atom (self, FALSE, &character))
    return FALSE;
  else if (character != NO_CHARACTER)
    put_character (self, character);
  return TRUE;
}

static void
note_origin (Translator *self, const char *at)
{
  guint origin = at - self->pattern.text;

  while (self->origins->len < self->out->len)
    g_array_append_val (self->origins, origin);
}

/* Up to `)` or the end. */
static gboolean
translate_sequence (Translator *self)
{
  note_origin (self, self->at > self->pattern.text ? g_utf8_prev_char (self->at) : self->at);
  while (find_token (self) && (self->quoted || *self->at != ')'))
    {
      const char *start = self->at;

      if (!translate_piece (self))
        return FALSE;
      note_origin (self, start);
    }
  return TRUE;
}

gboolean
pst_regex_translate (PstValue pattern, PstRegexFlags flags, GString *out, GArray *origins,
                     GError **error)
{
  Translator self = {
    .pattern = pattern,
    .at = pattern.text,
    .end = pattern.text + pattern.length,
    .flags = flags,
    .quoted = (flags & PST_REGEX_LITERAL) != 0,
    .out = out,
    .origins = origins,
    .error = error,
  };

  return translate_sequence (&self)
         && (self.at == self.end || fail (&self, self.at, _ ("this “)” closes no group")));
}
