/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* Arithmetic on numbers. Integers and decimals give exact results, an integer that overflows
 * becoming a decimal. A double among the operands makes the result a double. */

/* The most digits that an exact result may have. Past it these functions return FALSE. */
#define PST_MAX_EXACT_DIGITS 1000
/* The significant digits of a quotient that does not end. */
#define PST_QUOTIENT_DIGITS 34

typedef enum
{
  PST_ROUND_FLOOR,
  PST_ROUND_CEILING,
  PST_ROUND_TOWARD_ZERO,
  PST_ROUND_HALF_AWAY,
} PstRounding;

gboolean pst_number_add (PstValue a, PstValue b, PstArena *arena, PstValue *sum);
gboolean pst_number_subtract (PstValue a, PstValue b, PstArena *arena, PstValue *difference);
gboolean pst_number_multiply (PstValue a, PstValue b, PstArena *arena, PstValue *product);
/* `b` must not be zero. */
gboolean pst_number_divide (PstValue a, PstValue b, PstArena *arena, PstValue *quotient);
/* The same for integers and decimals, cut off after `places` digits, which must be few. */
gboolean pst_number_divide_to (PstValue a, PstValue b, guint places, PstArena *arena,
                               PstValue *quotient);
/* To `places` digits after the point, which may be negative. */
gboolean pst_number_round (PstValue number, int places, PstRounding rounding, PstArena *arena,
                           PstValue *rounded);
PstValue pst_number_negate (PstValue number, PstArena *arena);
/* -1, 0 or 1. */
int pst_number_sign (PstValue number);
