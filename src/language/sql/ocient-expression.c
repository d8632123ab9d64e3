/* SPDX-License-Identifier: MIT */
#include "language/sql/ocient.h"
#include "language/sql/sql.h"
#include "plan/spelling.h"
#include "transform/functions/metadata.h"

static gboolean
is_lambda_ahead (const PstSqlParser *parser)
{
  PstSqlParser ahead = *parser;

  if (ahead.token->kind == PST_SQL_WORD)
    return pst_sql_token_is (ahead.token + 1, "->");
  if (!pst_sql_accept (&ahead, "(") || ahead.token->kind != PST_SQL_WORD
      || !(pst_sql_token_is_among (ahead.token + 1, ", )")
           || pst_sql_is_type_name (parser, ahead.token + 1)))
    return FALSE;
  pst_sql_skip_to (&ahead, ")");
  return pst_sql_token_is (ahead.token, ") ->");
}

gboolean
pst_ocient_parse_parameter (PstSqlParser *parser)
{
  PstSpan span = pst_sql_span (parser, parser->token);
  const char *name = pst_sql_parse_name (parser, _ ("a parameter’s name"));
  PstExpr *variable = pst_expr_new (parser->builder->arena, PST_EXPR_VARIABLE, span, NULL, 0);
  const PstType *type = NULL;

  if (!name || (parser->token->kind == PST_SQL_WORD && !(type = pst_sql_parse_type (parser))))
    return FALSE;
  variable->slot = parser->builder->plan->n_slots++;
  pst_sql_bind (parser, parser->scope,
                (PstSqlBinding){ NULL, name, span,
                                 type ? pst_sql_cast (parser, variable, type, span) : variable });
  return TRUE;
}

static PstExpr *
parse_lambda (PstSqlParser *parser, PstSpan first)
{
  guint n_outer = parser->scope->len;
  guint slot = parser->builder->plan->n_slots;
  gboolean bracketed = pst_sql_accept (parser, "(");
  gboolean sound;

  while ((sound = pst_ocient_parse_parameter (parser)) && bracketed && pst_sql_accept (parser, ","))
    ;

  guint n_slots = parser->scope->len - n_outer;
  PstExpr *body = sound && pst_sql_expect (parser, bracketed ? ") ->" : "->")
                      ? pst_sql_parse_expression (parser)
                      : NULL;
  PstExpr *lambda = body ? pst_expr_new_unary (parser->builder->arena, PST_EXPR_LAMBDA,
                                               pst_sql_span_from (parser, first), body)
                         : NULL;

  g_ptr_array_set_size (parser->scope, (int) n_outer);
  if (lambda)
    {
      lambda->slot = slot;
      lambda->n_slots = n_slots;
    }
  return lambda;
}

/* `INT[](1, 2)` or `TUPLE<<INT,CHAR>>(1, 'a')`; or either with one value to convert. */
static PstExpr *
parse_constructor (PstSqlParser *parser, PstSpan first)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new ();
  const PstType *type = pst_sql_parse_type (parser);

  if (!type || !pst_sql_expect (parser, "(") || !pst_sql_parse_list (parser, items, ")"))
    return NULL;

  PstSpan span = pst_sql_span_from (parser, first);
  PstExpr *whole = items->len == 1 ? items->pdata[0] : NULL;

  if (!whole || pst_sql_type_is_number (whole->type))
    whole = pst_expr_new (parser->builder->arena, PST_EXPR_ARRAY, span, (PstExpr **) items->pdata,
                          items->len);
  return pst_sql_cast (parser, whole, type, span);
}

