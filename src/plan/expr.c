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
    .n_operands = n_operands,
    .operands = pst_arena_memdup (arena, operands, n_operands * sizeof (PstExpr *)),
  };
  for (guint i = 0; i < n_operands; i++)
    expr->depth = MAX (expr->depth, operands[i]->depth + 1);
  return expr;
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
