/* SPDX-License-Identifier: MIT */
/* Fixes are cut from the file's own text, which is escaped already. */

#include "language/drift-advice.h"

#include <glib/gi18n.h>

#include "language/dialect.h"

typedef struct
{
  const char *text;
  const PstExpr *culprit; /* the node that drops items */
  gboolean by_filter;
  const PstExpr *explosion;
  gboolean is_hopeless;
  PstArena *arena;
} Mender;

static const char *
cut (const Mender *self, guint32 start, guint32 end)
{
  return pst_arena_strndup (self->arena, self->text + start, end - start);
}

static const char *
spell (const Mender *self, const PstExpr *expr)
{
  return cut (self, expr->span.start, expr->span.end);
}

static const char *
spell_or_current (const char *text)
{
  return *text ? text : "@";
}

/* The items that a projection goes through, as an array even if there is none. */
static const char *
spell_items (const Mender *self, const PstExpr *projection)
{
  const PstExpr *input = projection->operands[0];
  guint32 end = projection->operands[1]->span.start;

  if (projection->kind == PST_EXPR_CHAIN)
    return pst_arena_printf (self->arena, "to_array(%s)[]", spell (self, input));
  if (self->by_filter)
    return pst_arena_printf (self->arena, "%s[*] || `[]`", spell (self, input));
  while (end > input->span.start && strchr (". ", self->text[end - 1]))
    end--;
  return pst_arena_printf (self->arena, "%s || `[]`", cut (self, input->span.start, end));
}

/* map() keeps the nulls that a projection drops. `items` is NULL unless they have been mended. */
static const char *
write_as_map (Mender *self, const PstExpr *projection, const char *items)
{
  const PstExpr *input = projection->operands[0], *each = projection->operands[1];
  gboolean has_filter = projection->n_operands > 2;
  const char *body = spell (self, each);

  /* The filter is put to each item on its own. */
  if (has_filter && (items || self->by_filter))
    body = pst_arena_printf (self->arena, "([@]%s | [0])",
                             cut (self, input->span.end, each->span.end));
  else if (each->kind == PST_EXPR_CURRENT)
    {
      self->is_hopeless |= has_filter;
      return spell_or_current (items ? items : spell (self, input));
    }
  return pst_arena_printf (self->arena, "map(&%s, %s)", body,
                           items ? spell_or_current (items) : spell_items (self, projection));
}

/* The new text of `expr`, in which neither the culprit nor a projection after it drops items; or
 * NULL if its value does not come from the culprit's. `is_fed` is whether the current value does.
 */
static const char *
mend_jmespath (Mender *self, const PstExpr *expr, gboolean is_fed)
{
  if (expr == self->culprit)
    return write_as_map (self, expr, NULL);
  self->is_hopeless |= is_fed && expr->kind == PST_EXPR_SLICE;
  if (expr->kind == PST_EXPR_CURRENT)
    return is_fed ? spell (self, expr) : NULL;
  if (expr->n_operands == 0 || expr->kind == PST_EXPR_LAMBDA || expr->kind == PST_EXPR_SLICE)
    return NULL;

  const char *first = mend_jmespath (self, expr->operands[0], is_fed);

  if (expr->kind == PST_EXPR_FLATTEN)
    return first;
  if (expr->kind == PST_EXPR_PROJECT || (first && (expr->flags & PST_EXPR_MAPS_ARRAYS)))
    return first ? write_as_map (self, expr, first) : NULL;

  const char *text = NULL;
  guint32 done = expr->span.start;

  for (guint i = 0; i < expr->n_operands; i++)
    {
      const PstExpr *operand = expr->operands[i];
      const char *mended =
          i == 0 ? first
                 : mend_jmespath (self, operand, expr->kind == PST_EXPR_CHAIN ? !!first : is_fed);

      if (!mended)
        continue;
      /* A dot after it would pass for a projection. */
      self->is_hopeless |= expr->kind == PST_EXPR_OBJECT;
      text = pst_arena_printf (self->arena, "%s%s%s", text ? text : "",
                               cut (self, done, operand->span.start), mended);
      done = operand->span.end;
    }
  return text ? pst_arena_printf (self->arena, "%s%s", text, cut (self, done, expr->span.end))
              : NULL;
}

/* The array with `text` in place of a part. */
static const char *
replace (const Mender *self, guint32 start, guint32 end, const char *text)
{
  PstSpan array = self->explosion->operands[0]->span;

  return pst_arena_printf (self->arena, "%s%s%s", cut (self, array.start, start), text,
                           cut (self, end, array.end));
}

/* What follows the culprit keeps nulls, unless it is a culprit itself. */
static const char *
mend_sql (const Mender *self)
{
  const PstExpr *culprit = self->culprit, *input = culprit->operands[0];

  if (culprit->kind == PST_EXPR_CHAIN)
    return replace (self, input->span.end, input->span.end, "[]");
  if (culprit->kind == PST_EXPR_PROJECT)
    {
      guint32 mark = culprit->operands[1]->span.start;

      while (mark > culprit->span.start && self->text[mark] != '!')
        mark--;
      return replace (self, mark, mark + 1, "");
    }
  if (!self->by_filter)
    return replace (self, culprit->span.start, culprit->span.end, spell (self, input));
  if (culprit->n_operands < 2)
    return NULL;

  const PstExpr *lambda = culprit->operands[1], *condition = lambda->operands[0];

  return replace (
      self, culprit->span.start, culprit->span.end,
      pst_arena_printf (self->arena,
                        "TRANSFORM(%s, item -> ELEMENT_AT(FILTER(ARRAY[item], %s%s), 1))",
                        spell (self, input), cut (self, lambda->span.start, condition->span.start),
                        spell (self, condition)));
}

static gboolean
find_explosion (const PstExpr *root, gpointer data)
{
  Mender *self = data;

  if (root->kind == PST_EXPR_EXPLODED && root->span.start <= self->culprit->span.start
      && self->culprit->span.end <= root->span.end)
    self->explosion = root;
  return self->explosion != NULL;
}

static const char *
mend (Mender *self, const PstPlan *plan)
{
  const char *text = pst_plan_get_dialect_class (plan)->is_jmespath
                         ? mend_jmespath (self, self->explosion->operands[0], FALSE)
                         : mend_sql (self);

  return self->is_hopeless ? NULL : text;
}

void
pst_advise_on_drift (const PstPlan *plan, const PstNotice *notice, PstDiagnostics *diagnostics)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  Mender self = { plan->text, notice->expr, notice->kind == PST_NOTICE_DRIFT_BY_FILTER,
                  .arena = arena };

  for (guint i = 0; i < plan->streams->len && !self.explosion; i++)
    pst_stream_foreach_expr (plan->streams->pdata[i], find_explosion, &self);
  g_return_if_fail (self.explosion);

  const char *fix = notice->kind == PST_NOTICE_DRIFT ? NULL : mend (&self, plan);
  PstDiagnostic *diagnostic = pst_diagnose_warning (
      diagnostics, self.explosion->span, "explode-drift",
      ngettext ("%llu record fails, since this would put a value on another item’s row; %s",
                "%llu records fail, since this would put a value on another item’s row; %s",
                notice->n_records),
      (unsigned long long) notice->n_records,
      fix ? pst_arena_printf (arena, _ ("to keep each value in its place, write %s"), fix)
          : _ ("a table’s explosions of one array must have the same items in the same order"));

  if (fix)
    pst_diagnostic_set_fix (diagnostic, self.explosion->operands[0]->span, fix);
}