static PstExpr *
parse_name (PstSqlParser *parser, PstSpan span)
{
  const PstSqlToken *token = parser->token;
  const char *name = pst_sql_parse_name (parser, _ ("a value"));

  for (guint i = parser->scope->len; name && i-- > 0;)
    if (g_str_equal (((const PstSqlBinding *) parser->scope->pdata[i])->name, name))
      return pst_expr_copy (parser->builder->arena,
                            ((const PstSqlBinding *) parser->scope->pdata[i])->expr, span);
  if (!name)
    return NULL;
  pst_build_fix (
      pst_build_error (
          parser->builder, span, "unknown-name",
          _ ("“%s” means nothing here; a field is selected with $, and text takes single quotes"),
          token->value.text),
      parser->snippet, token->start, token->start, "$");
  return pst_build_stand_in (parser->builder, span);
}

static PstExpr *
parse_default (PstSqlParser *parser, PstSpan span)
{
  const PstOcient *ocient = parser->context;
  PstExpr *node = pst_build_stand_in (parser->builder, span);

  if (ocient->defaults)
    g_ptr_array_add (ocient->defaults, node);
  else
    pst_build_error (parser->builder, span, "syntax",
                     _ ("DEFAULT can stand only in a column’s expression"));
  return node;
}

static gboolean
parse_operand (PstSqlParser *parser, PstExpr **operand)
{
  const PstSqlToken *token = parser->token;
  PstSpan first = pst_sql_span (parser, token);

  if (pst_sql_accept (parser, "$"))
    *operand = pst_ocient_parse_selector (parser, first);
  else if (is_lambda_ahead (parser))
    *operand = pst_sql_token_is_among (token - 1, ", (") ? parse_lambda (parser, first)
                                                         : pst_sql_fail (parser, _ ("a value"));
  else if (pst_sql_is_type_name (parser, token) && pst_sql_token_is_among (token + 1, "[ <"))
    *operand = parse_constructor (parser, first);
  else if (pst_sql_accept (parser, "DEFAULT"))
    *operand = parse_default (parser, first);
  else if (token->kind == PST_SQL_QUOTED_NAME
           || (token->kind == PST_SQL_WORD && !pst_sql_token_is (token + 1, "(")
               && !pst_sql_token_is_among (token, "CURRENT_TIMESTAMP CURRENT_DATE")))
    *operand = parse_name (parser, first);
  else
    return FALSE;
  return TRUE;
}

static PstExpr *
parse_suffix (PstSqlParser *parser, PstExpr *operand)
{
  for (guint i = 0; operand->kind == PST_EXPR_ARRAY && i < operand->n_operands; i++)
    pst_ocient_deny_interval (parser, operand->operands[i]);
  if (operand->kind == PST_EXPR_ARRAY && operand->n_operands == 0)
    pst_ocient_note_unconfirmed (parser, "ARRAY[]", operand->span);
  operand = pst_ocient_parse_steps (parser, operand);
  while (operand && pst_sql_accept (parser, "::"))
    {
      const PstType *type = pst_sql_parse_type (parser);

      operand = type ? pst_build_bounded (
                    parser->builder,
                    pst_sql_cast (parser, operand, type, pst_sql_span_from (parser, operand->span)))
                     : NULL;
    }
  /* A CAST has its type only once it is built. */
  if (operand && operand->kind == PST_EXPR_CALL && g_str_equal (operand->function->name, "CAST"))
    pst_ocient_check_type (parser, operand->type, operand->span);
  return operand;
}

static const PstMetadataKey *
find_metadata_key (PstSqlParser *parser, const PstExpr *key)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (const PstMetadataKey *known = pst_metadata_keys; known->name; known++)
    {
      if (g_ascii_strcasecmp (known->name, key->value.text) == 0)
        return known;
      g_ptr_array_add (names, (gpointer) known->name);
    }
  g_ptr_array_add (names, NULL);
  pst_diagnostic_suggest (pst_build_error (parser->builder, key->span, "bad-metadata",
                                           _ ("METADATA has no key “%s”"), key->value.text),
                          pst_span (key->span.start + 1, key->span.end - 1),
                          pst_nearest_name (key->value.text, (const char *const *) names->pdata));
  return NULL;
}

