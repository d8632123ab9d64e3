/* SPDX-License-Identifier: MIT */
/* The nearest that Druid SQL comes to a native expression, for conversion. SQL settles each type
 * beforehand, so what has none is left for the sample to tell. */

#include "language/druid-spec/native.h"

#include <math.h>

#include "transform/druid/calls.h"
#include "value/number.h"
#include "value/text.h"

/* Beyond this a double no longer holds every integer. */
#define MAX_EXACT_DOUBLE 0x1p53

/* Nobody hears of an error in a likeness. */
static PstExpr *
give_up (PstNative *self, PstSpan span)
{
  pst_build_error (self->builder, span, "vendor-only", "%s", "");
  return pst_build_stand_in (self->builder, span);
}

static gboolean
is_untyped (const PstNative *self, const PstExpr *expr)
{
  return !pst_native_is_text (self, expr) && (!expr->type || expr->type->kind == PST_TYPE_JSON);
}

static gboolean
is_word (const PstNative *self, const PstExpr *expr)
{
  return pst_native_is_text (self, expr) && pst_native_get_number (self, expr).kind == PST_NULL;
}

static gboolean
makes_double (const PstNative *self, const PstExpr *expr)
{
  return pst_native_is_text (self, expr) || pst_native_kind_of (expr) == PST_TYPE_DOUBLE;
}

/* An integer needs no cast beside a double. */
static PstExpr *
to_real (PstNative *self, PstExpr *expr)
{
  return pst_sql_type_is_number (expr->type) ? expr : pst_native_to (self, expr, PST_TYPE_DOUBLE);
}

static PstExpr *
compute (PstNative *self, const char *symbol, PstSpan span, PstExpr *left, PstExpr *right)
{
  gboolean are_text = pst_native_is_text (self, left) && pst_native_is_text (self, right);

  if (*symbol == '+'
      && (are_text || (is_word (self, left) && is_untyped (self, right))
          || (is_word (self, right) && is_untyped (self, left))))
    return OPERATE (self, "||", span, pst_native_to (self, left, PST_TYPE_VARCHAR),
                    pst_native_to (self, right, PST_TYPE_VARCHAR));
  if (are_text)
    pst_build_error (self->builder, span, "druid-rejects",
                     _ ("both sides of %s are text; write cast(x, 'LONG') or cast(x, 'DOUBLE')"),
                     symbol);
  symbol = *symbol == '%' ? "MOD" : symbol;
  if (makes_double (self, left) || makes_double (self, right))
    return OPERATE (self, symbol, span, to_real (self, left), to_real (self, right));
  return OPERATE (self, symbol, span, pst_native_to_number (self, left),
                  pst_native_to_number (self, right));
}

/* Of two integers the power is an integer, which SQL has no function for. */
static PstExpr *
raise_to_power (PstNative *self, PstSpan span, PstExpr *base, PstExpr *exponent)
{
  if (makes_double (self, base) || makes_double (self, exponent))
    return OPERATE (self, "POWER", span, to_real (self, base), to_real (self, exponent));
  if (exponent->kind == PST_EXPR_LITERAL && pst_value_identical (exponent->value, pst_integer (2)))
    return compute (self, "*", span, base, base);
  return give_up (self, span);
}

/* Reads a field as the type that the other side asks for, where that changes no result. */
static PstExpr *
meet (PstNative *self, PstExpr *expr, const PstExpr *other)
{
  PstValue number = pst_native_get_number (self, other);

  if (expr->kind != PST_EXPR_FIELD)
    return pst_native_kind_of (expr) == PST_TYPE_TIMESTAMP
                   && pst_native_kind_of (other) == PST_TYPE_TIMESTAMP
               ? expr
               : pst_native_to_scalar (self, expr);
  if (pst_native_kind_of (other) == PST_TYPE_DOUBLE
      || (other->value.kind == PST_INTEGER && number.kind != PST_NULL
          && fabs (pst_number_to_double (number)) < MAX_EXACT_DOUBLE))
    return pst_native_to (self, expr, PST_TYPE_DOUBLE);
  if (other->kind == PST_EXPR_LITERAL && is_word (self, other))
    return pst_native_to (self, expr, PST_TYPE_VARCHAR);
  return pst_native_to_scalar (self, expr);
}

