/* SPDX-License-Identifier: MIT */
#include "language/snippet.h"

#include "value/text.h"

const PstSnippet *
pst_snippet_new (const char *text, gsize length, PstArena *arena)
{
  PstSnippet snippet = { .text = text, .length = length };

  return pst_arena_memdup (arena, &snippet, sizeof snippet);
}

/* How many bytes of `spelling` stand for the character at `character`. */
static gsize
measure_spelling (const char *spelling, const char *character, PstQuoting quoting)
{
  gsize size = (gsize) (g_utf8_next_char (character) - character);

  if (quoting == PST_QUOTING_SQL)
    return *spelling == '\'' ? 2 : size;
  if (*spelling != '\\')
    return size;
  if (spelling[1] != 'u')
    return 2;
  return size == 4 ? strlen ("\\ud83d\\ude00") : strlen ("\\u00e9");
}

static const guint32 *
map_offsets (const PstSnippet *snippet, gsize end, PstArena *arena)
{
  guint32 *offsets = pst_arena_array (arena, guint32, snippet->length + 1);
  gsize at = snippet->start;

  for (gsize i = 0; i < snippet->length;)
    {
      const char *character = snippet->text + i;

      while (snippet->text + i < g_utf8_next_char (character))
        offsets[i++] = (guint32) at;
      at = MIN (at + measure_spelling (snippet->parent->text + at, character, snippet->quoting),
                end);
    }
  offsets[snippet->length] = (guint32) end;
  return offsets;
}

const PstSnippet *
pst_snippet_new_quoted (const PstSnippet *parent, gsize start, gsize end, PstQuoting quoting,
                        PstValue string, PstArena *arena)
{
  PstSnippet *snippet = pst_arena_array (arena, PstSnippet, 1);

  *snippet = (PstSnippet){ pst_arena_strndup (arena, string.text, string.length), string.length,
                           parent, quoting, start };
  if (string.length != end - start)
    snippet->offsets = map_offsets (snippet, end, arena);
  return snippet;
}

static gsize
locate (const PstSnippet *snippet, gsize offset)
{
  for (; snippet->parent; snippet = snippet->parent)
    offset = snippet->offsets ? snippet->offsets[offset] : snippet->start + offset;
  return snippet->foreign ? 0 : offset;
}

PstSpan
pst_snippet_span (const PstSnippet *snippet, gsize start, gsize end)
{
  return pst_span (locate (snippet, MIN (start, snippet->length)),
                   locate (snippet, MIN (end, snippet->length)));
}

char *
pst_escape_for_json (const char *text)
{
  g_autofree char *quoted = pst_value_to_json (pst_cstring (text));

  return g_strndup (quoted + 1, strlen (quoted) - 2);
}

char *
pst_snippet_escape (const PstSnippet *snippet, const char *text)
{
  GString *escaped = g_string_new (text);

  for (; snippet->parent; snippet = snippet->parent)
    if (snippet->quoting == PST_QUOTING_SQL)
      g_string_replace (escaped, "'", "''", 0);
    else if (snippet->quoting == PST_QUOTING_JSON)
      {
        g_autofree char *inside = pst_escape_for_json (escaped->str);

        g_string_assign (escaped, inside);
      }
  return g_string_free (escaped, FALSE);
}
