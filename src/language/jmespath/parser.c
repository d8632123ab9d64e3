/* SPDX-License-Identifier: MIT */
/* A top-down operator-precedence parser. Each function returns NULL once a syntax error has been
 * reported. */

#include "language/jmespath/parser.h"

#include "language/jmespath/lexer.h"
#include "transform/jmespath/jackson.h"
#include "value/bounds.h"
#include "value/number.h"

typedef struct
{
  PstBuilder *builder;
  const PstSnippet *snippet;
  PstJmesToken token;
  PstJmesToken previous;
  guint depth;
} Parser;

/* How tightly each token holds on to what stands before it. */
typedef enum
{
  BINDS_NOTHING,
  BINDS_PIPE,
  BINDS_OR,
  BINDS_AND,
  BINDS_COMPARATOR,
  BINDS_FLATTEN, /* this and all looser ones end a projection */
  BINDS_STAR,
  BINDS_FILTER,
  BINDS_DOT,
  BINDS_BRACKET,
} Binding;

static Binding
get_binding (PstJmesTokenKind kind)
{
  static const Binding bindings[] = {
    [PST_JMES_PIPE] = BINDS_PIPE,       [PST_JMES_OR] = BINDS_OR,
    [PST_JMES_AND] = BINDS_AND,         [PST_JMES_COMPARATOR] = BINDS_COMPARATOR,
    [PST_JMES_FLATTEN] = BINDS_FLATTEN, [PST_JMES_FILTER] = BINDS_FILTER,
    [PST_JMES_DOT] = BINDS_DOT,         [PST_JMES_OPEN_BRACKET] = BINDS_BRACKET,
  };

  return bindings[kind];
}

/* A pipeline's expressions are read as LAT's library reads them, where that departs from the
 * standard. */
static gboolean
follows_library (const Parser *parser)
{
  return parser->builder->vocabulary == PST_IN_LAT;
}

static void
advance (Parser *parser)
{
  parser->previous = parser->token;
  parser->token = pst_jmespath_lex (parser->builder, parser->snippet, parser->token.end);
}

static gboolean
accept (Parser *parser, PstJmesTokenKind kind)
{
  if (parser->token.kind != kind)
    return FALSE;
  advance (parser);
  return TRUE;
}

static PstSpan
span_of (const Parser *parser, PstJmesToken token)
{
  return pst_snippet_span (parser->snippet, token.start, token.end);
}

/* From the start of `first` to the end of what has been read. */
static PstSpan
span_from (const Parser *parser, PstSpan first)
{
  return pst_span_join (first, span_of (parser, parser->previous));
}

static gboolean
offer_operator (Parser *parser)
{
  static const char *const words[][2] = { { "and", "&&" }, { "or", "||" } };
  PstJmesToken token = parser->token;

  for (guint i = 0; token.kind == PST_JMES_NAME && i < G_N_ELEMENTS (words); i++)
    if (g_ascii_strcasecmp (token.value.text, words[i][0]) == 0)
      {
        pst_build_fix (pst_build_error (parser->builder, span_of (parser, token), "syntax",
                                        _ ("in JMESPath “%s” is written %s"), token.value.text,
                                        words[i][1]),
                       parser->snippet, token.start, token.end, words[i][1]);
        return TRUE;
      }
  return FALSE;
}

static PstExpr *
fail (Parser *parser, const char *expected)
{
  PstJmesToken token = parser->token;

  if (token.kind == PST_JMES_END)
    pst_build_error (parser->builder, span_of (parser, parser->previous), "syntax",
                     _ ("the expression ends where %s should follow"), expected);
  else if (token.kind != PST_JMES_INVALID && !offer_operator (parser))
    pst_build_error (parser->builder, span_of (parser, token), "syntax", _ ("expected %s here"),
                     expected);
  return NULL;
}

static gboolean
expect (Parser *parser, PstJmesTokenKind kind, const char *expected)
{
  return accept (parser, kind) || fail (parser, expected);
}

