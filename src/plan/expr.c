/* SPDX-License-Identifier: MIT */
#include "plan/expr.h"

PstExpr *
pst_expr_new (PstArena *arena, PstExprKind kind, PstSpan span, PstExpr *const *operands,
              guint n_operands)
{
  PstExpr *expr = pst_arena_array (arena, PstExpr, 1);

  *expr = (PstExpr){
    .kind = kind,
    .span = span,
    .depth = 1,
    .size = 1,
    .n_operands = n_operands,
    .operands = pst_arena_memdup (arena, operands, n_operands * sizeof (PstExpr *)),
  };
  for (guint i = 0; i < n_operands; i++)
    {
      expr->depth = MAX (expr->depth, operands[i]->depth + 1);
      expr->size = (guint) MIN ((guint64) expr->size + operands[i]->size, G_MAXUINT);
    }
  return expr;
}

PstExpr *
pst_expr_copy (PstArena *arena, const PstExpr *expr, PstSpan span)
{
  PstExpr *copy = pst_arena_memdup (arena, expr, sizeof *expr);

  copy->span = span;
  copy->operands = pst_arena_memdup (arena, expr->operands, expr->n_operands * sizeof (PstExpr *));
  return copy;
}

gboolean
pst_expr_equal (const PstExpr *a, const PstExpr *b)
{
  if (a->kind != b->kind || a->flags != b->flags || a->function != b->function || a->slot != b->slot
      || a->size != b->size || a->n_operands != b->n_operands
      || !pst_value_identical (a->value, b->value) || !pst_type_equal (a->type, b->type))
    return FALSE;
  for (guint i = 0; i < a->n_operands; i++)
    if (!pst_expr_equal (a->operands[i], b->operands[i]))
      return FALSE;
  return TRUE;
}

PstExpr *
pst_expr_new_leaf (PstArena *arena, PstExprKind kind, PstSpan span, PstValue value)
{
  PstExpr *expr = pst_expr_new (arena, kind, span, NULL, 0);

  expr->value = value;
  return expr;
}

PstExpr *
pst_expr_new_unary (PstArena *arena, PstExprKind kind, PstSpan span, PstExpr *operand)
{
  return pst_expr_new (arena, kind, span, &operand, 1);
}

PstExpr *
pst_expr_new_binary (PstArena *arena, PstExprKind kind, PstExpr *left, PstExpr *right)
{
  return pst_expr_new (arena, kind, pst_span_join (left->span, right->span),
                       (PstExpr *[]){ left, right }, 2);
}

const PstExpr *
pst_expr_find (const PstExpr *expr, PstExprTest test, gpointer data)
{
  const PstExpr *found = test (expr, data) ? expr : NULL;

  for (guint i = 0; !found && i < expr->n_operands; i++)
    found = pst_expr_find (expr->operands[i], test, data);
  return found;
}

gboolean
pst_expr_reads_slot (const PstExpr *expr, gpointer slot)
{
  return expr->kind == PST_EXPR_VARIABLE && expr->slot == *(const guint *) slot;
}

static gboolean
has_kind (const PstExpr *expr, gpointer kind)
{
  return expr->kind == *(PstExprKind *) kind;
}

const PstExpr *
pst_expr_find_kind (const PstExpr *expr, PstExprKind kind)
{
  return pst_expr_find (expr, has_kind, &kind);
}
