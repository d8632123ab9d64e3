/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/settings.h"

/* Druid's native ingestion specs: a batch task, or a supervisor. */

/* Whether the JSON, which may be unfinished, has the keys of one. */
gboolean pst_druid_spec_recognize (const char *text, gsize length);
/* By a spec's "type". */
gboolean pst_druid_is_supervisor (const char *type);
void pst_druid_spec_compile (PstBuilder *builder);
PstExpr *pst_druid_spec_parse_expression (PstBuilder *builder, const PstSnippet *snippet);

/* Ends with NULL. */
extern const PstKeySet *const pst_druid_spec_key_sets[];

typedef struct PstNative PstNative;
