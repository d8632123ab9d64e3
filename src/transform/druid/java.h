/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* A record's values as Druid's Java has them, and Java's ways of reading and ordering text. */

/* A long or a double for any number, milliseconds for a time, and Base64 for bytes. What an array
 * or an object holds is left alone. */
PstValue pst_java_convert (PstValue value, PstArena *arena);
static inline PstValue
pst_java_value (PstValue value, PstArena *arena)
{
  return value.kind == PST_STRING || value.kind == PST_INTEGER ? value
                                                               : pst_java_convert (value, arena);
}

/* toString(), such as `{a=[1, 2.0]}`. Null stays null. */
PstValue pst_java_to_string (PstValue value, PstArena *arena);
/* Each value of a multi-value string as text. It has at least one, which may be null. */
PstValue pst_java_list_strings (PstValue value, PstArena *arena);

/* From UTF-8, with U+FFFD for what is malformed. */
PstValue pst_java_decode (const char *bytes, gsize length, PstArena *arena);
/* With each character in one case, as Java compares them when it ignores case. */
PstValue pst_fold_case (PstValue text, PstArena *arena);
PstValue pst_java_trim (PstValue text);
/* By UTF-16 code units, with null first. */
int pst_java_compare_texts (PstValue a, PstValue b);
/* In those units. */
guint pst_java_measure_text (PstValue text);
/* -0.0 comes before 0.0, and NaN after all. */
int pst_java_compare_doubles (double a, double b);

/* These read all of a text, with no spaces around it, and give null if it is no such number. */

PstValue pst_java_parse_long (PstValue text);
/* Also `NaN`, `Infinity`, `1.5f` and `0x1p3`. */
PstValue pst_java_parse_double (PstValue text, PstArena *arena);
/* As BigDecimal: an integer or a decimal. */
PstValue pst_java_parse_decimal (PstValue text, PstArena *arena);
/* The same, if it is whole and fits. */
PstValue pst_java_parse_exact_long (PstValue text, PstArena *arena);
