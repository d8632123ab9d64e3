/* SPDX-License-Identifier: MIT */
/* What a trace shows, in words. */

#include <glib/gi18n.h>

#include "language/writing.h"
#include "preview/display.h"
#include "preview/trace-private.h"
#include "value/text.h"

#define MAX_VALUES_SHOWN 8
#define MAX_QUOTE_WIDTH 160

char *
pst_quote_expression (const PstPlan *plan, PstSpan span)
{
  g_autofree char *text = pst_unescape_expression (pst_plan_get_dialect (plan),
                                                   plan->text + span.start, span.end - span.start);
  g_autoptr (GRegex) space = g_regex_new ("\\s*\\n\\s*", 0, 0, NULL);
  g_autofree char *line =
      g_regex_replace_literal (space, text ? text : plan->text + span.start,
                               text ? -1 : (gssize) (span.end - span.start), 0, " ", 0, NULL);

  return pst_display_dup_line (line, strlen (line), MAX_QUOTE_WIDTH);
}

/* "qty is 1, 3"; or NULL if the node was never evaluated. */
static char *
list_values (const PstTrace *trace, const PstExpr *expr)
{
  GString *values = g_string_new (NULL);
  guint n_values = 0;

  for (guint i = 0; i < trace->steps->len && n_values <= MAX_VALUES_SHOWN; i++)
    if (pst_trace_get_step (trace, i)->expr == expr)
      {
        g_autofree char *value = pst_value_describe (pst_trace_get_step (trace, i)->value);

        g_string_append_printf (values, "%s%s", n_values > 0 ? ", " : "",
                                n_values < MAX_VALUES_SHOWN ? value : "…");
        n_values++;
      }
  return g_string_free (values, n_values == 0);
}

static char *
describe_values (const PstTrace *trace, const PstExpr *expr)
{
  g_autofree char *text = pst_quote_expression (pst_preview_get_plan (trace->preview), expr->span);
  g_autofree char *values = list_values (trace, expr);

  return values ? g_strdup_printf (_ ("%s is %s"), text, values) : NULL;
}

char *
pst_trace_describe_place (const PstTrace *trace, guint offset)
{
  const PstExpr *smallest = NULL;

  for (guint i = 0; i < trace->steps->len; i++)
    {
      const PstExpr *expr = pst_trace_get_step (trace, i)->expr;

      if (expr->kind != PST_EXPR_LITERAL && pst_span_contains (expr->span, offset)
          && (!smallest
              || expr->span.end - expr->span.start <= smallest->span.end - smallest->span.start))
        smallest = expr;
    }
  return smallest ? describe_values (trace, smallest) : NULL;
}

char *
pst_trace_describe_part (const PstTrace *trace, const PstPlanPart *part)
{
  g_autofree char *values = list_values (trace, part->expr);

  return values ? g_strconcat ("= ", values, NULL) : NULL;
}

static gboolean
is_written_within (const PstExpr *part, const PstExpr *whole)
{
  return whole->span.start <= part->span.start && part->span.end <= whole->span.end;
}

/* Looks through the operators, to what they were given. */
static void
list_operands (const PstTrace *trace, const PstExpr *expr, GPtrArray *found)
{
  if (expr->kind == PST_EXPR_CALL && (expr->function->flags & PST_OPERATOR) && expr->n_operands > 0
      && is_written_within (expr->operands[0], expr))
    {
      for (guint i = 0; i < expr->n_operands; i++)
        list_operands (trace, expr->operands[i], found);
      return;
    }

  g_autofree char *text = expr->kind != PST_EXPR_LITERAL ? describe_values (trace, expr) : NULL;

  if (text && !g_ptr_array_find_with_equal_func (found, text, g_str_equal, NULL))
    g_ptr_array_add (found, g_steal_pointer (&text));
}

static char *
explain_filter (const PstTrace *trace, const PstExpr *filter)
{
  g_autoptr (GPtrArray) operands = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  const PstPlan *plan = pst_preview_get_plan (trace->preview);
  g_autofree char *text = pst_quote_expression (plan, pst_find_whole_expression (plan, filter));

  if (filter->kind == PST_EXPR_EXPLODED)
    return g_strdup_printf (_ ("Filtered: %s has no items"), text);
  list_operands (trace, filter, operands);

  g_autofree char *values = g_strjoinv ("; ", (char **) operands->pdata);

  return g_strdup_printf (operands->len > 0 ? _ ("Filtered by %s: %s") : _ ("Filtered by %s%s"),
                          text, values);
}

char *
pst_failure_explain (const PstFailure *failure)
{
  g_autofree char *value = pst_value_describe (failure->value);
  g_autofree char *reason =
      failure->value.kind == PST_NULL || strstr (failure->message, value)
          ? g_strdup (failure->message)
          : g_strdup_printf (_ ("%s (the value is %s)"), failure->message, value);

  if (failure->stage == PST_STAGE_DECODE)
    return g_strdup_printf (_ ("Failed to decode: %s"), reason);
  if (!failure->column)
    return g_strdup_printf (failure->stage == PST_STAGE_FILTER ? _ ("Failed in the filter: %s")
                                                               : _ ("Failed: %s"),
                            reason);
  return g_strdup_printf (failure->stage == PST_STAGE_BIND ? _ ("Failed to fit column %s: %s")
                          : failure->stage == PST_STAGE_EXPLODE
                              ? _ ("Failed to explode column %s: %s")
                              : _ ("Failed in column %s: %s"),
                          failure->column, reason);
}

char *
pst_trace_explain (const PstTrace *trace, const PstOutcome *outcome)
{
  const PstFate *fate = &outcome->fate;

  if (fate->kind == PST_FATE_FAILED)
    return pst_failure_explain (fate->failure);
  if (fate->failure)
    return g_strdup (fate->failure->message);
  if (fate->kind == PST_FATE_FILTERED)
    return fate->filter ? explain_filter (trace, fate->filter) : g_strdup (_ ("Filtered"));
  if (fate->n_rows == 0)
    return g_strdup (_ ("Grouped"));
  return g_strdup_printf (ngettext ("%u row", "%u rows", fate->n_rows), fate->n_rows);
}
