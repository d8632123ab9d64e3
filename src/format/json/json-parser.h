/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/selection.h"

/* Strict JSON to values, with every digit kept and UTF-8 checked. */

typedef struct
{
  gsize offset;
  const char *message; /* static and translated */
  /* Also after success: a key that was built twice, with different values; or null. */
  PstValue disputed;
} PstJsonError;

/* Reads all of `text` as one value, which borrows from it and from `selection`. */
gboolean pst_json_parse (const char *text, gsize length, const PstSelection *selection,
                         PstArena *arena, PstValue *value, PstJsonError *error);

/* The two scalar readers, for those who walk JSON themselves. Each starts at `*cursor`, on the
 * opening quote or the number's first character, and leaves it after the token or on the fault.
 * They return NULL, or what is wrong. With no `string`, the text is only checked. */
const char *pst_json_read_string (const char **cursor, const char *end, PstArena *arena,
                                  PstValue *string);
const char *pst_json_read_number (const char **cursor, const char *end, PstValue *number);
