/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* Compact JSON. Times are ISO 8601 strings, bytes a string of `0x` and hex, and the doubles that
 * JSON lacks the strings "NaN", "Infinity" and "-Infinity". */
void pst_value_append_json (GString *out, PstValue value);
char *pst_value_to_json (PstValue value);

/* As JSON, but a scalar has no quotes or escapes: what a cell shows. */
void pst_value_append_text (GString *out, PstValue value);
char *pst_value_to_text (PstValue value);
/* The same text as a string value. A string is returned as it is. */
PstValue pst_value_stringify (PstValue value, PstArena *arena);

/* JSON cut to a few dozen characters, to quote a value in a message. */
char *pst_value_describe (PstValue value);

/* Unlike GLib's check, this one allows NULs. */
gboolean pst_text_is_utf8 (const char *text, gsize length);

/* For sorting an array of C strings by their bytes. */
int pst_compare_names (gconstpointer a, gconstpointer b);
