/* SPDX-License-Identifier: MIT */
/* The names of types, and the type of each expression as far as it is known before it runs. */

#include "language/sql/druid.h"
#include "value/arithmetic.h"

#define MAX_TYPE_NESTING 32

/* Longer ones come before their own beginnings. PST_TYPE_ANY stands for a name that a dialect
 * lacks. */
static const struct
{
  const char *name;
  PstTypeKind ocient;
  PstTypeKind druid;
} names[] = {
  { "BOOLEAN", PST_TYPE_BOOLEAN, PST_TYPE_BOOLEAN },
  { "TINYINT", PST_TYPE_TINYINT, PST_TYPE_BIGINT },
  { "BYTE", PST_TYPE_TINYINT },
  { "SMALLINT", PST_TYPE_SMALLINT, PST_TYPE_BIGINT },
  { "INT", PST_TYPE_INT, PST_TYPE_BIGINT },
  { "INTEGER", PST_TYPE_INT, PST_TYPE_BIGINT },
  { "BIGINT", PST_TYPE_BIGINT, PST_TYPE_BIGINT },
  { "DECIMAL", PST_TYPE_DECIMAL, PST_TYPE_DOUBLE },
  { "NUMERIC", PST_TYPE_DECIMAL, PST_TYPE_DOUBLE },
  { "FLOAT", PST_TYPE_FLOAT, PST_TYPE_FLOAT },
  { "REAL", PST_TYPE_FLOAT, PST_TYPE_DOUBLE },
  { "SINGLE PRECISION", PST_TYPE_FLOAT },
  { "DOUBLE PRECISION", PST_TYPE_DOUBLE, PST_TYPE_DOUBLE },
  { "DOUBLE", PST_TYPE_DOUBLE, PST_TYPE_DOUBLE },
  { "VARCHAR", PST_TYPE_VARCHAR, PST_TYPE_VARCHAR },
  { "CHAR", PST_TYPE_VARCHAR, PST_TYPE_VARCHAR },
  { "CHARACTER VARYING", PST_TYPE_VARCHAR },
  { "CHARACTER", PST_TYPE_VARCHAR },
  { "TEXT", PST_TYPE_VARCHAR },
  { "VARBINARY", PST_TYPE_VARBINARY },
  { "BINARY", PST_TYPE_BINARY },
  { "HASH", PST_TYPE_BINARY },
  { "DATE", PST_TYPE_DATE, PST_TYPE_DATE },
  { "TIME", PST_TYPE_TIME },
  { "TIMESTAMP", PST_TYPE_TIMESTAMP, PST_TYPE_TIMESTAMP },
  { "UUID", PST_TYPE_UUID },
  { "IPV4", PST_TYPE_IPV4 },
  { "IP", PST_TYPE_IP },
  { "POINT", PST_TYPE_POINT },
  { "ST_POINT", PST_TYPE_POINT },
  { "LINESTRING", PST_TYPE_LINESTRING },
  { "ST_LINESTRING", PST_TYPE_LINESTRING },
  { "POLYGON", PST_TYPE_POLYGON },
  { "ST_POLYGON", PST_TYPE_POLYGON },
  { "JSON", PST_TYPE_JSON },
  { "TUPLE < <", PST_TYPE_TUPLE },
};

static PstTypeKind
get_kind (const PstSqlParser *parser, guint index)
{
  return parser->builder->vocabulary == PST_IN_DRUID ? names[index].druid : names[index].ocient;
}

static guint
find_name (const PstSqlParser *parser, const PstSqlToken *token)
{
  guint i = 0;

  while (i < G_N_ELEMENTS (names)
         && (get_kind (parser, i) == PST_TYPE_ANY || !pst_sql_token_is (token, names[i].name)))
    i++;
  return i;
}

gboolean
pst_sql_is_type_name (const PstSqlParser *parser, const PstSqlToken *token)
{
  return find_name (parser, token) < G_N_ELEMENTS (names);
}

