/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* What a thread writes for every record must share no cache line with what another reads, or the
 * line travels between their cores each time. That can cost a fifth of a run's time. */

/* Processors fetch lines in pairs. */
#define PST_CACHELINE_PAIR 128

/* Zeroed. Free it with g_aligned_free(). */
static inline gpointer
pst_alloc_aligned (gsize size)
{
  return g_aligned_alloc0 (size / PST_CACHELINE_PAIR + 1, PST_CACHELINE_PAIR, PST_CACHELINE_PAIR);
}

#define pst_new_aligned(Type, n) ((Type *) pst_alloc_aligned (sizeof (Type) * (n)))

/* For all of GLib's functions but g_string_free(). */
static inline GString *
pst_string_new_aligned (void)
{
  GString *string = pst_new_aligned (GString, 1);

  *string = (GString){ g_malloc0 (PST_CACHELINE_PAIR), 0, PST_CACHELINE_PAIR };
  return string;
}

static inline void
pst_string_free_aligned (GString *string)
{
  g_free (string->str);
  g_aligned_free (string);
}
