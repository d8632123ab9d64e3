/* SPDX-License-Identifier: MIT */
#include "language/layout.h"

#include "language/layout/syntaxes.h"
#include "language/sql/lexer.h"

static PstPage *
read_page (const char *text, gsize length, PstArena *arena, PstDiagnostics *diagnostics)
{
  PstBuilder builder = {
    .arena = arena,
    .file = pst_sql_snippet_new (pst_arena_strndup (arena, text, length), length, arena),
    .diagnostics = diagnostics,
  };
  const PstDialectClass *dialect = pst_dialect_get (pst_dialect_detect (text, length));

  if (length > PST_MAX_PIPELINE_SIZE)
    pst_build_error (&builder, pst_span (0, 0), "too-large",
                     _ ("laid out, the pipeline would be larger than the limit of 8 MiB"));
  else if (strspn (builder.file->text, " \t\r\n") == length)
    pst_build_error (&builder, pst_span (0, 0), "syntax", _ ("the pipeline is empty"));
  else
    return dialect->is_json ? pst_page_from_json (&builder)
                            : pst_page_from_sql (&builder, dialect->sql_indent);
  return NULL;
}

char *
pst_lay_out (const char *text, gsize length, PstDiagnostics *diagnostics)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autoptr (PstDiagnostics) found = pst_diagnostics_new ();
  g_autoptr (PstPage) page = read_page (text, length, arena, found);
  g_autofree char *result = page ? pst_page_print (page, PST_MAX_PIPELINE_SIZE) : NULL;
  /* The result replaces people's files, so it is read again before it is trusted. */
  g_autoptr (PstPage) again = result ? read_page (result, strlen (result), arena, found) : NULL;

  if (again && pst_page_has_same_tokens (page, again))
    return g_steal_pointer (&result);
  if (result && strlen (result) <= PST_MAX_PIPELINE_SIZE)
    {
      g_ptr_array_set_size (found, 0);
      pst_diagnose_error (found, pst_span (0, 0), "syntax",
                          _ ("formatting would change the meaning of this text"));
    }
  pst_diagnostics_tidy (found);
  pst_diagnostics_extend (diagnostics, found);
  return NULL;
}

static gboolean
may_change (const char *at)
{
  return *at == ',' || g_unichar_isspace (g_utf8_get_char (at));
}

gsize
pst_layout_follow (const char *text, gsize offset, const char *result)
{
  /* It clings to the character after it, if that is sure to stay, and else to the one before. */
  gboolean clings_ahead = text[offset] && !may_change (text + offset);
  const char *to = result;

  for (const char *from = text; from < text + offset; from = g_utf8_next_char (from))
    if (!may_change (from))
      {
        while (may_change (to))
          to = g_utf8_next_char (to);
        to = *to ? g_utf8_next_char (to) : to;
      }
  while (clings_ahead && may_change (to))
    to = g_utf8_next_char (to);
  return (gsize) (to - result)
         + (!clings_ahead && offset > 0 && text[offset - 1] == ',' && *to == ',');
}
