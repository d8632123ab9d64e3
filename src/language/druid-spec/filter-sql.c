/* SPDX-License-Identifier: MIT */
/* Filters as SQL's conditions, for conversion. */

#include "language/druid-spec/filter.h"
#include "transform/druid/values.h"

typedef struct
{
  PstNative *native;
  const PstNativeTest *test;
  PstSpan span;
  PstExpr *subject;
  gboolean as_number;
} Likening;

static PstExpr *
refer (PstNative *native, const PstSetting *name)
{
  return pst_native_refer (native, name->value.text,
                           pst_build_strip_quotes (native->builder, name->span));
}

static PstExpr *
get_text (const Likening *self)
{
  return pst_native_to (self->native, self->subject, PST_TYPE_VARCHAR);
}

static PstExpr *
write_value (const Likening *self, PstValue value, gboolean as_number)
{
  PstNative *native = self->native;
  PstExpr *text =
      pst_native_literal (native, self->span, pst_druid_to_text (value, native->builder->arena));

  return as_number ? pst_native_literal (native, self->span, pst_native_get_number (native, text))
                   : text;
}

static PstExpr *
test_null (const Likening *self)
{
  return OPERATE (self->native, "IS NULL", self->span,
                  self->subject->kind == PST_EXPR_FIELD ? get_text (self) : self->subject);
}

/* A number equals any text that spells it. So where numbers are read as text, their own spellings
 * are choices too: 3 and 3.0. */
static void
add_spellings (const Likening *self, GPtrArray *choices, const PstExpr *choice)
{
  PstArena *arena = self->native->builder->arena;
  PstValue number = pst_druid_to_number (pst_native_get_number (self->native, choice), arena);
  gint64 whole = number.kind == PST_DOUBLE ? pst_druid_truncate (number.real) : number.integer;
  double real = number.kind == PST_DOUBLE ? number.real : (double) whole;
  PstValue forms[] = { pst_integer (whole), pst_double (real) };

  for (guint i = 0; i < G_N_ELEMENTS (forms) && number.kind != PST_NULL; i++)
    {
      PstValue text = pst_druid_to_text (forms[i], arena);

      if ((i > 0 || (double) whole == real) && !pst_value_equal (text, choice->value))
        g_ptr_array_add (choices, pst_native_literal (self->native, choice->span, text));
    }
}

static PstExpr *
test_among (const Likening *self)
{
  PstNative *native = self->native;
  g_autoptr (GPtrArray) args = g_ptr_array_new ();
  gboolean takes_null = self->test->matcher->takes_null;
  gboolean is_numeric = pst_sql_type_is_number (self->subject->type)
                        || pst_native_kind_of (self->subject) == PST_TYPE_TIMESTAMP;

  for (guint i = 0; i < self->test->choices->len; i++)
    {
      const PstSetting *given = self->test->choices->pdata[i];
      PstExpr *choice = given && given->value.kind != PST_NULL
                            ? write_value (self, given->value, self->as_number)
                            : NULL;
      PstValue number = choice ? pst_native_get_number (native, choice) : pst_null ();

      if (choice)
        g_ptr_array_add (args, is_numeric && number.kind != PST_NULL
                                   ? pst_native_literal (native, choice->span, number)
                                   : choice);
      if (choice && !self->as_number && !is_numeric && !pst_native_is_text (native, self->subject))
        add_spellings (self, args, choice);
    }
  if (args->len == 0)
    return takes_null ? test_null (self)
                      : pst_native_literal (native, self->span, pst_boolean (FALSE));
  if (args->len == 1 && self->as_number && !takes_null)
    return pst_native_operate (native, "==", self->span, self->subject, args->pdata[0]);
  g_ptr_array_insert (args, 0, get_text (self));
  return pst_native_join (
      native, "OR",
      pst_druid_dialect.build_call (&native->sql,
                                    pst_function_find (PST_IN_DRUID, args->len == 2 ? "=" : "IN"),
                                    self->span, args),
      takes_null ? test_null (self) : NULL);
}

