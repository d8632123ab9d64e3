/* SPDX-License-Identifier: MIT */
/* The syntax of native expressions. */

#include "language/druid-spec/native.h"

#include <math.h>

#include "format/json/json-parser.h"
#include "transform/druid/values.h"
#include "value/number.h"

#define SPACES " \t\r\n"
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$"

typedef struct
{
  PstNative *native;
  PstBuilder *builder;
  const PstSnippet *snippet;
  gsize at;  /* where the next token starts */
  gsize end; /* of the last one */
  guint depth;
  GPtrArray *variables; /* of the lambdas around it, each with its name as its value */
} Parser;

/* As in Druid, && and || bind alike. Longer symbols come before their beginnings. */
static const struct
{
  const char *symbol;
  int binding;
} operators[] = { { "&&", 1 }, { "||", 1 }, { "<=", 2 }, { ">=", 2 }, { "==", 2 },
                  { "!=", 2 }, { "<", 2 },  { ">", 2 },  { "+", 3 },  { "-", 3 },
                  { "*", 4 },  { "/", 4 },  { "%", 4 },  { "^", 5 } };

#define BINDS_SIGN 6

static const char *
peek (const Parser *self)
{
  return self->snippet->text + self->at;
}

static void
take (Parser *self, gsize length)
{
  self->end = self->at += length;
  self->at += strspn (peek (self), SPACES);
}

static gboolean
accept (Parser *self, const char *symbol)
{
  if (strncmp (peek (self), symbol, strlen (symbol)) != 0)
    return FALSE;
  take (self, strlen (symbol));
  return TRUE;
}

static PstSpan
span_from (const Parser *self, gsize start)
{
  return pst_snippet_span (self->snippet, start, self->end);
}

static gpointer
fail (Parser *self, const char *expected)
{
  gsize length = MAX (strspn (peek (self), NAME_CHARACTERS),
                      (gsize) (g_utf8_next_char (peek (self)) - peek (self)));
  gboolean is_equals = *peek (self) == '=';
  PstDiagnostic *error = pst_build_error (
      self->builder, pst_snippet_span (self->snippet, self->at, self->at + length), "syntax",
      is_equals ? _ ("expected %s; equality is written ==") : _ ("expected %s"), expected);

  if (is_equals)
    pst_build_fix (error, self->snippet, self->at, self->at + 1, "==");
  return NULL;
}

/* Its escapes are JSON's, and \'. */
static gboolean
parse_quoted (Parser *self, PstValue *text)
{
  const char *opening = peek (self), *at = opening + 1;
  GString *json = g_string_new ("\"");

  for (; *at && *at != *opening; at++)
    if (*at == '\\' && at[1])
      {
        at++;
        g_string_append_c (g_string_append (json, *at == '\'' ? "" : "\\"), *at);
      }
    else if (*at == '"' || (guchar) *at < ' ')
      g_string_append_printf (json, "\\u%04x", (guint) *at);
    else
      g_string_append_c (json, *at);

  const char *cursor = pst_arena_adopt (
      self->builder->arena, g_string_free (g_string_append_c (json, '"'), FALSE), g_free);
  gsize start = self->at;

  take (self, (gsize) (at - opening) + (*at != '\0'));
  if (*at && !pst_json_read_string (&cursor, cursor + strlen (cursor), self->builder->arena, text))
    {
      *text = pst_string (pst_arena_strndup (self->builder->arena, text->text, text->length),
                          text->length);
      return TRUE;
    }
  pst_build_error (
      self->builder, span_from (self, start), "syntax", "%s",
      *at ? _ ("this has an unknown escape; within the expression a backslash is written \\\\")
          : _ ("this quote is not closed"));
  return FALSE;
}

static PstExpr *
parse_number (Parser *self)
{
  gsize start = self->at;
  gboolean is_negative = accept (self, "-");
  const char *digits = peek (self), *end = digits + strspn (digits, G_CSET_DIGITS);
  gboolean is_whole = !*end || !strchr (".eE", *end);
  g_autofree char *whole =
      g_strdup_printf ("%s%.*s", is_negative ? "-" : "", (int) (end - digits), digits);
  PstValue number =
      is_whole ? pst_integer (0)
               : pst_double (g_ascii_strtod (digits, (char **) &end) * (is_negative ? -1 : 1));

  take (self, (gsize) (end - digits));
  if (memchr (digits, '+', (gsize) (end - digits)))
    pst_build_error (self->builder, span_from (self, start), "druid-rejects",
                     _ ("Druid takes no + in an exponent"));
  if (is_whole
      && !g_ascii_string_to_signed (whole, 10, G_MININT64, G_MAXINT64, &number.integer, NULL))
    pst_build_error (
        self->builder, span_from (self, start), "druid-rejects",
        _ ("this integer does not fit 64 bits; add a decimal point to make it a double"));
  return pst_build_literal (self->builder, span_from (self, start), number);
}

