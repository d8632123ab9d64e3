/* SPDX-License-Identifier: MIT */
#include "format/format.h"
#include "language/sql/ocient.h"

gboolean
pst_ocient_selects (const PstExpr *expr, gpointer unused)
{
  return expr->kind == PST_EXPR_FIELD || expr->kind == PST_EXPR_INDEX;
}

static PstExpr *
chain (PstSqlParser *parser, PstExpr *left, PstExpr *step)
{
  if (left->kind == PST_EXPR_CURRENT && left->span.start == left->span.end)
    return step;

  PstExpr *path = pst_expr_new_binary (parser->builder->arena, PST_EXPR_CHAIN, left, step);

  if (step->kind == PST_EXPR_FIELD && left->kind == PST_EXPR_VARIABLE)
    pst_ocient_note_unconfirmed (parser, _ ("a key of a lambda’s parameter"), path->span);
  if (step->kind == PST_EXPR_INDEX && pst_type_get_kind (left->type) == PST_TYPE_ARRAY)
    path->type = left->type->elements[0];
  /* As in LAT, so that a converted path means the same. A lambda's variable is one item. */
  if (step->kind == PST_EXPR_FIELD && left->kind != PST_EXPR_VARIABLE)
    path->flags = PST_EXPR_MAPS_ARRAYS;
  return path;
}

static PstExpr *
new_current (PstSqlParser *parser)
{
  guint32 here = pst_sql_span (parser, parser->token - 1).end;

  return pst_expr_new (parser->builder->arena, PST_EXPR_CURRENT, pst_span (here, here), NULL, 0);
}

static PstExpr *
new_index (PstSqlParser *parser, PstSpan span, gint64 position)
{
  if (position == 0)
    pst_build_error (parser->builder, span, "bad-argument", _ ("positions count from 1"));
  return pst_expr_new_leaf (parser->builder->arena, PST_EXPR_INDEX, span,
                            pst_integer (position - 1));
}

static PstExpr *
parse_key (PstSqlParser *parser)
{
  const PstSqlToken *token = parser->token;
  PstSpan span = pst_sql_span (parser, token);

  if (token->kind != PST_SQL_WORD && token->kind != PST_SQL_QUOTED_NAME)
    return pst_sql_fail (parser, _ ("a key"));

  g_autofree char *folded = g_utf8_strdown (token->value.text, -1);
  g_autofree char *quoted = g_strdup_printf ("\"%s\"", token->value.text);

  if (token->kind == PST_SQL_WORD && !g_str_equal (folded, token->value.text))
    pst_build_fix (
        pst_build_warning (
            parser->builder, span, "vendor-differs",
            _ ("the vendor’s system folds this key to “%s”; in quotes it is the same on both"),
            folded),
        parser->snippet, token->start, token->end, quoted);
  else
    pst_ocient_check_name (parser, token, TRUE);
  return pst_expr_new_leaf (parser->builder->arena, PST_EXPR_FIELD, span,
                            pst_sql_take (parser)->value);
}

/* Steps that start from an item or a member, and not from the record. */
static PstExpr *
parse_inner_steps (PstSqlParser *parser, PstExpr *left)
{
  PstOcient *ocient = parser->context;

  ocient->n_projections++;
  left = pst_ocient_parse_steps (parser, left);
  ocient->n_projections--;
  return left;
}

/* After the brace. */
static PstExpr *
parse_tuple (PstSqlParser *parser)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  PstSpan first = pst_sql_span (parser, parser->token - 1);

  do
    {
      PstExpr *key = parse_key (parser);
      PstExpr *part = key ? parse_inner_steps (parser, key) : NULL;

      if (!part)
        return NULL;
      g_ptr_array_add (parts, part);
    }
  while (pst_sql_accept (parser, ","));
  if (!pst_sql_expect (parser, "}"))
    return NULL;
  pst_ocient_note_unconfirmed (parser, "$a.{x,y}", first);

  PstExpr *tuple =
      pst_expr_new (parser->builder->arena, PST_EXPR_ARRAY, pst_sql_span_from (parser, first),
                    (PstExpr **) parts->pdata, parts->len);

  tuple->flags = PST_EXPR_NULL_ON_NULL;
  return tuple;
}

