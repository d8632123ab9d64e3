/* SPDX-License-Identifier: MIT */
/* Ocient's own comparisons, and the operators and functions whose meaning depends on types. */

#include "language/sql/ocient.h"
#include "value/zone.h"

#define MIN_QUOTIENT_SCALE 6

/* An interval is a number, which its type marks as one of seconds or of months. */
static const PstType seconds_type = { PST_TYPE_DECIMAL };
static const PstType months_type = { PST_TYPE_DECIMAL };

static gboolean
is_among (const PstFunction *function, const char *names)
{
  return pst_sql_token_is_among (
      &(PstSqlToken){ PST_SQL_WORD, .value = pst_cstring (function->name) }, names);
}

static PstExpr *
parse_match (PstSqlParser *parser, PstExpr *left)
{
  gboolean negated = pst_sql_accept (parser, "NOT");
  const char *name = pst_sql_accept (parser, "SIMILAR TO") ? "SIMILAR TO"
                     : pst_sql_expect (parser, "ILIKE")    ? "ILIKE"
                                                           : NULL;
  PstExpr *pattern = name ? pst_sql_parse_value (parser) : NULL;
  PstExpr *escape = NULL;

  if (!pattern || (pst_sql_accept (parser, "ESCAPE") && !(escape = pst_sql_parse_value (parser))))
    return NULL;

  PstSpan span = pst_sql_span_from (parser, left->span);
  PstExpr *test = pst_sql_operate (parser, name, span, left, pattern, escape, NULL);

  return negated ? pst_sql_operate (parser, "NOT", span, test, NULL) : test;
}

static PstExpr *
parse_symbol (PstSqlParser *parser, PstExpr *left)
{
  const char *symbol = pst_sql_take (parser)->value.text;
  PstExpr *right = pst_sql_parse_value (parser);
  PstSpan span = pst_sql_span_from (parser, left->span);

  if (!right)
    return NULL;
  /* Of geometry's operators only the spelling is known. */
  return pst_function_find (PST_IN_OCIENT, symbol)
             ? pst_sql_operate (parser, symbol, span, left, right, NULL)
             : pst_build_unavailable_value (parser->builder, symbol, span);
}

gboolean
pst_ocient_parse_comparison (PstSqlParser *parser, PstExpr **left)
{
  const PstSqlToken *word = parser->token + pst_sql_token_is (parser->token, "NOT");

  if (pst_sql_token_is (word, "ILIKE") || pst_sql_token_is (word, "SIMILAR TO"))
    *left = parse_match (parser, *left);
  else if (pst_sql_token_is_among (parser->token, "@> <@ && ~= <-> <<->> <#>"))
    *left = parse_symbol (parser, *left);
  else
    return FALSE;
  return TRUE;
}

static gboolean
is_interval (const PstExpr *expr)
{
  return expr->type == &seconds_type || expr->type == &months_type;
}

PstExpr *
pst_ocient_deny_interval (PstSqlParser *parser, PstExpr *expr)
{
  if (expr && is_interval (expr))
    pst_build_error (parser->builder, expr->span, "argument-type",
                     _ ("an interval can be added to a time or taken from one; before that it can "
                        "be multiplied, divided, or added to one of its own kind"));
  return expr;
}

/* The type of an operation that makes an interval of intervals; or NULL. */
static const PstType *
find_interval_type (const PstFunction *function, PstExpr *const *args)
{
  if (g_str_equal (function->name, "unary -"))
    return is_interval (args[0]) ? args[0]->type : NULL;
  if (is_among (function, "+ -"))
    return is_interval (args[0]) && args[0]->type == args[1]->type ? args[0]->type : NULL;
  if (!is_among (function, "* /") || is_interval (args[0]) == is_interval (args[1]))
    return NULL;
  return is_interval (args[0]) ? args[0]->type : is_among (function, "*") ? args[1]->type : NULL;
}

/* `time + interval`, `interval + time` or `time - interval`. */
static const PstFunction *
choose_shift (PstSqlParser *parser, const PstFunction *function, GPtrArray *args)
{
  if (is_interval (args->pdata[0]))
    g_ptr_array_add (args, g_ptr_array_steal_index (args, 0));

  PstExpr *interval = args->pdata[1];

  if (is_among (function, "-"))
    args->pdata[1] = pst_sql_operate (parser, "unary -", interval->span, interval, NULL);
  return pst_function_find (PST_IN_OCIENT,
                            interval->type == &months_type ? "+ months" : "+ seconds");
}

static void
spell_zone (PstSqlParser *parser, GPtrArray *args)
{
  const PstExpr *zone = args->len > 1 ? args->pdata[1] : NULL;
  char *id = zone && zone->kind == PST_EXPR_LITERAL && zone->value.kind == PST_STRING
                 ? pst_zone_spell_region (zone->value.text)
                 : NULL;

  if (id)
    args->pdata[1] = pst_sql_build_literal (
        parser, zone->span, pst_cstring (pst_arena_adopt (parser->builder->arena, id, g_free)),
        NULL);
}

