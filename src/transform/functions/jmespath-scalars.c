/* SPDX-License-Identifier: MIT */
#include "transform/functions/catalog.h"
#include "transform/functions/characters.h"
#include "value/arithmetic.h"
#include "value/number.h"
#include "value/text.h"

static PstValue
run_abs (PstCall *call)
{
  PstValue number = call->args[0];

  return pst_number_sign (number) < 0 ? pst_number_negate (number, call->arena) : number;
}

static PstValue
run_round (PstCall *call)
{
  PstValue rounded;

  if (!pst_number_round (call->args[0], 0, call->variant, call->arena, &rounded))
    return pst_call_fail_for_digits (call, call->args[0]);
  return rounded;
}

static PstValue
run_contains (PstCall *call)
{
  PstValue subject = call->args[0];
  PstValue sought = call->args[1];

  if (subject.kind == PST_STRING)
    return pst_boolean (sought.kind == PST_STRING && pst_text_find (subject, sought, 0) >= 0);
  /* A number, unlike a text, is read whole for each comparison. */
  for (guint i = 0;
       i < subject.length && (sought.kind == PST_STRING || pst_call_go_through (call, sought)); i++)
    if (pst_value_equal (subject.items[i], sought))
      return pst_boolean (TRUE);
  return pst_boolean (FALSE);
}

static PstValue
run_length (PstCall *call)
{
  PstValue subject = call->args[0];

  return pst_integer (subject.kind == PST_STRING ? pst_text_count_characters (subject)
                                                 : subject.length);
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
  return pst_number_parse (value.text, value.length, call->arena, &number) ? number : pst_null ();
}

static PstValue
run_to_string (PstCall *call)
{
  return pst_call_stringify (call, call->args[0]);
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
