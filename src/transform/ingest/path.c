/* SPDX-License-Identifier: MIT */
/* Runs JsonPath. Druid has its library take null for an object with no members, and a missing
 * member for null. So a step finds a null where others would find nothing. */

#include <math.h>

#include "format/decoder.h"
#include "transform/difference.h"
#include "transform/druid/java.h"
#include "transform/functions/characters.h"
#include "transform/functions/sql.h"
#include "transform/ingest/path-private.h"
#include "value/number.h"
#include "value/text.h"

/* Only a null that is taken from an array by its index is no object. */
static const PstValue null_item = { .kind = PST_NULL, .flags = PST_VALUE_PLAIN };

typedef struct
{
  PstCall *call;
  PstGathering found;
  gboolean has_missed; /* a step had nothing to go into */
} Walk;

static void take_step (Walk *walk, const PstPathStep *step, PstValue value);

static gboolean
is_object (PstValue value)
{
  return value.kind == PST_OBJECT || (value.kind == PST_NULL && !value.flags);
}

static PstValue
refuse (PstCall *call, PstValue value, const char *needed)
{
  return pst_call_fail_task (call, value,
                             pst_arena_printf (call->arena, _ ("the path needs %s, but meets %s"),
                                               needed, pst_value_show (value, call->arena)));
}

static PstValue
summarize (PstCall *call, PstPathStepKind kind, PstValue list)
{
  double count = 0, sum = 0, squares = 0, least = G_MAXDOUBLE, most = -G_MAXDOUBLE;

  for (guint i = 0; list.kind == PST_ARRAY && i < list.length; i++)
    if (pst_value_is_number (list.items[i]))
      {
        double number = pst_number_to_double (list.items[i]);

        count++;
        sum += number;
        squares += number * number;
        least = MIN (least, number);
        most = MAX (most, number);
      }
  if (count == 0)
    return refuse (call, list, _ ("an array that holds a number"));
  if (kind == PST_PATH_MAX && most <= 0)
    PST_DIFFERS (call->evaluator, call->expr,
                 _ ("Druid would give 4.9E-324 for the max() of %s, since none is positive"),
                 pst_value_show (list, call->arena));
  return pst_double (kind == PST_PATH_SUM   ? sum
                     : kind == PST_PATH_AVG ? sum / count
                     : kind == PST_PATH_MIN ? least
                     : kind == PST_PATH_MAX ? most
                                            : sqrt (squares / count - sum * sum / count / count));
}

static PstValue
join_texts (PstCall *call, PstValue list, gboolean takes_all)
{
  GString *out = pst_call_get_buffer (call);

  for (guint i = 0; list.kind == PST_ARRAY && i < list.length; i++)
    if (takes_all || list.items[i].kind == PST_STRING)
      {
        PstValue text = list.items[i].kind >= PST_ARRAY
                            ? pst_value_stringify (list.items[i], call->arena)
                            : pst_java_to_string (list.items[i], call->arena);

        g_string_append_len (out, text.text ? text.text : "", text.length);
      }
  return pst_call_finish_buffer (call);
}

static PstValue
apply_function (PstCall *call, const PstPathStep *step, PstValue value)
{
  gint64 index = step->kind == PST_PATH_LAST ? -1 : 0;
  PstGathering keys = { 0 };

  if (!pst_call_go_through (call, value))
    return pst_null ();
  switch (step->kind)
    {
    case PST_PATH_LENGTH:
      if (value.kind == PST_NULL && is_object (value))
        return refuse (call, value, _ ("an array or an object"));
      return value.kind >= PST_ARRAY ? pst_integer (value.length) : pst_null ();
    case PST_PATH_KEY_LIST:
      for (guint i = 0; value.kind == PST_OBJECT && i < value.length; i++)
        pst_gather (&keys, value.members[i].key, call->arena);
      return is_object (value) ? pst_gathering_to_array (&keys) : pst_null ();
    case PST_PATH_FIRST:
    case PST_PATH_LAST:
      /* Counting from the end, the library does not reach the first item. */
      return value.kind == PST_ARRAY && ABS (index) < value.length
                 ? pst_value_get_item (value, index)
                 : refuse (call, value, _ ("a longer array"));
    case PST_PATH_CONCAT:
      return join_texts (call, value, FALSE);
    default:
      return summarize (call, step->kind, value);
    }
}

