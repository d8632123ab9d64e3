/* SPDX-License-Identifier: MIT */
/* Operations that serve dialects of more than one vendor. */

#include "language/dialects/dialects.h"

gboolean
pst_has_control_character (PstValue text)
{
  for (guint i = 0; i < text.length; i++)
    if (g_ascii_iscntrl (text.text[i]))
      return TRUE;
  return FALSE;
}

char *
pst_json_write_name (const char *name)
{
  return g_regex_match_simple ("\\A(?!(?:true|false|null)\\z)[A-Za-z_][A-Za-z0-9_]*\\z", name, 0, 0)
             ? g_strdup (name)
             : pst_write_json_string (name);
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

PstCursorPlace
pst_json_find_place (const char *text, guint offset,
                     PstPlaceKind (*classify) (const PstJsonWalk *walk))
{
  PstJsonWalk walk;

  pst_json_walk_init (&walk, text);
  while (walk.token.end < offset && pst_json_walk_next (&walk))
    ;

  guint start = (guint) walk.token.start + 1;

  if (text[start - 1] != '"' || offset < start || offset >= walk.token.end + walk.token.unclosed
      || is_in_literal (text, start, offset))
    return (PstCursorPlace){ PST_PLACE_OTHER };
  return (PstCursorPlace){ classify (&walk), start };
}

PstEdit
pst_rename_field_in_place (PstTokens *tokens, const PstExpr *field, const char *name)
{
  const PstPlan *plan = pst_tokens_get_plan (tokens);
  PstDialect dialect = pst_plan_get_dialect (plan);
  g_autofree char *written = pst_write_name (dialect, name);

  return (PstEdit){ pst_span (field->span.start + (plan->text[field->span.start] == '$'),
                              field->span.end),
                    pst_escape_expression (dialect, written) };
}

const PstField *
pst_find_outer_array (const PstField *field)
{
  do
    field = field->parent;
  while (field && !field->is_array);
  return field;
}

PstEdit
pst_wrap_column (PstTokens *tokens, const PstExpr *column, const char *before, const char *after)
{
  const PstPlan *plan = pst_tokens_get_plan (tokens);
  PstSpan span = pst_find_whole_expression (plan, column);
  g_autofree char *written = g_strdup_printf ("%s%.*s%s", before, (int) (span.end - span.start),
                                              plan->text + span.start, after);

  return pst_plan_get_dialect_class (plan)->replace_column (tokens, column, written);
}