const PstType *
pst_sql_decimal_type (PstSqlParser *parser, PstSpan span, gint64 precision, gint64 scale)
{
  PstType type = { PST_TYPE_DECIMAL, (guint) precision, (guint) scale };

  if (precision >= 1 && precision <= PST_MAX_EXACT_DIGITS && scale >= 0 && scale <= precision)
    return pst_arena_memdup (parser->builder->arena, &type, sizeof type);
  pst_build_error (
      parser->builder, span, "bad-argument",
      _ ("a DECIMAL’s precision must be from 1 to %d, and its scale must not exceed its precision"),
      PST_MAX_EXACT_DIGITS);
  return pst_type_simple (PST_TYPE_DECIMAL);
}

static const PstType *parse_type (PstSqlParser *parser, guint depth);

static const PstType *
parse_tuple (PstSqlParser *parser, guint depth)
{
  GPtrArray *elements = pst_build_list (parser->builder);

  do
    {
      const PstType *element = parse_type (parser, depth + 1);

      if (!element)
        return NULL;
      g_ptr_array_add (elements, (gpointer) element);
    }
  while (pst_sql_accept (parser, ","));

  PstType tuple = { PST_TYPE_TUPLE, .n_elements = elements->len,
                    .elements = (const PstType *const *) elements->pdata };

  return pst_sql_expect (parser, "> >")
             ? pst_arena_memdup (parser->builder->arena, &tuple, sizeof tuple)
             : NULL;
}

/* Only a DECIMAL's and a BINARY's sizes mean anything, as in the vendors' systems. */
static const PstType *
parse_size (PstSqlParser *parser, PstTypeKind kind)
{
  PstSpan first = pst_sql_span (parser, parser->token);
  gint64 precision, scale = 0;

  if (!pst_sql_accept (parser, "("))
    return pst_type_simple (kind);
  if (!pst_sql_parse_count (parser, &precision)
      || (pst_sql_accept (parser, ",") && !pst_sql_parse_count (parser, &scale))
      || !pst_sql_expect (parser, ")"))
    return NULL;
  if (kind == PST_TYPE_DECIMAL)
    return pst_sql_decimal_type (parser, pst_sql_span_from (parser, first), precision, scale);
  if (kind == PST_TYPE_BINARY)
    return pst_arena_memdup (parser->builder->arena,
                             &(PstType){ kind, (guint) MIN (precision, G_MAXINT) },
                             sizeof (PstType));
  return pst_type_simple (kind);
}

static const PstType *
parse_matrix (PstSqlParser *parser)
{
  gboolean is_square = pst_sql_accept (parser, "[");
  gint64 n_rows = 0, n_columns = 0;

  if ((is_square || pst_sql_accept (parser, "("))
      && !(pst_sql_parse_count (parser, &n_rows) && pst_sql_expect (parser, is_square ? "] [" : ",")
           && pst_sql_parse_count (parser, &n_columns)
           && pst_sql_expect (parser, is_square ? "]" : ")")))
    return NULL;
  return pst_type_matrix_of ((guint) MIN (n_rows, G_MAXINT), (guint) MIN (n_columns, G_MAXINT),
                             parser->builder->arena);
}

/* A size bears only on constants: a CHAR pads one, and a DECIMAL must hold it. */
static const PstType *
parse_druid_size (PstSqlParser *parser, guint index)
{
  gboolean is_char = g_str_equal (names[index].name, "CHAR");
  const PstType *size = parse_size (parser, is_char ? PST_TYPE_BINARY : names[index].ocient);
  PstType type = { names[index].druid, size ? MIN (size->precision, G_MAXUINT16) : 0,
                   size ? size->scale : 0 };

  if (!size || (!is_char && size->kind != PST_TYPE_DECIMAL))
    return size ? pst_type_simple (type.kind) : NULL;
  type.precision = type.precision > 0 ? type.precision : is_char ? 1 : pst_druid_decimal.precision;
  return pst_arena_memdup (parser->builder->arena, &type, sizeof type);
}

static const PstType *
parse_complex (PstSqlParser *parser)
{
  if (parser->token->kind == PST_SQL_STRING
      && g_ascii_strcasecmp (parser->token->value.text, "COMPLEX<json>") != 0)
    return pst_sql_refuse (parser, _ ("a complex type other than COMPLEX<json>"));
  return pst_sql_parse_string (parser) && pst_sql_expect (parser, ")")
             ? pst_type_simple (PST_TYPE_JSON)
             : NULL;
}

