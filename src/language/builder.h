/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib/gi18n.h>

#include "language/language.h"
#include "language/snippet.h"

/* What every front end has at hand while it builds a plan. After a fault that leaves the syntax
 * clear, these functions report it and return a stand-in, so that parsing goes on. */
typedef struct PstBuilder
{
  PstPlan *plan;
  PstArena *arena; /* the plan's */
  const PstSnippet *file;
  PstDiagnostics *diagnostics;
  const PstCompileOptions *options;
  PstVocabulary vocabulary;
  GPtrArray *exploded; /* collects the PST_EXPR_EXPLODED nodes; NULL where none may stand */
  /* What the text and the schema file declare. */
  GPtrArray *functions; /* of PstFunction; one with no `run` is the vendor's */
  GPtrArray *declarations;
  GPtrArray *awaited_defaults;
  /* Toward the limits on a pipeline's size. */
  guint n_routes;
  guint n_columns;
  guint64 n_parts;
  double spent_on_constants;    /* as a share of what one record may take */
  guint n_diagnostics_at_limit; /* 0 until one is passed; those after it follow from giving up */
} PstBuilder;

#define pst_build_error(builder, ...) pst_diagnose_error ((builder)->diagnostics, __VA_ARGS__)
#define pst_build_warning(builder, ...) pst_diagnose_warning ((builder)->diagnostics, __VA_ARGS__)

guint pst_builder_count_errors (const PstBuilder *builder);
/* Whether so much has been reported that a parser should give up. */
gboolean pst_builder_is_exhausted (const PstBuilder *builder);
/* Of a table's columns, and of anything else that is looked up by name. */
#define PST_MAX_LISTED 4096

/* These return FALSE, after saying so, once the pipeline is past a limit; the builder is then
 * exhausted. `what` is a plural, of which there are `n`. */
gboolean pst_build_admit (PstBuilder *builder, guint n, const char *what, PstSpan span);
/* Call before adding one, to the plan or to a list of `n_before`. `expr` may be NULL. */
gboolean pst_build_admit_stream (PstBuilder *builder, PstSpan span);
gboolean pst_build_admit_route (PstBuilder *builder, PstSpan span);
gboolean pst_build_admit_column (PstBuilder *builder, guint n_before, const PstExpr *expr,
                                 PstSpan span);

/* pst_nearest_name(), for a long list: NULL once there are more problems than will be shown. */
const char *pst_build_nearest_name (const PstBuilder *builder, const char *word,
                                    const char *const *candidates);
/* An empty list that lasts as long as the plan. */
GPtrArray *pst_build_list (PstBuilder *builder);
/* Gives the diagnostic a fix: `text` in place of those bytes of the snippet. */
void pst_build_fix (PstDiagnostic *diagnostic, const PstSnippet *snippet, gsize start, gsize end,
                    const char *text);
void pst_build_nesting_error (PstBuilder *builder, PstSpan span);

/* Within the quotes, if the span has any. */
PstSpan pst_build_strip_quotes (const PstBuilder *builder, PstSpan span);
/* NULL, after saying so, if the expression is too deep or too large. It may be NULL already. */
PstExpr *pst_build_bounded (PstBuilder *builder, PstExpr *expr);

/* The function that can be called by that name: built in, defined or from a plug-in. Or NULL. */
const PstFunction *pst_builder_find_function (const PstBuilder *builder, const char *name);

/* A variable with no slot yet; unlike a literal, it has no value for the caller to judge. */
PstExpr *pst_build_stand_in (PstBuilder *builder, PstSpan span);
PstExpr *pst_build_literal (PstBuilder *builder, PstSpan span, PstValue value);
/* Checks the arguments that are known now, and compiles those that can be. */
PstExpr *pst_build_call (PstBuilder *builder, const PstFunction *function, PstSpan span,
                         PstExpr *const *args, guint n_args);
/* A call of a PST_SETTING function. `identity` holds all that `compiled` was made of. */
PstExpr *pst_build_setting (PstBuilder *builder, const PstFunction *function, PstSpan span,
                            PstExpr *operand, PstValue identity, gconstpointer compiled);
/* A call of an operator, or of a function that is sure to be in the builder's vocabulary. */
PstExpr *pst_build_operation (PstBuilder *builder, const char *symbol, PstSpan span,
                              PstExpr *const *args, guint n_args);
/* A call of whatever the user means by `name`. */
PstExpr *pst_build_named_call (PstBuilder *builder, const char *name, PstSpan name_span,
                               PstSpan span, PstExpr *const *args, guint n_args);
gboolean pst_builder_is_vendor_function (const PstBuilder *builder, const char *name);
/* These warn that only the vendor's system has the function, or computes `what`. */
PstExpr *pst_build_unavailable (PstBuilder *builder, const char *name, PstSpan name_span,
                                PstSpan span, PstExpr *const *args, guint n_args);
PstExpr *pst_build_unavailable_value (PstBuilder *builder, const char *what, PstSpan span);
/* Keeps the pipeline from running here. The caller warns of it. */
void pst_build_note_vendor_only (PstBuilder *builder, const char *name, PstSpan span);
/* The same for a setting or clause that the preview leaves out, with a warning. */
void pst_build_leave_to_vendor (PstBuilder *builder, const char *name, PstSpan span);
/* The same for a source or format. The preview then reads given records: in the pipeline's format
 * or, `as_json`, in JSON, to which the caller leaves the stream's format. */
void pst_build_vendor_input (PstBuilder *builder, PstSourceSpec *source, const char *name,
                             PstSpan span, gboolean as_json);
/* Reports what a filter or a column may not hold. */
void pst_build_check_filter (PstBuilder *builder, const PstExpr *filter);
void pst_build_check_column (PstBuilder *builder, const PstExpr *column);