const PstFunction *
pst_ocient_choose_function (PstSqlParser *parser, const PstFunction *function, GPtrArray *args)
{
  PstExpr *const *given = (PstExpr *const *) args->pdata;

  if (find_interval_type (function, given))
    return function;
  if (is_among (function, "+ -") && is_interval (given[0]) != is_interval (given[1])
      && (is_interval (given[1]) || is_among (function, "+")))
    return choose_shift (parser, function, args);
  for (guint i = 0; i < args->len; i++)
    pst_ocient_deny_interval (parser, given[i]);
  /* Decided by the text, so that one record's 5 and another's 5.0 divide alike. */
  if (is_among (function, "/") && pst_sql_type_is_whole (given[0]->type)
      && pst_sql_type_is_whole (given[1]->type))
    return pst_function_find (PST_IN_OCIENT, "integer /");
  if (is_among (function, "TO_TIMESTAMP")
      && (args->len == 1 || (args->len == 2 && pst_sql_type_is_whole (given[1]->type))))
    return pst_function_find (PST_IN_OCIENT, "TO_TIMESTAMP of a number");
  if (is_among (function, "CONVERT_UTC_TIMESTAMP_TO_LOCAL CONVERT_LOCAL_TIMESTAMP_TO_UTC"))
    spell_zone (parser, args);
  return function;
}

/* A precision of 0 if its digits are not known, or are more than the vendor keeps. */
static PstType
get_digits (const PstExpr *expr)
{
  PstType digits = { PST_TYPE_DECIMAL };

  /* With an exponent, SQL takes a number for a float. */
  if (expr->kind == PST_EXPR_LITERAL && expr->value.kind != PST_ARRAY
      && !(expr->value.kind == PST_DECIMAL
           && (memchr (expr->value.text, 'e', expr->value.length)
               || memchr (expr->value.text, 'E', expr->value.length))))
    pst_type_widen_digits (&digits, expr->value);
  else if (pst_type_get_kind (expr->type) == PST_TYPE_DECIMAL)
    digits = *expr->type;
  return digits.precision <= PST_OCIENT_MAX_DIGITS ? digits : (PstType){ 0 };
}

/* Past the limit a result gives up decimal places, but for the `n_kept` first. */
static const PstType *
limit_digits (PstSqlParser *parser, guint whole, guint scale, guint n_kept)
{
  guint room = PST_OCIENT_MAX_DIGITS - MIN (whole, PST_OCIENT_MAX_DIGITS);

  scale = MIN (scale, MAX (room, n_kept));
  return pst_sql_decimal_type (parser, PST_NOWHERE, MIN (whole + scale, PST_OCIENT_MAX_DIGITS),
                               scale);
}

static void
size_arithmetic (PstSqlParser *parser, PstExpr *call)
{
  PstType a = get_digits (call->operands[0]);
  PstType b = get_digits (call->operands[1]);
  guint whole_a = a.precision - a.scale, whole_b = b.precision - b.scale;

  if (a.precision == 0 || b.precision == 0)
    return;
  if (is_among (call->function, "+ -"))
    call->type = limit_digits (parser, MAX (whole_a, whole_b) + 1, MAX (a.scale, b.scale), 0);
  else if (is_among (call->function, "*"))
    call->type = limit_digits (parser, whole_a + whole_b, a.scale + b.scale, 0);
  else
    call->type =
        limit_digits (parser, MAX (whole_a + b.scale, 1),
                      MAX (a.scale + b.precision + 1, MIN_QUOTIENT_SCALE), MIN_QUOTIENT_SCALE);
}

/* A call that gives one of its arguments has the digits that hold each. */
static void
size_choice (PstSqlParser *parser, PstExpr *call)
{
  guint whole = 0, scale = 0;

  for (guint i = 0; i < call->n_operands; i++)
    {
      const PstExpr *arg = call->operands[i];
      PstType digits = get_digits (arg);

      if (!pst_sql_is_result_argument (call->function, i, call->n_operands)
          || (arg->kind == PST_EXPR_LITERAL && arg->value.kind == PST_NULL))
        continue;
      if (digits.precision == 0)
        return;
      whole = MAX (whole, digits.precision - digits.scale);
      scale = MAX (scale, digits.scale);
    }
  if (whole + scale <= PST_OCIENT_MAX_DIGITS)
    call->type = limit_digits (parser, whole, scale, 0);
}

void
pst_ocient_refine_type (PstSqlParser *parser, PstExpr *call)
{
  const PstFunction *function = call->function;
  const PstType *first = call->n_operands > 0 ? call->operands[0]->type : NULL;
  gboolean is_decimal = pst_type_get_kind (call->type) == PST_TYPE_DECIMAL;

  if (find_interval_type (function, call->operands))
    call->type = find_interval_type (function, call->operands);
  else if (is_among (function, "SECONDS MINUTES HOURS DAYS WEEKS"))
    call->type = &seconds_type;
  else if (is_among (function, "MONTHS YEARS"))
    call->type = &months_type;
  else if (is_decimal && is_among (function, "+ - * /"))
    size_arithmetic (parser, call);
  else if (is_decimal
           && (is_among (function, "ABS CASE COALESCE GREATEST IF IF_NULL LEAST NULL_IF")
               || g_str_equal (function->name, "unary -")))
    size_choice (parser, call);
  else if (first && first->kind == PST_TYPE_ARRAY
           && is_among (function, "EXPLODE_OUTER ELEMENT_AT [n]"))
    call->type = first->elements[0];
  else if (first && first->kind == PST_TYPE_IPV4 && is_among (function, "SUBNET"))
    call->type = first;
  else if (is_among (function, "MAKE_MATRIX") && call->operands[0]->value.kind == PST_INTEGER
           && call->operands[1]->value.kind == PST_INTEGER
           && call->operands[0]->kind == PST_EXPR_LITERAL
           && call->operands[1]->kind == PST_EXPR_LITERAL)
    call->type = pst_type_matrix_of ((guint) CLAMP (call->operands[0]->value.integer, 0, G_MAXINT),
                                     (guint) CLAMP (call->operands[1]->value.integer, 0, G_MAXINT),
                                     parser->builder->arena);
}
