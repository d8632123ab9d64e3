/* SPDX-License-Identifier: MIT */
#include "language/sql/druid.h"
#include "language/sql/sql.h"
#include "plan/spelling.h"
#include "transform/functions/sql.h"
#include "value/number.h"

/* Those of Calcite's that people are likely to use as names. */
#define RESERVED                                                                                   \
  "ALL AND ARRAY AS AVG BETWEEN BIGINT BOOLEAN BY CASE CAST CHAR CLOSE CLUSTERED COLUMN "          \
  "CONDITION COUNT CROSS CURRENT DATE DAY DECIMAL "                                                \
  "DEFAULT DISTINCT DOUBLE ELEMENT ELSE END EXCEPT EXTEND FILTER FLOAT FROM FULL FUNCTION GLOBAL " \
  "GROUP HAVING HOUR IDENTITY IN INNER INTEGER "                                                   \
  "INTERSECT INTERVAL IS JOIN LANGUAGE LEFT LIKE LIMIT LOCAL MATCH MAX MEMBER METHOD MIN MINUTE "  \
  "MODULE MONTH NEW NOT OFFSET OLD ON OPEN OR ORDER "                                              \
  "PARTITION PARTITIONED PERCENT PERIOD POSITION POWER RANGE RANK RESULT RIGHT ROW ROWS SECOND "   \
  "SELECT SET START SUM SYSTEM TABLE THEN TIME "                                                   \
  "TIMESTAMP TO UNION USER VALUE VALUES WHEN WHERE WINDOW WITH YEAR"

gboolean
pst_druid_is_reserved (const PstSqlToken *token)
{
  return token->kind == PST_SQL_WORD && pst_sql_token_is_among (token, RESERVED);
}

const char *
pst_druid_parse_name (PstSqlParser *parser, const char *what)
{
  const PstSqlToken *token = parser->token;
  const char *name = pst_sql_parse_name (parser, what);
  g_autofree char *quoted = g_strdup_printf ("\"%s\"", token->value.text);

  if (name && pst_druid_is_reserved (token))
    pst_build_fix (
        pst_build_error (parser->builder, pst_sql_span (parser, token), "reserved-word",
                         _ ("“%s” is a reserved word, and as a name needs double quotes"), name),
        parser->snippet, token->start, token->end, quoted);
  return name;
}

const PstSqlBinding *
pst_druid_find_column (const GPtrArray *scope, const char *qualifier, const char *name)
{
  for (guint i = 0; i < scope->len; i++)
    {
      const PstSqlBinding *column = scope->pdata[i];

      if (g_strcmp0 (column->name, name) == 0
          && (!qualifier || g_strcmp0 (column->qualifier, qualifier) == 0))
        return column;
    }
  return NULL;
}

static void
report_unknown_column (PstSqlParser *parser, const char *name, PstSpan span)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < parser->scope->len; i++)
    if (((const PstSqlBinding *) parser->scope->pdata[i])->name)
      g_ptr_array_add (names, (gpointer) ((const PstSqlBinding *) parser->scope->pdata[i])->name);
  g_ptr_array_add (names, NULL);
  pst_diagnostic_suggest (
      pst_build_error (parser->builder, span, "unknown-column",
                       _ ("there is no column “%s”; a field must be declared after EXTEND"), name),
      pst_build_strip_quotes (parser->builder, pst_sql_span (parser, parser->token - 1)),
      pst_build_nearest_name (parser->builder, name, (const char *const *) names->pdata));
}

