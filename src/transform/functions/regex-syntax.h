/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/functions/regex.h"

/* Rewrites a Java pattern as a PCRE2 one with the same meaning. Of `flags`, only
 * PST_REGEX_IGNORE_CASE is left for PCRE2 to apply. `origins` gets a guint for each byte of `out`:
 * the offset in `pattern` that it came from. */
gboolean pst_regex_translate (PstValue pattern, PstRegexFlags flags, GString *out, GArray *origins,
                              GError **error);

/* Reports `problem` at that byte of the pattern, and returns FALSE. */
gboolean pst_regex_fail_at (PstValue pattern, gsize offset, const char *problem, GError **error);
