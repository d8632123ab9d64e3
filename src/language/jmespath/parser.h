/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/builder.h"

/* Parses all of the snippet, as LAT reads it if that is the builder's vocabulary. NULL after a
 * syntax error. */
PstExpr *pst_jmespath_parse (PstBuilder *builder, const PstSnippet *snippet);