static PstExpr *
new_node (Parser *parser, PstExprKind kind, PstSpan first, PstExpr *const *operands,
          guint n_operands)
{
  return pst_expr_new (parser->builder->arena, kind, span_from (parser, first), operands,
                       n_operands);
}

/* The current value, where the text leaves it unsaid: just before the next token. */
static PstExpr *
new_implied_current (Parser *parser, gsize offset)
{
  return pst_expr_new (parser->builder->arena, PST_EXPR_CURRENT,
                       pst_snippet_span (parser->snippet, offset, offset), NULL, 0);
}

static PstExpr *
new_chain (Parser *parser, PstExpr *left, PstExpr *right)
{
  if (!right || left->span.start == left->span.end)
    return right;
  return new_node (parser, PST_EXPR_CHAIN, left->span, (PstExpr *[]){ left, right }, 2);
}

static PstExpr *parse_expression (Parser *parser, Binding floor);
static PstExpr *parse_operations (Parser *parser, PstExpr *left, Binding floor);

static PstExpr *
parse_argument (Parser *parser)
{
  PstSpan first = span_of (parser, parser->token);
  gboolean is_lambda = accept (parser, PST_JMES_AMPERSAND);
  PstExpr *value = parse_expression (parser, BINDS_NOTHING);

  return value && is_lambda ? new_node (parser, PST_EXPR_LAMBDA, first, &value, 1) : value;
}

static PstExpr *
parse_call (Parser *parser, PstJmesToken name)
{
  g_autoptr (GPtrArray) args = g_ptr_array_new ();

  while (!accept (parser, PST_JMES_CLOSE_PAREN))
    {
      PstExpr *arg = args->len == 0 || expect (parser, PST_JMES_COMMA, _ ("a comma or )"))
                         ? parse_argument (parser)
                         : NULL;

      if (!arg)
        return NULL;
      g_ptr_array_add (args, arg);
    }

  PstExpr *call = pst_build_named_call (parser->builder, name.value.text, span_of (parser, name),
                                        span_from (parser, span_of (parser, name)),
                                        (PstExpr **) args->pdata, args->len);

  if (call->kind != PST_EXPR_CALL || !follows_library (parser))
    return call;
  if (args->len == 0 && g_str_equal (name.value.text, "merge"))
    pst_build_error (parser->builder, call->span, "argument-count", _ ("too few arguments for %s"),
                     "merge(object, …)");
  /* The library has no arithmetic, and ours is exact to the end. */
  if (!(g_str_equal (name.value.text, "sum") || g_str_equal (name.value.text, "avg"))
      || call->size > PST_MAX_EXPR_SIZE || !pst_expr_find (call, pst_jackson_lacks_call, NULL))
    call->flags |= PST_EXPR_AS_JACKSON;
  return call;
}

static gboolean
parse_key (Parser *parser, GPtrArray *operands)
{
  PstJmesToken key = parser->token;

  if (!accept (parser, PST_JMES_NAME) && !expect (parser, PST_JMES_QUOTED_NAME, _ ("a key")))
    return FALSE;
  g_ptr_array_add (operands, pst_build_literal (parser->builder, span_of (parser, key), key.value));
  return expect (parser, PST_JMES_COLON, _ ("a colon"));
}

/* After its opening bracket or brace. */
static PstExpr *
parse_multiselect (Parser *parser, PstExprKind kind)
{
  g_autoptr (GPtrArray) operands = g_ptr_array_new ();
  PstSpan first = span_of (parser, parser->previous);

  do
    {
      PstExpr *item = kind == PST_EXPR_ARRAY || parse_key (parser, operands)
                          ? parse_expression (parser, BINDS_NOTHING)
                          : NULL;

      if (!item)
        return NULL;
      g_ptr_array_add (operands, item);
    }
  while (accept (parser, PST_JMES_COMMA));
  if (kind == PST_EXPR_ARRAY ? !expect (parser, PST_JMES_CLOSE_BRACKET, _ ("a comma or ]"))
                             : !expect (parser, PST_JMES_CLOSE_BRACE, _ ("a comma or }")))
    return NULL;

  PstExpr *node = new_node (parser, kind, first, (PstExpr **) operands->pdata, operands->len);

  node->flags = PST_EXPR_NULL_ON_NULL;
  return node;
}

