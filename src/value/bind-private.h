/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/type.h"

/* Converts `*value`, which is not null, in place. Returns NULL, or why it does not fit: a clause
 * that pst_type_bind() puts after the value and the type. */
typedef const char *PstBinder (const PstType *type, PstValue *value, PstArena *arena);

PstBinder pst_bind_integer;
PstBinder pst_bind_decimal;
PstBinder pst_bind_real;
PstBinder pst_bind_date;
PstBinder pst_bind_time;
PstBinder pst_bind_timestamp;
PstBinder pst_bind_address;
PstBinder pst_bind_geometry;
PstBinder pst_bind_list;

/* A string without the white space around it. */
static inline PstValue
pst_bind_trim (PstValue string)
{
  const char *start = string.text;
  gsize length = string.length;

  while (length > 0 && g_ascii_isspace (start[length - 1]))
    length--;
  for (; length > 0 && g_ascii_isspace (*start); length--)
    start++;
  return pst_string (start, length);
}

/* Whether the string is `word`, in any case. */
static inline gboolean
pst_bind_is_word (PstValue string, const char *word)
{
  return string.length == strlen (word)
         && g_ascii_strncasecmp (string.text, word, string.length) == 0;
}
