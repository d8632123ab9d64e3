/* SPDX-License-Identifier: MIT */
/* SQL's casts, and Druid's typed reading of its input. */

#include "convert/translation.h"
#include "transform/function.h"
#include "transform/functions/json-path.h"

gboolean
pst_convert_is_number_type (const PstType *type)
{
  return !(pst_convert_get_type_kinds (type) & ~pst_trait_number.kinds);
}

/* Druid stores a truth as a number. */
static const PstPhrase *
count_truth (PstConversion *self, const PstPhrase *truth)
{
  PstPhrase *number =
      !self->to->is_sql
          ? pst_phrase (self, OR, "%<1 && `1` || %<2 && `0` || `null`",
                        pst_phrase (self, AND, "%<1", pst_convert_if_true (self, truth)),
                        truth->if_false ? pst_phrase (self, AND, "%<1", truth->if_false)
                                        : pst_phrase (self, COMPARISON, "%>1 == `false`", truth))
          : pst_phrase (self, OPERAND, "CASE %1 WHEN TRUE THEN 1 WHEN FALSE THEN 0 END", truth);

  return pst_phrase_giving (number, pst_trait_whole.kinds);
}

/* `call` casts its first operand to its type. */
static const PstPhrase *
convert (PstConversion *self, const PstExpr *call)
{
  const PstPhrase *value = pst_convert_expr (self, call->operands[0]);
  const PstType *type = call->type;
  guint kinds = pst_convert_get_type_kinds (type);

  if (type->kind == PST_TYPE_JSON || (type->kind == PST_TYPE_VARCHAR && !(value->kinds & ~kinds)))
    return value;
  if (self->from->is_typed && type->kind == PST_TYPE_BIGINT
      && !(value->kinds & ~pst_trait_boolean.kinds))
    return count_truth (self, value);
  /* Druid writes such a number with a point, and takes an object for null. */
  if (self->to->is_typed && type->kind == PST_TYPE_VARCHAR)
    value = pst_convert_take (self, value, &pst_trait_printable);
  else if (self->to->is_typed && value->document)
    value = pst_convert_assumed (self, value, &pst_trait_plain);
  else if (type->kind == PST_TYPE_VARCHAR)
    value = pst_convert_deny_made_doubles (self, value);

  const char *words =
      pst_arena_printf (self->arena, _ ("a value that gives the same %s in both dialects"),
                        pst_emitter_keep (self->emitter, pst_type_to_string (type)));
  gboolean is_exact = !self->to->is_sql && self->from->converts_text
                      && type->kind == PST_TYPE_VARCHAR
                      && !pst_convert_known (self, value, &pst_trait_text);
  const PstPhrase *subject =
      is_exact ? value
               : pst_convert_assumed_alike (
                   self, call, value,
                   self->to->cast (self, type, pst_convert_get_trial_subject (self), value), words);
  PstPhrase *cast = pst_phrase_copy (self, self->to->cast (self, type, subject, value));

  cast->flags &= ~(PST_PHRASE_RAW | PST_PHRASE_SELECTOR);
  cast->flags |= kinds & PST_KINDS_TIME ? PST_PHRASE_MAY_FAIL : 0;
  return pst_phrase_giving (cast, kinds & (value->kinds | ~PST_KIND_NULL));
}

/* The nodes that the path of a JSON function stands for. NULL if it is no literal. */
static PstExpr *
spell_out_path (PstConversion *self, const PstExpr *call)
{
  PstExpr *path = call->operands[0];
  PstValue steps;

  if (call->operands[1]->kind != PST_EXPR_LITERAL
      || !pst_json_path_parse (call->operands[1]->value, self->arena, &steps))
    return NULL;
  for (guint i = 0; i < steps.length; i++)
    {
      path = pst_expr_new_binary (
          self->arena, PST_EXPR_CHAIN, path,
          pst_expr_new_leaf (self->arena,
                             steps.items[i].kind == PST_STRING ? PST_EXPR_FIELD : PST_EXPR_INDEX,
                             call->span, steps.items[i]));
      path->span = i + 1 < steps.length ? call->operands[1]->span : call->span;
    }
  return path;
}

static const PstPhrase *
translate_json_call (PstConversion *self, const PstExpr *call)
{
  PstExpr *path = spell_out_path (self, call);

  if (!path)
    return pst_phrase_lacking (self, call, _ ("a path that is computed"));
  if (pst_convert_is_call (call, "JSON_QUERY"))
    return pst_convert_expr (self, path);
  if (pst_convert_is_call (call, "JSON_QUERY_ARRAY"))
    return pst_convert_assumed (self, pst_convert_expr (self, path), &pst_trait_array);

  /* As a cast of the value at the path `$`. */
  PstExpr *cast =
      pst_expr_new (self->arena, PST_EXPR_CALL, call->span,
                    (PstExpr *[]){ path, pst_expr_new_leaf (self->arena, PST_EXPR_LITERAL,
                                                            call->span, pst_cstring ("$")) },
                    2);

  cast->function = call->function;
  cast->type = call->type ? call->type : pst_type_simple (PST_TYPE_VARCHAR);
  return convert (self, cast);
}

const PstPhrase *
pst_convert_cast (PstConversion *self, const PstExpr *call)
{
  static const char *const json_functions[] = { "JSON_VALUE", "JSON_QUERY", "JSON_QUERY_ARRAY",
                                                NULL };

  if (!self->from->is_sql)
    return NULL;
  if (g_strv_contains (json_functions, call->function->name))
    return translate_json_call (self, call);
  if (pst_convert_is_call (call, "REQUIRED"))
    return pst_convert_require (self, pst_convert_expr (self, call->operands[0]));
  if (pst_function_is_cast (call->function) || pst_convert_is_call (call, "CAST")
      || pst_convert_is_call (call, "EXTERN") || pst_convert_is_call (call, "TO_NUMBER"))
    return convert (self, call);
  return NULL;
}