/* NULL, or what is wrong with this use of the key. */
static const char *
judge_metadata (const PstExpr *call, const PstMetadataKey *key, const PstStream *stream)
{
  if (stream->source.kind == PST_SOURCE_KAFKA ? !key->of_kafka : !key->of_files)
    return key->of_kafka ? _ ("this metadata exists only for a Kafka source")
                         : _ ("this metadata exists only for files");
  if (key->n_arguments == 2 && stream->format.kind != PST_FORMAT_DELIMITED)
    return _ ("this metadata exists only for delimited files");

  gboolean sound = call->n_operands == key->n_arguments + 1;

  for (guint i = 1; i < call->n_operands; i++)
    {
      PstValue value = call->operands[i]->value;

      sound &= call->operands[i]->kind == PST_EXPR_LITERAL
               && (key->n_arguments == 1 ? value.kind == PST_STRING
                                         : value.kind == PST_INTEGER && value.integer > 0);
    }
  if (sound)
    return NULL;
  return key->n_arguments == 2
             ? _ ("this metadata takes a row and a column, as whole numbers from 1")
         : key->n_arguments == 1 ? _ ("this metadata takes a name in single quotes")
                                 : _ ("this metadata takes no more arguments");
}

static void
resolve_metadata (PstSqlParser *parser, PstExpr *call)
{
  const PstOcient *ocient = parser->context;
  const PstExpr *name = call->operands[0];
  const char *problem = !ocient->route ? _ ("metadata exists only within a pipeline")
                        : name->kind != PST_EXPR_LITERAL || name->value.kind != PST_STRING
                            ? _ ("METADATA takes its key in single quotes")
                            : NULL;
  PstMetadataUse use = { problem ? NULL : find_metadata_key (parser, name), ocient->route };

  if (use.key)
    {
      problem = judge_metadata (call, use.key, ocient->stream);
      call->type = pst_type_simple (use.key->type);
      ocient->stream->format.quoted_whole |= g_str_equal (use.key->name, "record")
                                             && ocient->stream->format.kind == PST_FORMAT_PARQUET;
      call->compiled = pst_arena_memdup (parser->builder->arena, &use, sizeof use);
    }
  if (problem)
    pst_build_error (parser->builder, call->span, "bad-metadata", "%s", problem);
}

static gboolean
is_metadata (const PstExpr *expr, gpointer data)
{
  return expr->kind == PST_EXPR_CALL && g_str_equal (expr->function->name, "METADATA");
}

/* Only the innermost call that mixes them is at fault. */
static void
check_metadata_apart (PstSqlParser *parser, const PstExpr *call)
{
  const PstExpr *metadata = NULL;
  gboolean has_data = FALSE;

  if (g_str_equal (call->function->name, "AND") || g_str_equal (call->function->name, "OR")
      || call->size > PST_MAX_EXPR_SIZE)
    return;
  for (guint i = 0; i < call->n_operands; i++)
    {
      const PstExpr *found = pst_expr_find (call->operands[i], is_metadata, NULL);
      gboolean selects = pst_expr_find (call->operands[i], pst_ocient_selects, NULL) != NULL;

      if (found && selects)
        return;
      metadata = found ? found : metadata;
      has_data |= selects;
    }
  if (metadata && has_data)
    pst_build_error (parser->builder, metadata->span, "metadata-mixed",
                     _ ("one function cannot take both metadata and the record’s own data; put "
                        "each in its own column"));
}

static void
check_lambdas (PstSqlParser *parser, const PstExpr *call)
{
  for (guint i = 0; i < call->n_operands; i++)
    {
      const PstParameter *parameter = pst_function_get_parameter (call->function, i);

      if ((parameter->flags & PST_LAMBDA)
          && call->operands[i]->n_slots != (strchr (parameter->name, ',') ? 2U : 1U))
        pst_build_error (parser->builder, call->operands[i]->span, "argument-type",
                         _ ("%s: this must have the form %s"), call->function->name,
                         parameter->name);
    }
}

