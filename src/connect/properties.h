/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/source-spec.h"
#include "value/arena.h"

/* Java's .properties files. */

/* Of PstProperty, in the arena, in the order of the text. A name span covers all of the property's
 * lines. NULL with `error`, which names the line. */
GArray *pst_properties_parse (const char *text, gsize length, PstArena *arena, GError **error);
/* The last of that name or its alias, or NULL. */
const PstProperty *pst_properties_find (const PstProperty *properties, guint n_properties,
                                        const char *name);
/* Appends a line. */
void pst_properties_append (GString *text, const char *name, const char *value);

/* A setting that is empty counts as not given. */
static inline const char *
pst_first_of (const char *text, const char *otherwise)
{
  return text && *text ? text : otherwise;
}
