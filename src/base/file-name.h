/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>
#include <string.h>

/* In any case, since some systems save names in capitals. `extension` starts with its dot. */
static inline gboolean
pst_name_has_extension (const char *name, const char *extension)
{
  gsize length = strlen (name);

  return length >= strlen (extension)
         && g_ascii_strcasecmp (name + length - strlen (extension), extension) == 0;
}