static PstValue
follow_path (PstCall *call, const PstPath *path, PstValue value, gboolean *has_missed)
{
  Walk walk = { call };

  take_step (&walk, path->first, path->starts_at_root ? call->args[0] : value);
  *has_missed = walk.has_missed;
  value = pst_gathering_to_array (&walk.found);
  if (path->summary)
    return path->summary->kind == PST_PATH_CONCAT ? join_texts (call, value, TRUE)
                                                  : apply_function (call, path->summary, value);
  return path->is_definite ? pst_value_get_item (value, -1) : value;
}

/* The left side decides how a text and a number are compared. */
static gboolean
are_equal (PstValue a, PstValue b, PstArena *arena)
{
  if (a.kind == PST_STRING && pst_value_is_number (b))
    b = pst_java_to_string (b, arena);
  else if (b.kind == PST_STRING && pst_value_is_number (a))
    return pst_value_equal (a, pst_java_parse_decimal (b, arena));
  return pst_value_equal (a, b);
}

static gboolean
holds (PstValue list, PstValue value, PstCall *call)
{
  if (!pst_call_go_through (call, list))
    return FALSE;
  for (guint i = 0; list.kind == PST_ARRAY && i < list.length; i++)
    if (are_equal (value, list.items[i], call->arena))
      return TRUE;
  return FALSE;
}

static gboolean
matches (const PstRegex *regex, PstValue value, PstCall *call)
{
  PstValue values = value.kind == PST_ARRAY ? value : pst_array (&value, 1);

  for (guint i = 0; i < values.length; i++)
    if (pst_regex_next (
            &(PstRegexScan){ regex,
                             values.items[i].kind == PST_NULL || values.items[i].kind >= PST_ARRAY
                                 ? pst_cstring ("")
                                 : pst_java_to_string (values.items[i], call->arena) },
            call))
      return TRUE;
  return FALSE;
}

static gboolean
are_in_order (PstPathTestKind kind, PstValue a, PstValue b)
{
  gboolean are_texts = a.kind == PST_STRING && b.kind == PST_STRING;

  if (!are_texts && !(pst_value_is_number (a) && pst_value_is_number (b)))
    return FALSE;

  int order = are_texts ? pst_java_compare_texts (a, b) : pst_number_compare (a, b);

  return order == 0 ? kind == PST_TEST_AT_MOST || kind == PST_TEST_AT_LEAST
                    : (order < 0) == (kind == PST_TEST_AT_MOST || kind == PST_TEST_LESS);
}

static gboolean
compare_lists (PstPathTestKind kind, PstValue a, PstValue b, PstCall *call)
{
  guint n_shared = 0;

  if (a.kind != PST_ARRAY || b.kind != PST_ARRAY)
    return FALSE;
  for (guint i = 0; i < a.length; i++)
    n_shared += holds (b, a.items[i], call);
  return kind == PST_TEST_SUBSET ? n_shared == a.length
                                 : (n_shared > 0) == (kind == PST_TEST_ANY_OF);
}

