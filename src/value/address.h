/* SPDX-License-Identifier: MIT */
#pragma once

#include <netinet/in.h>

#include "value/value.h"

/* Network addresses. Each has 16 bytes, of which those of IPv4 start with `::ffff:`. */

/* From text, or from 4 or 16 bytes in network order. */
gboolean pst_address_read (PstValue value, struct in6_addr *address);
/* Its usual text, which for IPv4 is four numbers. `mark` is PST_VALUE_IP or PST_VALUE_IPV4. */
PstValue pst_address_write (const struct in6_addr *address, PstValueFlags mark, PstArena *arena);

/* Whether it was bound as an address, and so is not ordered as its text. */
static inline gboolean
pst_value_is_address (PstValue value)
{
  return value.kind == PST_STRING && (value.flags & PST_VALUE_ADDRESS);
}

/* By their bytes. FALSE unless both can be read. */
gboolean pst_address_compare (PstValue a, PstValue b, int *order);
