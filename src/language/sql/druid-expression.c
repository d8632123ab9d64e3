/* SPDX-License-Identifier: MIT */
#include <math.h>

#include "language/sql/druid.h"
#include "language/sql/sql.h"
#include "plan/spelling.h"
#include "transform/druid/joda.h"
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
      if (value->type)
        value = pst_druid_settle (parser,
                                  pst_sql_cast (parser, value, &pst_druid_decimal, value->span));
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
               && !pst_sql_token_is_among (token,
                                           "CURRENT_TIMESTAMP LOCALTIMESTAMP CURRENT_DATE PI")))
    *operand = parse_column (parser, first);
  else
    return FALSE;
  return TRUE;
}

static PstExpr *
build_literal (PstSqlParser *parser, PstSpan span, PstValue value, const PstType *type)
{
  if (value.kind == PST_DECIMAL)
    {
      g_autofree char *text = g_strndup (value.text, value.length);
      gboolean has_exponent = strpbrk (text, "eE") != NULL;

      guint scale = strchr (text, '.') ? (guint) strlen (strchr (text, '.') + 1) : 0;
      PstType decimal = { PST_TYPE_DOUBLE,
                          (guint) strspn (text + (*text == '-'), G_CSET_DIGITS) + scale, scale };

      value = pst_double (pst_number_to_double (value) + 0.0);
      if (!isfinite (value.real) || (!has_exponent && fabs (value.real) >= 0x1p63))
        pst_build_error (
            parser->builder, span, "druid-rejects",
            _ ("this number is too large for Druid; write it with an exponent, as in 1e19"));
      return pst_sql_build_literal (
          parser, span, value,
          has_exponent ? NULL
                       : pst_arena_memdup (parser->builder->arena, &decimal, sizeof decimal));
    }
  if (type && value.kind == PST_STRING)
    value = value.length < strlen ("2031-5-9") || strpbrk (value.text, "TtZz+W")
                    || (strchr (value.text, ':') != NULL)
                           != (type->kind == PST_TYPE_TIMESTAMP && strchr (value.text, ' '))
                ? pst_null ()
                : pst_druid_parse_time (value, &parser->builder->plan->zone);
  if (value.kind == PST_NULL)
    pst_build_error (parser->builder, span, "bad-argument",
                     _ ("a time is written like '2031-05-09 14:30:00'"));
  return pst_sql_build_literal (parser, span, value, type);
}

const PstSqlDialect pst_druid_dialect = { .parse_operand = parse_operand,
                                          .build_call = pst_druid_build_call,
                                          .build_literal = build_literal,
                                          .settle = pst_druid_settle };

PstExpr *
pst_druid_parse_expression (PstBuilder *builder, const PstSnippet *snippet)
{
  PstSqlParser parser = pst_sql_parser_new (builder, snippet, &pst_druid_dialect, &(PstDruid){ 0 });

  PstExpr *expr = pst_sql_parse_whole (&parser);

  return expr ? pst_druid_plan_column (&parser, expr) : NULL;
}
