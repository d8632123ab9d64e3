/* SPDX-License-Identifier: MIT */
/* Arrays and multi-value strings share these functions. A scalar is an array of one. */

#include "transform/functions/characters.h"
#include "transform/functions/sql.h"

static PstValue
as_array (const PstValue *value)
{
  return value->kind == PST_ARRAY ? *value : pst_array (value, 1);
}

/* From 0; or -1. Null matches null. */
static gint64
find (PstCall *call, PstValue array, PstValue sought)
{
  int order;

  for (guint i = 0; i < array.length && pst_call_take_steps (call, 1); i++)
    if (sought.kind == PST_NULL || array.items[i].kind == PST_NULL
            ? sought.kind == array.items[i].kind
            : pst_sql_compare (call, array.items[i], sought, &order) && order == 0)
      return i;
  return -1;
}

/* In these two `variant` is the first item's position. */
static PstValue
run_item (PstCall *call)
{
  PstValue array = as_array (call->args);
  gint64 position = call->args[1].integer;

  return position >= call->variant && position - call->variant < array.length
             ? array.items[position - call->variant]
             : pst_null ();
}

static PstValue
run_position (PstCall *call)
{
  gint64 found = find (call, as_array (call->args), call->args[1]);

  return found >= 0 ? pst_integer (found + call->variant) : pst_null ();
}

/* `variant` is whether all must be found, and not just one. */
static PstValue
run_contains (PstCall *call)
{
  PstValue sought = as_array (&call->args[1]);

  for (guint i = 0; i < sought.length; i++)
    if ((find (call, as_array (call->args), sought.items[i]) >= 0) != call->variant)
      return pst_boolean (!call->variant);
  return pst_boolean (call->variant);
}

static PstValue
run_scalar_in (PstCall *call)
{
  gboolean found = find (call, as_array (&call->args[1]), call->args[0]) >= 0;

  return found || call->args[0].kind != PST_NULL ? pst_boolean (found) : pst_null ();
}

static PstValue
run_slice (PstCall *call)
{
  PstValue array = as_array (call->args);
  gint64 from = call->args[1].integer;
  gint64 to = call->n_args > 2 ? call->args[2].integer : array.length;
  PstValue *items = from >= 0 && from <= array.length && from <= to
                        ? pst_call_new_items (call, (guint64) (to - from))
                        : NULL;

  for (gint64 i = from; items && i < to; i++)
    items[i - from] = i < array.length ? array.items[i] : pst_null ();
  return items ? pst_array (items, (gsize) (to - from)) : pst_null ();
}

static PstValue
run_to_string (PstCall *call)
{
  PstValue array = as_array (call->args);
  GString *out = pst_call_get_buffer (call);

  for (guint i = 0; i < array.length && pst_call_reserve (call, out->len); i++)
    {
      PstValue text = array.items[i].kind == PST_DOUBLE
                          ? pst_druid_to_text (array.items[i], call->arena)
                          : pst_call_stringify (call, array.items[i]);

      g_string_append_len (
          g_string_append_len (out, call->args[1].text, i > 0 ? call->args[1].length : 0),
          text.text, text.length);
    }
  return pst_call_finish_buffer (call);
}

static PstValue
run_to_strings (PstCall *call)
{
  return pst_druid_cast (call, pst_run_array_concat (call), pst_type_simple (PST_TYPE_VARCHAR));
}

enum
{
  KEEP_OTHERS,
  KEEP_LISTED,
  KEEP_PREFIXED,
};

static PstValue
run_filter (PstCall *call)
{
  PstValue values = as_array (call->args);
  PstValue *kept = pst_arena_array (call->arena, PstValue, values.length);
  gsize length = 0;

  for (guint i = 0; i < values.length; i++)
    if (call->variant == KEEP_PREFIXED
            ? values.items[i].kind == PST_STRING
                  && pst_text_find (values.items[i], call->args[1], 0) == 0
            : (find (call, call->args[1], values.items[i]) >= 0) == call->variant)
      kept[length++] = values.items[i];
  return length > 0 ? pst_array (kept, length) : pst_null ();
}

#define ARRAY ANY ("array")
#define ITEM ANY ("item", PST_NULLABLE)
#define BOTH(name) "ARRAY_" name, "MV_" name, PST_IN_DRUID
#define ABC "ARRAY['a', 'b', 'c']"
#define MV "ARRAY_TO_MV(" ABC ")"

