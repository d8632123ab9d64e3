/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* Any bytes as text that is safe on a terminal or in a label. A byte that is not UTF-8 becomes
 * `\xff`, and a character that controls the display becomes `\n` or `\u001b`. */

typedef enum
{
  PST_DISPLAY_ONE_LINE,
  PST_DISPLAY_MANY_LINES, /* newlines and tabs stay */
} PstDisplayMode;

void pst_display_append (GString *out, const char *bytes, gsize length, PstDisplayMode mode);

/* On one line, and cut with an ellipsis to `max_width` terminal columns. */
char *pst_display_dup_line (const char *bytes, gsize length, gsize max_width);

/* The terminal columns that displayable text takes: two for a wide character, none for a mark. */
gsize pst_display_width (const char *text, gsize length);
