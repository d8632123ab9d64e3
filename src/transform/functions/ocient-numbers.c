/* SPDX-License-Identifier: MIT */
/* Arithmetic is exact, unless an operand is a double. */

#include <math.h>

#include "transform/functions/sql.h"
#include "value/arithmetic.h"
#include "value/number.h"

#define MAX_PLACES 1000

/* FALSE if that fails the call. */
static gboolean
read_number (PstCall *call, guint index, PstValue *number)
{
  const char *reason;

  *number = call->args[index];
  if (pst_value_is_number (*number)
      || (number->kind == PST_STRING
          && pst_number_parse (number->text, number->length, call->arena, number))
      || pst_type_bind (pst_type_simple (PST_TYPE_DECIMAL), call->args[index], call->arena, number,
                        &reason))
    return TRUE;
  pst_call_fail (call, call->args[index], "%s", reason);
  return FALSE;
}

static gboolean
divide_whole (PstValue a, PstValue b, PstArena *arena, PstValue *quotient)
{
  return pst_number_divide (a, b, arena, quotient)
         && pst_number_round (*quotient, 0, PST_ROUND_TOWARD_ZERO, arena, quotient);
}

static gboolean
find_remainder (PstValue a, PstValue b, PstArena *arena, PstValue *remainder)
{
  PstValue part;

  if (a.kind == PST_DOUBLE || b.kind == PST_DOUBLE)
    {
      *remainder = pst_double (fmod (pst_number_to_double (a), pst_number_to_double (b)));
      return TRUE;
    }
  /* A quotient too long to be exact shows as a remainder that is out of range. */
  return divide_whole (a, b, arena, &part) && pst_number_multiply (part, b, arena, &part)
         && pst_number_subtract (a, part, arena, remainder)
         && pst_number_sign (*remainder) * pst_number_sign (a) >= 0
         && fabs (pst_number_to_double (*remainder)) <= fabs (pst_number_to_double (b));
}

enum
{
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  DIVIDE_WHOLE,
  REMAINDER,
};

static PstValue
run_arithmetic (PstCall *call)
{
  static gboolean (*const operations[]) (PstValue, PstValue, PstArena *, PstValue *) = {
    pst_number_add,    pst_number_subtract, pst_number_multiply,
    pst_number_divide, divide_whole,        find_remainder,
  };
  PstValue a, b, result;

  if (!read_number (call, 0, &a) || !read_number (call, 1, &b))
    return pst_null ();
  if (call->variant >= DIVIDE && pst_number_sign (b) == 0)
    return pst_call_fail (call, b, _ ("division by zero"));
  return operations[call->variant](a, b, call->arena, &result) ? result
                                                               : pst_call_fail_for_digits (call, a);
}

/* `variant` is whether a positive number is negated too. */
static PstValue
run_sign (PstCall *call)
{
  PstValue number;

  if (!read_number (call, 0, &number))
    return pst_null ();
  return call->variant || pst_number_sign (number) < 0 ? pst_number_negate (number, call->arena)
                                                       : number;
}

static PstValue
run_round (PstCall *call)
{
  int places = call->n_args > 1 ? (int) CLAMP (call->args[1].integer, -MAX_PLACES, MAX_PLACES) : 0;
  PstValue number;

  if (!read_number (call, 0, &number))
    return pst_null ();
  return pst_number_round (number, places, call->variant, call->arena, &number)
             ? number
             : pst_call_fail_for_digits (call, call->args[0]);
}

static PstValue
run_to_number (PstCall *call)
{
  PstValue number;

  return read_number (call, 0, &number) ? number : pst_null ();
}

#define BINARY(symbol, alias, operation)                                                           \
  symbol, alias, PST_IN_OCIENT, { ANY ("left"), ANY ("right") }, PST_TYPE_ANY,                     \
      NULLS | PST_OPERATOR | PST_LIKE_ARGUMENTS, run_arithmetic, NULL, operation
#define UNARY(name, alias)                                                                         \
  name, alias, PST_IN_OCIENT, { ANY ("number") }, PST_TYPE_ANY, NULLS | PST_LIKE_ARGUMENTS

const PstFunction pst_ocient_number_functions[] = {
  { BINARY ("+", NULL, ADD), N_ ("The exact sum"), "0.1 + '0.2'", "0.3" },
  { BINARY ("-", NULL, SUBTRACT), N_ ("The exact difference"), "10 - 0.25", "9.75" },
  { BINARY ("*", NULL, MULTIPLY), N_ ("The exact product"), "19.99 * 3", "59.97" },
  { BINARY ("/", NULL, DIVIDE), N_ ("The quotient, to 34 digits; a zero divisor fails the record"),
    "7.0 / 2", "3.5" },
  { BINARY ("integer /", NULL, DIVIDE_WHOLE),
    N_ ("The quotient rounded toward zero, if both sides are declared as integers"),
    "INT('-7') / 2", "-3" },
  { BINARY ("%", NULL, REMAINDER), N_ ("The remainder, with the left side’s sign"), "-7 % 3",
    "-1" },
  { "MOD",
    NULL,
    PST_IN_OCIENT,
    { ANY ("left"), ANY ("right") },
    PST_TYPE_ANY,
    NULLS | PST_LIKE_ARGUMENTS,
    run_arithmetic,
    NULL,
    REMAINDER,
    N_ ("The same as %"),
    "MOD(7, 3)",
    "1" },
  { UNARY ("unary -", NULL) | PST_OPERATOR, run_sign, NULL, TRUE,
    N_ ("The number with its sign reversed"), "-(1 + 1)", "-2" },
  { UNARY ("ABS", NULL), run_sign, NULL, FALSE, N_ ("The number without its sign"), "ABS(-2.50)",
    "2.50" },
  { UNARY ("CEIL", "CEILING"), run_round, NULL, PST_ROUND_CEILING,
    N_ ("Rounds up to a whole number"), "CEIL(1.2)", "2" },
  { UNARY ("FLOOR", NULL), run_round, NULL, PST_ROUND_FLOOR, N_ ("Rounds down to a whole number"),
    "FLOOR(-1.2)", "-2" },
  { "ROUND",
    NULL,
    PST_IN_OCIENT,
    { ANY ("number"), WHOLE ("places", PST_OPTIONAL) },
    PST_TYPE_ANY,
    NULLS,
    run_round,
    NULL,
    PST_ROUND_HALF_AWAY,
    N_ ("Rounds, with halves away from zero"),
    "ROUND(1.005, 2)",
    "1.01" },
  { "TO_NUMBER",
    NULL,
    PST_IN_OCIENT,
    { ANY ("text") },
    PST_TYPE_DECIMAL,
    NULLS,
    run_to_number,
    NULL,
    0,
    N_ ("The number in a text, with all its digits"),
    "TO_NUMBER(' 12.50')",
    "12.50" },
  { 0 },
};
