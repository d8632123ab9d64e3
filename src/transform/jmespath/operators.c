/* SPDX-License-Identifier: MIT */
#include "transform/evaluator.h"
#include "transform/functions/catalog.h"
#include "transform/functions/ordering.h"
#include "transform/jmespath/jackson.h"
#include "value/number.h"

/* `variant` is the truth at which the left side is the answer. */
static PstValue
run_logic (PstCall *call)
{
  PstValue left = pst_call_evaluate (call, 0);

  return pst_value_is_truthy (left) == call->variant ? left : pst_call_evaluate (call, 1);
}

static PstValue
run_not (PstCall *call)
{
  return pst_boolean (!pst_value_is_truthy (call->args[0]));
}

/* `exact` is the standard's answer, and `rounded` the library's. */
static PstValue
choose (PstCall *call, gboolean exact, gboolean rounded)
{
  if (G_UNLIKELY (exact != rounded))
    pst_evaluator_notice (call->evaluator, call->expr, PST_NOTICE_COMPARED_AS_DOUBLES);
  return pst_boolean (rounded);
}

/* Whether the two may compare otherwise as doubles. Of short numbers, only zeroes may. */
static inline gboolean
may_round (const PstCall *call, gboolean are_equal)
{
  PstValue a = call->args[0], b = call->args[1];

  if (!pst_call_follows_jackson (call))
    return FALSE;
  if (!pst_value_is_number (a) || !pst_value_is_number (b))
    return a.kind >= PST_ARRAY && a.kind == b.kind;
  return !pst_jackson_is_short (a) || !pst_jackson_is_short (b)
         || (are_equal && (a.kind != PST_INTEGER || b.kind != PST_INTEGER));
}

static PstValue
run_equality (PstCall *call)
{
  gboolean exact = pst_value_equal (call->args[0], call->args[1]) == call->variant;

  return may_round (call, exact == call->variant) ? choose (
             call, exact, pst_jackson_equal (call->args[0], call->args[1], FALSE) == call->variant)
                                                  : pst_boolean (exact);
}

static PstValue
run_ordering (PstCall *call)
{
  PstValue left = call->args[0];
  PstValue right = call->args[1];

  if (pst_value_is_number (left) && pst_value_is_number (right))
    {
      int order = pst_number_compare (left, right);
      gboolean exact = pst_order_is (order, call->variant);

      return may_round (call, order == 0) ? choose (
                 call, exact, pst_order_is (pst_jackson_compare (left, right), call->variant))
                                          : pst_boolean (exact);
    }
  pst_evaluator_notice (call->evaluator, call->expr, PST_NOTICE_UNORDERED);
  return pst_null ();
}

#define TWO_SIDES                                                                                  \
  {                                                                                                \
    { "left" }, { "right" }                                                                        \
  }
#define ORDERING PST_OPERATOR | PST_PASSES_NULL

const PstFunction pst_jmespath_operators[] = {
  { "||", NULL, PST_IN_ANY_JMESPATH, TWO_SIDES, PST_TYPE_ANY,
    PST_OPERATOR | PST_LAZY | PST_FALLS_BACK, run_logic, NULL, TRUE,
    N_ ("The left side, unless that is null, false or empty; otherwise the right"),
    "nickname || 'none'", "\"none\"" },
  { "&&", NULL, PST_IN_ANY_JMESPATH, TWO_SIDES, PST_TYPE_ANY, PST_OPERATOR | PST_LAZY, run_logic,
    NULL, FALSE, N_ ("The left side if that is null, false or empty; otherwise the right"),
    "`1` < `2` && `2` < `3`", "true" },
  { "!",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "value" } },
    PST_TYPE_BOOLEAN,
    PST_OPERATOR | PST_CONSTANT_TIME,
    run_not,
    NULL,
    0,
    N_ ("Whether the value is null, false or empty"),
    "!`[]`",
    "true" },
  { "==", NULL, PST_IN_ANY_JMESPATH, TWO_SIDES, PST_TYPE_BOOLEAN, PST_OPERATOR, run_equality, NULL,
    TRUE, N_ ("Whether two values are equal, with no conversion of types"), "`1` == `1.0`",
    "true" },
  { "!=", NULL, PST_IN_ANY_JMESPATH, TWO_SIDES, PST_TYPE_BOOLEAN, PST_OPERATOR, run_equality, NULL,
    FALSE, N_ ("Whether two values differ, with no conversion of types"), "`1` != '1'", "true" },
  { "<", NULL, PST_IN_ANY_JMESPATH, TWO_SIDES, PST_TYPE_BOOLEAN, ORDERING, run_ordering, NULL,
    PST_LESS, N_ ("Less than; null unless both sides are numbers"), "`2` < `10`", "true" },
  { "<=", NULL, PST_IN_ANY_JMESPATH, TWO_SIDES, PST_TYPE_BOOLEAN, ORDERING, run_ordering, NULL,
    PST_LESS | PST_EQUAL, N_ ("At most; null unless both sides are numbers"), "`2` <= `2`",
    "true" },
  { ">", NULL, PST_IN_ANY_JMESPATH, TWO_SIDES, PST_TYPE_BOOLEAN, ORDERING, run_ordering, NULL,
    PST_GREATER, N_ ("Greater than; null unless both sides are numbers"), "'b' > 'a'", "null" },
  { ">=", NULL, PST_IN_ANY_JMESPATH, TWO_SIDES, PST_TYPE_BOOLEAN, ORDERING, run_ordering, NULL,
    PST_GREATER | PST_EQUAL, N_ ("At least; null unless both sides are numbers"), "`1` >= `2`",
    "false" },
  { 0 },
};
