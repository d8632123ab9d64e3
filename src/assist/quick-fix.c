/* SPDX-License-Identifier: MIT */
#include "assist/quick-fix.h"

#include "assist/tokens.h"
#include "language/writing.h"

struct PstQuickFixes
{
  const PstPlan *plan;
  gboolean is_json;
  PstTokens *tokens;
};

/* With the blanks before it, unless they end a comment. */
static void
remove_range (PstQuickFixes *self, PstTokenRange range, PstDiagnostic *hint)
{
  const char *text = self->plan->text;
  PstSpan span = pst_span_join (pst_tokens_get (self->tokens, range.first).span,
                                pst_tokens_get (self->tokens, range.last).span);
  guint32 before = pst_tokens_get (self->tokens, range.first - 1).span.end;

  if (before + strspn (text + before, " \t\r\n") == span.start)
    span.start = before;
  pst_diagnostic_set_fix (hint, span, "");
}

/* With one of its commas. The only item of a list has none. */
static void
remove_item (PstQuickFixes *self, PstTokenRange item, PstDiagnostic *hint)
{
  if (pst_tokens_is_at (self->tokens, item.last + 1, ","))
    remove_range (self, (PstTokenRange){ item.first, item.last + 1 }, hint);
  else if (pst_tokens_is_at (self->tokens, item.first - 1, ","))
    remove_range (self, (PstTokenRange){ item.first - 1, item.last }, hint);
}

static void
remove_member (PstQuickFixes *self, const PstExpr *value, PstDiagnostic *hint)
{
  int at = pst_tokens_find (self->tokens, value->span.start);

  if (pst_tokens_is_at (self->tokens, at - 1, ":"))
    remove_item (self, (PstTokenRange){ at - 2, at }, hint);
}

static guint
count_filled_columns (const PstRoute *route)
{
  guint count = 0;

  for (guint i = 0; i < route->columns->len; i++)
    count += route->columns->pdata[i] != NULL;
  return count;
}

static void
remove_selected (PstQuickFixes *self, const PstExpr *column, PstDiagnostic *hint)
{
  PstTokenRange item = pst_tokens_find_span (self->tokens, column->span);
  gboolean has_alias = pst_tokens_is_at (self->tokens, item.last + 1, "AS");

  item.last += has_alias ? 2 : 0;
  if ((pst_tokens_is_at (self->tokens, item.first - 1, ",")
       || pst_tokens_is_at (self->tokens, item.first - 1, "SELECT"))
      && pst_tokens_get (self->tokens, item.last).name
      && (has_alias || pst_tokens_is_at (self->tokens, item.last + 1, ",")
          || pst_tokens_is_at (self->tokens, item.last + 1, "FROM")))
    remove_item (self, item, hint);
}

static gboolean
is_clustered (PstQuickFixes *self, const PstExpr *column)
{
  PstTokenRange statement = pst_tokens_find_statement (self->tokens, column->span.start);

  return pst_tokens_find_word (self->tokens, statement, "CLUSTERED") <= statement.last;
}

/* A native spec's columns and filters are objects that refer to each other. */
static gboolean
is_native (const PstQuickFixes *self)
{
  return pst_plan_get_dialect (self->plan) == PST_DIALECT_DRUID_SPEC;
}

void
pst_quick_fixes_remove_column (PstQuickFixes *self, const PstRoute *route, const PstExpr *column,
                               PstDiagnostic *hint)
{
  if (count_filled_columns (route) < 2 || is_native (self))
    return;
  if (self->is_json)
    remove_member (self, column, hint);
  /* These clauses may refer to a column by its name or its position. */
  else if (!route->grouping && !is_clustered (self, column))
    remove_selected (self, column, hint);
}