/* After `[]`, `[_]` or `[!]`, whose middle is `mode`. The steps that follow apply to each item. */
static PstExpr *
parse_projection (PstSqlParser *parser, PstExpr *array, char mode)
{
  PstArena *arena = parser->builder->arena;
  PstSpan brackets = pst_sql_span_from (parser, array->span);
  PstExpr *each = parse_inner_steps (parser, new_current (parser));

  if (!each)
    return NULL;
  if (mode != '\0')
    pst_ocient_note_unconfirmed (parser, mode == '!' ? "$a[!]" : "$a[_]", brackets);
  /* A delimited field holds its array as text. */
  if (each->kind == PST_EXPR_CURRENT
      || (array->kind != PST_EXPR_FIELD && array->kind != PST_EXPR_CHAIN))
    {
      array = pst_sql_operate (parser, "[]", brackets, array, NULL);
      array->flags |= PST_EXPR_READS_LIST;
    }
  if (each->kind == PST_EXPR_CURRENT && mode == '\0')
    return array;

  PstExpr *projection = pst_expr_new (arena, PST_EXPR_PROJECT, pst_sql_span_from (parser, brackets),
                                      (PstExpr *[]){ array, each }, 2);

  projection->flags = mode == '!' ? 0 : PST_EXPR_KEEPS_NULLS;
  return mode == '_' ? pst_expr_new_unary (arena, PST_EXPR_FLATTEN, projection->span, projection)
                     : projection;
}

/* After the bracket. A position that the array lacks gives NULL. */
static PstExpr *
parse_position (PstSqlParser *parser, PstExpr *left, PstSpan first)
{
  const PstOcient *ocient = parser->context;
  PstExpr *position = pst_sql_parse_expression (parser);

  if (!position || !pst_sql_expect (parser, "]"))
    return NULL;
  if (left->kind == PST_EXPR_INDEX && ocient->stream
      && ocient->stream->format.kind == PST_FORMAT_DELIMITED)
    left = pst_sql_operate (parser, "[]", left->span, left, NULL);
  if (position->kind == PST_EXPR_LITERAL && position->value.kind == PST_INTEGER)
    {
      if (position->value.integer > 0)
        return chain (
            parser, left,
            new_index (parser, pst_sql_span_from (parser, first), position->value.integer));
      pst_build_warning (parser->builder, position->span, "bad-argument",
                         _ ("positions count from 1, so this is always NULL"));
    }
  if (ocient->n_projections > 0 && pst_expr_find (position, pst_ocient_selects, NULL))
    pst_build_error (
        parser->builder, position->span, "wrong-selector",
        _ ("after [] or within braces a position cannot select a field; use TRANSFORM"));
  return pst_sql_operate (parser, "[n]", pst_sql_span_from (parser, left->span), left, position,
                          NULL);
}

static PstExpr *
parse_step (PstSqlParser *parser, PstExpr *left)
{
  PstSpan first = pst_sql_span (parser, parser->token);

  if (pst_sql_accept (parser, "[ ]"))
    return parse_projection (parser, left, '\0');
  if (pst_sql_accept (parser, "[ _ ]") || pst_sql_accept (parser, "[ ! ]"))
    return parse_projection (parser, left, *parser->token[-2].value.text);
  if (pst_sql_token_is (pst_sql_take (parser), "["))
    return parse_position (parser, left, first);

  PstExpr *step = pst_sql_accept (parser, "{") ? parse_tuple (parser) : parse_key (parser);

  return step ? chain (parser, left, step) : NULL;
}

PstExpr *
pst_ocient_parse_steps (PstSqlParser *parser, PstExpr *left)
{
  if (parser->depth >= PST_MAX_NESTING)
    {
      pst_build_nesting_error (parser->builder, left->span);
      return NULL;
    }
  parser->depth++;
  while (left && pst_sql_token_is_among (parser->token, ". ["))
    left = pst_build_bounded (parser->builder, parse_step (parser, left));
  parser->depth--;
  return left;
}

static PstExpr *
select_field (PstSqlParser *parser, PstSpan span, gint64 position)
{
  PstStream *stream = ((PstOcient *) parser->context)->stream;

  if (stream && stream->format.kind != PST_FORMAT_DELIMITED)
    pst_build_error (parser->builder, span, "wrong-selector",
                     _ ("a number selects a delimited field; in %s, select a key such as $id"),
                     pst_format_get_name (stream->format.kind));
  else if (stream)
    stream->format.delimited.n_fields_read =
        (guint) MAX (stream->format.delimited.n_fields_read, MIN (position, PST_MAX_FIELDS));
  return new_index (parser, span, position);
}

