/* SPDX-License-Identifier: MIT */
#include <math.h>

#include "transform/druid/java.h"
#include "transform/evaluator.h"
#include "transform/functions/catalog.h"
#include "transform/functions/characters.h"
#include "transform/jmespath/jackson.h"
#include "value/arithmetic.h"
#include "value/number.h"
#include "value/text.h"

static PstValue
run_abs (PstCall *call)
{
  PstValue number = call->args[0];

  if (pst_number_sign (number) < 0)
    number = pst_number_negate (number, call->arena);
  return pst_call_follows_jackson (call) ? pst_jackson_check_double (call, number, fabs) : number;
}

static PstValue
run_round (PstCall *call)
{
  PstValue rounded;

  if (!pst_number_round (call->args[0], 0, call->variant, call->arena, &rounded))
    return pst_call_fail_for_digits (call, call->args[0]);
  return pst_call_follows_jackson (call) ? pst_jackson_check_double (
             call, rounded, call->variant == PST_ROUND_FLOOR ? floor : ceil)
                                         : rounded;
}

/* Ocient SQL has the next two for converted pipelines, with a `variant` that says so. */
static gboolean
is_of_lat (const PstCall *call)
{
  return call->variant || pst_call_follows_jackson (call);
}

static PstValue
run_contains (PstCall *call)
{
  PstValue subject = call->args[0];
  PstValue sought = call->args[1];
  gboolean has_equal = FALSE;

  if (subject.kind == PST_STRING)
    {
      sought = is_of_lat (call) ? pst_jackson_to_string (call, sought) : sought;
      return pst_boolean (sought.kind == PST_STRING && pst_text_find (subject, sought, 0) >= 0);
    }
  /* A number, unlike a text, is read whole for each comparison. */
  for (guint i = 0;
       i < subject.length && (sought.kind == PST_STRING || pst_call_go_through (call, sought)); i++)
    {
      gboolean is_equal = pst_value_equal (subject.items[i], sought);

      if (sought.kind != PST_STRING && is_of_lat (call)
              ? pst_jackson_equal (subject.items[i], sought, TRUE)
              : is_equal)
        return pst_boolean (TRUE);
      has_equal |= is_equal;
    }
  if (has_equal)
    pst_evaluator_notice (call->evaluator, call->expr, PST_NOTICE_UNLIKE_NUMBERS);
  return pst_boolean (FALSE);
}

static PstValue
run_length (PstCall *call)
{
  PstValue subject = call->args[0];

  return (PstValue){ .head = pst_value_head (PST_INTEGER, PST_VALUE_JACKSON_LONG, 0),
                     .integer = subject.kind != PST_STRING ? subject.length
                                : is_of_lat (call)         ? pst_java_measure_text (subject)
                                                           : pst_text_count_characters (subject) };
}

static PstValue
run_not_null (PstCall *call)
{
  for (guint i = 0; i < call->n_args; i++)
    if (call->args[i].kind != PST_NULL)
      return call->args[i];
  return pst_null ();
}

static PstValue
run_to_number (PstCall *call)
{
  PstValue value = call->args[0];
  PstValue number;

  if (value.kind != PST_STRING || value.length == 0)
    return pst_value_is_number (value) ? value : pst_null ();
  if (pst_call_follows_jackson (call))
    return pst_jackson_to_number (call, value);
  return pst_number_parse (value.text, value.length, call->arena, &number) ? number : pst_null ();
}

static PstValue
run_to_string (PstCall *call)
{
  return (pst_call_follows_jackson (call) ? pst_jackson_to_string
                                          : pst_call_stringify) (call, call->args[0]);
}

static PstValue
run_type (PstCall *call)
{
  return pst_cstring (pst_kind_name (call->args[0].kind));
}

