/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/target-private.h"

/* The failed records of a folder target, which are lines of JSON. */

/* Of char *: the names of the files that we have written into `folder`, in order. */
GPtrArray *pst_list_parts (const char *folder, const char *suffix, GError **error);

/* Takes a line without its end, and its cells. Returns whether to go on. */
typedef gboolean (*PstFailureLineFunc) (PstValue line, const PstValue *cells, gpointer data);

/* Sets `*stopped` if `func` said so. */
gboolean pst_failure_file_read (const char *path, PstFailureLineFunc func, gpointer data,
                                gboolean *stopped, GError **error);