static PstExpr *parse_above (Parser *self, int floor);

static PstExpr *
operate (Parser *self, const char *symbol, gsize start, PstExpr *left, PstExpr *right)
{
  return pst_native_build_call (self->native, pst_function_find (PST_IN_NATIVE, symbol),
                                span_from (self, start), (PstExpr *[]){ left, right },
                                right ? 2 : 1);
}

static PstExpr *
refer (Parser *self, const char *name, PstSpan span)
{
  for (guint i = self->variables->len; i-- > 0;)
    if (pst_text_equal (((const PstExpr *) self->variables->pdata[i])->value, pst_cstring (name)))
      return pst_expr_copy (self->builder->arena, self->variables->pdata[i], span);
  return pst_native_refer (self->native, name, span);
}

/* `x ->` or `(x, y) ->`. */
static gboolean
starts_lambda (const Parser *self)
{
  const char *end = peek (self) + strspn (peek (self), NAME_CHARACTERS);

  if (*peek (self) == '(')
    {
      end += 1 + strspn (end + 1, NAME_CHARACTERS SPACES ",");
      if (*end++ != ')')
        return FALSE;
    }
  return end > peek (self) && strncmp (end + strspn (end, SPACES), "->", 2) == 0;
}

static PstExpr *
parse_lambda (Parser *self)
{
  guint n_outer = self->variables->len, first_slot = self->builder->plan->n_slots;
  gsize start = self->at, length;

  accept (self, "(");
  for (; (length = strspn (peek (self), NAME_CHARACTERS)) > 0; accept (self, ","))
    {
      PstExpr *variable = pst_build_stand_in (self->builder, span_from (self, start));

      variable->value = pst_string (peek (self), length);
      variable->slot = self->builder->plan->n_slots++;
      g_ptr_array_add (self->variables, variable);
      take (self, length);
    }
  accept (self, ")");
  if (!accept (self, "->"))
    return fail (self, "“->”");

  guint n_slots = self->variables->len - n_outer;
  PstExpr *body = parse_above (self, 0), *lambda;

  g_ptr_array_set_size (self->variables, (int) n_outer);
  if (!body)
    return NULL;
  lambda = pst_expr_new_unary (self->builder->arena, PST_EXPR_LAMBDA, span_from (self, start),
                               pst_native_take (self->native, body));
  lambda->slot = first_slot;
  lambda->n_slots = n_slots;
  return lambda;
}

static gboolean
parse_list (Parser *self, GPtrArray *items, const char *closer)
{
  if (accept (self, closer))
    return TRUE;
  do
    {
      PstExpr *item =
          starts_lambda (self) && *closer == ')' ? parse_lambda (self) : parse_above (self, 0);

      if (!item)
        return FALSE;
      g_ptr_array_add (items, item);
    }
  while (accept (self, ","));
  return accept (self, closer)
         || fail (self, *closer == ')' ? _ ("a comma or “)”") : _ ("a comma or “]”"));
}

static PstExpr *
parse_name (Parser *self)
{
  gsize start = self->at, length = strspn (peek (self), NAME_CHARACTERS);
  const char *name = pst_arena_strndup (self->builder->arena, peek (self), length);
  g_autoptr (GPtrArray) args = g_ptr_array_new ();

  take (self, length);

  PstSpan span = span_from (self, start);

  if (accept (self, "("))
    return parse_list (self, args, ")")
               ? pst_native_call (self->native, name, span, span_from (self, start), args)
               : NULL;
  if (g_str_equal (name, "null"))
    return pst_build_literal (self->builder, span, pst_null ());
  if (g_str_equal (name, "NaN") || g_str_equal (name, "Infinity"))
    return pst_build_literal (self->builder, span, pst_double (*name == 'N' ? NAN : INFINITY));
  return refer (self, name, span);
}