const PstFunction pst_jmespath_scalar_functions[] = {
  { "abs",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "number", PST_TAKES_NUMBER } },
    .run = run_abs,
    .help = N_ ("The number without its sign"),
    "abs(`-2.5`)",
    "2.5" },
  { "ceil",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "number", PST_TAKES_NUMBER } },
    .run = run_round,
    .variant = PST_ROUND_CEILING,
    .help = N_ ("Rounds up to a whole number"),
    "ceil(`1.2`)",
    "2" },
  { "floor",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "number", PST_TAKES_NUMBER } },
    .run = run_round,
    .variant = PST_ROUND_FLOOR,
    .help = N_ ("Rounds down to a whole number"),
    "floor(`-1.2`)",
    "-2" },
  { "contains",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "subject", PST_TAKES_STRING | PST_TAKES_ARRAY }, { "sought" } },
    PST_TYPE_BOOLEAN,
    .run = run_contains,
    .help = N_ ("Whether a text holds another, or an array holds a value"),
    "contains('penstock', 'stock')",
    "true" },
  { "CONTAINS",
    NULL,
    PST_IN_OCIENT,
    { { "subject", PST_TAKES_STRING | PST_TAKES_ARRAY }, { "sought" } },
    PST_TYPE_BOOLEAN,
    PST_OURS,
    .run = run_contains,
    .variant = TRUE,
    .help = N_ ("Whether a text holds another, or an array holds a value; NULL fails the record"),
    "CONTAINS(ARRAY['a'], 'a')",
    "true" },
  { "starts_with",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "text", PST_TAKES_STRING }, { "start", PST_TAKES_STRING } },
    PST_TYPE_BOOLEAN,
    .run = pst_run_starts_with,
    .help = N_ ("Whether the text starts with another"),
    "starts_with('penstock', 'pen')",
    "true" },
  { "ends_with",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "text", PST_TAKES_STRING }, { "end", PST_TAKES_STRING } },
    PST_TYPE_BOOLEAN,
    .run = pst_run_ends_with,
    .help = N_ ("Whether the text ends with another"),
    "ends_with('penstock', 'pen')",
    "false" },
  { "length",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "subject", PST_TAKES_STRING | PST_TAKES_ARRAY | PST_TAKES_OBJECT } },
    PST_TYPE_BIGINT,
    PST_CONSTANT_TIME,
    .run = run_length,
    .help = N_ ("The number of characters, items or keys"),
    "length('Tromsø')",
    "6" },
  { "SIZE_OF",
    NULL,
    PST_IN_OCIENT,
    { { "subject", PST_TAKES_STRING | PST_TAKES_ARRAY | PST_TAKES_OBJECT } },
    PST_TYPE_BIGINT,
    PST_OURS | PST_CONSTANT_TIME,
    .run = run_length,
    .variant = TRUE,
    .help = N_ ("The number of characters, items or keys; anything else fails the record"),
    "SIZE_OF(ARRAY[1, 2])",
    "2" },
  { "not_null",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "value", PST_TAKES_ANY, PST_REPEATED } },
    .flags = PST_FALLS_BACK,
    .run = run_not_null,
    .help = N_ ("The first value that is not null"),
    "not_null(missing, '', 'x')",
    "\"\"" },
  { "to_number",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "value" } },
    .run = run_to_number,
    .help = N_ ("The number in a text, with all its digits; null if it holds none"),
    "to_number('12.50')",
    "12.50" },
  { "to_string",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "value" } },
    PST_TYPE_VARCHAR,
    .run = run_to_string,
    .help = N_ ("Text as it is, and any other value as JSON"),
    "to_string(`[1, true]`)",
    "\"[1,true]\"" },
  { "type",
    NULL,
    PST_IN_ANY_JMESPATH,
    { { "value" } },
    PST_TYPE_VARCHAR,
    PST_CONSTANT_TIME,
    .run = run_type,
    .help = N_ ("The name of the value’s type"),
    "type(`1.5`)",
    "\"number\"" },
  { 0 },
};