static PstExpr *
select_named_field (PstSqlParser *parser, PstSpan span, const char *name)
{
  const char *const *headers = ((PstOcient *) parser->context)->headers;
  guint position = 0, n_exact = 0, n_alike = 0;

  for (guint i = 0; headers && headers[i]; i++)
    if (g_ascii_strcasecmp (headers[i], name) == 0)
      {
        gboolean is_exact = g_str_equal (headers[i], name);

        position = is_exact || n_exact == 0 ? i + 1 : position;
        n_exact += is_exact;
        n_alike++;
      }
  if (n_exact == 1 || n_alike == 1)
    return select_field (parser, span, position);
  if (n_alike > 1)
    pst_build_error (parser->builder, span, "wrong-selector",
                     _ ("“%s” may mean %u of the fields in HEADERS; give each a name of its own"),
                     name, n_alike);
  else
    pst_build_error (
        parser->builder, span, "wrong-selector",
        _ ("HEADERS names no field “%s”; delimited fields are otherwise selected as $1, "
           "$2 and so on"),
        name);
  return select_field (parser, span, 1);
}

/* Finds a second field. */
static gboolean
note_position (const PstExpr *expr, gpointer data)
{
  gint64 *position = data;
  gint64 before = *position;

  if (expr->kind != PST_EXPR_INDEX)
    return FALSE;
  *position = expr->value.integer;
  return before >= 0 && before != *position;
}

void
pst_ocient_note_column_names (PstSqlParser *parser)
{
  PstStream *stream = ((PstOcient *) parser->context)->stream;
  guint count = stream->format.delimited.n_fields_read;
  const char **names = pst_arena_new0 (parser->builder->arena, const char *, count + 1);

  for (guint i = 0; i < count; i++)
    names[i] = "";
  for (guint r = 0; r < stream->routes->len && count > 0; r++)
    {
      const PstRoute *route = stream->routes->pdata[r];

      for (guint i = 0; i < route->columns->len; i++)
        {
          gint64 position = -1;

          if (route->columns->pdata[i]
              && !pst_expr_find (route->columns->pdata[i], note_position, &position)
              && position >= 0 && position < count && !*names[position])
            names[position] = ((const PstColumn *) route->table->columns->pdata[i])->name;
        }
    }
  stream->format.delimited.column_names = names;
}

static PstExpr *
select_bytes (PstSqlParser *parser, PstSpan first)
{
  const PstSqlToken *token =
      parser->token->kind != PST_SQL_END ? pst_sql_take (parser) : parser->token;
  PstExpr *record = pst_expr_new (parser->builder->arena, PST_EXPR_CURRENT,
                                  pst_sql_span_from (parser, first), NULL, 0);

  if (token->kind != PST_SQL_NUMBER || !g_str_equal (token->value.text, "0"))
    pst_build_error (
        parser->builder, record->span, "wrong-selector",
        _ ("a binary record is selected as $0, and its fields are cut out with SUBSTRING"));
  record->flags = PST_EXPR_RAW_FIELD;
  return record;
}

PstExpr *
pst_ocient_parse_selector (PstSqlParser *parser, PstSpan first)
{
  const PstOcient *ocient = parser->context;
  const PstSqlToken *token = parser->token;
  gint64 position;

  if (ocient->in_function)
    pst_build_error (parser->builder, first, "wrong-selector",
                     _ ("here there is no record to select from"));
  if (ocient->stream && ocient->stream->format.kind == PST_FORMAT_BINARY)
    return select_bytes (parser, first);
  if (token->kind == PST_SQL_NUMBER)
    return pst_sql_parse_count (parser, &position)
               ? select_field (parser, pst_sql_span_from (parser, first), position)
               : NULL;
  if (ocient->stream && ocient->stream->format.kind == PST_FORMAT_DELIMITED
      && (token->kind == PST_SQL_WORD || token->kind == PST_SQL_QUOTED_NAME))
    {
      pst_ocient_check_name (parser, token, TRUE);
      return select_named_field (parser, pst_span_join (first, pst_sql_span (parser, token)),
                                 pst_sql_take (parser)->value.text);
    }

  PstExpr *key = parse_key (parser);

  if (key)
    key->span.start = first.start;
  return key;
}
