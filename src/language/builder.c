/* SPDX-License-Identifier: MIT */
#include "language/builder.h"

#include "plan/spelling.h"
#include "value/arena-lists.h"

#define MAX_DIAGNOSTICS 1000
#define MAX_SUGGESTIONS 200
#define MAX_STREAMS 1024
#define MAX_COLUMNS 100000
#define MAX_PARTS 1000000

guint
pst_builder_count_errors (const PstBuilder *builder)
{
  guint n = 0;

  for (guint i = 0; i < builder->diagnostics->len; i++)
    n += ((const PstDiagnostic *) builder->diagnostics->pdata[i])->severity == PST_SEVERITY_ERROR;
  return n;
}

gboolean
pst_builder_is_exhausted (const PstBuilder *builder)
{
  return builder->n_diagnostics_at_limit > 0
         || (builder->diagnostics->len >= MAX_DIAGNOSTICS
             && pst_diagnostics_have_errors (builder->diagnostics));
}

static gboolean
admit (PstBuilder *builder, guint64 n, guint limit, const char *what, PstSpan span)
{
  if (n > limit && builder->n_diagnostics_at_limit == 0)
    {
      pst_build_error (builder, span, "too-large", _ ("this exceeds the limit of %u %s"), limit,
                       what);
      builder->n_diagnostics_at_limit = builder->diagnostics->len;
    }
  return builder->n_diagnostics_at_limit == 0;
}

gboolean
pst_build_admit (PstBuilder *builder, guint n, const char *what, PstSpan span)
{
  return admit (builder, n, PST_MAX_LISTED, what, span);
}

gboolean
pst_build_admit_stream (PstBuilder *builder, PstSpan span)
{
  return admit (builder, builder->plan->streams->len + 1, MAX_STREAMS, _ ("streams"), span);
}

gboolean
pst_build_admit_route (PstBuilder *builder, PstSpan span)
{
  return pst_build_admit (builder, ++builder->n_routes,
                          _ ("tables, counting each once for every stream that feeds it"), span);
}

gboolean
pst_build_admit_column (PstBuilder *builder, guint n_before, const PstExpr *expr, PstSpan span)
{
  builder->n_parts += expr ? expr->size : 0;
  return pst_build_admit (builder, n_before + 1, _ ("columns in one table"), span)
         && admit (builder, ++builder->n_columns, MAX_COLUMNS, _ ("columns in one pipeline"), span)
         && admit (builder, builder->n_parts, MAX_PARTS,
                   _ ("parts in a pipeline’s columns, written out in full"), span);
}

const char *
pst_build_nearest_name (const PstBuilder *builder, const char *word, const char *const *candidates)
{
  return builder->diagnostics->len < MAX_SUGGESTIONS ? pst_nearest_name (word, candidates) : NULL;
}

GPtrArray *
pst_build_list (PstBuilder *builder)
{
  return pst_arena_new_list (builder->arena);
}

void
pst_build_fix (PstDiagnostic *diagnostic, const PstSnippet *snippet, gsize start, gsize end,
               const char *text)
{
  g_autofree char *escaped = pst_snippet_escape (snippet, text);

  pst_diagnostic_set_fix (diagnostic, pst_snippet_span (snippet, start, end), escaped);
}

void
pst_build_nesting_error (PstBuilder *builder, PstSpan span)
{
  pst_build_error (builder, span, "too-deep", _ ("this exceeds the nesting limit of %d levels"),
                   PST_MAX_NESTING);
}

PstExpr *
pst_build_bounded (PstBuilder *builder, PstExpr *expr)
{
  if (!expr || (expr->depth <= PST_MAX_NESTING && expr->size <= PST_MAX_EXPR_SIZE))
    return expr;
  if (expr->depth > PST_MAX_NESTING)
    pst_build_nesting_error (builder, expr->span);
  else
    pst_build_error (builder, expr->span, "too-large",
                     _ ("written out in full, this expression exceeds the limit of 100,000 parts"));
  return NULL;
}

PstExpr *
pst_build_literal (PstBuilder *builder, PstSpan span, PstValue value)
{
  return pst_expr_new_leaf (builder->arena, PST_EXPR_LITERAL, span, value);
}

PstExpr *
pst_build_stand_in (PstBuilder *builder, PstSpan span)
{
  return pst_expr_new (builder->arena, PST_EXPR_VARIABLE, span, NULL, 0);
}

/* Without its value there is no telling which rows there are. */
static void
refuse_unavailable (PstBuilder *builder, const PstExpr *expr)
{
  const PstExpr *unavailable = pst_expr_find_kind (expr, PST_EXPR_UNAVAILABLE);

  if (unavailable)
    pst_build_error (
        builder, unavailable->span, "vendor-only",
        _ ("only the vendor’s system can compute %s, and here it decides which rows there are"),
        unavailable->value.text);
}

void
pst_build_check_filter (PstBuilder *builder, const PstExpr *filter)
{
  refuse_unavailable (builder, filter);
}

/* An exploded array is evaluated once for the record, so not against anything else. */
static void
check_explosions (PstBuilder *builder, const PstExpr *expr, gboolean against_record)
{
  gboolean steps_in = expr->kind == PST_EXPR_CHAIN || expr->kind == PST_EXPR_PROJECT;

  if (expr->kind == PST_EXPR_EXPLODED && expr->function && !against_record)
    pst_build_error (builder, expr->span, "misplaced-explode",
                     _ ("%s must be given the whole path from the record, so it cannot follow a "
                        "dot or a pipe, or stand in an expression to apply"),
                     expr->function->name);
  else if (expr->kind == PST_EXPR_EXPLODED)
    refuse_unavailable (builder, expr);
  for (guint i = 0; i < expr->n_operands; i++)
    check_explosions (builder, expr->operands[i],
                      against_record && expr->kind != PST_EXPR_LAMBDA && !(steps_in && i > 0));
}

void
pst_build_check_column (PstBuilder *builder, const PstExpr *column)
{
  check_explosions (builder, column, TRUE);
}

PstSpan
pst_build_strip_quotes (const PstBuilder *builder, PstSpan span)
{
  const char *text = builder->file->text;
  guint32 width =
      text[span.start] == '\\' ? 2 : text[span.start] == '"' || text[span.start] == '\'';

  return span.end - span.start >= 2 * width ? pst_span (span.start + width, span.end - width)
                                            : span;
}