/* `[1, 2]`, perhaps after `<LONG>` or `ARRAY<LONG>`. With no items to tell, it is of text. */
static PstExpr *
parse_array (Parser *self)
{
  gsize start = self->at, length = strspn (peek (self), G_CSET_A_2_Z "<>");
  PstDruidType given = pst_druid_find_type (pst_cstring (
      pst_arena_printf (self->builder->arena, "%s%.*s", *peek (self) == '<' ? "ARRAY" : "",
                        (int) length, peek (self))));
  PstDruidType type = pst_druid_item_type (given);
  g_autoptr (GPtrArray) items = g_ptr_array_new ();

  if (given != PST_DRUID_UNKNOWN)
    take (self, length);
  if (!accept (self, "["))
    return fail (self, _ ("a value"));
  if (!parse_list (self, items, "]"))
    return NULL;

  PstValue *values = pst_arena_array (self->builder->arena, PstValue, items->len);

  for (guint i = 0; i < items->len; i++)
    {
      const PstExpr *item = items->pdata[i];
      PstDruidType next = item->value.kind == PST_NULL ? type : pst_druid_type_of (item->value);

      if (item->kind != PST_EXPR_LITERAL || (item->flags & PST_EXPR_FOLDED)
          || item->value.kind == PST_ARRAY
          || (pst_value_is_number (item->value) && pst_number_to_double (item->value) < 0)

          || (given == PST_DRUID_UNKNOWN && type != given
              && (type == PST_DRUID_STRING) != (next == PST_DRUID_STRING)))
        pst_build_error (self->builder, item->span, "druid-rejects",
                         _ ("brackets take only literals, all text or all numbers without a sign; "
                            "array(…) takes any values"));
      type = given == PST_DRUID_UNKNOWN ? pst_druid_common_type (type, next) : type;
      values[i] = item->kind == PST_EXPR_LITERAL ? item->value : pst_null ();
    }
  type = type == PST_DRUID_UNKNOWN ? PST_DRUID_STRING : type;
  for (guint i = 0; i < items->len; i++)
    pst_druid_convert (&values[i], type, self->builder->arena);
  return pst_build_literal (
      self->builder, span_from (self, start),
      pst_druid_typed (pst_array (values, items->len), pst_druid_array_type (type)));
}

static PstExpr *
parse_prefixed (Parser *self)
{
  gsize start = self->at;
  gboolean is_not = *peek (self) == '!';
  PstExpr *operand;

  take (self, 1);
  if (!(operand = parse_above (self, BINDS_SIGN)))
    return NULL;
  return operate (self, is_not ? "!" : "unary -", start, operand, NULL);
}

static PstExpr *
parse_operand (Parser *self)
{
  const char *next = peek (self);
  gsize start = self->at;
  PstExpr *inner;
  PstValue text;

  if (g_ascii_isdigit (next[*next == '-']))
    return parse_number (self);
  if (*next == '-' || *next == '!')
    return parse_prefixed (self);
  if (*next == '\'' || *next == '"')
    {
      if (!parse_quoted (self, &text))
        return NULL;
      return *next == '"' ? refer (self, text.text, span_from (self, start))
                          : pst_build_literal (self->builder, span_from (self, start), text);
    }
  if (strspn (next, NAME_CHARACTERS) > 0 && strncmp (next, "ARRAY<", strlen ("ARRAY<")) != 0)
    return parse_name (self);
  if (!accept (self, "("))
    return parse_array (self);
  if (!(inner = parse_above (self, 0)))
    return NULL;
  return accept (self, ")") ? pst_expr_copy (self->builder->arena, inner, span_from (self, start))
                            : fail (self, _ ("“)”"));
}

/* Takes the next operator, if it binds more tightly than `floor`. -1 if there is none. */
static int
accept_operator (Parser *self, int floor)
{
  for (int i = 0; i < (int) G_N_ELEMENTS (operators); i++)
    if (operators[i].binding > floor && accept (self, operators[i].symbol))
      return i;
  return -1;
}

static PstExpr *
parse_above (Parser *self, int floor)
{
  gsize start = self->at;
  PstExpr *left = NULL;

  if (++self->depth > PST_MAX_NESTING)
    pst_build_nesting_error (self->builder, pst_snippet_span (self->snippet, start, start + 1));
  else
    left = pst_build_bounded (self->builder, parse_operand (self));
  for (int i; left && (i = accept_operator (self, floor)) >= 0;)
    {
      /* The power alone groups to the right. */
      PstExpr *right = parse_above (self, operators[i].binding - (*operators[i].symbol == '^'));

      left = right ? pst_build_bounded (self->builder,
                                        operate (self, operators[i].symbol, start, left, right))
                   : NULL;
    }
  self->depth--;
  return left;
}

PstExpr *
pst_native_parse (PstNative *self, const PstSnippet *snippet)
{
  g_autoptr (GPtrArray) variables = g_ptr_array_new ();
  Parser parser = { self, self->builder, snippet, .variables = variables };
  PstExpr *expr;

  take (&parser, 0);
  expr = parse_above (&parser, 0);
  return expr && parser.at < snippet->length
             ? fail (&parser, _ ("an operator, or the end of the expression"))
             : expr;
}

PstExpr *
pst_native_read_expression (PstNative *self, const PstSetting *setting)
{
  PstExpr *expr = pst_native_parse (self, setting->snippet);

  return expr ? expr : pst_build_stand_in (self->builder, setting->span);
}