PstExpr *
pst_native_operate (PstNative *self, const char *symbol, PstSpan span, PstExpr *left,
                    PstExpr *right)
{
  if (*symbol == '&' || *symbol == '|')
    return OPERATE (self, *symbol == '&' ? "AND" : "OR", span,
                    pst_native_to (self, left, PST_TYPE_BOOLEAN),
                    pst_native_to (self, right, PST_TYPE_BOOLEAN));
  if (*symbol == '^')
    return raise_to_power (self, span, left, right);
  if (strchr ("+-*/%", *symbol))
    return compute (self, symbol, span, left, right);
  return OPERATE (self,
                  *symbol == '='   ? "="
                  : *symbol == '!' ? "<>"
                                   : symbol,
                  span, meet (self, left, right), meet (self, right, left));
}

static PstExpr *
call (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  return pst_druid_dialect.build_call (&self->sql, pst_function_find (PST_IN_DRUID, sql), span,
                                       args);
}

static PstExpr *
integer (PstNative *self, PstSpan span, gint64 value)
{
  return pst_native_literal (self, span, pst_integer (value));
}

static gboolean
is_integer (const PstExpr *expr)
{
  return expr->kind == PST_EXPR_LITERAL && expr->value.kind == PST_INTEGER;
}

static const PstType *
read_type (PstNative *self, const PstExpr *name)
{
  return name->value.kind == PST_STRING ? pst_druid_find_native_type (
             pst_arena_strndup (self->builder->arena, name->value.text, name->value.length),
             self->builder->arena)
                                        : NULL;
}

static PstExpr *
build_cast (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  const PstType *type = read_type (self, args->pdata[1]);

  if (!type)
    return give_up (self, span);
  if (type->kind == PST_TYPE_ARRAY && pst_native_kind_of (args->pdata[0]) != PST_TYPE_ARRAY)
    return pst_native_query (self, pst_native_to_json (self, args->pdata[0]), type);
  if (type->kind == PST_TYPE_ARRAY || type->kind == PST_TYPE_JSON)
    return pst_druid_settle (
        &self->sql,
        pst_sql_cast (&self->sql, pst_native_to_json (self, args->pdata[0]), type, span));
  return pst_expr_copy (self->builder->arena, pst_native_to (self, args->pdata[0], type->kind),
                        span);
}

static PstExpr *
build_json_value (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  PstExpr *value = OPERATE (self, sql, span, args->pdata[0], args->pdata[1]);

  value->type = args->len > 2 ? read_type (self, args->pdata[2]) : NULL;
  return value;
}

/* Among results that are all text, a field is read as text. */
static PstExpr *
build_choice (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  const PstFunction *function = pst_function_find (PST_IN_DRUID, sql);
  gboolean has_text = FALSE, has_number = FALSE;

  for (guint i = 0; i < args->len; i++)
    if (pst_druid_is_result_argument (function, i, args->len))
      {
        PstTypeKind kind = pst_native_kind_of (args->pdata[i]);

        has_text |= kind == PST_TYPE_VARCHAR;
        has_number |= kind != PST_TYPE_VARCHAR && kind != PST_TYPE_ANY && kind != PST_TYPE_JSON
                      && kind != PST_TYPE_ARRAY;
      }
  for (guint i = 0; i < args->len; i++)
    {
      PstExpr *arg = args->pdata[i];

      args->pdata[i] = !pst_druid_is_result_argument (function, i, args->len)
                           ? pst_native_to (self, arg, PST_TYPE_BOOLEAN)
                       : has_number ? pst_native_to_scalar (self, arg)
                       : has_text   ? pst_native_to (self, arg, PST_TYPE_VARCHAR)
                                    : pst_native_to_json (self, arg);
    }
  return call (self, sql, span, args);
}

static PstExpr *
build_simple_case (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  PstExpr *subject = g_ptr_array_steal_index (args, 0);

  for (guint i = 0; i + 1 < args->len; i += 2)
    args->pdata[i] = pst_native_operate (self, "==", ((PstExpr *) args->pdata[i])->span, subject,
                                         args->pdata[i]);
  return build_choice (self, sql, span, args);
}

