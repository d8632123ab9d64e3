/* SPDX-License-Identifier: MIT */
#pragma once

#include <float.h>

#include "transform/call.h"

/* Values as jmespath-jackson has them, the library that LAT builds on. It computes and compares in
 * doubles. Ours keep their digits, and where it would lose one, `vendor-differs` says so. */

/* Whether a call of one of JMESPath's functions is to give the library's result. */
static inline gboolean
pst_call_follows_jackson (const PstCall *call)
{
  return (call->expr->flags & PST_EXPR_AS_JACKSON) != 0;
}

static inline gboolean
pst_jackson_has_exponent (PstValue decimal)
{
  for (guint i = 0; i < decimal.length; i++)
    if (decimal.text[i] > '9')
      return TRUE;
  return FALSE;
}

/* Whether a double is sure to hold the number, which is quick to see and nearly always so. */
static inline gboolean
pst_jackson_is_short (PstValue number)
{
  return number.kind == PST_INTEGER
             ? number.integer > -(G_GINT64_CONSTANT (1) << DBL_MANT_DIG)
                   && number.integer < G_GINT64_CONSTANT (1) << DBL_MANT_DIG
             : number.kind == PST_DOUBLE
                   || (number.length <= DBL_DIG && !pst_jackson_has_exponent (number));
}

/* What the library makes of a JSON number: a double, unless it is written as an integer. */
gboolean pst_jackson_is_double (PstValue number);
/* The first number in `value` whose digits that changes; or null. */
PstValue pst_jackson_find_rounded (PstValue value);
void pst_jackson_report_rounded (PstEvaluator *evaluator, const PstExpr *expr, PstValue ours,
                                 PstValue theirs);

/* The exact number that a double stands for, marked as one. */
PstValue pst_jackson_from_double (double real, PstArena *arena);
/* `exact` is our result for the call's argument, to which the library applies `function`. */
PstValue pst_jackson_check_double (PstCall *call, PstValue exact, double (*function) (double));

/* Of two numbers as doubles, with -0.0 before 0.0; or of two texts, by their UTF-16. */
int pst_jackson_compare (PstValue a, PstValue b);
/* As `==` has it; or, if `is_strict`, as contains() has, which tells 1 from 1.0. */
gboolean pst_jackson_equal (PstValue a, PstValue b, gboolean is_strict);

/* Null if it holds no number. */
PstValue pst_jackson_to_number (PstCall *call, PstValue text);
PstValue pst_jackson_to_string (PstCall *call, PstValue value);
/* Whether that gives the number's own text. */
gboolean pst_jackson_writes_plainly (PstValue number);

/* A test for the calls of arithmetic, which the library lacks and which is exact here. */
gboolean pst_jackson_lacks_call (const PstExpr *expr, gpointer unused);
