/* SPDX-License-Identifier: MIT */
/* Java's arithmetic: longs wrap, and a double operand makes the result a double. */

#include <math.h>

#include "plan/plan.h"
#include "transform/functions/sql.h"
#include "value/arithmetic.h"
#include "value/number.h"

#define MAX_PLACES 400

static PstValue
compute_longs (PstCall *call, gint64 a, gint64 b)
{
  switch (call->variant)
    {
    case '+':
      return pst_integer ((gint64) ((guint64) a + (guint64) b));
    case '-':
      return pst_integer ((gint64) ((guint64) a - (guint64) b));
    case '*':
      return pst_integer ((gint64) ((guint64) a * (guint64) b));
    default:
      if (b == 0)
        return pst_call_fail (call, pst_integer (b), _ ("division by zero"));
      if (call->variant == '%')
        return pst_integer (b == -1 ? 0 : a % b);
      return pst_integer (b == -1 ? (gint64) - (guint64) a : a / b);
    }
}

static double
compute_doubles (int operation, double a, double b)
{
  switch (operation)
    {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    default:
      return operation == '%' ? fmod (a, b) : a / b;
    }
}

static PstValue
join_texts (PstCall *call)
{
  GString *out = pst_call_get_buffer (call);

  if (call->variant != '+')
    return pst_call_fail (call, call->args[0], _ ("both sides are text; cast one to a number"));
  for (guint i = 0; i < call->n_args; i++)
    g_string_append_len (out, call->args[i].text, call->args[i].length);
  return pst_call_finish_buffer (call);
}

/* `variant` is the operator's character; or `d` for DIV, and `s` for SAFE_DIVIDE. */
static PstValue
run_arithmetic (PstCall *call)
{
  PstValue a = pst_druid_to_number (call->args[0], call->arena);
  PstValue b = pst_druid_to_number (call->args[1], call->arena);
  int n_texts = call->expr->flags & PST_EXPR_TELLS_TEXT
                    ? (call->args[0].kind == PST_STRING) + (call->args[1].kind == PST_STRING)
                    : 0;

  if (n_texts == 2)
    return join_texts (call);
  if (a.kind == PST_NULL || b.kind == PST_NULL
      || (call->variant == 's' && pst_number_to_double (b) == 0))
    return pst_null ();
  if (a.kind == PST_INTEGER && b.kind == PST_INTEGER && n_texts == 0)
    return compute_longs (call, a.integer, b.integer);

  double result =
      compute_doubles (call->variant, pst_number_to_double (a), pst_number_to_double (b));

  return call->variant == 'd' ? pst_integer (pst_druid_truncate (result)) : pst_double (result);
}

/* `variant` is whether a positive number is negated too. */
static PstValue
run_sign (PstCall *call)
{
  PstValue number = pst_druid_to_number (call->args[0], call->arena);

  if (number.kind == PST_DOUBLE)
    return pst_double (call->variant ? -number.real : fabs (number.real));
  return number.kind == PST_INTEGER && (call->variant || number.integer < 0)
             ? pst_integer ((gint64) - (guint64) number.integer)
             : number;
}

static PstValue
run_round (PstCall *call)
{
  PstValue number = pst_druid_to_number (call->args[0], call->arena);
  int places = call->n_args > 1 ? (int) CLAMP (call->args[1].integer, -MAX_PLACES, MAX_PLACES) : 0;
  PstValue rounded;

  if (number.kind == PST_DOUBLE && call->variant == PST_ROUND_HALF_AWAY && !isfinite (number.real))
    return pst_double (isnan (number.real) ? 0 : copysign (G_MAXDOUBLE, number.real));
  if (number.kind == PST_NULL
      || !pst_number_round (number, places, call->variant, call->arena, &rounded))
    return number;
  return number.kind == PST_DOUBLE
             ? pst_double (pst_number_to_double (rounded))
             : pst_druid_cast (call, rounded, pst_type_simple (PST_TYPE_BIGINT));
}