static PstExpr *
parse_column (PstSqlParser *parser, PstSpan first)
{
  const char *name = pst_druid_parse_name (parser, _ ("a value"));
  const char *qualifier = name && pst_sql_accept (parser, ".") ? name : NULL;

  if (!name || (qualifier && !(name = pst_druid_parse_name (parser, _ ("a column’s name")))))
    return NULL;

  PstSpan span = pst_sql_span_from (parser, first);
  const PstSqlBinding *column = pst_druid_find_column (parser->scope, qualifier, name);

  if (!((const PstDruid *) parser->context)->stream && !column)
    return pst_expr_new_leaf (parser->builder->arena, PST_EXPR_FIELD, span, pst_cstring (name));
  if (!column)
    {
      PstExpr *assumed = pst_druid_assume_column (parser, qualifier, name, span);

      if (assumed)
        return assumed;
      report_unknown_column (parser, name, span);
      return pst_build_stand_in (parser->builder, span);
    }
  for (guint i = 0; i < parser->scope->len && !qualifier; i++)
    if (parser->scope->pdata[i] != column
        && g_strcmp0 (((const PstSqlBinding *) parser->scope->pdata[i])->name, name) == 0)
      pst_build_error (parser->builder, span, "unknown-column",
                       _ ("two columns are named “%s”; put its table’s name in front"), name);
  return pst_expr_copy (parser->builder->arena, column->expr, span);
}

static PstExpr *
parse_aggregated (PstSqlParser *parser, const PstFunction *function)
{
  PstSpan span = pst_sql_span (parser, parser->token);
  PstExpr *value = function->variant == PST_AGGREGATE_COUNT && pst_sql_accept (parser, "*")
                       ? pst_sql_build_literal (parser, span, pst_integer (1), NULL)
                       : pst_sql_parse_expression (parser);
  PstExpr *condition;

  if (!value || !pst_sql_expect (parser, ")"))
    return NULL;
  if (function->variant != PST_AGGREGATE_COUNT && !pst_sql_type_is_number (value->type)
      && pst_type_get_kind (value->type) != PST_TYPE_TIMESTAMP)
    {
      if (value->type
          && (function->variant == PST_AGGREGATE_MIN || function->variant == PST_AGGREGATE_MAX))
        pst_build_error (parser->builder, value->span, "argument-type",
                         _ ("in Druid, %s takes a number or a time"), function->name);
      value = pst_sql_operate (parser, "+", value->span, value,
                               pst_sql_build_literal (parser, span, pst_integer (0), NULL), NULL);
    }
  else if (pst_type_get_kind (value->type) == PST_TYPE_TIMESTAMP
           && (function->variant == PST_AGGREGATE_SUM || function->variant == PST_AGGREGATE_AVG))
    pst_build_error (parser->builder, value->span, "argument-type", _ ("%s takes a number"),
                     function->name);
  if (!pst_sql_accept (parser, "FILTER"))
    return value;
  if (!pst_sql_expect (parser, "( WHERE") || !(condition = pst_sql_parse_expression (parser))
      || !pst_sql_expect (parser, ")"))
    return NULL;
  return pst_sql_operate (parser, "CASE", value->span, condition, value, NULL);
}

static PstExpr *
parse_aggregate (PstSqlParser *parser, const PstFunction *function, PstSpan first)
{
  PstDruid *druid = parser->context;
  GPtrArray *aggregates = g_steal_pointer (&druid->aggregates);

  parser->token += 2;

  PstAggregate aggregate = { function->variant, pst_sql_accept (parser, "DISTINCT"),
                             parser->builder->plan->n_slots++ };
  PstExpr *value = parse_aggregated (parser, function);
  PstExpr *result = pst_build_stand_in (parser->builder, pst_sql_span_from (parser, first));

  druid->aggregates = aggregates;
  if (!value)
    return NULL;
  if (pst_sql_token_is (parser->token, "OVER"))
    return pst_sql_refuse (parser, _ ("a window function"));
  if (!aggregates)
    {
      pst_build_error (
          parser->builder, result->span, "misplaced-aggregate",
          _ ("%s can stand only in SELECT or HAVING, and not inside another aggregate"),
          function->name);
      return result;
    }
  g_ptr_array_add (aggregates,
                   pst_arena_memdup (parser->builder->arena, &aggregate, sizeof aggregate));
  g_ptr_array_add (druid->aggregated, value);
  result->slot = aggregate.slot;
  result->function = function;
  result->type =
      function->returns != PST_TYPE_ANY ? pst_type_simple (function->returns) : value->type;
  return pst_druid_inherit_unavailable (parser, result, value);
}

