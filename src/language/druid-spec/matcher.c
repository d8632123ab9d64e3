/* SPDX-License-Identifier: MIT */
/* Converts the values of a filter, as Druid does for its tests of text, longs and doubles. */

#include <math.h>

#include "format/decoder.h"
#include "language/druid-spec/filter.h"
#include "transform/druid/java.h"
#include "transform/druid/values.h"
#include "value/number.h"
#include "value/text.h"

#define ARENA (self->native->builder->arena)

typedef struct
{
  PstGathering texts, longs, doubles;
} Choices;

static PstSetting *
require (const PstNativeTest *self, const char *name)
{
  return pst_native_require (self->native, self->filter, name);
}

static PstValue
read_scalar (PstNative *self, const PstSetting *setting)
{
  if (setting && setting->children)
    pst_build_error (self->builder, setting->span, "wrong-type",
                     _ ("this must be a string or a number"));
  return setting && !setting->children ? setting->value : pst_null ();
}

/* Where Druid wants text, it takes any scalar as it is written. */
static PstValue
read_text (PstNative *self, const PstSetting *setting)
{
  PstValue value = read_scalar (self, setting);

  return value.kind == PST_NULL ? value : pst_value_stringify (value, self->builder->arena);
}

static void
offer (PstGathering *choices, PstValue value, PstArena *arena)
{
  if (value.kind != PST_NULL)
    pst_gather (choices, value, arena);
}

/* As a dimension of that type would take it. */
static PstValue
to_long (PstValue value, PstArena *arena)
{
  if (value.kind == PST_STRING)
    return pst_java_parse_exact_long (value, arena);
  return value.kind == PST_DOUBLE ? pst_integer (pst_druid_truncate (value.real))
                                  : pst_druid_to_number (value, arena);
}

static PstValue
to_double (PstValue value, PstArena *arena)
{
  if (value.kind == PST_STRING)
    return pst_java_parse_double (value, arena);
  return pst_value_is_number (value) ? pst_double (pst_number_to_double (value)) : pst_null ();
}

static void
offer_each_way (PstNativeTest *self, Choices *choices, PstValue value)
{
  self->matcher->takes_null |= value.kind == PST_NULL;
  offer (&choices->texts, pst_java_to_string (value, ARENA), ARENA);
  offer (&choices->longs, to_long (value, ARENA), ARENA);
  offer (&choices->doubles, to_double (value, ARENA), ARENA);
}

static PstValue
sort (PstGathering *choices)
{
  if (choices->length > 0)
    pst_matcher_sort_choices (choices->values, choices->length);
  return pst_gathering_to_array (choices);
}

static void
settle_choices (PstNativeTest *self, Choices *choices)
{
  self->matcher->texts = sort (&choices->texts);
  self->matcher->longs = sort (&choices->longs);
  self->matcher->doubles = sort (&choices->doubles);
  self->matcher->text_kind = self->type == PST_TYPE_VARCHAR  ? PST_STRING
                             : self->type == PST_TYPE_BIGINT ? PST_INTEGER
                                                             : PST_DOUBLE;
}

static void
match_texts (PstNativeTest *self)
{
  Choices choices = { 0 };

  for (guint i = 0; i < self->choices->len; i++)
    offer_each_way (self, &choices, read_text (self->native, self->choices->pdata[i]));
  settle_choices (self, &choices);
}

void
pst_native_match_selector (PstNativeTest *self)
{
  g_ptr_array_add (self->choices, pst_settings_find (self->filter, "value"));
  match_texts (self);
}

void
pst_native_match_null (PstNativeTest *self)
{
  self->matcher->knows_arrays = TRUE;
  pst_native_match_selector (self);
}

static void
list_choices (PstNativeTest *self, const char *name)
{
  const PstSetting *values = require (self, name);

  if (values)
    g_ptr_array_extend (self->choices, values->children, NULL, NULL);
}

void
pst_native_match_in (PstNativeTest *self)
{
  list_choices (self, "values");
  match_texts (self);
}

/* Returns whether it is an array of the test's type. */
static gboolean
read_type (PstNativeTest *self, const char *name, gboolean takes_arrays)
{
  const PstSetting *setting = require (self, name);
  const PstType *type = setting ? pst_druid_find_native_type (setting->value.text, ARENA) : NULL;
  gboolean is_array = takes_arrays && pst_type_get_kind (type) == PST_TYPE_ARRAY;

  type = is_array ? type->elements[0] : type;
  if (pst_sql_type_is_number (type) || pst_type_get_kind (type) == PST_TYPE_VARCHAR)
    self->type = pst_type_get_kind (type);
  else if (setting)
    pst_native_refuse (self->native, setting);
  return is_array;
}

