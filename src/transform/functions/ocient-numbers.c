/* SPDX-License-Identifier: MIT */
/* Arithmetic is exact, unless an operand is a double. */

#include <math.h>

#include "transform/functions/sql.h"
#include "value/arithmetic.h"
#include "value/number-pattern.h"
#include "value/number.h"
#include "value/text.h"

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

/* A result whose digits the front end has worked out loses the places past them. */
static PstValue
cut_to_type (PstCall *call, PstValue number)
{
  const PstType *type = call->expr->type;
  const char *reason;

  pst_number_round (number, (int) type->scale, PST_ROUND_TOWARD_ZERO, call->arena, &number);
  return pst_type_bind (type, number, call->arena, &number, &reason)
             ? number
             : pst_call_fail (call, number, "%s", reason);
}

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

  const PstType *type = call->expr->type;
  gboolean is_sized = type && type->precision > 0;

  if (!(is_sized && call->variant == DIVIDE
            ? pst_number_divide_to (a, b, type->scale, call->arena, &result)
            : operations[call->variant](a, b, call->arena, &result)))
    return pst_call_fail_for_digits (call, a);
  return is_sized ? cut_to_type (call, result) : result;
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
  g_autoptr (GError) error = NULL;
  PstValue number;

  if (call->n_args == 1)
    return read_number (call, 0, &number) ? number : pst_null ();
  return pst_number_pattern_parse (call->args[1], pst_value_stringify (call->args[0], call->arena),
                                   call->arena, &number, &error)
             ? number
             : pst_call_fail (call, call->args[0], "%s", error->message);
}

/* Only to find a pattern's faults early. */
static gpointer
check_pattern (const PstValue *args, guint n_args, GError **error)
{
  return n_args < 2 || pst_number_pattern_check (args[1], error) ? g_strdup ("") : NULL;
}

static const PstArgumentCompiler number_pattern = { check_pattern, g_free };

enum
{
  AND,
  OR,
  XOR,
  NOT,
};

static PstValue
run_bits (PstCall *call)
{
  guint64 a = (guint64) call->args[0].integer, b = (guint64) call->args[call->n_args - 1].integer;

  return pst_integer ((gint64) (guint64[]){ a & b, a | b, a ^ b, ~a }[call->variant]);
}

/* `variant` is whether to the left. What the vendor does past 64 bits is not known. */
static PstValue
run_shift (PstCall *call)
{
  gint64 number = call->args[0].integer, n_bits = call->args[1].integer;

  if (n_bits < 0 || n_bits > 63)
    return pst_call_fail (call, call->args[1], _ ("a shift is by 0 to 63 bits"));
  if (!call->variant)
    return pst_integer (number >> n_bits);

  gint64 shifted = (gint64) ((guint64) number << n_bits);

  return shifted >> n_bits == number
             ? pst_integer (shifted)
             : pst_call_fail (call, call->args[0], _ ("the result does not fit 64 bits"));
}

/* `variant` is whether it is the root. */
static PstValue
run_real (PstCall *call)
{
  double given = call->args[0].real, result = call->variant ? sqrt (given) : exp (given);

  return isfinite (result) || !isfinite (given)
             ? pst_double (result)
             : pst_call_fail (call, call->args[0], _ ("the result is not a finite number"));
}

static PstValue
run_random (PstCall *call)
{
  return pst_double (g_random_double ());
}

#define BITS(name, operation)                                                                      \
  name, NULL, PST_IN_OCIENT, { WHOLE ("left"), WHOLE ("right") }, PST_TYPE_BIGINT, NULLS,          \
      run_bits, NULL, operation
#define SHIFT(name, leftward)                                                                      \
  name, NULL, PST_IN_OCIENT, { WHOLE ("number"), WHOLE ("bits") }, PST_TYPE_BIGINT, NULLS,         \
      run_shift, NULL, leftward
#define OF_REAL(name, is_root)                                                                     \
  name, NULL, PST_IN_OCIENT, { REAL ("number") }, PST_TYPE_DOUBLE, NULLS, run_real, NULL, is_root

#define BINARY(symbol, alias, operation)                                                           \
  symbol, alias, PST_IN_OCIENT, { ANY ("left"), ANY ("right") }, PST_TYPE_ANY,                     \
      NULLS | PST_OPERATOR | PST_LIKE_ARGUMENTS, run_arithmetic, NULL, operation
#define UNARY(name, alias)                                                                         \
  name, alias, PST_IN_OCIENT, { ANY ("number") }, PST_TYPE_ANY, NULLS | PST_LIKE_ARGUMENTS

const PstFunction pst_ocient_number_functions[] = {
  { BINARY ("+", NULL, ADD), N_ ("The exact sum"), "0.1 + '0.2'", "0.3" },
  { BINARY ("-", NULL, SUBTRACT), N_ ("The exact difference"), "10 - 0.25", "9.75" },
  { BINARY ("*", NULL, MULTIPLY), N_ ("The exact product"), "19.99 * 3", "59.97" },
  { BINARY ("/", NULL, DIVIDE),
    N_ ("The quotient: to 34 digits, or cut off if both sides are decimals of known size; a zero "
        "divisor fails the record"),
    "DECIMAL('10', 5, 2) / 3", "3.333333" },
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
    { ANY ("text"), TEXT ("pattern", PST_OPTIONAL | PST_COMPILED) },
    PST_TYPE_DECIMAL,
    NULLS,
    run_to_number,
    &number_pattern,
    0,
    N_ ("The number in a text, with all its digits"),
    "TO_NUMBER('1,012.50-', '9G999D99S')",
    "-1012.50" },
  { OF_REAL ("SQRT", TRUE), N_ ("The square root"), "SQRT(2.25)", "1.5" },
  { OF_REAL ("EXP", FALSE), N_ ("Euler’s number to that power"), "EXP(0)", "1.0" },
  { "RAND",
    NULL,
    PST_IN_OCIENT,
    { { NULL } },
    PST_TYPE_DOUBLE,
    PST_PER_ROW,
    run_random,
    NULL,
    0,
    N_ ("A random number from 0 up to 1, which is another in each preview and run"),
    "RAND() < 1",
    "true" },
  { BITS ("BITAND", AND), N_ ("The bits that are set in both"), "BITAND(12, 10)", "8" },
  { BITS ("BITOR", OR), N_ ("The bits that are set in either"), "BITOR(12, 10)", "14" },
  { BITS ("BITXOR", XOR), N_ ("The bits that are set in just one"), "BITXOR(12, 10)", "6" },
  { "BITNOT",
    NULL,
    PST_IN_OCIENT,
    { WHOLE ("number") },
    PST_TYPE_BIGINT,
    NULLS,
    run_bits,
    NULL,
    NOT,
    N_ ("The number with each bit reversed"),
    "BITNOT(12)",
    "-13" },
  { SHIFT ("LEFT_SHIFT", TRUE), N_ ("Moves the bits up; an overflow fails the record"),
    "LEFT_SHIFT(3, 2)", "12" },
  { SHIFT ("RIGHT_SHIFT", FALSE), N_ ("Moves the bits down, and keeps the sign"),
    "RIGHT_SHIFT(-13, 2)", "-4" },
  { 0 },
};
