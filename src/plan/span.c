/* SPDX-License-Identifier: MIT */
#include "plan/span.h"

PstLocation
pst_text_locate (const char *text, gsize offset)
{
  PstLocation location = { 1, 1 };

  for (gsize i = 0; i < offset; i++)
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
      location = (PstLocation){ location.line + 1, 1 };
    else if ((text[i] & 0xc0) != 0x80)
      location.column++;
  return location;
}