static gboolean
parse_operand (PstSqlParser *parser, PstExpr **operand)
{
  const PstSqlToken *token = parser->token;
  PstSpan first = pst_sql_span (parser, token);
  gboolean is_call = token->kind == PST_SQL_WORD && pst_sql_token_is (token + 1, "(");
  g_autofree char *upper = g_ascii_strup (token->value.text, -1);
  const PstFunction *function = is_call ? pst_function_find (PST_IN_DRUID, upper) : NULL;

  if (function && (function->flags & PST_AGGREGATES))
    *operand = parse_aggregate (parser, function, first);
  else if (is_call && !function && pst_druid_is_vendor_aggregate (token))
    *operand = pst_druid_parse_vendor_aggregate (parser);
  else if (pst_sql_token_is (token, "?"))
    *operand = pst_sql_refuse (parser, _ ("a query with parameters"));
  else if (token->kind == PST_SQL_QUOTED_NAME
           || (token->kind == PST_SQL_WORD && !is_call
               && !pst_sql_token_is_among (token, "CURRENT_TIMESTAMP CURRENT_DATE PI")))
    *operand = parse_column (parser, first);
  else
    return FALSE;
  return TRUE;
}

/* A JSON_VALUE with no RETURNING takes its type from what is done with it. */
static void
convert_argument (PstSqlParser *parser, const PstFunction *function, PstExpr **arg,
                  const PstParameter *parameter)
{
  PstTypeKind given = pst_type_get_kind ((*arg)->type);
  PstTypeKind wanted = parameter->converts_to;

  if (wanted == PST_TYPE_ANY || given == wanted
      || (given == PST_TYPE_DATE && wanted == PST_TYPE_TIMESTAMP)
      || ((*arg)->kind == PST_EXPR_LITERAL && (*arg)->value.kind == PST_NULL))
    return;
  if (given == PST_TYPE_ARRAY
      || (wanted == PST_TYPE_TIMESTAMP && given != PST_TYPE_ANY && given != PST_TYPE_VARCHAR))
    {
      g_autofree char *name = pst_type_to_string (pst_type_simple (wanted));

      pst_build_error (parser->builder, (*arg)->span, "argument-type",
                       _ ("%s: “%s” must be of type %s%s"), function->name, parameter->name, name,
                       pst_sql_type_is_number ((*arg)->type)
                           ? _ ("; MILLIS_TO_TIMESTAMP makes one of a number")
                           : "");
    }
  *arg = pst_sql_cast (parser, *arg, pst_type_simple (wanted), (*arg)->span);
}

/* Druid refuses a wrong period, unit or zone before it reads a record, so try the call on any time.
 */
static void
try_constants (PstSqlParser *parser, const PstExpr *call)
{
  static const char *const constants[] = { "period", "zone", "unit", "part", "interval", NULL };
  PstArena *arena = parser->builder->arena;
  PstExpr *trial = pst_expr_copy (arena, call, call->span);
  gboolean any = FALSE;

  for (guint i = 0; i < call->n_operands; i++)
    {
      const PstParameter *parameter = pst_function_get_parameter (call->function, i);
      gboolean is_constant = g_strv_contains (constants, parameter->name);

      if (call->operands[i]->kind != PST_EXPR_LITERAL
          && (is_constant || (parameter->flags & PST_COMPILED)))
        return;
      if (call->operands[i]->kind != PST_EXPR_LITERAL)
        trial->operands[i] = pst_build_literal (parser->builder, call->span, pst_integer (0));
      any |= is_constant;
    }

  g_autoptr (PstEvaluator) evaluator = any ? pst_evaluator_new (0, pst_null ()) : NULL;
  PstValue result;
  const PstFailure *failure =
      any ? pst_evaluator_run (evaluator, trial, NULL, pst_null (), arena, &result) : NULL;

  if (failure)
    pst_build_error (parser->builder, call->span, "bad-argument", "%s", failure->message);
}