/* A comparison that needs a list and has none `is_void`, and so is the whole filter. */
static gboolean
compare (PstPathTestKind kind, PstValue a, PstValue b, PstCall *call, gboolean *is_void)
{
  switch (kind)
    {
    case PST_TEST_SAME:
    case PST_TEST_NOT_SAME:
      return pst_value_equal (a, b) == (kind == PST_TEST_SAME);
    case PST_TEST_EQUAL:
    case PST_TEST_NOT_EQUAL:
      return are_equal (a, b, call->arena) == (kind == PST_TEST_EQUAL);
    case PST_TEST_IN:
    case PST_TEST_NOT_IN:
      *is_void |= b.kind < PST_ARRAY;
      return holds (b, a, call) == (kind == PST_TEST_IN);
    case PST_TEST_SUBSET:
    case PST_TEST_ANY_OF:
    case PST_TEST_NONE_OF:
      *is_void |= b.kind < PST_ARRAY || (b.kind == PST_ARRAY && a.kind < PST_ARRAY);
      return compare_lists (kind, a, b, call);
    case PST_TEST_CONTAINS:
      return a.kind == PST_STRING && b.kind == PST_STRING ? pst_text_find (a, b, 0) >= 0
                                                          : holds (a, b, call);
    case PST_TEST_SIZE:
      return (a.kind == PST_STRING || a.kind == PST_ARRAY) && pst_value_is_number (b)
             && trunc (pst_number_to_double (b))
                    == (a.kind == PST_STRING ? pst_java_measure_text (a) : a.length);
    case PST_TEST_EMPTY:
      if (a.kind == PST_OBJECT)
        refuse (call, a, _ ("a text or an array"));
      *is_void |= (a.kind == PST_STRING || a.kind == PST_ARRAY) && b.kind != PST_BOOLEAN;
      return (a.kind == PST_STRING || a.kind == PST_ARRAY) && (a.length == 0) == b.boolean;
    default:
      return are_in_order (kind, a, b);
    }
}

static gboolean
passes (const PstPathTest *test, PstValue item, PstCall *call, gboolean *is_void)
{
  gboolean has_missed = FALSE;

  if (test->kind == PST_TEST_NOT)
    return !passes (test->first, item, call, is_void);
  if (test->kind == PST_TEST_AND || test->kind == PST_TEST_OR)
    return passes (test->first, item, call, is_void) == (test->kind == PST_TEST_OR)
               ? test->kind == PST_TEST_OR
               : passes (test->second, item, call, is_void);

  PstValue a =
      test->left.path ? follow_path (call, test->left.path, item, &has_missed) : test->left.value;

  if (test->kind == PST_TEST_EXISTS)
    return !has_missed;

  PstValue b = test->right.path ? follow_path (call, test->right.path, item, &has_missed)
                                : test->right.value;

  if (!pst_call_go_through (call, a))
    return FALSE;
  if (test->kind != PST_TEST_MATCHES)
    return compare (test->kind, a, b, call, is_void);
  return !test->left.regex != !test->right.regex
         && (test->left.regex ? matches (test->left.regex, b, call)
                              : matches (test->right.regex, a, call));
}

static gboolean
accepts (const PstPathStep *filter, PstValue item, PstCall *call)
{
  gboolean is_void = FALSE;

  return passes (filter->test, item, call, &is_void) && !is_void;
}

static void
take_item (Walk *walk, const PstPathStep *step, PstValue array, gint64 index)
{
  PstValue item = pst_value_get_item (array, index);

  take_step (walk, step->next,
             item.kind == PST_NULL && index >= -(gint64) array.length && index < array.length
                 ? null_item
                 : item);
}

static void
take_keys (Walk *walk, const PstPathStep *step, PstValue object)
{
  gboolean merges = step->arguments.length > 1 && !step->next;
  PstGathering members = { 0 };

  for (guint i = 0; i < step->arguments.length; i++)
    {
      const PstMember *member = pst_value_find_member (object, step->arguments.items[i]);

      if (!merges)
        take_step (walk, step->next, member ? member->value : pst_null ());
      else if (member)
        pst_gather_member (&members, member->key, member->value, walk->call->arena);
    }
  if (merges)
    take_step (walk, NULL, pst_gathering_to_map (&members));
}

