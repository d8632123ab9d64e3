/* SPDX-License-Identifier: MIT */
#include "language/json-settings.h"

#include "format/json/json-parser.h"
#include "language/json-lexer.h"
#include "value/bounds.h"
#include "value/text.h"

typedef struct
{
  PstBuilder *builder;
  const PstSnippet *snippet;
  PstJsonToken token;
  gsize previous_end;
  guint depth;
  gboolean sound;
  /* From a fault until the next token that is in its place, faults are only its echoes. */
  gboolean recovering;
} Reader;

static PstSpan
span_of (const Reader *reader, PstJsonToken token)
{
  return pst_snippet_span (reader->snippet, token.start, token.end);
}

/* NULL for an echo. */
static PstDiagnostic *
complain (Reader *reader, gsize start, gsize end, const char *message)
{
  gboolean is_echo = reader->recovering;

  reader->sound = FALSE;
  reader->recovering = TRUE;
  if (is_echo)
    return NULL;
  return pst_build_error (reader->builder, pst_snippet_span (reader->snippet, start, end), "syntax",
                          "%s", message);
}

static void
complain_with_fix (Reader *reader, gsize start, gsize end, const char *message, const char *fix)
{
  PstDiagnostic *diagnostic = complain (reader, start, end, message);

  if (diagnostic)
    pst_build_fix (diagnostic, reader->snippet, start, end, fix);
}

static void
give_up (Reader *reader)
{
  reader->token = (PstJsonToken){ PST_JSON_END, reader->snippet->length, reader->snippet->length };
  reader->sound = FALSE;
  reader->recovering = TRUE;
}

static void
advance (Reader *reader)
{
  reader->previous_end = reader->token.end;
  do
    {
      reader->token = pst_json_lex (reader->snippet, reader->token.end);
      if (reader->token.kind == PST_JSON_COMMENT && reader->token.unclosed)
        complain (reader, reader->token.start, reader->token.start + 2,
                  _ ("this comment is never closed with */"));
    }
  while (reader->token.kind == PST_JSON_COMMENT);
  if (!reader->sound && pst_builder_is_exhausted (reader->builder))
    give_up (reader);
}

static gboolean
is_at (const Reader *reader, char punctuation)
{
  return reader->token.kind == PST_JSON_PUNCTUATION
         && reader->snippet->text[reader->token.start] == punctuation;
}

static gboolean
accept (Reader *reader, char punctuation)
{
  if (!is_at (reader, punctuation))
    return FALSE;
  reader->recovering = FALSE;
  advance (reader);
  return TRUE;
}

/* Offers `text` in double quotes, in place of the token. */
static void
complain_of_quotes (Reader *reader, const char *message, PstValue text)
{
  g_autofree char *quoted = pst_value_to_json (text);

  complain_with_fix (reader, reader->token.start, reader->token.end, message, quoted);
}

static void
complain_of_string (Reader *reader, gsize fault, const char *problem)
{
  const char *text = reader->snippet->text;
  gsize backslash = text[fault] == '\\' ? fault : fault - 1;

  if (text[backslash] == '\\' && text[backslash + 1] != 'u')
    complain_with_fix (reader, backslash, backslash + 1,
                       _ ("JSON has no such escape; a backslash is written as \\\\"), "\\\\");
  else if (text[fault] == '\t')
    complain_with_fix (reader, fault, fault + 1, _ ("in a JSON string a tab is written as \\t"),
                       "\\t");
  else
    complain (reader, fault, fault + 1, problem);
}

static PstSetting *
read_string (Reader *reader)
{
  PstArena *arena = reader->builder->arena;
  PstJsonToken token = reader->token;
  const char *text = reader->snippet->text;
  const char *cursor = text + token.start;
  gsize quote = (gsize) (g_utf8_next_char (cursor) - cursor);
  gsize start = token.start + quote;
  gsize end = token.end - (token.unclosed ? 0 : quote);
  PstValue as_written = pst_string (text + start, end - start);
  PstValue string = as_written;
  const char *problem;

  if (token.unclosed)
    complain (reader, token.start, token.end, _ ("this string is not closed on its line"));
  else if (*cursor != '"')
    complain_of_quotes (reader, _ ("JSON strings take straight double quotes"), string);
  else if ((problem = pst_json_read_string (&cursor, text + token.end, arena, &string)))
    {
      complain_of_string (reader, (gsize) (cursor - text), problem);
      string = as_written;
    }

  PstSetting *setting = pst_setting_new (reader->builder, span_of (reader, token), string);

  setting->snippet =
      pst_snippet_new_quoted (reader->snippet, start, end, PST_QUOTING_JSON, string, arena);
  setting->value = pst_string (setting->snippet->text, setting->snippet->length);
  advance (reader);
  return setting;
}

static PstValue
get_word (const Reader *reader)
{
  return pst_string (reader->snippet->text + reader->token.start,
                     reader->token.end - reader->token.start);
}

static void
complain_of_word (Reader *reader)
{
  PstValue word = get_word (reader);
  g_autofree char *lower = g_ascii_strdown (word.text, word.length);
  gunichar first = g_utf8_get_char (word.text);

  if (g_strv_contains ((const char *[]){ "true", "false", "null", NULL }, lower))
    complain_with_fix (reader, reader->token.start, reader->token.end,
                       _ ("JSON writes this in lower case"), lower);
  else if (!g_unichar_isgraph (first) || g_unichar_isspace (first))
    complain_with_fix (
        reader, reader->token.start, (gsize) (g_utf8_next_char (word.text) - reader->snippet->text),
        pst_arena_printf (reader->builder->arena,
                          _ ("the invisible character U+%04X is no space in JSON"), first),
        " ");
  else
    complain_of_quotes (reader, _ ("in JSON, text needs double quotes"), word);
}

