/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* The outcomes of a comparison. A set of them is the `variant` of a comparing function. */
enum
{
  PST_LESS = 1 << 0,
  PST_EQUAL = 1 << 1,
  PST_GREATER = 1 << 2,
};

/* `order` is as strcmp() gives it. */
static inline gboolean
pst_order_is (int order, int outcomes)
{
  return (outcomes & (order < 0 ? PST_LESS : order > 0 ? PST_GREATER : PST_EQUAL)) != 0;
}

/* SQL's OR if `decisive`, and else its AND, of booleans or nulls. */
static inline PstValue
pst_combine_truths (PstValue a, PstValue b, gboolean decisive)
{
  if (a.kind == PST_BOOLEAN && a.boolean == decisive)
    return a;
  return a.kind == PST_BOOLEAN || (b.kind == PST_BOOLEAN && b.boolean == decisive) ? b : a;
}
