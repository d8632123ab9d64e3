/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/builder.h"

/* Each builds the plan of a script (docs/ocient.md, docs/druid.md). */
void pst_ocient_compile (PstBuilder *builder);
void pst_druid_compile (PstBuilder *builder);

/* NULL after a syntax error. */
PstExpr *pst_ocient_parse_expression (PstBuilder *builder, const PstSnippet *snippet);
PstExpr *pst_druid_parse_expression (PstBuilder *builder, const PstSnippet *snippet);

/* Reads the CREATE TABLE and CREATE PIPELINE FUNCTION statements of a schema file. */
void pst_sql_read_schema (PstBuilder *builder, const PstSnippet *snippet);
/* Once the tables are built, gives their columns the types that have been declared. */
void pst_sql_apply_declarations (PstBuilder *builder);

/* Whether the text starts as a script does, and if so, whether as one of Druid's. */
gboolean pst_sql_recognize (const char *text, gsize length, gboolean *is_druid);