static PstExpr *
build_negated (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  return OPERATE (self, "NOT", span, call (self, sql, span, args));
}

/* Unlike greatest() and least(), these do not pass over a null. */
static PstExpr *
build_extreme (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  PstExpr *lacks = NULL;

  for (guint i = 0; i < args->len; i++)
    if (pst_native_get_number (self, args->pdata[i]).kind == PST_NULL)
      lacks = pst_native_join (self, "OR", lacks, OPERATE (self, "IS NULL", span, args->pdata[i]));
  return lacks ? OPERATE (self, "CASE", span, OPERATE (self, "NOT", span, lacks),
                          call (self, sql, span, args))
               : call (self, sql, span, args);
}

static PstExpr *
count_from_one (PstNative *self, PstExpr *offset)
{
  return is_integer (offset) && offset->value.integer < G_MAXINT
             ? integer (self, offset->span, offset->value.integer + 1)
             : OPERATE (self, "+", offset->span, offset, integer (self, offset->span, 1));
}

static PstExpr *
build_substring (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  PstExpr *offset = args->pdata[1], *length = args->pdata[2];
  PstExpr *rest = OPERATE (self, sql, span, args->pdata[0], count_from_one (self, offset));

  if (is_integer (length) && length->value.integer < 0)
    return rest;

  PstExpr *part = OPERATE (self, sql, span, args->pdata[0], count_from_one (self, offset), length);

  if (is_integer (length))
    return part;
  return OPERATE (self, "CASE", span, OPERATE (self, "<", span, length, integer (self, span, 0)),
                  rest, part);
}

static PstExpr *
build_position (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  PstExpr *position = args->len == 2
                          ? call (self, sql, span, args)
                          : OPERATE (self, "POSITION", span, args->pdata[1], args->pdata[0],
                                     count_from_one (self, args->pdata[2]));

  return OPERATE (self, "-", span, position, integer (self, span, 1));
}

static PstExpr *
build_seconds (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  return OPERATE (self, "/", span, pst_native_to_json (self, call (self, sql, span, args)),
                  integer (self, span, 1000));
}

/* Its ISO 8601 has a Z, where that of SQL has +00:00. */
static PstExpr *
build_time_format (PstNative *self, const char *sql, PstSpan span, GPtrArray *args)
{
  if (args->len == 1)
    g_ptr_array_add (args,
                     pst_native_literal (self, span, pst_cstring ("yyyy-MM-dd'T'HH:mm:ss.SSS'Z'")));
  return ((const PstExpr *) args->pdata[1])->value.kind == PST_NULL ? give_up (self, span)
                                                                    : call (self, sql, span, args);
}

/* Those that are not just their twins. */
static const struct
{
  const char *name, *sql;
  PstExpr *(*build) (PstNative *self, const char *sql, PstSpan span, GPtrArray *args);
} others[] = {
  { "cast", "CAST", build_cast },
  { "json_value", "JSON_VALUE", build_json_value },
  { "if", "CASE", build_choice },
  { "case_searched", "CASE", build_choice },
  { "case_simple", "CASE", build_simple_case },
  { "nvl", "NVL", build_choice },
  { "coalesce", "COALESCE", build_choice },
  { "notnull", "IS NULL", build_negated },
  { "nottrue", "IS TRUE", build_negated },
  { "notfalse", "IS FALSE", build_negated },
  { "notdistinctfrom", "IS DISTINCT FROM", build_negated },
  { "max", "GREATEST", build_extreme },
  { "min", "LEAST", build_extreme },
  { "sqrt", "SQRT", call },
  { "substring", "SUBSTRING", build_substring },
  { "strpos", "STRPOS", build_position },
  { "lpad", "LPAD", call },
  { "rpad", "RPAD", call },
  { "timestamp", "TIME_PARSE", call },
  { "unix_timestamp", "TIME_PARSE", build_seconds },
  { "timestamp_format", "TIME_FORMAT", build_time_format },
};