static PstExpr *
test_bound (const Likening *self, const PstBound *bound, const char *closed, const char *open)
{
  gboolean as_number = self->test->matcher->ordering == PST_ORDER_NUMERIC;

  if (bound->text.kind == PST_NULL)
    return NULL;
  return pst_native_operate (self->native, bound->is_strict ? open : closed, self->span,
                             as_number ? self->subject : get_text (self),
                             write_value (self, bound->text, as_number));
}

static PstExpr *
test_bounds (const Likening *self)
{
  const PstMatcher *matcher = self->test->matcher;
  PstExpr *test =
      pst_native_join (self->native, "AND", test_bound (self, &matcher->lower, ">=", ">"),
                       test_bound (self, &matcher->upper, "<=", "<"));

  if (matcher->ordering > PST_ORDER_NUMERIC)
    return NULL;
  return matcher->orders_null && matcher->lower.text.kind == PST_NULL
             ? pst_native_join (self->native, "OR", test, test_null (self))
             : test;
}

static PstExpr *
test_text (const Likening *self)
{
  const PstSetting *filter = self->test->filter, *query = pst_settings_find (filter, "query");
  const PstSetting *pattern = pst_settings_find (query ? query : filter, "pattern");
  const PstSetting *escape = pst_settings_find (filter, "escape");
  const PstSearch *search = &self->test->matcher->search;
  PstExpr *test = NULL;

  if (pattern)
    return OPERATE (self->native,
                    pst_settings_has_choice (filter, "type", "like") ? "LIKE" : "REGEXP_LIKE",
                    self->span, get_text (self), write_value (self, pattern->value, FALSE),
                    escape ? write_value (self, escape->value, FALSE) : NULL);
  for (guint i = 0; i < search->fragments.length; i++)
    test = pst_native_join (self->native, "AND", test,
                            OPERATE (self->native,
                                     search->ignores_case ? "ICONTAINS_STRING" : "CONTAINS_STRING",
                                     self->span, get_text (self),
                                     write_value (self, search->fragments.items[i], FALSE)));
  return test;
}

PstExpr *
pst_native_liken_test (const PstNativeTest *test)
{
  PstNative *native = test->native;
  const PstMatcher *matcher = test->matcher;
  const PstSetting *intervals = pst_settings_find (test->filter, "intervals");
  Likening self = { native, test, test->filter->span, refer (native, test->subject),
                    test->type != PST_TYPE_VARCHAR };

  if (matcher->n_extractions > 0)
    return NULL;
  if (intervals)
    return pst_native_test_ranges (native, pst_native_to (native, self.subject, PST_TYPE_TIMESTAMP),
                                   pst_native_read_intervals (native, intervals, NULL), self.span);
  if (matcher->tests_items)
    return OPERATE (native, "ARRAY_CONTAINS", self.span, pst_native_to_array (native, self.subject),
                    pst_native_literal (native, self.span, matcher->array.items[0]));
  if (matcher->kind == PST_MATCH_AMONG)
    return matcher->array.kind == PST_NULL ? test_among (&self) : NULL;
  return matcher->kind == PST_MATCH_BOUNDS ? test_bounds (&self) : test_text (&self);
}

PstExpr *
pst_native_liken_comparison (PstNative *self, const PstSetting *names, PstSpan span)
{
  PstExpr *test = NULL, *previous = NULL;

  for (guint i = 0; i < pst_native_count (names); i++)
    {
      PstExpr *column =
          pst_native_to (self, refer (self, names->children->pdata[i]), PST_TYPE_VARCHAR);

      if (previous)
        test =
            pst_native_join (self, "AND", test,
                             OPERATE (self, "NOT", span,
                                      OPERATE (self, "IS DISTINCT FROM", span, previous, column)));
      previous = column;
    }
  return test;
}
