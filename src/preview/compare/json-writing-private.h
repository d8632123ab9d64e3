/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/text.h"

/* Each of these writes `before`, which is JSON's punctuation and a key, and then a value. */

static inline void
put_string (GString *out, const char *before, const char *text_or_null)
{
  /* A message may quote a file's name, which can be any bytes. */
  g_autofree char *valid = text_or_null ? g_utf8_make_valid (text_or_null, -1) : NULL;

  g_string_append (out, before);
  pst_value_append_json (out, valid ? pst_cstring (valid) : pst_null ());
}

static inline void
put_count (GString *out, const char *before, guint count)
{
  g_string_append_printf (out, "%s%u", before, count);
}

static inline const char *
separator (guint index)
{
  return index > 0 ? "," : "";
}
