/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* The patterns of Ocient's TO_NUMBER, such as `9G999D99`, with PostgreSQL's codes. */

gboolean pst_number_pattern_check (PstValue pattern, GError **error);
/* Fails on a text that the pattern does not describe whole, and so never drops a digit. */
gboolean pst_number_pattern_parse (PstValue pattern, PstValue text, PstArena *arena,
                                   PstValue *number, GError **error);
