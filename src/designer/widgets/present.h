/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

#include "value/value.h"

/* Values, counts and paths as the window words them. */

/* A value on one line of at most `max_chars` characters. Null is `NULL` and empty text `""`: style
 * those apart from text that reads the same. */
char *pst_present_value (PstValue value, guint max_chars);
/* An engine's message, which is written to follow a colon, as a sentence of its own. */
char *pst_present_sentence (const char *message);
/* With the locale's separators. */
char *pst_present_count (guint64 count);
/* `phrase` with its `%s` replaced by the count: use it with ngettext(). */
char *pst_present_counted (const char *phrase, guint64 count);
char *pst_present_rows (guint64 n_rows);
char *pst_present_records (guint64 n_records);
/* "12 rows · 3 filtered · 1 failed", without the parts that are zero. */
char *pst_present_fates (guint64 n_rows, guint64 n_filtered, guint64 n_failed);
/* With `~` for the home folder. */
char *pst_present_path (GFile *file);
char *pst_present_basename (GFile *file);
/* An absolute path, from one that may start with `~` or be relative to `folder`. */
char *pst_resolve_typed_path (const char *typed, const char *folder);