/* With both ends given, a negative start counts on through the end to the first items. */
static void
take_slice (Walk *walk, const PstPathStep *step, PstValue array)
{
  PstValue start = step->arguments.items[0], end = step->arguments.items[1];
  gint64 from = start.integer, to = end.kind == PST_NULL ? array.length : end.integer;

  if (end.kind == PST_NULL && from < 0)
    from = MAX (from + array.length, 0);
  if (start.kind == PST_NULL && to < 0)
    to += array.length;
  for (; from < MIN (to, array.length) && array.length > 0 && !pst_call_has_failed (walk->call);
       from++)
    take_item (walk, step, array, from);
}

static void
take_filtered (Walk *walk, const PstPathStep *step, PstValue value)
{
  if (is_object (value) && accepts (step, value, walk->call))
    take_step (walk, step->next, value);
  for (guint i = 0; value.kind == PST_ARRAY && i < value.length; i++)
    if (accepts (step, value.items[i], walk->call))
      take_item (walk, step, value, i);
  if (!is_object (value) && value.kind != PST_ARRAY && step->follows_one)
    refuse (walk->call, value, _ ("an array or an object"));
}

static gboolean
has_keys (PstValue value, const PstPathStep *step)
{
  for (guint i = 0; i < step->arguments.length && (step->arguments.length == 1 || !step->next); i++)
    if (!pst_value_find_member (value, step->arguments.items[i]))
      return FALSE;
  return TRUE;
}

static void
scan (Walk *walk, const PstPathStep *step, PstValue value)
{
  if ((value.kind != PST_ARRAY && !is_object (value)) || !pst_call_take_steps (walk->call, 1))
    return;
  if (step->kind == PST_PATH_FILTER ? !accepts (step, value, walk->call)
                                    : step->kind == PST_PATH_KEYS && !has_keys (value, step))
    ;
  else if (step->kind == PST_PATH_FILTER && step->next && value.kind == PST_ARRAY)
    pst_call_fail (
        walk->call, value,
        _ ("the filter after “..” passes a whole array, after which only Druid itself can "
           "follow the path"));
  else
    take_step (walk, step, value);
  for (guint i = 0; value.kind >= PST_ARRAY && i < value.length; i++)
    scan (walk, step, value.kind == PST_ARRAY ? value.items[i] : value.members[i].value);
}

static void
take_step (Walk *walk, const PstPathStep *step, PstValue value)
{
  if (!pst_call_take_steps (walk->call, 1) || !pst_call_reserve (walk->call, 0))
    return;
  if (!step)
    pst_gather (&walk->found, value.kind == PST_NULL ? pst_null () : value, walk->call->arena);
  else if (step->kind >= PST_PATH_LENGTH)
    take_step (walk, NULL, apply_function (walk->call, step, value));
  else if (step->kind == PST_PATH_SCAN)
    scan (walk, step->next, value);
  else if (step->kind == PST_PATH_FILTER)
    take_filtered (walk, step, value);
  else if (step->kind == PST_PATH_ALL)
    for (guint i = 0; value.kind >= PST_ARRAY && i < value.length; i++)
      if (value.kind == PST_ARRAY)
        take_item (walk, step, value, i);
      else
        take_step (walk, step->next, value.members[i].value);
  else if (step->kind == PST_PATH_KEYS ? !is_object (value) : value.kind != PST_ARRAY)
    walk->has_missed |= step->follows_one;
  else if (step->kind == PST_PATH_KEYS)
    take_keys (walk, step, value);
  else if (step->kind == PST_PATH_SLICE)
    take_slice (walk, step, value);
  else
    for (guint i = 0; i < step->arguments.length; i++)
      take_item (walk, step, value, step->arguments.items[i].integer);
}

static PstValue
run_path (PstCall *call)
{
  return follow_path (call, call->compiled, call->args[0], &(gboolean){ FALSE });
}

const PstFunction pst_path_function = { .name = "flattenSpec",
                                        .parameters = { ANY ("value") },
                                        .flags = PST_SETTING | PST_CONSTANT_TIME,
                                        .run = run_path };
