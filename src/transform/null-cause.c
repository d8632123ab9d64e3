/* SPDX-License-Identifier: MIT */
#include "transform/null-cause.h"

#include <glib/gi18n.h>

#include "transform/evaluator-private.h"
#include "value/text.h"
#include "value/time-pattern.h"

static void
note_value (const PstExpr *expr, PstValue value, const PstMember *member, gpointer values)
{
  g_hash_table_insert (values, (gpointer) expr, g_memdup2 (&value, sizeof value));
}

/* The call that made a null out of values; or NULL. Of several choices, the last one tried. */
static const PstExpr *
find_cause (GHashTable *values, const PstExpr *expr)
{
  gboolean is_cause =
      expr->kind == PST_EXPR_CALL && expr->n_operands > 0 && !(expr->function->flags & PST_LAZY);

  for (guint i = expr->n_operands; i-- > 0;)
    {
      const PstExpr *operand = expr->operands[i];
      const PstValue *value = g_hash_table_lookup (values, operand);

      if (!value || value->kind != PST_NULL
          || (i > 0 && operand->kind == PST_EXPR_LITERAL && !operand->likeness))
        continue;

      const PstExpr *cause = find_cause (values, operand);

      if (cause)
        return cause;
      is_cause = FALSE;
    }
  return is_cause && g_hash_table_contains (values, expr->operands[0]) ? expr : NULL;
}

/* Why a text is no time by the call's pattern, which is the part that the user wrote. */
static const char *
explain_pattern (const PstEvaluator *evaluator, const PstExpr *call, PstValue text)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *given = pst_value_describe (text);

  if (text.kind != PST_STRING
      || pst_time_pattern_parse (call->compiled, text.text, text.length, PST_TIMESTAMP,
                                 &evaluator->zone, &text, &error))
    return NULL;
  return pst_arena_printf (evaluator->arena, _ ("%s cannot be read as a time: %s"), given,
                           error->message);
}

static gboolean
is_named (const PstExpr *call, const char *name)
{
  return g_ascii_strcasecmp (call->function->name, name) == 0;
}

/* The type that the call reads its first argument as; or NULL if it does something else. */
static const PstType *
find_type_read (const PstExpr *call)
{
  if (is_named (call, "TIME_PARSE"))
    return call->n_operands == 1 ? pst_type_simple (PST_TYPE_TIMESTAMP) : NULL;
  if (is_named (call, "to_number"))
    return pst_type_simple (PST_TYPE_DECIMAL);
  return is_named (call, "CAST") || is_named (call, "PARSE_LONG") ? call->type : NULL;
}

static const char *
explain_call (const PstEvaluator *evaluator, const PstExpr *call, PstValue value)
{
  const char *reason = NULL;
  PstValue bound;

  if (call->compiled && is_named (call, "TIME_PARSE"))
    reason = explain_pattern (evaluator, call, value);
  else
    pst_type_bind (find_type_read (call), value, evaluator->arena, &bound, &reason);
  if (reason)
    return reason;

  g_autofree char *given = pst_value_describe (value);

  return pst_arena_printf (evaluator->arena, _ ("%s gives NULL for %s"), call->function->name,
                           given);
}

const char *
pst_explain_null (PstEvaluator *evaluator, const PstExpr *expr, PstValue current, PstValue *unread)
{
  g_autoptr (GHashTable) values = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  PstEvaluator again = *evaluator;

  pst_evaluator_begin_result (&again);
  pst_evaluator_set_observer (&again, note_value, values);

  const PstExpr *cause = pst_evaluate (&again, expr, current).kind == PST_NULL && !again.failure
                             ? find_cause (values, expr)
                             : NULL;

  if (!cause)
    return NULL;
  *unread = *(const PstValue *) g_hash_table_lookup (values, cause->operands[0]);
  return explain_call (evaluator, cause, *unread);
}
