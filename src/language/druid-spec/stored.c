/* SPDX-License-Identifier: MIT */
/* What timestamps, filters, dimensions and metrics share. Each takes a value as the record or a
 * transform gives it, and goes by its kind in each record. For conversion, each also has a likeness
 * in SQL's functions, which settle a field's type beforehand. */

#include "language/druid-spec/native.h"
#include "transform/functions/regex.h"
#include "transform/ingest/storing.h"

gboolean
pst_native_is_computed (const PstNative *self, const char *name)
{
  return pst_druid_find_column (self->computed, NULL, name) != NULL;
}

static PstExpr *
read_field (PstNative *self, const char *name, PstSpan span, PstExpr **delimiter)
{
  PstExpr *splitter,
      *field = pst_druid_select_field (&self->sql, &self->input, name, span, &splitter);

  if (delimiter)
    *delimiter = splitter;
  return delimiter || !splitter ? field
                                : pst_druid_read_field (&self->sql, &self->input, name, span,
                                                        pst_type_simple (PST_TYPE_JSON));
}

PstExpr *
pst_native_read_value (PstNative *self, const char *name, PstSpan span, PstExpr **delimiter)
{
  if (!pst_native_is_computed (self, name))
    return read_field (self, name, span, delimiter);

  PstDiagnostics *said = g_steal_pointer (&self->said);
  PstExpr *computed = pst_native_find (self, name, span);

  self->said = said;
  if (delimiter)
    *delimiter = NULL;
  return pst_native_take (self, computed);
}

PstExpr *
pst_native_store (PstNative *self, const PstFunction *function, PstTypeKind kind, PstExpr *value,
                  PstExpr *setting)
{
  PstExpr *call = pst_expr_new (self->builder->arena, PST_EXPR_CALL, value->span,
                                (PstExpr *[]){ value, setting }, setting ? 2 : 1);

  call->function = function;
  call->type = pst_type_simple (kind);
  return call;
}

void
pst_native_begin_likeness (PstNative *self)
{
  self->said = self->builder->diagnostics;
  self->builder->diagnostics = pst_diagnostics_new ();
}

PstExpr *
pst_native_end_likeness (PstNative *self, PstExpr *exact, const PstExpr *likeness)
{
  g_autoptr (PstDiagnostics) unheard = self->builder->diagnostics;

  self->builder->diagnostics = g_steal_pointer (&self->said);
  exact->likeness = pst_diagnostics_have_errors (unheard) ? NULL : likeness;
  return exact;
}

const struct PstRegex *
pst_native_compile_regex (PstNative *self, PstSpan span, const char *pattern, gint64 group)
{
  span = pst_build_strip_quotes (self->builder, span);

  g_autoptr (GError) error = NULL;
  PstRegex *regex = pst_regex_new (pst_cstring (pattern), 0, &error);

  if (!regex)
    pst_build_error (self->builder, span, "bad-argument", "%s", error->message);
  else if (group > pst_regex_count_groups (regex))
    pst_build_error (self->builder, span, "bad-argument", _ ("the pattern has no group %lld"),
                     (long long) group);
  return regex ? pst_arena_adopt (self->builder->arena, regex, (GDestroyNotify) pst_regex_free)
               : NULL;
}
