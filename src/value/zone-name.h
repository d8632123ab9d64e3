/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* The English names of the commonest zones. Names with no leading meaning, such as IST, are left
 * out on purpose. */
typedef struct
{
  const char *abbreviation;
  const char *full;
  const char *region;
  gboolean seasonal; /* it names the region's clocks for just part of the year */
  int minutes;       /* east of UTC */
} PstZoneName;

/* The name, short or full, that `text` starts with; or NULL. */
const PstZoneName *pst_zone_name_match (const char *text, gsize length, gsize *matched);
/* NULL unless that abbreviation is known with that offset. */
const PstZoneName *pst_zone_name_find (const char *abbreviation, int offset);
