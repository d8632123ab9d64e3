/* SPDX-License-Identifier: MIT */
#include "transform/ingest/matching.h"

#include "transform/difference.h"
#include "transform/druid/java.h"
#include "transform/druid/values.h"
#include "transform/functions/characters.h"
#include "transform/functions/sql.h"
#include "value/number.h"

gboolean
pst_search_finds (const PstSearch *search, PstValue text, PstCall *call)
{
  if (search->regex)
    return pst_regex_next (&(PstRegexScan){ search->regex, text }, call);
  text = search->ignores_case ? pst_fold_case (text, call->arena) : text;
  for (guint i = 0; i < search->fragments.length; i++)
    if (!pst_call_go_through (call, text)
        || pst_text_find (text, search->fragments.items[i], 0) < 0)
      return FALSE;
  return search->fragments.kind == PST_ARRAY;
}

/* Of two values of one kind. */
static int
compare_alike (const void *first, const void *second)
{
  PstValue a = *(const PstValue *) first, b = *(const PstValue *) second;

  if (a.kind == PST_DOUBLE && b.kind == PST_DOUBLE)
    return pst_java_compare_doubles (a.real, b.real);
  return a.kind == PST_STRING && b.kind == PST_STRING ? pst_java_compare_texts (a, b)
                                                      : pst_value_compare (a, b);
}

void
pst_matcher_sort_choices (PstValue *choices, guint n_choices)
{
  qsort (choices, n_choices, sizeof *choices, compare_alike);
}

static gboolean
is_among (const PstMatcher *self, PstValue value, PstArena *arena)
{
  gboolean is_text = value.kind == PST_STRING;

  if (is_text && self->text_kind == PST_DOUBLE)
    value = pst_java_parse_double (value, arena);
  else if (is_text && self->text_kind == PST_INTEGER)
    value =
        self->wants_digits ? pst_java_parse_long (value) : pst_java_parse_exact_long (value, arena);

  /* Here alone Druid compares numbers, and not their bits. */
  if (is_text && value.kind == PST_DOUBLE && !self->wants_digits)
    return self->doubles.length > 0 && value.real == self->doubles.items[0].real;

  PstValue choices = value.kind == PST_STRING    ? self->texts
                     : value.kind == PST_INTEGER ? self->longs
                                                 : self->doubles;

  return value.kind != PST_NULL && choices.length > 0
         && bsearch (&value, choices.items, choices.length, sizeof value, compare_alike);
}

/* Every number comes after a bound that is none. */
static int
compare_with_bound (const PstMatcher *self, PstValue value, const PstBound *bound, PstArena *arena)
{
  if (self->ordering != PST_ORDER_NUMERIC || !pst_value_is_number (value))
    return pst_ordering_compare (self->ordering, pst_java_to_string (value, arena), bound->text,
                                 arena);
  if (value.kind == PST_INTEGER)
    return bound->whole.kind == PST_NULL ? 1 : pst_number_compare (value, bound->whole);
  return bound->real.kind == PST_NULL ? 1 : pst_java_compare_doubles (value.real, bound->real.real);
}

static gboolean
is_within (const PstMatcher *self, PstValue value, PstArena *arena)
{
  return (self->lower.text.kind == PST_NULL
          || compare_with_bound (self, value, &self->lower, arena) >= self->lower.is_strict)
         && (self->upper.text.kind == PST_NULL
             || compare_with_bound (self, value, &self->upper, arena) <= -self->upper.is_strict);
}

/* Of null, a text, a long or a double. Null if that is unknown. */
static PstValue
test_scalar (const PstMatcher *self, PstValue value, PstCall *call)
{
  for (guint i = 0; i < self->n_extractions; i++)
    value = pst_extraction_apply (&self->extractions[i], value, call);
  if (value.kind == PST_NULL && !self->orders_null)
    return self->takes_null ? pst_boolean (TRUE) : value;
  if (self->kind == PST_MATCH_AMONG)
    return pst_boolean (is_among (self, value, call->arena));
  if (self->kind == PST_MATCH_BOUNDS)
    return pst_boolean (is_within (self, value, call->arena));
  return pst_boolean (
      pst_search_finds (&self->search, pst_java_to_string (value, call->arena), call));
}

static PstValue
test_texts (const PstMatcher *self, PstValue texts, PstCall *call)
{
  PstValue verdict = pst_boolean (FALSE);

  for (guint i = 0; i < texts.length; i++)
    {
      PstValue one = test_scalar (self, texts.items[i], call);

      if (one.kind == PST_NULL)
        verdict = one;
      else if (one.boolean)
        return one;
    }
  return verdict;
}

/* Whether `choice`, converted to the kind of an array's item, is that item. */
static gboolean
is_item (PstValue item, PstValue choice, PstArena *arena)
{
  if (item.kind == PST_NULL || choice.kind == PST_NULL || item.kind >= PST_ARRAY)
    return pst_value_equal (item, choice);
  return pst_value_equal (item, item.kind == PST_STRING ? pst_java_to_string (choice, arena)
                                                        : pst_druid_to_number (choice, arena));
}

static PstValue
test_array (const PstMatcher *self, PstValue array, PstCall *call)
{
  guint n_equal = 0;

  if (!self->knows_arrays)
    {
      return pst_call_fail (call, array,
                            _ ("a transform gives the array %s, which here only the filters null, "
                               "equals, arrayContainsElement and expression can test"),
                            pst_value_show (array, call->arena));
    }
  if (self->array.kind == PST_NULL)
    return pst_boolean (FALSE);
  for (guint i = 0; i < array.length && (self->tests_items || i < self->array.length); i++)
    n_equal += is_item (array.items[i], self->array.items[self->tests_items ? 0 : i], call->arena);
  return pst_boolean (self->tests_items ? n_equal > 0
                                        : n_equal == array.length && n_equal == self->array.length);
}

static PstValue
run_match (PstCall *call)
{
  const PstMatcher *self = call->compiled;
  PstValue value = pst_java_value (call->args[0], call->arena);

  if (value.kind == PST_ARRAY && self->is_computed)
    return test_array (self, value, call);
  if (value.kind >= PST_ARRAY || value.kind == PST_BOOLEAN)
    return test_texts (self, pst_java_list_strings (value, call->arena), call);
  return test_scalar (self, value, call);
}

static gboolean
overlap (PstValue a, PstValue b, PstCall *call)
{
  for (guint i = 0; i < a.length && pst_call_go_through (call, b); i++)
    for (guint j = 0; j < b.length; j++)
      if (pst_value_equal (a.items[i], b.items[j]))
        return TRUE;
  return FALSE;
}

static PstValue
run_overlap (PstCall *call)
{
  PstValue *lists = pst_arena_array (call->arena, PstValue, call->n_args);

  for (guint i = 0; i < call->n_args; i++)
    {
      lists[i] = pst_java_list_strings (call->args[i], call->arena);
      for (guint j = 0; j < i; j++)
        if (!overlap (lists[i], lists[j], call))
          return pst_boolean (FALSE);
    }
  return pst_boolean (TRUE);
}

const PstFunction pst_match_function = { .name = "filter",
                                         .parameters = { ANY ("value") },
                                         .returns = PST_TYPE_BOOLEAN,
                                         .flags = PST_SETTING,
                                         .run = run_match };
const PstFunction pst_overlap_function = { .name = "columnComparison",
                                           .parameters = { ANY ("values", PST_REPEATED) },
                                           .returns = PST_TYPE_BOOLEAN,
                                           .flags = PST_SETTING,
                                           .run = run_overlap };
