/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/compare/comparison.h"

/* Previews, comparisons and diagnostics as JSON (docs/command-line.md), and a preview as plain
 * text. */

/* The span of a diagnostic that is about no place in the text, such as a file that cannot be
 * read. Its line and column are null in JSON. */
/* An array. `text` is what the spans refer to. */
void pst_diagnostics_append_json (GString *out, const PstDiagnostics *diagnostics,
                                  const char *text);

/* With no `preview`, it has no records and no tables. Only `diagnostics` are listed, so add the
 * preview's own to them first. */
void pst_preview_append_json (GString *out, const PstPreview *preview,
                              const PstDiagnostics *diagnostics, const char *text);

/* The members of an object, without its braces. With no `comparison`, there are no tables. */
void pst_comparison_append_json (GString *out, const PstComparison *comparison);

/* Each table's counts and aligned rows, then the failures. Safe to print on a terminal. */
void pst_preview_append_text (GString *out, const PstPreview *preview);
/* A line for each error, `name:line:column: message`. Likewise safe. */
void pst_errors_append_text (GString *out, const PstDiagnostics *diagnostics, const char *name,
                             const char *text);