static PstValue
run_truncate (PstCall *call)
{
  PstValue number = pst_druid_to_number (call->args[0], call->arena);
  double scale = pow (10, call->n_args > 1 ? (double) call->args[1].integer : 0);

  if (number.kind == PST_NULL || (number.kind == PST_INTEGER && scale >= 1))
    return number;

  double truncated = (double) pst_druid_truncate (pst_number_to_double (number) * scale) / scale;

  return number.kind == PST_INTEGER ? pst_integer (pst_druid_truncate (round (truncated)))
                                    : pst_double (truncated);
}

static double
cotangent (double x)
{
  return cos (x) / sin (x);
}

static double
to_degrees (double x)
{
  return x * (180 / G_PI);
}

static double
to_radians (double x)
{
  return x * (G_PI / 180);
}

enum
{
  EXP,
  LN,
  LOG10,
  SQRT,
  SIN,
  COS,
  TAN,
  COT,
  ASIN,
  ACOS,
  ATAN,
  DEGREES,
  RADIANS,
  POWER,
  ATAN2,
  PI
};

static PstValue
run_real (PstCall *call)
{
  static double (*const functions[]) (double) = { exp,  log,        log10,     sqrt, sin,
                                                  cos,  tan,        cotangent, asin, acos,
                                                  atan, to_degrees, to_radians };

  if (call->variant == PI)
    return pst_double (G_PI);
  if (call->variant >= POWER)
    return pst_double (
        (call->variant == POWER ? pow : atan2) (call->args[0].real, call->args[1].real));
  return pst_double (functions[call->variant](call->args[0].real));
}

static PstValue
run_bitwise (PstCall *call)
{
  gint64 a = call->args[0].integer;
  gint64 b = call->n_args > 1 ? call->args[1].integer : -1;

  if (call->variant == '<' || call->variant == '>')
    return pst_integer (call->variant == '<' ? (gint64) ((guint64) a << (b & 63)) : a >> (b & 63));
  return pst_integer (call->variant == '&' ? a & b : call->variant == '|' ? a | b : a ^ b);
}

/* A value's integer and its double share their bits. */
static PstValue
run_reinterpret (PstCall *call)
{
  return (PstValue){ .kind = (guint8) call->variant, .integer = call->args[0].integer };
}

#define LIKE_THEM PST_TYPE_ANY, NULLS | PST_LIKE_ARGUMENTS
#define TWO(name)                                                                                  \
  name, NULL, PST_IN_DRUID, { ANY ("left"), ANY ("right") }
#define ONE(name, alias) name, alias, PST_IN_DRUID, { ANY ("number") }, LIKE_THEM
#define TO_PLACES(name, alias)                                                                     \
  name, alias, PST_IN_DRUID, { ANY ("number"), WHOLE ("places", PST_OPTIONAL) }, LIKE_THEM
#define OF_REAL(name)                                                                              \
#name, NULL, PST_IN_DRUID, { REAL("x") }, PST_TYPE_DOUBLE, NULLS, run_real, NULL, name
#define OF_BITS(name)                                                                              \
  "BITWISE_" name, NULL, PST_IN_DRUID, { WHOLE ("left"), WHOLE ("right") }, PST_TYPE_BIGINT,       \
      NULLS, run_bitwise, NULL
#define AGGREGATE(name, type, flags)                                                               \
#name, NULL, PST_IN_DRUID,                                                                       \
      { ANY("value") }, type, PST_AGGREGATES | (flags), NULL, NULL, PST_AGGREGATE_##name

