/* SPDX-License-Identifier: MIT */
#include "plan/format-spec.h"

gboolean
pst_text_lists_equal (const char *const *a, const char *const *b)
{
  return a && b ? g_strv_equal (a, b) : a == b;
}

static gboolean
delimited_equal (const PstDelimitedSpec *a, const PstDelimitedSpec *b)
{
  return pst_text_lists_equal (a->delimiters, b->delimiters)
         && pst_text_lists_equal (a->record_delimiters, b->record_delimiters)
         && a->quote == b->quote && a->escape == b->escape && a->comment == b->comment
         && a->keeps_blank_lines == b->keeps_blank_lines && a->n_header_lines == b->n_header_lines
         && a->named_by_header == b->named_by_header && pst_text_lists_equal (a->names, b->names)
         && pst_text_lists_equal (a->dropped_names, b->dropped_names)
         && (a->n_fields_read > 1) == (b->n_fields_read > 1);
}

gboolean
pst_format_spec_equal (const PstFormatSpec *a, const PstFormatSpec *b)
{
  return a->kind == b->kind && g_strcmp0 (a->charset, b->charset) == 0
         && a->trim_whitespace == b->trim_whitespace && a->empty_as_null == b->empty_as_null
         && pst_text_lists_equal (a->null_strings, b->null_strings)
         && a->whole_arrays == b->whole_arrays && delimited_equal (&a->delimited, &b->delimited);
}