void
pst_quick_fixes_remove_filter (PstQuickFixes *self, const PstExpr *filter, PstDiagnostic *hint)
{
  if (is_native (self))
    return;
  if (self->is_json)
    {
      remove_member (self, filter, hint);
      return;
    }

  PstTokenRange range = pst_tokens_find_span (self->tokens, filter->span);

  if (pst_tokens_is_at (self->tokens, range.first - 1, "WHERE")
      || pst_tokens_is_at (self->tokens, range.first - 1, "HAVING"))
    remove_range (self, (PstTokenRange){ range.first - 1, range.last }, hint);
}

/* In Druid a column that has only its field's name must be given that name again. */
static char *
write_cast_item (PstQuickFixes *self, PstSpan span, const char *written)
{
  int last = pst_tokens_find_span (self->tokens, span).last;
  const char *name = pst_tokens_get (self->tokens, last).name;
  g_autofree char *alias = name ? pst_write_name (PST_DIALECT_DRUID, name) : NULL;

  if (pst_tokens_is_at (self->tokens, last + 1, "AS"))
    return g_strdup_printf ("CAST(%s AS VARCHAR)", written);
  if (alias
      && (pst_tokens_is_at (self->tokens, last + 1, ",")
          || pst_tokens_is_at (self->tokens, last + 1, "FROM")))
    return g_strdup_printf ("CAST(%s AS VARCHAR) AS %s", written, alias);
  return NULL;
}

void
pst_quick_fixes_make_text (PstQuickFixes *self, const PstExpr *column, PstDiagnostic *hint)
{
  if (is_native (self))
    return;

  PstSpan span = pst_find_whole_expression (self->plan, column);
  g_autofree char *written = g_strndup (self->plan->text + span.start, span.end - span.start);
  g_autofree char *fix = self->is_json ? g_strdup_printf ("to_string(%s)", written)
                                       : write_cast_item (self, span, written);

  if (fix)
    pst_diagnostic_set_fix (hint, span, fix);
}

/* Whether the token is `name` as a column, not as a function or the table to fill. */
static gboolean
is_column_at (PstQuickFixes *self, int index, const char *name)
{
  return g_strcmp0 (pst_tokens_get (self->tokens, index).name, name) == 0
         && !pst_tokens_is_at (self->tokens, index + 1, "(")
         && !pst_tokens_is_at (self->tokens, index - 1, "INTO");
}

void
pst_quick_fixes_rename_field (PstQuickFixes *self, const PstExpr *field, const char *name,
                              PstDiagnostic *hint)
{
  const char *old =
      pst_tokens_get (self->tokens, pst_tokens_find (self->tokens, field->span.end - 1)).name;
  g_autofree char *written = pst_write_name (PST_DIALECT_DRUID, name);
  g_autoptr (GString) text = g_string_new (NULL);
  PstTokenRange statement = pst_tokens_find_statement (self->tokens, field->span.start);
  PstTokenRange declarations = pst_tokens_find_declarations (self->tokens, statement);
  PstSpan whole = { 0 };

  if (!old || !pst_value_equal (pst_cstring (old), field->value)
      || !pst_tokens_is_declared (self->tokens, declarations, old)
      || pst_tokens_is_declared (self->tokens, declarations, name))
    return;
  for (int i = statement.first; i <= statement.last; i++)
    if (is_column_at (self, i, old))
      {
        PstSpan span = pst_tokens_get (self->tokens, i).span;

        if (text->len == 0)
          whole = pst_span (span.start, span.start);
        g_string_append_len (text, self->plan->text + whole.end, span.start - whole.end);
        g_string_append (text, written);
        whole.end = span.end;
      }
  pst_diagnostic_set_fix (hint, whole, text->str);
  hint->fix_is_private = TRUE;
}

PstQuickFixes *
pst_quick_fixes_new (const PstPlan *plan)
{
  PstQuickFixes self = { plan, pst_plan_get_dialect (plan) == PST_DIALECT_LAT,
                         pst_tokens_new (plan) };

  return g_memdup2 (&self, sizeof self);
}

void
pst_quick_fixes_free (PstQuickFixes *self)
{
  pst_tokens_free (self->tokens);
  g_free (self);
}
