/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

#define PST_NO_LINE G_MAXUINT

/* Arrays of guint: for each line of a text, from 0, the same line in the other, or PST_NO_LINE if
 * it was added, removed or changed. The kind of line end does not count. */
void pst_match_lines (const char *old, const char *new, GArray **new_of_old, GArray **old_of_new);