static PstExpr *
parse_after_dot (Parser *parser, Binding floor)
{
  PstJmesTokenKind kind = parser->token.kind;

  if (kind == PST_JMES_NAME || kind == PST_JMES_QUOTED_NAME || kind == PST_JMES_STAR)
    return parse_expression (parser, floor);
  if (accept (parser, PST_JMES_OPEN_BRACKET))
    return parse_multiselect (parser, PST_EXPR_ARRAY);
  if (accept (parser, PST_JMES_OPEN_BRACE))
    return parse_multiselect (parser, PST_EXPR_OBJECT);
  return fail (parser, _ ("a field’s name"));
}

/* Parses what is to be applied to each item of `array`. `condition` may be NULL. In the library
 * that is every step up to a `[]`; and with no step, only `[*]` drops the nulls. */
static PstExpr *
parse_projection (Parser *parser, PstExpr *array, PstExpr *condition, Binding floor)
{
  gboolean is_bare = get_binding (parser->token.kind) <= BINDS_FLATTEN;
  PstExpr *each;

  floor = follows_library (parser) ? BINDS_FLATTEN : floor;
  if (is_bare)
    each = new_implied_current (parser, parser->previous.end);
  else if (accept (parser, PST_JMES_DOT))
    each = parse_after_dot (parser, floor);
  else
    each = parse_expression (parser, floor);
  if (follows_library (parser))
    each = parse_operations (parser, each, floor);
  if (!each)
    return NULL;

  PstExpr *projection = new_node (parser, PST_EXPR_PROJECT, array->span,
                                  (PstExpr *[]){ array, each, condition }, condition ? 3 : 2);

  projection->flags = is_bare && follows_library (parser) ? PST_EXPR_KEEPS_NULLS : 0;
  return projection;
}

/* Null if there is none. Beyond any array's length, all numbers act alike. */
static PstExpr *
parse_position (Parser *parser)
{
  PstJmesToken token = parser->token;
  PstValue position = pst_null ();

  if (token.kind == PST_JMES_NUMBER
      && !memchr (parser->snippet->text + token.start, '.', token.end - token.start))
    {
      position = pst_integer ((gint64) CLAMP (pst_number_to_double (token.value), -1e15, 1e15));
      const char *digits = parser->snippet->text + token.start + (position.integer < 0);

      if (follows_library (parser)
          && (position.integer != (gint32) position.integer
              || (digits[0] == '0' && g_ascii_isdigit (digits[1]))))
        pst_build_error (parser->builder, span_of (parser, token), "syntax",
                         _ ("LAT takes no position with a leading zero, or beyond 2,147,483,647"));
      advance (parser);
    }
  return pst_build_literal (parser->builder, span_of (parser, parser->previous), position);
}

static PstExpr *
parse_index_or_slice (Parser *parser, PstExpr *left)
{
  PstSpan first = span_of (parser, parser->previous);
  PstExpr *none = pst_build_literal (parser->builder, first, pst_null ());
  PstExpr *positions[] = { parse_position (parser), none, none };
  guint n_positions = 1;

  while (n_positions < G_N_ELEMENTS (positions) && accept (parser, PST_JMES_COLON))
    positions[n_positions++] = parse_position (parser);
  if (n_positions == 1 && positions[0]->value.kind == PST_NULL)
    return fail (parser, _ ("a whole number, * or ?"));
  if (!expect (parser, PST_JMES_CLOSE_BRACKET, "]"))
    return NULL;
  if (n_positions == 1)
    return new_chain (parser, left,
                      pst_expr_new_leaf (parser->builder->arena, PST_EXPR_INDEX,
                                         span_from (parser, first), positions[0]->value));
  if (positions[2]->value.kind == PST_INTEGER && positions[2]->value.integer == 0)
    pst_build_error (parser->builder, positions[2]->span, "bad-argument",
                     _ ("a slice’s step cannot be 0"));

  PstExpr *slice = new_node (parser, PST_EXPR_SLICE, first, positions, 3);

  slice->flags = follows_library (parser) ? PST_EXPR_AS_JACKSON : 0;
  return parse_projection (parser, new_chain (parser, left, slice), NULL, BINDS_STAR);
}