static void
size_decimal (PstSqlParser *parser, PstExpr *call)
{
  const PstExpr *precision = call->operands[1];
  const PstExpr *scale = call->operands[call->n_operands - 1];
  gboolean given = precision->kind == PST_EXPR_LITERAL && scale->kind == PST_EXPR_LITERAL
                   && precision->value.kind == PST_INTEGER && scale->value.kind == PST_INTEGER;

  call->type = pst_sql_decimal_type (parser, pst_span_join (precision->span, scale->span),
                                     given ? precision->value.integer : 0,
                                     scale != precision ? scale->value.integer : 0);
  pst_ocient_check_type (parser, call->type, call->span);
}

/* A cast says what the bytes of a binary field mean, and SUBSTRING passes them on. To any other
 * function they are text. */
static void
read_raw_fields_as_text (PstSqlParser *parser, const PstFunction *function, GPtrArray *args)
{
  for (guint i = pst_function_is_cast (function) || g_str_equal (function->name, "SUBSTRING");
       i < args->len; i++)
    {
      PstExpr *arg = args->pdata[i];

      if (arg->flags & PST_EXPR_RAW_FIELD)
        args->pdata[i] = pst_sql_cast (parser, arg, pst_type_simple (PST_TYPE_VARCHAR), arg->span);
    }
}

static PstExpr *
build_call (PstSqlParser *parser, const PstFunction *function, PstSpan span, GPtrArray *args)
{
  read_raw_fields_as_text (parser, function, args);
  function = pst_ocient_choose_function (parser, function, args);

  PstExpr *call = pst_sql_build_call (parser, function, span, args);

  if (call->kind == PST_EXPR_CALL || call->kind == PST_EXPR_EXPLODED)
    pst_ocient_refine_type (parser, call);
  if (call->kind == PST_EXPR_EXPLODED)
    pst_ocient_check_call (parser, call);
  if (call->kind != PST_EXPR_CALL)
    return call;
  if (g_str_equal (function->name, "ST_CENTROID") && args->len > 1
      && (call->operands[1]->kind != PST_EXPR_LITERAL
          || !pst_value_equal (call->operands[1]->value, pst_boolean (FALSE))))
    return pst_build_unavailable_value (parser->builder, _ ("a centroid on the spheroid"), span);
  if (is_metadata (call, NULL))
    resolve_metadata (parser, call);
  else if (g_str_equal (function->name, "DECIMAL") && args->len > 1)
    size_decimal (parser, call);
  if (args->len > 0 && call->operands[0]->flags & PST_EXPR_RAW_FIELD
      && pst_function_is_cast (function))
    call->compiled = &((PstOcient *) parser->context)->stream->format;
  else if (args->len > 0)
    call->flags |= call->operands[0]->flags & PST_EXPR_RAW_FIELD;
  check_lambdas (parser, call);
  check_metadata_apart (parser, call);
  pst_ocient_check_call (parser, call);
  return call;
}

static PstExpr *
build_literal (PstSqlParser *parser, PstSpan span, PstValue value, const PstType *type)
{
  const char *reason;

  if (!pst_type_bind (type, value, parser->builder->arena, &value, &reason))
    pst_build_error (parser->builder, span, "bad-argument", "%s", reason);
  return pst_sql_build_literal (parser, span, value, type);
}

const PstSqlDialect pst_ocient_dialect = { TRUE,       parse_operand, parse_suffix,
                                           build_call, build_literal, pst_ocient_parse_comparison };

PstExpr *
pst_ocient_parse_expression (PstBuilder *builder, const PstSnippet *snippet)
{
  PstSqlParser parser =
      pst_sql_parser_new (builder, snippet, &pst_ocient_dialect, &(PstOcient){ 0 });

  return pst_ocient_deny_interval (&parser, pst_sql_parse_whole (&parser));
}
