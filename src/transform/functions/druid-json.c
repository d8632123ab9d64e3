/* SPDX-License-Identifier: MIT */
#include <gio/gio.h>

#include "format/json/json-parser.h"
#include "transform/budget.h"
#include "transform/functions/characters.h"
#include "transform/functions/json-path.h"
#include "transform/functions/sql.h"
#include "value/text.h"

typedef struct
{
  PstArena *arena;
  PstValue steps;
} Path;

static void
path_free (gpointer path)
{
  pst_arena_free (((Path *) path)->arena);
}

static gpointer
compile_path (const PstValue *args, guint n_args, GError **error)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  Path *path = pst_arena_new0 (arena, Path, 1);

  if (!pst_json_path_parse (args[1], PST_JSON_PATH_FUNCTION, arena, &path->steps))
    {
      g_set_error_literal (
          error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
          _ ("a path is written like $.a['b'][0], with no wildcard, filter or slice"));
      return NULL;
    }
  path->arena = g_steal_pointer (&arena);
  return path;
}

static const PstArgumentCompiler paths = { compile_path, path_free };

static PstValue
run_query (PstCall *call)
{
  PstValue steps = ((const Path *) call->compiled)->steps;
  PstValue value = call->args[0];

  for (const PstValue *step = steps.items; step < steps.items + steps.length; step++)
    {
      if (G_UNLIKELY (value.kind == PST_STRING))
        pst_evaluator_notice_json (call->evaluator, call->expr, PST_NOTICE_WITHIN_JSON_TEXT, value,
                                   step->kind == PST_STRING ? '{' : '[');

      const PstMember *member =
          step->kind == PST_STRING
              ? pst_budget_find_member (call->evaluator, call->expr, value, *step)
              : NULL;
      gint64 index = step->kind == PST_INTEGER && value.kind == PST_ARRAY
                         ? step->integer + (step->integer < 0 ? value.length : 0)
                         : -1;

      value = member                               ? member->value
              : index >= 0 && index < value.length ? value.items[index]
                                                   : pst_null ();
    }
  return value;
}

/* The front end gives the call its type. With none, a number stays a number, for its context. */
static PstValue
run_value (PstCall *call)
{
  PstValue value = run_query (call);

  if (value.kind == PST_OBJECT
      || (value.kind == PST_ARRAY && pst_type_get_kind (call->expr->type) != PST_TYPE_ARRAY))
    return pst_null ();
  return pst_druid_cast (call, value, call->expr->type);
}

static PstValue
run_query_array (PstCall *call)
{
  PstValue value = run_query (call);

  return value.kind == PST_ARRAY || value.kind == PST_NULL
             ? value
             : pst_array (pst_arena_memdup (call->arena, &value, sizeof value), 1);
}

static PstValue
run_keys (PstCall *call)
{
  PstValue value = run_query (call);

  if (value.kind != PST_OBJECT && value.kind != PST_ARRAY)
    return pst_null ();

  PstValue *keys = pst_arena_array (call->arena, PstValue, value.length);

  for (guint i = 0; i < value.length; i++)
    keys[i] = value.kind == PST_OBJECT ? value.members[i].key
                                       : pst_value_stringify (pst_integer (i), call->arena);
  return pst_array (keys, value.length);
}

static gboolean
is_leaf (PstValue value)
{
  for (guint i = 0; value.kind == PST_ARRAY && i < value.length; i++)
    if (value.items[i].kind == PST_OBJECT || value.items[i].kind == PST_ARRAY)
      return FALSE;
  return value.kind != PST_OBJECT;
}

static gboolean
has_path_mark (PstValue key)
{
  for (const char *mark = PST_JSON_PATH_MARKS; *mark; mark++)
    if (memchr (key.text, *mark, key.length))
      return TRUE;
  return FALSE;
}

