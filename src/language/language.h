/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/dialect.h"
#include "plan/diagnostic.h"
#include "transform/evaluator.h"

/* Whether a JSON text has the outline of a pipeline, and so is no file of records. */
gboolean pst_json_is_pipeline (const char *text);

/* Adds what is wrong with the text of --schema, at its places in that text. Compiling with one that
 * has errors reports them at the start of the pipeline. */
void pst_check_schema (const char *schema, PstDiagnostics *diagnostics);

/* Compiles a pipeline in any dialect. Returns NULL if it added errors to `diagnostics`. */
PstPlan *pst_compile (const char *text, gsize length, const PstCompileOptions *options,
                      PstDiagnostics *diagnostics);

/* Compiles one expression into `*expr`. Returns a plan with no streams that owns it, or NULL. */
PstPlan *pst_compile_expression (PstDialect dialect, const char *text,
                                 const PstCompileOptions *options, const PstExpr **expr,
                                 PstDiagnostics *diagnostics);

/* Adds a warning, with a fix where there is one, for each PstNotice in `notices`. */
void pst_explain_notices (const PstPlan *plan, const GArray *notices, PstDiagnostics *diagnostics);

/* A pipeline file's text, without its BOM. Refuses one that is too large or not UTF-8. */
char *pst_pipeline_read (const char *path, gsize *length, GError **error);
/* Replaces a file's text whole or not at all, through any link, and keeps its permissions. */
gboolean pst_file_rewrite (const char *path, const char *text, GError **error);
