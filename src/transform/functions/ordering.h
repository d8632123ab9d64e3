/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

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