static void
list_paths (PstCall *call, PstValue value, GString *path, GArray *found)
{
  gsize length = path->len;

  if (is_leaf (value))
    {
      PstValue text = pst_call_finish_buffer (call);

      g_array_append_val (found, text);
      return;
    }
  for (guint i = 0; i < value.length && !pst_call_has_failed (call); i++)
    {
      PstValue key = value.kind == PST_OBJECT ? value.members[i].key : pst_null ();
      gboolean is_plain = key.kind == PST_STRING && !has_path_mark (key);

      if (key.kind == PST_NULL)
        g_string_append_printf (path, "[%u]", i);
      else
        g_string_append (g_string_append_len (g_string_append (path, is_plain ? "." : "['"),
                                              key.text, key.length),
                         is_plain ? "" : "']");
      list_paths (call, value.kind == PST_OBJECT ? value.members[i].value : value.items[i], path,
                  found);
      g_string_truncate (path, length);
    }
}

static PstValue
run_paths (PstCall *call)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (PstValue));

  list_paths (call, call->args[0], g_string_append_c (pst_call_get_buffer (call), '$'), found);
  return pst_array (pst_arena_memdup (call->arena, found->data, found->len * sizeof (PstValue)),
                    found->len);
}

static PstValue
run_object (PstCall *call)
{
  for (guint i = 0; i < call->n_args; i += 2)
    if (call->args[i].kind != PST_STRING || i + 1 == call->n_args)
      return pst_call_fail (call, call->args[i], _ ("each key must be text, and have a value"));
  return pst_object_from_repeated_keys (
      pst_arena_memdup (call->arena, call->args, call->n_args * sizeof (PstValue)),
      call->n_args / 2);
}

static PstValue
parse (PstCall *call, PstValue text, gboolean may_fail)
{
  PstJsonError problem;
  PstValue value;

  if (pst_json_parse (text.text, text.length, NULL, call->arena, &value, &problem))
    return value;
  return may_fail ? pst_call_fail (call, text, _ ("the text is not JSON: %s"), problem.message)
                  : pst_null ();
}

static PstValue
run_parse (PstCall *call)
{
  return parse (call, call->args[0], call->variant);
}

/* Objects merge all the way down, and arrays are joined. */
static PstValue
merge (PstCall *call, PstValue old, PstValue new)
{
  gsize size = old.kind == PST_OBJECT ? sizeof (PstMember) : sizeof (PstValue);

  if (old.kind != new.kind || (old.kind != PST_OBJECT && old.kind != PST_ARRAY)
      || !pst_call_reserve (call, ((gsize) old.length + new.length) * size))
    return new;

  char *both = pst_arena_alloc (call->arena, ((gsize) old.length + new.length) * size);
  PstMember *added = (PstMember *) (both + old.length * size);

  if (old.length > 0)
    memcpy (both, old.items, old.length * size);
  if (new.length > 0)
    memcpy (added, new.items, new.length *size);
  if (old.kind == PST_ARRAY)
    return pst_array ((PstValue *) both, (gsize) old.length + new.length);
  for (guint i = 0; i < new.length; i++)
    {
      const PstMember *before =
          pst_budget_find_member (call->evaluator, call->expr, old, added[i].key);

      added[i].value = before ? merge (call, before->value, added[i].value) : added[i].value;
    }
  return pst_object_from_repeated_keys ((PstMember *) both, (gsize) old.length + new.length);
}

static PstValue
run_merge (PstCall *call)
{
  PstValue merged = pst_null ();

  for (guint i = 0; i < call->n_args; i++)
    if (call->args[i].kind != PST_NULL)
      merged = merge (call, merged,
                      call->args[i].kind == PST_STRING ? parse (call, call->args[i], TRUE)
                                                       : call->args[i]);
  return merged;
}

static PstValue
run_to_string (PstCall *call)
{
  if (call->args[0].kind != PST_STRING)
    return pst_call_stringify (call, call->args[0]);
  pst_value_append_json (pst_call_get_buffer (call), call->args[0]);
  return pst_call_finish_buffer (call);
}

#define AT_PATH                                                                                    \
  {                                                                                                \
    ANY ("json"), TEXT ("path", PST_COMPILED)                                                      \
  }
#define SAMPLE "PARSE_JSON('{\"a\": {\"b\": [7, 8]}}')"