static PstExpr *
convert_argument (PstNative *self, const PstFunction *function, const PstParameter *parameter,
                  PstExpr *arg)
{
  if (parameter->flags & PST_NAMED || parameter->converts_to == PST_TYPE_VARCHAR)
    return pst_native_to (self, arg, PST_TYPE_VARCHAR);
  if (g_str_equal (parameter->name, "origin") && pst_native_is_text (self, arg))
    return OPERATE (self, "TIME_PARSE", arg->span, pst_native_to (self, arg, PST_TYPE_VARCHAR));
  if (parameter->sql_takes != 0 && (parameter->sql_takes & (parameter->sql_takes - 1)) == 0
      && !(parameter->flags & PST_SEVERAL))
    return pst_native_to (self, arg, (PstTypeKind) g_bit_nth_lsf (parameter->sql_takes, -1));
  if (parameter->flags & PST_SEVERAL)
    return g_str_equal (parameter->name, "item") ? pst_native_to_scalar (self, arg)
                                                 : pst_native_to_array (self, arg);
  if ((function->flags & PST_LAZY) || g_str_equal (function->name, "cast"))
    return function->returns == PST_TYPE_BOOLEAN && arg->kind == PST_EXPR_FIELD
               ? pst_native_to (self, arg, PST_TYPE_VARCHAR)
               : arg;
  if (g_str_equal (parameter->name, "json") || function->returns == PST_TYPE_JSON)
    return pst_native_to_json (self, arg);
  if (parameter->sql_takes == 0 || (parameter->sql_takes & 1U << PST_TYPE_VARCHAR))
    return pst_native_to_scalar (self, arg);
  return function->returns == PST_TYPE_DOUBLE && !g_str_equal (parameter->name, "bits")
             ? pst_native_to (self, arg, PST_TYPE_DOUBLE)
             : pst_native_to_number (self, arg);
}

static PstExpr *
liken_literal (PstNative *self, PstSpan span, PstValue value)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new ();

  if (value.kind == PST_OBJECT || pst_druid_type_of (value) == PST_DRUID_JSON)
    return OPERATE (
        self, "PARSE_JSON", span,
        pst_native_literal (self, span,
                            pst_cstring (pst_arena_adopt (self->builder->arena,
                                                          pst_value_to_json (value), g_free))));
  if (value.kind != PST_ARRAY)
    return value.kind == PST_DOUBLE && !isfinite (value.real)
               ? give_up (self, span)
               : pst_native_literal (self, span, value);
  for (guint i = 0; i < value.length; i++)
    g_ptr_array_add (items, liken_literal (self, span, value.items[i]));
  return call (self, "ARRAY", span, items);
}

PstExpr *
pst_native_liken (PstNative *self, PstExpr *expr)
{
  const PstFunction *function = expr->function;
  g_autoptr (GPtrArray) args = g_ptr_array_new ();

  if (expr->kind == PST_EXPR_LITERAL && !expr->type)
    return liken_literal (self, expr->span, expr->value);
  if (pst_druid_is_column (expr) && !expr->type)
    return pst_expr_new_leaf (self->builder->arena, PST_EXPR_FIELD, expr->span, expr->value);
  if (expr->kind != PST_EXPR_CALL || function->vocabularies != PST_IN_NATIVE)
    return expr->kind == PST_EXPR_CALL && g_str_equal (function->name, "TIMESTAMP_TO_MILLIS")
               ? expr->operands[0]
               : expr;
  if (function->parameters[0].flags & PST_LAMBDA)
    return give_up (self, expr->span);
  for (guint i = 0; i < expr->n_operands; i++)
    g_ptr_array_add (args, pst_native_liken (self, expr->operands[i]));
  if ((function->flags & PST_OPERATOR) && args->len == 2)
    return pst_native_operate (self, function->name, expr->span, args->pdata[0], args->pdata[1]);
  for (guint i = 0; i < args->len; i++)
    args->pdata[i] =
        convert_argument (self, function, pst_function_get_parameter (function, i), args->pdata[i]);
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    if (g_str_equal (function->name, others[i].name))
      return others[i].build (self, others[i].sql, expr->span, args);
  return function->twin ? call (self, function->twin, expr->span, args)
                        : give_up (self, expr->span);
}