static PstSetting *
read_word (Reader *reader)
{
  PstValue word = get_word (reader);
  PstSetting *setting =
      pst_setting_new (reader->builder, span_of (reader, reader->token), pst_null ());
  PstJsonError problem;

  if (!pst_json_parse (word.text, word.length, NULL, reader->builder->arena, &setting->value,
                       &problem))
    {
      setting->value = pst_null ();
      complain_of_word (reader);
    }
  advance (reader);
  return setting;
}

static PstSetting *read_value (Reader *reader);

static PstSetting *
read_member (Reader *reader, GHashTable *names)
{
  PstSpan name_span = span_of (reader, reader->token);
  const char *name = "";

  if (reader->token.kind == PST_JSON_STRING)
    {
      PstValue string = read_string (reader)->value;

      name = string.text;
      if (strlen (name) != string.length)
        pst_build_error (reader->builder, name_span, "syntax", _ ("a key cannot hold a NUL"));
    }
  else if (reader->token.kind == PST_JSON_WORD)
    {
      complain_of_word (reader);
      advance (reader);
    }
  else
    complain (reader, reader->token.start, reader->token.end,
              _ ("a key in double quotes is missing here"));
  if (!accept (reader, ':'))
    complain_with_fix (reader, reader->previous_end, reader->previous_end,
                       _ ("a colon is missing after the key"), ":");
  else if (!g_hash_table_add (names, (gpointer) name) && reader->sound)
    pst_build_error (reader->builder, name_span, "duplicate-key",
                     _ ("“%s” is given twice in this object"), name);

  PstSetting *member = read_value (reader);

  if (member)
    {
      member->name = name;
      member->name_span = name_span;
    }
  return member;
}

static gboolean
is_at_close (const Reader *reader)
{
  return reader->token.kind == PST_JSON_END || is_at (reader, '}') || is_at (reader, ']');
}

static void
read_children (Reader *reader, PstSetting *parent)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);

  while (!is_at_close (reader))
    {
      gsize start = reader->token.start;
      PstSetting *child =
          parent->value.kind == PST_OBJECT ? read_member (reader, names) : read_value (reader);

      if (child)
        g_ptr_array_add (parent->children, child);
      if (accept (reader, ',') || is_at_close (reader))
        continue;
      if (reader->token.start == reader->previous_end
          && reader->snippet->text[reader->token.start - 1] == '"')
        complain_with_fix (reader, reader->token.start - 1, reader->token.start,
                           _ ("this quote ends the string; inside one, a quote is written as \\\""),
                           "\\\"");
      else
        complain_with_fix (reader, reader->previous_end, reader->previous_end,
                           _ ("a comma is missing here"), ",");
      if (reader->token.start == start)
        advance (reader);
    }
}

static PstSetting *
read_container (Reader *reader, PstKind kind)
{
  PstJsonToken opener = reader->token;
  PstSetting *setting =
      pst_setting_new (reader->builder, span_of (reader, opener), (PstValue){ .kind = kind });

  if (++reader->depth > PST_MAX_NESTING)
    {
      pst_build_nesting_error (reader->builder, setting->span);
      give_up (reader);
    }
  advance (reader);
  read_children (reader, setting);
  reader->depth--;
  if (reader->token.kind == PST_JSON_END)
    complain (reader, opener.start, opener.end,
              kind == PST_OBJECT ? _ ("this { is never closed") : _ ("this [ is never closed"));
  else if (!accept (reader, kind == PST_OBJECT ? '}' : ']'))
    {
      complain_with_fix (reader, reader->token.start, reader->token.end,
                         _ ("this bracket is not of the kind that was opened"),
                         kind == PST_OBJECT ? "}" : "]");
      advance (reader);
    }
  setting->span = pst_snippet_span (reader->snippet, opener.start, reader->previous_end);
  return setting;
}

static PstSetting *
read_value (Reader *reader)
{
  if (reader->token.kind == PST_JSON_STRING)
    return read_string (reader);
  if (reader->token.kind == PST_JSON_WORD)
    return read_word (reader);
  if (is_at (reader, '{') || is_at (reader, '['))
    return read_container (reader, is_at (reader, '{') ? PST_OBJECT : PST_ARRAY);
  complain (reader, reader->token.start, reader->token.end, _ ("a value is missing here"));
  return NULL;
}

PstSetting *
pst_json_settings_read (PstBuilder *builder, const PstSnippet *snippet, gboolean *sound)
{
  Reader reader = { builder, snippet, .sound = TRUE };

  advance (&reader);

  PstSetting *root = read_value (&reader);

  if (reader.token.kind != PST_JSON_END && reader.sound)
    complain (&reader, reader.token.start, reader.token.end,
              _ ("the JSON has ended before this; is there a closing bracket too many above?"));
  *sound = reader.sound;
  return root;
}

PstSetting *
pst_json_settings_read_object (PstBuilder *builder, const PstSnippet *snippet)
{
  gboolean sound;
  PstSetting *root = pst_json_settings_read (builder, snippet, &sound);

  return sound && pst_setting_expect (builder, root, PST_KEY_OBJECT) ? root : NULL;
}
