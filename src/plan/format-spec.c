/* SPDX-License-Identifier: MIT */
#include "plan/format-spec.h"

static gboolean
lists_equal (const char *const *a, const char *const *b)
{
  return a && b ? g_strv_equal (a, b) : a == b;
}

gboolean
pst_format_spec_equal (const PstFormatSpec *a, const PstFormatSpec *b)
{
  return a->kind == b->kind && a->trim_whitespace == b->trim_whitespace
         && a->empty_as_null == b->empty_as_null && lists_equal (a->null_strings, b->null_strings)
         && a->whole_arrays == b->whole_arrays;
}