const PstFunction pst_druid_number_functions[] = {
  { TWO ("+"), LIKE_THEM | PST_OPERATOR, run_arithmetic, NULL, '+', N_ ("The sum"), "0.1 + 0.2",
    "0.30000000000000004" },
  { TWO ("-"), LIKE_THEM | PST_OPERATOR, run_arithmetic, NULL, '-', N_ ("The difference"),
    "'10' - 3", "7" },
  { TWO ("*"), LIKE_THEM | PST_OPERATOR, run_arithmetic, NULL, '*',
    N_ ("The product; integers wrap at 64 bits"), "4611686018427387904 * 2",
    "-9223372036854775808" },
  { TWO ("/"), LIKE_THEM | PST_OPERATOR, run_arithmetic, NULL, '/',
    N_ ("The quotient; for two integers it is rounded toward zero"), "-9 / 4", "-2" },
  { ONE ("unary -", NULL) | PST_OPERATOR, run_sign, NULL, TRUE,
    N_ ("The number with its sign reversed"), "-(1 + 1)", "-2" },
  { TWO ("MOD"), LIKE_THEM, run_arithmetic, NULL, '%',
    N_ ("The remainder, with the left side’s sign"), "MOD(-7, 3)", "-1" },
  { TWO ("DIV"), PST_TYPE_BIGINT, NULLS, run_arithmetic, NULL, 'd',
    N_ ("The quotient as an integer"), "DIV(7.5, 2)", "3" },
  { TWO ("SAFE_DIVIDE"), LIKE_THEM, run_arithmetic, NULL, 's',
    N_ ("The quotient; null if the divisor is zero"), "SAFE_DIVIDE(1, 0)", "null" },
  { ONE ("ABS", NULL), run_sign, NULL, FALSE, N_ ("The number without its sign"), "ABS(-3)", "3" },
  { ONE ("CEIL", "CEILING"), run_round, NULL, PST_ROUND_CEILING,
    N_ ("Rounds up; CEIL(time TO unit) rounds a time"), "CEIL(1.2)", "2.0" },
  { ONE ("FLOOR", NULL), run_round, NULL, PST_ROUND_FLOOR,
    N_ ("Rounds down; FLOOR(time TO unit) rounds a time"), "FLOOR(CURRENT_TIMESTAMP TO WEEK)",
    "\"2029-12-31T00:00:00.000Z\"" },
  { TO_PLACES ("ROUND", NULL), run_round, NULL, PST_ROUND_HALF_AWAY,
    N_ ("Rounds, with halves away from zero"), "ROUND(1.005, 2)", "1.01" },
  { TO_PLACES ("TRUNCATE", "TRUNC"), run_truncate, NULL, 0, N_ ("Rounds toward zero"),
    "TRUNCATE(-1.279, 2)", "-1.27" },
  { "PI",
    NULL,
    PST_IN_DRUID,
    { { NULL } },
    PST_TYPE_DOUBLE,
    0,
    run_real,
    NULL,
    PI,
    N_ ("The constant π"),
    "PI",
    "3.141592653589793" },
  { OF_REAL (EXP), N_ ("e to the power"), "EXP(0)", "1.0" },
  { OF_REAL (LN), N_ ("The natural logarithm"), "LN(1)", "0.0" },
  { OF_REAL (LOG10), N_ ("The logarithm to base 10"), "LOG10(1000)", "3.0" },
  { OF_REAL (SQRT), N_ ("The square root"), "SQRT(6.25)", "2.5" },
  { OF_REAL (SIN), N_ ("The sine"), "SIN(PI / 2)", "1.0" },
  { OF_REAL (COS), N_ ("The cosine"), "COS(PI)", "-1.0" },
  { OF_REAL (TAN), N_ ("The tangent"), "ROUND(TAN(1), 4)", "1.5574" },
  { OF_REAL (COT), N_ ("The cotangent"), "ROUND(COT(1), 4)", "0.6421" },
  { OF_REAL (ASIN), N_ ("The arc sine"), "ASIN(1) / PI", "0.5" },
  { OF_REAL (ACOS), N_ ("The arc cosine"), "ACOS(-1) / PI", "1.0" },
  { OF_REAL (ATAN), N_ ("The arc tangent"), "ATAN(1) / PI", "0.25" },
  { OF_REAL (DEGREES), N_ ("Radians as degrees"), "DEGREES(PI)", "180.0" },
  { OF_REAL (RADIANS), N_ ("Degrees as radians"), "RADIANS(180)", "3.141592653589793" },
  { "POWER",
    NULL,
    PST_IN_DRUID,
    { REAL ("x"), REAL ("y") },
    PST_TYPE_DOUBLE,
    NULLS,
    run_real,
    NULL,
    POWER,
    N_ ("x to the power y"),
    "POWER(2, 10)",
    "1024.0" },
  { "ATAN2",
    NULL,
    PST_IN_DRUID,
    { REAL ("y"), REAL ("x") },
    PST_TYPE_DOUBLE,
    NULLS,
    run_real,
    NULL,
    ATAN2,
    N_ ("The angle of the point (x, y), in radians"),
    "ATAN2(1, 0) / PI",
    "0.5" },
  { OF_BITS ("AND"), '&', N_ ("The bits set in both"), "BITWISE_AND(12, 10)", "8" },
  { OF_BITS ("OR"), '|', N_ ("The bits set in either"), "BITWISE_OR(12, 10.9)", "14" },
  { OF_BITS ("XOR"), '^', N_ ("The bits set in just one"), "BITWISE_XOR(12, 10)", "6" },
  { OF_BITS ("SHIFT_LEFT"), '<', N_ ("Shifts the bits left"), "BITWISE_SHIFT_LEFT(3, 2)", "12" },
  { OF_BITS ("SHIFT_RIGHT"), '>', N_ ("Shifts the bits right, and keeps the sign"),
    "BITWISE_SHIFT_RIGHT(-8, 1)", "-4" },
  { "BITWISE_COMPLEMENT",
    NULL,
    PST_IN_DRUID,
    { WHOLE ("number") },
    PST_TYPE_BIGINT,
    NULLS,
    run_bitwise,
    NULL,
    '^',
    N_ ("Flips every bit"),
    "BITWISE_COMPLEMENT(0)",
    "-1" },
  { "BITWISE_CONVERT_DOUBLE_TO_LONG_BITS",
    NULL,
    PST_IN_DRUID,
    { REAL ("number") },
    PST_TYPE_BIGINT,
    NULLS,
    run_reinterpret,
    NULL,
    PST_INTEGER,
    N_ ("A double’s bits as an integer"),
    "BITWISE_CONVERT_DOUBLE_TO_LONG_BITS(2)",
    "4611686018427387904" },
  { "BITWISE_CONVERT_LONG_BITS_TO_DOUBLE",
    NULL,
    PST_IN_DRUID,
    { WHOLE ("bits") },
    PST_TYPE_DOUBLE,
    NULLS,
    run_reinterpret,
    NULL,
    PST_DOUBLE,
    N_ ("An integer’s bits as a double"),
    "BITWISE_CONVERT_LONG_BITS_TO_DOUBLE(4611686018427387904)",
    "2.0" },
  { 0 },
};

const PstFunction pst_druid_aggregates[] = {
  { AGGREGATE (COUNT, PST_TYPE_BIGINT, 0),
    N_ ("How many rows, or values that are not NULL, the group has"),
    "COUNT(*) FILTER (WHERE absent IS NULL)", "1" },
  { AGGREGATE (SUM, PST_TYPE_ANY, PST_LIKE_ARGUMENTS),
    N_ ("The group’s sum; NULL if it has no values"), "SUM(absent)", "null" },
  { AGGREGATE (MIN, PST_TYPE_ANY, PST_LIKE_ARGUMENTS), N_ ("The group’s least value"), "MIN(5)",
    "5" },
  { AGGREGATE (MAX, PST_TYPE_ANY, PST_LIKE_ARGUMENTS), N_ ("The group’s greatest value"), "MAX(5)",
    "5" },
  { AGGREGATE (AVG, PST_TYPE_DOUBLE, 0), N_ ("The group’s mean"), "AVG(5)", "5.0" },
  { 0 },
};
