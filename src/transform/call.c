/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "transform/budget.h"
#include "transform/druid/calls.h"
#include "transform/item-origins.h"
#include "value/arithmetic.h"
#include "value/text.h"

typedef struct
{
  const PstArgumentCompiler *compiler;
  gpointer compiled;
  PstArena *arena;
  const PstValue *args;
} CompiledArguments;

static void
compiled_arguments_free (gpointer data)
{
  CompiledArguments *last = data;

  last->compiler->free (last->compiled);
  pst_arena_free (last->arena);
}

GHashTable *
pst_compiled_arguments_new (void)
{
  return g_hash_table_new_full (NULL, NULL, NULL, compiled_arguments_free);
}

static gboolean
is_compiled (const PstCall *call, guint index)
{
  return (pst_function_get_parameter (call->expr->function, index)->flags & PST_COMPILED) != 0;
}

static gboolean
has_same_arguments (const CompiledArguments *last, const PstCall *call)
{
  for (guint i = 0; i < call->n_args; i++)
    if (is_compiled (call, i) && !pst_value_equal (last->args[i], call->args[i]))
      return FALSE;
  return TRUE;
}

G_GNUC_NO_INLINE static gconstpointer
compile_arguments (PstCall *call)
{
  CompiledArguments *last = g_hash_table_lookup (call->evaluator->compiled_arguments, call->expr);

  if (last && has_same_arguments (last, call))
    return last->compiled;

  g_autoptr (GError) error = NULL;
  g_autoptr (PstArena) arena = pst_arena_new ();
  const PstArgumentCompiler *compiler = call->expr->function->compiler;
  PstValue *args = pst_arena_new0 (arena, PstValue, call->n_args);
  PstValue first = pst_null ();

  for (guint i = call->n_args; i-- > 0;)
    if (is_compiled (call, i))
      args[i] = pst_value_copy (first = call->args[i], arena);

  gpointer compiled = compiler->compile (args, call->n_args, &error);

  if (error)
    pst_call_fail (call, first, "%s", error->message);
  if (!compiled)
    return NULL;

  last = pst_arena_array (arena, CompiledArguments, 1);
  *last = (CompiledArguments){ compiler, compiled, g_steal_pointer (&arena), args };
  g_hash_table_insert (call->evaluator->compiled_arguments, (gpointer) call->expr, last);
  return compiled;
}

/* Whether it is sure to be taken as it is. */
static inline gboolean
is_acceptable (const PstParameter *parameter, PstValue value)
{
  return (parameter->converts_to == PST_TYPE_ANY
          || (parameter->converts_to == PST_TYPE_VARCHAR && value.kind == PST_STRING))
         && (parameter->takes == PST_TAKES_ANY || (parameter->takes & PST_TAKES (value.kind)));
}

/* The next two return FALSE if the function is not to be called: the record has failed, or the
 * result is null. */

G_GNUC_NO_INLINE static gboolean
admit_unusual_argument (PstCall *call, const PstParameter *parameter, PstValue *arg)
{
  const PstFunction *function = call->expr->function;
  const char *problem;

  if (pst_value_is_large (*arg)
      && !(arg->kind >= PST_ARRAY && arg == call->args && (function->flags & PST_CONSTANT_TIME))
      && !pst_call_go_through (call, *arg))
    return FALSE;
  if (parameter->flags & PST_AS_DRUID)
    *arg = pst_druid_admit_argument (call, *arg, parameter->converts_to);
  if (arg->kind == PST_NULL && (parameter->flags & PST_NULLABLE))
    return TRUE;
  if (arg->kind == PST_NULL && (function->flags & PST_PASSES_NULL))
    return FALSE;
  if (!(parameter->flags & PST_AS_DRUID) && !is_acceptable (parameter, *arg)
      && !pst_parameter_accept (parameter, arg, call->arena, &problem))
    pst_call_fail (call, *arg, "%s", problem);
  return TRUE;
}

