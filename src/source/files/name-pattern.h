/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/source-spec.h"

/* A glob or a regular expression that a whole path or key must match. */
typedef struct PstNamePattern PstNamePattern;

PstNamePattern *pst_name_pattern_new (const char *text, PstPatternSyntax syntax, GError **error);
void pst_name_pattern_free (PstNamePattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstNamePattern, pst_name_pattern_free)

/* `name` is UTF-8. FALSE with `error` if the match ran past its budget. */
gboolean pst_name_pattern_matches (const PstNamePattern *pattern, const char *name, GError **error);

/* What every match starts with; perhaps nothing. */
const char *pst_name_pattern_get_fixed_start (const PstNamePattern *pattern);
/* FALSE only if nothing below `folder`, which ends with a slash, can match. */
gboolean pst_name_pattern_may_match_below (const PstNamePattern *pattern, const char *folder);