void
pst_native_match_typed_in (PstNativeTest *self)
{
  Choices choices = { 0 };

  read_type (self, "matchValueType", FALSE);
  list_choices (self, pst_settings_find (self->filter, "sortedValues") ? "sortedValues" : "values");
  for (guint i = 0; i < self->choices->len; i++)
    {
      const PstSetting *choice = self->choices->pdata[i];
      PstValue value = pst_java_value (read_scalar (self->native, choice), ARENA);

      if (value.kind == PST_BOOLEAN && self->type != PST_TYPE_VARCHAR
          && self->type != PST_TYPE_BIGINT)
        pst_build_error (self->native->builder, choice->span, "wrong-type",
                         _ ("this must be a number"));
      value = self->type == PST_TYPE_VARCHAR  ? pst_java_to_string (value, ARENA)
              : self->type == PST_TYPE_BIGINT ? to_long (value, ARENA)
                                              : to_double (value, ARENA);
      if (self->type == PST_TYPE_FLOAT && value.kind == PST_DOUBLE)
        value.real = (float) value.real;
      offer_each_way (self, &choices, value);
    }
  self->matcher->wants_digits = TRUE;
  settle_choices (self, &choices);
}

/* As an expression casts it. */
static PstValue
cast (PstValue value, PstTypeKind type, PstArena *arena)
{
  if (type == PST_TYPE_VARCHAR)
    return pst_java_to_string (value, arena);
  value = pst_druid_to_number (value, arena);
  return type == PST_TYPE_BIGINT ? to_long (value, arena) : to_double (value, arena);
}

static PstValue
read_typed (PstNativeTest *self, const PstSetting *setting)
{
  PstValue value = cast (read_scalar (self->native, setting), self->type, ARENA);

  if (setting && !setting->children && value.kind == PST_NULL)
    pst_build_error (self->native->builder, setting->span, "wrong-type",
                     _ ("this must be a number"));
  return value;
}

/* It equals a long only if the cast to that loses nothing. */
static void
match_value (PstNativeTest *self, PstValue value)
{
  PstValue whole = cast (value, PST_TYPE_BIGINT, ARENA),
           real = cast (value, PST_TYPE_DOUBLE, ARENA);
  Choices choices = { 0 };

  offer (&choices.texts, pst_java_to_string (value, ARENA), ARENA);
  offer (&choices.doubles, real, ARENA);
  if (real.kind != PST_NULL && (double) whole.integer == real.real)
    offer (&choices.longs, whole, ARENA);
  settle_choices (self, &choices);
  self->matcher->knows_arrays = TRUE;
}

void
pst_native_match_equals (PstNativeTest *self)
{
  gboolean is_array = read_type (self, "matchValueType", TRUE);
  PstSetting *given = require (self, "matchValue");
  PstGathering items = { 0 };

  if (!is_array || !given)
    {
      g_ptr_array_add (self->choices, given);
      match_value (self, read_typed (self, given));
      return;
    }
  for (guint i = 0; i < (given->children ? given->children->len : 1); i++)
    pst_gather (
        &items,
        cast (read_scalar (self->native, given->children ? given->children->pdata[i] : given),
              self->type, ARENA),
        ARENA);
  self->matcher->array = pst_gathering_to_array (&items);
  match_value (self, items.length == 1 ? items.values[0] : pst_null ());
  self->matcher->text_kind = PST_STRING;
}

void
pst_native_match_element (PstNativeTest *self)
{
  PstSetting *given = pst_settings_find (self->filter, "elementMatchValue");
  PstValue value;

  read_type (self, "elementMatchValueType", FALSE);
  value = cast (read_scalar (self->native, given), self->type, ARENA);
  g_ptr_array_add (self->choices, given);
  match_value (self, value);
  self->matcher->array = pst_array (pst_arena_memdup (ARENA, &value, sizeof value), 1);
  self->matcher->tests_items = TRUE;
}

static PstOrdering
read_ordering (const PstNativeTest *self)
{
  static const char *const names[] = { "lexicographic", "numeric", "alphanumeric", "strlen" };
  const PstSetting *ordering = pst_settings_find (self->filter, "ordering");
  const PstSetting *name =
      ordering && ordering->children ? pst_settings_find (ordering, "type") : ordering;

  for (guint i = 0; name && name->snippet && i < G_N_ELEMENTS (names); i++)
    if (g_ascii_strcasecmp (name->value.text, names[i]) == 0)
      return i;
  if (ordering)
    pst_native_refuse (self->native, name ? name : ordering);
  return pst_settings_get_boolean (self->filter, "alphaNumeric", FALSE) ? PST_ORDER_ALPHANUMERIC
                                                                        : PST_ORDER_LEXICOGRAPHIC;
}

static PstBound
make_bound (PstValue text, gboolean is_strict, PstArena *arena)
{
  if (text.kind == PST_NULL)
    return (PstBound){ 0 };
  return (PstBound){ text, pst_java_parse_decimal (text, arena),
                     pst_java_parse_double (text, arena), is_strict };
}

