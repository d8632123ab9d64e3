/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include <math.h>

#include "transform/functions/catalog.h"
#include "value/arithmetic.h"

enum
{
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
};

static PstValue
run_arithmetic (PstCall *call)
{
  static gboolean (*const operations[]) (PstValue, PstValue, PstArena *, PstValue *) = {
    [ADD] = pst_number_add,
    [SUBTRACT] = pst_number_subtract,
    [MULTIPLY] = pst_number_multiply,
    [DIVIDE] = pst_number_divide,
  };
  PstValue result;

  if (call->variant == DIVIDE && pst_number_sign (call->args[1]) == 0)
    return pst_null ();
  if (!operations[call->variant](call->args[0], call->args[1], call->arena, &result))
    return pst_call_fail_for_digits (call, call->args[0]);
  return result.kind == PST_DOUBLE && isinf (result.real) ? pst_null () : result;
}

const PstFunction pst_lat_number_functions[] = {
  {
      .name = "add",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "x", PST_TAKES_NUMBER }, { "y", PST_TAKES_NUMBER } },
      .flags = PST_PASSES_NULL,
      .run = run_arithmetic,
      .variant = ADD,
      .help = N_ ("The exact sum"),
      .example = "add(`0.1`, `0.2`)",
      .example_result = "0.3",
  },
  {
      .name = "subtract",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "x", PST_TAKES_NUMBER }, { "y", PST_TAKES_NUMBER } },
      .flags = PST_PASSES_NULL,
      .run = run_arithmetic,
      .variant = SUBTRACT,
      .help = N_ ("The exact difference"),
      .example = "subtract(`10`, `0.25`)",
      .example_result = "9.75",
  },
  {
      .name = "multiply",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "x", PST_TAKES_NUMBER }, { "y", PST_TAKES_NUMBER } },
      .flags = PST_PASSES_NULL,
      .run = run_arithmetic,
      .variant = MULTIPLY,
      .help = N_ ("The exact product"),
      .example = "multiply(`19.99`, `3`)",
      .example_result = "59.97",
  },
  {
      .name = "divide",
      .vocabularies = PST_IN_LAT,
      .parameters = { { "x", PST_TAKES_NUMBER }, { "y", PST_TAKES_NUMBER } },
      .flags = PST_PASSES_NULL,
      .run = run_arithmetic,
      .variant = DIVIDE,
      .help = N_ ("The quotient; null if the divisor is zero"),
      .example = "divide(`7`, `2`)",
      .example_result = "3.5",
  },
  { 0 },
};
