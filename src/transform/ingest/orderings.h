/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* The ways in which a native filter orders texts. Null comes first in each. */
typedef enum
{
  PST_ORDER_LEXICOGRAPHIC,
  PST_ORDER_NUMERIC,
  PST_ORDER_ALPHANUMERIC,
  PST_ORDER_STRLEN,
} PstOrdering;

int pst_ordering_compare (PstOrdering ordering, PstValue a, PstValue b, PstArena *arena);