static inline gboolean
evaluate_arguments (PstCall *call, PstValue current, PstValue *args)
{
  PstEvaluator *evaluator = call->evaluator;
  const PstExpr *expr = call->expr;
  gboolean callable = TRUE;

  for (guint i = 0; i < expr->n_operands; i++)
    {
      /* Every function that takes an argument has a first parameter. */
      const PstParameter *parameter =
          i == 0 ? expr->function->parameters : pst_function_get_parameter (expr->function, i);

      if (G_UNLIKELY (parameter->flags & PST_LAMBDA))
        {
          args[i] = pst_null ();
          continue;
        }

      PstValue value = pst_evaluate (evaluator, expr->operands[i], current);
      gboolean is_usual =
          value.kind != PST_NULL && !pst_value_is_large (value) && is_acceptable (parameter, value);

      args[i] = value;
      if (G_UNLIKELY (!is_usual))
        callable &= admit_unusual_argument (call, parameter, &args[i]);
    }
  return callable && !evaluator->failure;
}

G_GNUC_NO_INLINE PstValue
pst_evaluate_plain_call (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  const PstFunction *function = expr->function;
  PstValue few[PST_MAX_PARAMETERS];
  PstCall call = {
    .n_args = expr->n_operands,
    .variant = function->variant,
    .compiled = expr->compiled,
    .arena = evaluator->arena,
    .evaluator = evaluator,
    .expr = expr,
    .current = current,
  };

  if (!pst_budget_take_steps (evaluator, expr, function->flags & PST_LAZY ? 1 : 1 + call.n_args)
      || !pst_evaluator_reserve (evaluator, expr, 0))
    return pst_null ();
  if (!(function->flags & PST_LAZY))
    {
      PstValue *args = call.n_args <= G_N_ELEMENTS (few)
                           ? few
                           : pst_arena_array (call.arena, PstValue, call.n_args);

      call.args = args;
      if (!evaluate_arguments (&call, current, args))
        return function->vocabularies & PST_IN_ANY_DRUID ? pst_druid_null_from (function)
                                                         : pst_null ();
      if (function->compiler && !call.compiled)
        call.compiled = compile_arguments (&call);
    }
  return evaluator->failure ? pst_null () : function->run (&call);
}

/* Whether it casts an item to a number or a timestamp, which is just to bind it. */
static inline gboolean
binds_item (const PstExpr *expr)
{
  return pst_function_is_cast (expr->function) && expr->operands[0]->kind == PST_EXPR_INDEX
         && !expr->compiled
         && ((expr->type->kind >= PST_TYPE_TINYINT && expr->type->kind <= PST_TYPE_DOUBLE)
             || expr->type->kind == PST_TYPE_TIMESTAMP);
}

/* Most of what is done to a delimited record is to cast its fields. Where that succeeds on a short
 * text, it needs none of a call's checks. */
PstValue
pst_evaluate_call (PstEvaluator *evaluator, const PstExpr *expr, PstValue current)
{
  if (expr->flags >= PST_EXPR_HELD)
    return pst_druid_evaluate_call (evaluator, expr, current);
  if (!binds_item (expr) || evaluator->observer || evaluator->failure)
    return pst_evaluate_plain_call (evaluator, expr, current);

  PstValue value = pst_value_get_item (current, expr->operands[0]->value.integer);

  if (value.kind != PST_STRING || pst_value_is_large (value)
      || !pst_type_try_bind (expr->type, &value, evaluator->arena))
    return pst_evaluate_plain_call (evaluator, expr, current);
  pst_budget_take_steps (evaluator, expr, 1 + expr->n_operands);
  return pst_evaluator_reserve (evaluator, expr, 0) ? pst_value_load (&value) : pst_null ();
}

PstValue
pst_call_fail (PstCall *call, PstValue value, const char *format, ...)
{
  if (pst_call_has_failed (call))
    return pst_null ();

  va_list args;

  va_start (args, format);
  g_autofree char *reason = g_strdup_vprintf (format, args);
  va_end (args);

  return pst_evaluator_fail (
      call->evaluator, call->expr, value,
      pst_arena_printf (call->arena, "%s: %s", call->expr->function->name, reason));
}

PstValue
pst_call_fail_for_digits (PstCall *call, PstValue value)
{
  return pst_call_fail (call, value, _ ("the exact result would exceed the limit of %d digits"),
                        PST_MAX_EXACT_DIGITS);
}