const PstFunction pst_druid_json_functions[] = {
  { "JSON_VALUE", NULL, PST_IN_DRUID, AT_PATH, PST_TYPE_VARCHAR, NULLS | PST_CONSTANT_TIME,
    run_value, &paths, 0, N_ ("The scalar at a path, as text or as RETURNING says"),
    "JSON_VALUE(" SAMPLE ", '$.a.b[1]' RETURNING BIGINT)", "8" },
  { "JSON_QUERY", NULL, PST_IN_DRUID, AT_PATH, PST_TYPE_JSON, NULLS | PST_CONSTANT_TIME, run_query,
    &paths, 0, N_ ("The JSON at a path"), "JSON_QUERY(" SAMPLE ", '$.a')", "{\"b\":[7,8]}" },
  { "JSON_QUERY_ARRAY", NULL, PST_IN_DRUID, AT_PATH, PST_TYPE_ARRAY, NULLS | PST_CONSTANT_TIME,
    run_query_array, &paths, 0, N_ ("The JSON at a path, as an array"),
    "JSON_QUERY_ARRAY(" SAMPLE ", '$.a')", "[{\"b\":[7,8]}]" },
  { "JSON_KEYS", NULL, PST_IN_DRUID, AT_PATH, PST_TYPE_ARRAY, NULLS, run_keys, &paths, 0,
    N_ ("The keys at a path"), "JSON_KEYS(" SAMPLE ", '$.a')", "[\"b\"]" },
  { "JSON_PATHS",
    NULL,
    PST_IN_DRUID,
    { ANY ("json") },
    PST_TYPE_ARRAY,
    NULLS,
    run_paths,
    NULL,
    0,
    N_ ("The path of every leaf"),
    "JSON_PATHS(" SAMPLE ")",
    "[\"$.a.b\"]" },
  { "JSON_OBJECT",
    NULL,
    PST_IN_DRUID,
    { ANY ("key: value", PST_OPTIONAL | PST_REPEATED) },
    PST_TYPE_JSON,
    0,
    run_object,
    NULL,
    0,
    N_ ("An object of keys and values"),
    "JSON_OBJECT(KEY 'a' VALUE 1, 'b': NULL)",
    "{\"a\":1,\"b\":null}" },
  { "JSON_MERGE",
    NULL,
    PST_IN_DRUID,
    { ANY ("json", PST_REPEATED) },
    PST_TYPE_JSON,
    0,
    run_merge,
    NULL,
    0,
    N_ ("Merges JSON values or texts; later keys win"),
    "JSON_MERGE('{\"a\": 1, \"b\": 1}', JSON_OBJECT('b': 2))",
    "{\"a\":1,\"b\":2}" },
  { "parse_json",
    NULL,
    PST_IN_LAT,
    { TEXT ("text") },
    PST_TYPE_ANY,
    NULLS | PST_OURS,
    run_parse,
    NULL,
    TRUE,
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
    TRUE,
    N_ ("Reads JSON text, or fails"),
    "PARSE_JSON('{\"a\": 1}').a",
    "1" },
  { "PARSE_JSON",
    NULL,
    PST_IN_DRUID,
    { TEXT ("text") },
    PST_TYPE_JSON,
    NULLS,
    run_parse,
    NULL,
    TRUE,
    N_ ("Reads JSON text, or fails"),
    "PARSE_JSON('[1, true]')",
    "[1,true]" },
  { "TRY_PARSE_JSON",
    NULL,
    PST_IN_DRUID,
    { TEXT ("text") },
    PST_TYPE_JSON,
    NULLS,
    run_parse,
    NULL,
    FALSE,
    N_ ("Reads JSON text, or gives NULL"),
    "TRY_PARSE_JSON('{')",
    "null" },
  { "TO_JSON_STRING",
    NULL,
    PST_IN_DRUID,
    { ANY ("json") },
    PST_TYPE_VARCHAR,
    NULLS,
    run_to_string,
    NULL,
    0,
    N_ ("Writes JSON text"),
    "TO_JSON_STRING(ARRAY[1, 2])",
    "\"[1,2]\"" },
  { 0 },
};
