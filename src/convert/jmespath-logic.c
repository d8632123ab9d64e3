/* SPDX-License-Identifier: MIT */
/* JMESPath's operators in SQL. Its equality is never null, and its `||` and `&&` give one of their
 * sides. */

#include "convert/translation.h"
#include "transform/function.h"

/* Text, compared as text, cannot be taken for a value of another kind. */
static gboolean
compare_as_text (PstConversion *self, const PstPhrase **subject, const PstExpr *literal)
{
  if (!self->to->converts_text || !pst_convert_is_unmistakable_text (literal)
      || pst_convert_known (self, *subject, &pst_trait_text))
    return FALSE;
  *subject = pst_phrase_giving (pst_phrase (self, OPERAND, "CHAR(%1)", *subject),
                                PST_TAKES_STRING | ((*subject)->kinds & PST_KIND_NULL));
  return TRUE;
}

static gboolean
is_null_literal (const PstExpr *expr)
{
  return expr->kind == PST_EXPR_LITERAL && expr->value.kind == PST_NULL;
}

static const PstPhrase *
translate_equality (PstConversion *self, const PstExpr *call, gboolean equal)
{
  const PstPhrase **sides = pst_convert_operands (self, call);
  PstPhrase *test;

  for (guint i = 0; i < 2; i++)
    if (is_null_literal (call->operands[i]))
      return pst_phrase_giving (pst_convert_test_for_null (self, sides[1 - i], equal),
                                PST_KIND_BOOLEAN);
  if (!compare_as_text (self, &sides[0], call->operands[1])
      && !compare_as_text (self, &sides[1], call->operands[0]))
    pst_convert_take_comparable (self, sides, 2, FALSE);

  guint n_nullable = (sides[0]->kinds & PST_KIND_NULL) + (sides[1]->kinds & PST_KIND_NULL);
  PstPhrase *plain = pst_convert_write_call (self, equal ? "=" : "<>", sides, 2);

  if (n_nullable == 0)
    return pst_phrase_giving (plain, PST_KIND_BOOLEAN);
  test = pst_phrase_new (self, PST_BINDS_COMPARISON,
                         equal ? "%>1 IS NOT DISTINCT FROM %>2" : "%>1 IS DISTINCT FROM %>2", sides,
                         2);
  test->if_true = equal && n_nullable == 1 ? plain : NULL;
  return pst_phrase_giving (test, PST_KIND_BOOLEAN);
}

static const PstPhrase *
translate_ordering (PstConversion *self, const PstExpr *call)
{
  const PstPhrase **sides = pst_convert_operands (self, call);

  pst_convert_take_comparable (self, sides, 2, TRUE);
  return pst_phrase_giving (pst_convert_write_call (self, call->function->name, sides, 2),
                            PST_KIND_BOOLEAN
                                | ((sides[0]->kinds | sides[1]->kinds) & PST_KIND_NULL));
}

static const PstPhrase *
translate_not (PstConversion *self, const PstExpr *call)
{
  const PstPhrase *test = pst_convert_if_true (self, pst_convert_expr (self, call->operands[0]));

  return pst_phrase_giving (test->kinds & PST_KIND_NULL
                                ? pst_phrase (self, COMPARISON, "%>1 IS NOT TRUE", test)
                                : pst_convert_write_call (self, "NOT", &test, 1),
                            PST_KIND_BOOLEAN);
}

static PstPhrase *
choose_side (PstConversion *self, const PstPhrase *left, const PstPhrase *test,
             const PstPhrase *right, gboolean is_or)
{
  gboolean is_text = pst_convert_is_certain (self, left, &pst_trait_text) && !left->document;

  if (left->kinds == PST_KIND_BOOLEAN && !left->document
      && pst_convert_is_certain (self, right, &pst_trait_boolean))
    return pst_convert_write_call (
        self, is_or ? "OR" : "AND",
        (const PstPhrase *[]){ left, pst_convert_take (self, right, &pst_trait_boolean) }, 2);
  if (is_or && is_text)
    return pst_phrase (self, OPERAND,
                       pst_convert_spell (self, NULL, "COALESCE(NULL_IF(%1, ''), %2)",
                                          "COALESCE(NULLIF(%1, ''), %2)"),
                       left, right);
  if (is_or && !(left->kinds & ~PST_OR_NULL (PST_TAKES_NUMBER | PST_KINDS_TIME)))
    return pst_phrase (self, OPERAND, "COALESCE(%1, %2)", left, right);
  return pst_convert_write_call (
      self, "CASE", (const PstPhrase *[]){ test, is_or ? left : right, is_or ? right : left }, 3);
}

static const PstPhrase *
translate_junction (PstConversion *self, const PstExpr *call, gboolean is_or)
{
  const PstPhrase *left = pst_convert_settle (self, pst_convert_expr (self, call->operands[0]));
  const PstPhrase *right = pst_convert_expr (self, call->operands[1]);
  const PstPhrase *test = pst_convert_if_true (self, left);
  /* `c && a || b` is how JMESPath chooses, and never gives `c`, whose type may be another. */
  gboolean is_choice =
      is_or && left->kinds != PST_KIND_BOOLEAN && pst_convert_is_call (call->operands[0], "&&");

  if (is_choice)
    left = pst_convert_settle (self, pst_convert_expr (self, call->operands[0]->operands[1]));

  const PstPhrase *sides[] = { left, right };
  guint never_falsy = PST_TAKES_NUMBER | PST_KINDS_TIME;

  pst_convert_take_branches (self, sides, 2);

  PstPhrase *value = is_choice ? pst_convert_write_call (
                         self, "CASE", (const PstPhrase *[]){ test, sides[0], sides[1] }, 3)
                               : choose_side (self, sides[0], test, sides[1], is_or);

  pst_convert_note_branches (self, value, sides, 2);
  value->kinds = (left->kinds & ~(is_or ? PST_KIND_NULL : never_falsy)) | right->kinds;
  value->if_true = (is_or ? pst_convert_either
                          : pst_convert_both) (self, test, pst_convert_if_true (self, right));
  return value;
}

const PstPhrase *
pst_convert_jmespath_logic (PstConversion *self, const PstExpr *call)
{
  const char *name = call->function->name;

  if (!(call->function->flags & PST_OPERATOR))
    return NULL;
  if (g_str_equal (name, "==") || g_str_equal (name, "!="))
    return translate_equality (self, call, *name == '=');
  if (g_str_equal (name, "||") || g_str_equal (name, "&&"))
    return translate_junction (self, call, *name == '|');
  return *name == '!' ? translate_not (self, call) : translate_ordering (self, call);
}