static const PstType *
parse_type (PstSqlParser *parser, guint depth)
{
  gboolean is_druid = parser->builder->vocabulary == PST_IN_DRUID;
  guint index = find_name (parser, parser->token);
  const PstType *type;

  if (is_druid && pst_sql_accept (parser, "TYPE ("))
    return parse_complex (parser);
  if (!is_druid && pst_sql_accept (parser, "MATRIX"))
    return parse_matrix (parser);
  if (index == G_N_ELEMENTS (names) || depth > MAX_TYPE_NESTING)
    return pst_sql_fail (parser, _ ("a type, such as VARCHAR or BIGINT"));
  pst_sql_accept (parser, names[index].name);
  type = is_druid ? parse_druid_size (parser, index)
         : get_kind (parser, index) == PST_TYPE_TUPLE
             ? parse_tuple (parser, depth)
             : parse_size (parser, get_kind (parser, index));
  while (type && depth++ < MAX_TYPE_NESTING && pst_sql_accept (parser, is_druid ? "ARRAY" : "[ ]"))
    type = pst_type_array_of (type, parser->builder->arena);
  return type;
}

const PstType *
pst_sql_parse_type (PstSqlParser *parser)
{
  return parse_type (parser, 0);
}

gboolean
pst_sql_type_is_whole (const PstType *type)
{
  return type && type->kind >= PST_TYPE_TINYINT && type->kind <= PST_TYPE_BIGINT;
}

gboolean
pst_sql_type_is_number (const PstType *type)
{
  return type && type->kind >= PST_TYPE_TINYINT && type->kind <= PST_TYPE_DOUBLE;
}

gboolean
pst_sql_is_result_argument (const PstFunction *function, guint index, guint n_args)
{
  const PstParameter *parameter = pst_function_get_parameter (function, index);

  if (g_str_equal (function->name, "CASE") || g_str_equal (function->name, "IF"))
    return index % 2 == 1 || index + 1 == n_args;
  return parameter && parameter->converts_to == PST_TYPE_ANY
         && !g_str_equal (parameter->name, "unwanted");
}

static const PstType *
find_shared_type (const PstExpr *call)
{
  const PstType *shared = NULL;

  for (guint i = 0; i < call->n_operands; i++)
    {
      const PstExpr *arg = call->operands[i];

      if (!pst_sql_is_result_argument (call->function, i, call->n_operands)
          || (arg->kind == PST_EXPR_LITERAL && arg->value.kind == PST_NULL))
        continue;
      if (pst_sql_type_is_number (arg->type) && (!shared || pst_sql_type_is_number (shared)))
        shared = pst_type_simple (
            MAX (MAX (arg->type->kind, pst_type_get_kind (shared)), PST_TYPE_BIGINT));
      /* Those that pass nulls are the arithmetic ones, which turn text into numbers. */
      else if (!arg->type || (call->function->flags & PST_PASSES_NULL)
               || (shared && shared->kind != arg->type->kind))
        return NULL;
      else
        shared = arg->type;
    }
  return pst_type_get_kind (shared) == PST_TYPE_FLOAT ? pst_type_simple (PST_TYPE_DOUBLE) : shared;
}

PstExpr *
pst_sql_build_call (PstSqlParser *parser, const PstFunction *function, PstSpan span,
                    const GPtrArray *args)
{
  PstExpr *call =
      pst_build_call (parser->builder, function, span, (PstExpr *const *) args->pdata, args->len);

  if (call->kind != PST_EXPR_CALL)
    return call;
  if (function->flags & PST_LIKE_ARGUMENTS)
    call->type = find_shared_type (call);
  else if (function->returns == PST_TYPE_ARRAY)
    call->type = pst_type_array_of (NULL, parser->builder->arena);
  else if (function->returns != PST_TYPE_ANY)
    call->type = pst_type_simple (function->returns);
  return call;
}

PstExpr *
pst_sql_build_literal (PstSqlParser *parser, PstSpan span, PstValue value, const PstType *type)
{
  PstExpr *literal = pst_build_literal (parser->builder, span, value);

  literal->type = type ? type : pst_type_widen (NULL, value, parser->builder->arena);
  return literal;
}
