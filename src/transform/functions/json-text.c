/* SPDX-License-Identifier: MIT */
#include "transform/functions/json-text.h"

#include "format/json/json-parser.h"
#include "transform/functions/sql.h"

PstValue
pst_call_parse_json (PstCall *call, PstValue text)
{
  PstJsonError problem;
  PstValue value;

  if (pst_json_parse (text.text, text.length, NULL, call->arena, &value, &problem))
    return value;
  return pst_call_fail (call, text, _ ("the text is not JSON: %s"), problem.message);
}

static PstValue
run_parse (PstCall *call)
{
  return pst_call_parse_json (call, call->args[0]);
}

const PstFunction pst_json_text_functions[] = {
  { "parse_json",
    NULL,
    PST_IN_LAT,
    { TEXT ("text") },
    PST_TYPE_ANY,
    NULLS | PST_OURS,
    run_parse,
    NULL,
    0,
    N_ ("Reads JSON text, or fails"),
    "parse_json('{\"a\": 1}').a",
    "1" },
  { "PARSE_JSON",
    NULL,
    PST_IN_OCIENT,
    { TEXT ("text") },
    PST_TYPE_ANY,
    NULLS | PST_OURS,
    run_parse,
    NULL,
    0,
    N_ ("Reads JSON text, or fails"),
    "PARSE_JSON('{\"a\": 1}').a",
    "1" },
  { 0 },
};