const PstFunction pst_druid_array_functions[] = {
  { BOTH ("LENGTH"),
    { ARRAY },
    PST_TYPE_BIGINT,
    NULLS | PST_CONSTANT_TIME,
    pst_run_array_length,
    NULL,
    0,
    N_ ("The number of items"),
    "ARRAY_LENGTH(ARRAY[1, NULL])",
    "2" },
  { BOTH ("OFFSET"),
    { ARRAY, WHOLE ("offset") },
    PST_TYPE_ANY,
    NULLS | PST_CONSTANT_TIME,
    run_item,
    NULL,
    0,
    N_ ("An item, counted from 0"),
    "ARRAY_OFFSET(" ABC ", 1)",
    "\"b\"" },
  { BOTH ("ORDINAL"),
    { ARRAY, WHOLE ("ordinal") },
    PST_TYPE_ANY,
    NULLS | PST_CONSTANT_TIME,
    run_item,
    NULL,
    1,
    N_ ("An item, counted from 1"),
    "ARRAY_ORDINAL(" ABC ", 1)",
    "\"a\"" },
  { BOTH ("OFFSET_OF"),
    { ARRAY, ITEM },
    PST_TYPE_BIGINT,
    NULLS,
    run_position,
    NULL,
    0,
    N_ ("The position of an item’s first occurrence, counted from 0; NULL if there is none"),
    "ARRAY_OFFSET_OF(" ABC ", 'c')",
    "2" },
  { BOTH ("ORDINAL_OF"),
    { ARRAY, ITEM },
    PST_TYPE_BIGINT,
    NULLS,
    run_position,
    NULL,
    1,
    N_ ("The position of an item’s first occurrence, counted from 1; NULL if there is none"),
    "MV_ORDINAL_OF(" MV ", 'c')",
    "3" },
  { BOTH ("APPEND"),
    { ARRAY, ITEM },
    PST_TYPE_ANY,
    NULLS,
    pst_run_array_concat,
    NULL,
    0,
    N_ ("Adds an item at the end"),
    "ARRAY_APPEND(ARRAY[1], NULL)",
    "[1,null]" },
  { BOTH ("PREPEND"),
    { ITEM, ARRAY },
    PST_TYPE_ANY,
    NULLS,
    pst_run_array_concat,
    NULL,
    0,
    N_ ("Adds an item at the start"),
    "ARRAY_PREPEND(0, ARRAY[1])",
    "[0,1]" },
  { BOTH ("CONCAT"),
    { ANY ("left"), ANY ("right") },
    PST_TYPE_ANY,
    NULLS,
    pst_run_array_concat,
    NULL,
    0,
    N_ ("Joins arrays"),
    "ARRAY_CONCAT(ARRAY[1], ARRAY[2])",
    "[1,2]" },
  { BOTH ("CONTAINS"),
    { ARRAY, ITEM },
    PST_TYPE_BOOLEAN,
    NULLS,
    run_contains,
    NULL,
    TRUE,
    N_ ("Whether the array contains an item, or all the items of another array"),
    "ARRAY_CONTAINS(" ABC ", ARRAY['c', 'x'])",
    "false" },
  { BOTH ("OVERLAP"),
    { ANY ("left"), ANY ("right") },
    PST_TYPE_BOOLEAN,
    NULLS,
    run_contains,
    NULL,
    FALSE,
    N_ ("Whether they share an item"),
    "ARRAY_OVERLAP(" ABC ", ARRAY['c', 'x'])",
    "true" },
  { "SCALAR_IN_ARRAY",
    NULL,
    PST_IN_DRUID,
    { ITEM, ARRAY },
    PST_TYPE_BOOLEAN,
    NULLS,
    run_scalar_in,
    NULL,
    0,
    N_ ("Whether the array has the item"),
    "SCALAR_IN_ARRAY('b', " ABC ")",
    "true" },
  { BOTH ("SLICE"),
    { ARRAY, WHOLE ("from"), WHOLE ("to", PST_OPTIONAL) },
    PST_TYPE_ANY,
    NULLS,
    run_slice,
    NULL,
    0,
    N_ ("The items from one offset up to, but not including, another; padded with NULL"),
    "ARRAY_SLICE(" ABC ", 2, 4)",
    "[\"c\",null]" },
  { BOTH ("TO_STRING"),
    { ARRAY, TEXT ("separator") },
    PST_TYPE_VARCHAR,
    NULLS,
    run_to_string,
    NULL,
    0,
    N_ ("Joins the items into one text"),
    "ARRAY_TO_STRING(ARRAY[1, NULL], '-')",
    "\"1-null\"" },
  { "ARRAY_TO_MV",
    NULL,
    PST_IN_DRUID,
    { ARRAY },
    PST_TYPE_VARCHAR,
    NULLS,
    run_to_strings,
    NULL,
    0,
    N_ ("An array as a multi-value string"),
    "UPPER(" MV ")",
    "[\"A\",\"B\",\"C\"]" },
  { "MV_TO_ARRAY",
    NULL,
    PST_IN_DRUID,
    { ANY ("values") },
    PST_TYPE_ARRAY,
    NULLS,
    run_to_strings,
    NULL,
    0,
    N_ ("A multi-value string as an array"),
    "MV_TO_ARRAY('a')",
    "[\"a\"]" },
  { "MV_FILTER_ONLY",
    NULL,
    PST_IN_DRUID,
    { ANY ("values"), LIST ("wanted") },
    PST_TYPE_VARCHAR,
    NULLS,
    run_filter,
    NULL,
    KEEP_LISTED,
    N_ ("Keeps the listed values"),
    "MV_FILTER_ONLY(" MV ", ARRAY['x'])",
    "null" },
  { "MV_FILTER_NONE",
    NULL,
    PST_IN_DRUID,
    { ANY ("values"), LIST ("unwanted") },
    PST_TYPE_VARCHAR,
    NULLS,
    run_filter,
    NULL,
    KEEP_OTHERS,
    N_ ("Drops the listed values"),
    "MV_FILTER_NONE(" MV ", ARRAY['b'])",
    "[\"a\",\"c\"]" },
  { "MV_FILTER_PREFIX",
    NULL,
    PST_IN_DRUID,
    { ANY ("values"), TEXT ("prefix") },
    PST_TYPE_VARCHAR,
    NULLS,
    run_filter,
    NULL,
    KEEP_PREFIXED,
    N_ ("Keeps the values that start with a text"),
    "MV_FILTER_PREFIX(" MV ", 'b')",
    "[\"b\"]" },
  { 0 },
};
