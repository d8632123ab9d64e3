/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* The place of `index` among those guints, or G_MAXUINT. */
static inline guint
pst_indexes_find (const GArray *indexes, guint index)
{
  for (guint i = 0; i < indexes->len; i++)
    if (g_array_index (indexes, guint, i) == index)
      return i;
  return G_MAXUINT;
}