static PstBound
read_bound (const PstNativeTest *self, const char *name, const char *strict)
{
  return make_bound (read_text (self->native, pst_settings_find (self->filter, name)),
                     pst_settings_get_boolean (self->filter, strict, FALSE), ARENA);
}

/* A long meets the bound as a double. */
static PstBound
read_typed_bound (PstNativeTest *self, const char *name, const char *open)
{
  PstBound bound = make_bound (
      pst_java_to_string (read_typed (self, pst_settings_find (self->filter, name)), ARENA),
      pst_settings_get_boolean (self->filter, open, FALSE), ARENA);

  bound.whole = fabs (bound.real.real) < 0x1p53 ? bound.real : to_long (bound.real, ARENA);
  return bound;
}

static void
match_between (PstNativeTest *self, PstBound lower, PstBound upper, PstOrdering ordering)
{
  self->matcher->kind = PST_MATCH_BOUNDS;
  self->matcher->lower = lower;
  self->matcher->upper = upper;
  self->matcher->ordering = ordering;
  if (!pst_settings_find (self->filter, "upper"))
    require (self, "lower");
}

void
pst_native_match_bound (PstNativeTest *self)
{
  self->matcher->orders_null = TRUE;
  match_between (self, read_bound (self, "lower", "lowerStrict"),
                 read_bound (self, "upper", "upperStrict"), read_ordering (self));
}

void
pst_native_match_range (PstNativeTest *self)
{
  read_type (self, "matchValueType", FALSE);
  match_between (self, read_typed_bound (self, "lower", "lowerOpen"),
                 read_typed_bound (self, "upper", "upperOpen"),
                 self->type == PST_TYPE_VARCHAR ? PST_ORDER_LEXICOGRAPHIC : PST_ORDER_NUMERIC);
}

void
pst_native_match_interval (PstMatcher *matcher, PstTimeRange range, PstArena *arena)
{
  matcher->kind = PST_MATCH_BOUNDS;
  matcher->lower = make_bound (pst_java_to_string (pst_integer (range.start), arena), FALSE, arena);
  matcher->upper = make_bound (pst_java_to_string (pst_integer (range.end), arena), TRUE, arena);
  matcher->ordering = PST_ORDER_NUMERIC;
  matcher->orders_null = TRUE;
}

static PstSearch
read_regex (PstNative *self, const PstSetting *pattern)
{
  return (PstSearch){ pattern
                          ? pst_native_compile_regex (self, pattern->span, pattern->value.text, 0)
                          : NULL };
}

void
pst_native_match_regex (PstNativeTest *self)
{
  self->matcher->kind = PST_MATCH_SEARCH;
  self->matcher->search = read_regex (self->native, require (self, "pattern"));
}

void
pst_native_match_like (PstNativeTest *self)
{
  PstNative *native = self->native;
  const PstSetting *pattern = require (self, "pattern"),
                   *escape = pst_settings_find (self->filter, "escape");

  self->matcher->kind = PST_MATCH_SEARCH;
  if (!pattern)
    return;

  PstExpr *args[] = { pst_build_stand_in (native->builder, pattern->span),
                      pst_native_literal (native, pattern->span, pattern->value),
                      escape ? pst_native_literal (native, escape->span, escape->value) : NULL };

  /* Not through SQL's planner, which leaves nothing to compile of a lone `%`. */
  self->matcher->search.regex =
      pst_build_operation (native->builder, "LIKE", pattern->span, args, escape ? 3 : 2)->compiled;
}

PstSearch
pst_native_read_search (PstNative *self, PstSetting *query)
{
  PstArena *arena = self->builder->arena;
  const char *key = pst_settings_has_choice (query, "type", "fragment") ? "values" : "value";
  PstSearch search = { .ignores_case =
                           pst_settings_has_choice (query, "type", "insensitive_contains") };
  PstGathering fragments = { 0 };

  pst_settings_check (self->builder, query, &pst_native_query_keys);
  if (pst_settings_has_choice (query, "type", "regex"))
    return read_regex (self, pst_native_require (self, query, "pattern"));
  search.ignores_case |= !pst_settings_get_boolean (query, "caseSensitive", FALSE);
  if (pst_settings_find (query, "type") && !pst_settings_has_choice (query, "type", "all"))
    pst_native_require (self, query, key);
  for (const char *const *text = pst_settings_get_texts (self->builder, query, key); text && *text;
       text++)
    pst_gather (&fragments,
                search.ignores_case ? pst_fold_case (pst_cstring (*text), arena)
                                    : pst_cstring (*text),
                arena);
  search.fragments = pst_gathering_to_array (&fragments);
  return search;
}

void
pst_native_match_search (PstNativeTest *self)
{
  self->matcher->kind = PST_MATCH_SEARCH;
  self->matcher->search = pst_native_read_search (self->native, require (self, "query"));
}