gboolean
pst_call_has_failed (const PstCall *call)
{
  return call->evaluator->failure != NULL;
}

gboolean
pst_call_reserve (PstCall *call, guint64 size)
{
  return pst_evaluator_reserve (call->evaluator, call->expr, size);
}

gboolean
pst_call_take_steps (PstCall *call, gint64 n_steps)
{
  return pst_budget_take_steps (call->evaluator, call->expr, n_steps);
}

gboolean
pst_call_go_through (PstCall *call, PstValue value)
{
  return pst_budget_go_through (call->evaluator, call->expr, value);
}

GString *
pst_call_get_buffer (PstCall *call)
{
  return g_string_truncate (call->evaluator->buffer, 0);
}

PstValue
pst_call_finish_buffer (PstCall *call)
{
  const GString *buffer = call->evaluator->buffer;

  if (!pst_call_reserve (call, buffer->len))
    return pst_null ();
  return pst_string_copy (call->arena, buffer->str, buffer->len);
}

static void
fill_slots (PstCall *call, const PstExpr *lambda, const PstValue *parameters)
{
  for (guint i = 0; i < lambda->n_slots; i++)
    call->evaluator->slots[lambda->slot + i] = parameters[i];
}

PstValue
pst_call_enter (PstCall *call, const PstExpr *lambda)
{
  fill_slots (call, lambda, call->args);
  return pst_evaluate (call->evaluator, lambda->operands[0], pst_null ());
}

const PstZone *
pst_call_get_zone (const PstCall *call)
{
  return &call->evaluator->zone;
}

guint
pst_call_get_row (const PstCall *call)
{
  return call->evaluator->row;
}

PstValue
pst_call_apply (PstCall *call, guint index, const PstValue *parameters)
{
  const PstExpr *lambda = call->expr->operands[index];

  fill_slots (call, lambda, parameters);
  return pst_evaluate (call->evaluator, lambda->operands[0],
                       lambda->n_slots > 0 ? call->current : parameters[0]);
}

PstValue
pst_call_map (PstCall *call, guint index, PstValue array)
{
  PstValue *items = pst_arena_array (call->arena, PstValue, array.length);

  for (guint i = 0; i < array.length && !pst_call_has_failed (call); i++)
    items[i] = pst_call_apply (call, index, &array.items[i]);
  return pst_call_has_failed (call)
             ? pst_null ()
             : pst_items_mapped (call->evaluator, pst_array (items, array.length), array);
}

typedef struct
{
  const PstValue *keys;
  PstValueOrder compare;
} Sorting;

static int
compare_places (gconstpointer a, gconstpointer b, gpointer data)
{
  const Sorting *sorting = data;

  return sorting->compare (sorting->keys[*(const guint *) a], sorting->keys[*(const guint *) b]);
}

PstValue
pst_call_sort (PstCall *call, PstValue array, const PstValue *keys, PstValueOrder compare)
{
  if (!pst_call_reserve (call, (guint64) array.length * sizeof (PstValue)))
    return pst_null ();

  guint *places = pst_arena_array (call->arena, guint, array.length);
  PstValue *items = pst_arena_array (call->arena, PstValue, array.length);
  PstValue sorted = pst_array (items, array.length);

  for (guint i = 0; i < array.length; i++)
    places[i] = i;
  g_qsort_with_data (places, (int) array.length, sizeof *places, compare_places,
                     &(Sorting){ keys, compare });
  for (guint i = 0; i < array.length; i++)
    items[i] = array.items[places[i]];
  call->evaluator->moves |= PST_ITEMS_REARRANGED;
  return call->evaluator->origins ? pst_origins_sort (call->evaluator, sorted, array, places)
                                  : sorted;
}

PstValue
pst_call_evaluate (PstCall *call, guint index)
{
  return pst_evaluate (call->evaluator, call->expr->operands[index], call->current);
}

PstValue
pst_call_get_now (const PstCall *call)
{
  return call->evaluator->now;
}

const PstRecord *
pst_call_get_record (const PstCall *call)
{
  return call->evaluator->record;
}