/* After the bracket. */
static PstExpr *
parse_subscript (Parser *parser, PstExpr *left)
{
  if (!accept (parser, PST_JMES_STAR))
    return parse_index_or_slice (parser, left);

  PstExpr *projection = expect (parser, PST_JMES_CLOSE_BRACKET, "]")
                            ? parse_projection (parser, left, NULL, BINDS_STAR)
                            : NULL;

  if (projection)
    projection->flags &= ~PST_EXPR_KEEPS_NULLS;
  return projection;
}

static gboolean
is_followed_by (const Parser *parser, char c)
{
  const char *rest = parser->snippet->text + parser->token.end;

  return rest[strspn (rest, " \t\r\n")] == c;
}

static PstExpr *
parse_dot (Parser *parser, PstExpr *left)
{
  PstJmesTokenKind kind = parser->token.kind;
  gboolean is_field =
      kind == PST_JMES_QUOTED_NAME || (kind == PST_JMES_NAME && !is_followed_by (parser, '('));

  if (accept (parser, PST_JMES_STAR))
    return parse_projection (parser, new_node (parser, PST_EXPR_VALUES, left->span, &left, 1), NULL,
                             BINDS_STAR);

  PstExpr *chain = new_chain (parser, left, parse_after_dot (parser, BINDS_DOT));

  if (chain && is_field && parser->builder->vocabulary == PST_IN_LAT)
    chain->flags = PST_EXPR_MAPS_ARRAYS;
  return chain;
}

static PstExpr *
parse_filter (Parser *parser, PstExpr *left)
{
  PstExpr *condition = parse_expression (parser, BINDS_NOTHING);

  if (!condition || !expect (parser, PST_JMES_CLOSE_BRACKET, "]"))
    return NULL;
  return parse_projection (parser, left, condition, BINDS_FILTER);
}

/* After its operator. */
static PstExpr *
parse_operation (Parser *parser, PstExpr *left)
{
  PstJmesToken operator= parser->previous;

  if (operator.kind == PST_JMES_DOT)
    return parse_dot (parser, left);
  if (operator.kind == PST_JMES_OPEN_BRACKET)
    return parse_subscript (parser, left);
  if (operator.kind == PST_JMES_FILTER)
    return parse_filter (parser, left);
  if (operator.kind == PST_JMES_FLATTEN)
    return parse_projection (parser, new_node (parser, PST_EXPR_FLATTEN, left->span, &left, 1),
                             NULL, BINDS_FLATTEN);

  PstExpr *right = parse_expression (parser, get_binding (operator.kind));

  if (!right || operator.kind == PST_JMES_PIPE)
    return new_chain (parser, left, right);

  PstExpr *call =
      pst_build_operation (parser->builder, operator.value.text, span_from (parser, left->span),
                           (PstExpr *[]){ left, right }, 2);

  call->flags |= follows_library (parser) ? PST_EXPR_AS_JACKSON : 0;
  return call;
}

static PstExpr *
parse_bare_number (Parser *parser, PstJmesToken number)
{
  g_autofree char *fix = g_strdup_printf ("`%.*s`", (int) (number.end - number.start),
                                          parser->snippet->text + number.start);

  pst_build_fix (pst_build_error (parser->builder, span_of (parser, number), "bare-literal",
                                  _ ("in JMESPath a number is written in backticks: %s"), fix),
                 parser->snippet, number.start, number.end, fix);
  return pst_build_literal (parser->builder, span_of (parser, number), number.value);
}

static PstExpr *
parse_name (Parser *parser, PstJmesToken name)
{
  if (accept (parser, PST_JMES_OPEN_PAREN))
    return parse_call (parser, name);
  return pst_expr_new_leaf (parser->builder->arena, PST_EXPR_FIELD, span_of (parser, name),
                            name.value);
}