static void
check_operands (PstSqlParser *parser, const PstFunction *function, const GPtrArray *args)
{
  gboolean is_arithmetic =
      (function->flags & PST_LIKE_ARGUMENTS) && (function->flags & PST_PASSES_NULL);

  for (guint i = 0; i < args->len; i++)
    {
      const PstExpr *arg = args->pdata[i];
      PstTypeKind kind = pst_type_get_kind (arg->type);

      if (i > 0 && g_str_equal (function->name, "TIME_PARSE") && arg->kind != PST_EXPR_LITERAL)
        pst_build_error (parser->builder, arg->span, "argument-type",
                         _ ("TIME_PARSE takes its pattern and its zone as literals"));
      else if (is_arithmetic && kind != PST_TYPE_ANY && kind != PST_TYPE_VARCHAR
               && !pst_sql_type_is_number (arg->type))
        pst_build_error (parser->builder, arg->span, "argument-type", _ ("%s takes a number"),
                         function->name);
      else if (i == 0 && kind == PST_TYPE_VARCHAR
               && g_str_equal (pst_function_get_parameter (function, 0)->name, "json")
               && function->compiler)
        pst_build_error (parser->builder, arg->span, "argument-type",
                         _ ("a path applies to JSON, not to its text; wrap this in PARSE_JSON"));
    }
}

/* Where integers and doubles can both be the result, all are doubles. */
static void
unify_numbers (PstSqlParser *parser, PstExpr *call)
{
  for (guint i = 0; i < call->n_operands && pst_type_get_kind (call->type) == PST_TYPE_DOUBLE; i++)
    if (pst_sql_is_result_argument (call->function, i, call->n_operands)
        && pst_sql_type_is_whole (call->operands[i]->type))
      call->operands[i] =
          pst_sql_cast (parser, call->operands[i], call->type, call->operands[i]->span);
}

static PstExpr *
build_call (PstSqlParser *parser, const PstFunction *function, PstSpan span, GPtrArray *args)
{
  gboolean counted = args->len == 0 || pst_function_get_parameter (function, args->len - 1);

  if (counted)
    check_operands (parser, function, args);
  for (guint i = 0; i < args->len && counted; i++)
    convert_argument (parser, function, (PstExpr **) &args->pdata[i],
                      pst_function_get_parameter (function, i));

  guint n_diagnostics = parser->builder->diagnostics->len;
  PstExpr *call = pst_sql_build_call (parser, function, span, args);

  if (call->kind != PST_EXPR_CALL || parser->builder->diagnostics->len > n_diagnostics)
    return call;
  call->flags |= PST_EXPR_LENIENT | PST_EXPR_MAPS_ARRAYS;
  if (function->flags & PST_LAZY)
    unify_numbers (parser, call);
  try_constants (parser, call);
  return call;
}

static PstExpr *
build_literal (PstSqlParser *parser, PstSpan span, PstValue value, const PstType *type)
{
  value = type                        ? pst_druid_parse_time (value, &parser->builder->plan->zone)
          : value.kind == PST_DECIMAL ? pst_double (pst_number_to_double (value))
                                      : value;
  if (value.kind == PST_NULL)
    pst_build_error (parser->builder, span, "bad-argument",
                     _ ("a time is written like '2031-05-09 14:30:00'"));
  return pst_sql_build_literal (parser, span, value, type);
}

const PstSqlDialect pst_druid_dialect = { FALSE, parse_operand, NULL, build_call, build_literal };

PstExpr *
pst_druid_parse_expression (PstBuilder *builder, const PstSnippet *snippet)
{
  PstSqlParser parser = pst_sql_parser_new (builder, snippet, &pst_druid_dialect, &(PstDruid){ 0 });

  return pst_sql_parse_whole (&parser);
}
