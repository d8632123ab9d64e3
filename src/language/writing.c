/* SPDX-License-Identifier: MIT */
#include "language/writing.h"

#include <glib/gi18n.h>

#include "format/json/json-parser.h"
#include "language/snippet.h"
#include "value/text.h"

static char *
enclose (const char *text, const char *quote)
{
  g_auto (GStrv) parts = g_strsplit (text, quote, -1);
  g_autofree char *doubled = g_strconcat (quote, quote, NULL);
  g_autofree char *inside = g_strjoinv (doubled, parts);

  return g_strconcat (quote, inside, quote, NULL);
}

char *
pst_write_name (PstDialect dialect, const char *name)
{
  return pst_dialect_get (dialect)->write_name (name);
}

char *
pst_write_quoted_name (const char *name)
{
  return enclose (name, "\"");
}

char *
pst_write_sql_string (const char *text)
{
  return enclose (text, "'");
}

char *
pst_write_json_string (const char *text)
{
  return pst_value_to_json (pst_cstring (text));
}

char *
pst_write_cast (const PstDialectClass *dialect, const PstField *field, const char *expression)
{
  const char *cast =
      dialect->name_cast && pst_field_is_scalar (field) ? dialect->name_cast (field) : NULL;

  return cast ? g_strdup_printf ("%s(%s)", cast, expression) : g_strdup (expression);
}

char *
pst_escape_expression (PstDialect dialect, const char *expression)
{
  return pst_dialect_get (dialect)->is_json ? pst_escape_for_json (expression)
                                            : g_strdup (expression);
}

char *
pst_unescape_expression (PstDialect dialect, const char *text, gsize length)
{
  if (!pst_dialect_get (dialect)->is_json)
    return g_strndup (text, length);

  g_autofree char *quoted = g_strdup_printf ("\"%.*s\"", (int) length, text);
  g_autoptr (PstArena) arena = pst_arena_new ();
  const char *cursor = quoted, *end = quoted + strlen (quoted);
  PstValue string;

  return !pst_json_read_string (&cursor, end, arena, &string) && cursor == end
             ? pst_value_to_text (string)
             : NULL;
}

static gboolean
is_bare_quote (const char *text, guint32 at)
{
  guint32 start = at;

  while (start > 0 && text[start - 1] == '\\')
    start--;
  return text[at] == '"' && (at - start) % 2 == 0;
}

PstSpan
pst_find_whole_expression (const PstPlan *plan, const PstExpr *expr)
{
  const PstDialectClass *dialect = pst_plan_get_dialect_class (plan);
  PstSpan span = expr->span;

  if (!dialect->is_json)
    return span;
  /* A part of a native spec, such as a filter, may be an object. */
  if (!dialect->is_jmespath
      && (plan->text[span.start] == '{' || is_bare_quote (plan->text, span.start)))
    return span;
  while (span.start > 0 && !is_bare_quote (plan->text, span.start - 1))
    span.start--;
  while (plan->text[span.end] && !is_bare_quote (plan->text, span.end))
    span.end++;
  return span;
}

char *
pst_write_id_comment (PstDialect dialect, const char *id)
{
  return g_strdup_printf ("%s pipeline_id: %s", pst_dialect_get (dialect)->is_json ? "//" : "--",
                          id);
}

char *
pst_describe_unconfirmed (const PstPlan *plan)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < plan->unconfirmed->len; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "",
                            ((const PstProperty *) plan->unconfirmed->pdata[i])->name);
  return list->len == 0
             ? NULL
             : g_strdup_printf (_ ("the vendor is believed, but not known, to have these; "
                                   "try them there with PREVIEW PIPELINE: %s"),
                                list->str);
}