static PstExpr *
parse_parenthesized (Parser *parser, PstSpan first)
{
  PstExpr *inner = parse_expression (parser, BINDS_NOTHING);

  if (!inner || !expect (parser, PST_JMES_CLOSE_PAREN, ")"))
    return NULL;
  inner->span = span_from (parser, first);
  return inner;
}

static PstExpr *
parse_operand (Parser *parser)
{
  PstJmesToken token = parser->token;
  PstSpan span = span_of (parser, token);
  PstExpr *current = new_implied_current (parser, token.start);
  PstExpr *operand;

  if (accept (parser, PST_JMES_NAME))
    return parse_name (parser, token);
  if (accept (parser, PST_JMES_QUOTED_NAME))
    return pst_expr_new_leaf (parser->builder->arena, PST_EXPR_FIELD, span, token.value);
  if (accept (parser, PST_JMES_LITERAL))
    return pst_build_literal (parser->builder, span, token.value);
  if (accept (parser, PST_JMES_NUMBER))
    return parse_bare_number (parser, token);
  if (accept (parser, PST_JMES_CURRENT))
    return new_node (parser, PST_EXPR_CURRENT, span, NULL, 0);
  if (accept (parser, PST_JMES_OPEN_PAREN))
    return parse_parenthesized (parser, span);
  if (accept (parser, PST_JMES_OPEN_BRACE))
    return parse_multiselect (parser, PST_EXPR_OBJECT);
  if (accept (parser, PST_JMES_STAR))
    return parse_projection (parser, new_node (parser, PST_EXPR_VALUES, span, &current, 1), NULL,
                             BINDS_STAR);
  if (accept (parser, PST_JMES_FLATTEN) || accept (parser, PST_JMES_FILTER))
    return parse_operation (parser, current);
  /* As in LAT's library, `!a.b` is `!(a.b)`. Python's reads `(!a).b`, which is always null. */
  if (accept (parser, PST_JMES_NOT))
    return (operand = parse_expression (parser, BINDS_COMPARATOR))
               ? pst_build_operation (parser->builder, "!", span_from (parser, span), &operand, 1)
               : NULL;
  if (!accept (parser, PST_JMES_OPEN_BRACKET))
    return fail (parser, _ ("a field, a value or a function"));
  if ((parser->token.kind == PST_JMES_NUMBER && !is_followed_by (parser, ','))
      || parser->token.kind == PST_JMES_COLON
      || (parser->token.kind == PST_JMES_STAR && is_followed_by (parser, ']')))
    return parse_subscript (parser, current);
  return parse_multiselect (parser, PST_EXPR_ARRAY);
}

static PstExpr *
parse_operations (Parser *parser, PstExpr *left, Binding floor)
{
  while (left && left->depth <= PST_MAX_NESTING && get_binding (parser->token.kind) > floor)
    {
      advance (parser);
      left = parse_operation (parser, left);
    }
  return left;
}

/* Takes in every operator that binds more tightly than `floor`. */
static PstExpr *
parse_expression (Parser *parser, Binding floor)
{
  gboolean too_deep = ++parser->depth > PST_MAX_NESTING;
  PstExpr *expr = too_deep ? NULL : parse_operations (parser, parse_operand (parser), floor);

  parser->depth--;
  if (!too_deep)
    return pst_build_bounded (parser->builder, expr);
  pst_build_nesting_error (parser->builder, span_of (parser, parser->previous));
  return NULL;
}

PstExpr *
pst_jmespath_parse (PstBuilder *builder, const PstSnippet *snippet)
{
  Parser parser = { builder, snippet };

  advance (&parser);
  if (parser.token.kind == PST_JMES_END)
    {
      pst_build_error (builder, pst_snippet_span (snippet, 0, snippet->length), "syntax",
                       _ ("the expression is empty"));
      return NULL;
    }

  PstExpr *expr = parse_expression (&parser, BINDS_NOTHING);

  return expr && parser.token.kind != PST_JMES_END
             ? fail (&parser, _ ("an operator, or the end of the expression"))
             : expr;
}
