/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* The length and a checksum of some bytes. Positions store it, so its sum must never change. It
 * shows accidents, not forgery. All zeroes stands for none. */
typedef struct
{
  guint64 length;
  guint64 sum;
} PstDigest;

#define PST_DIGEST_LANES 8

/* Takes bytes in pieces of any size. It starts as all zeroes. */
typedef struct
{
  guint64 length;
  guint64 crc;                       /* of the sums of the whole blocks */
  guint64 sums[2][PST_DIGEST_LANES]; /* of the whole rows of the next block */
  char rest[8 * PST_DIGEST_LANES];
} PstDigester;

void pst_digester_add (PstDigester *self, const char *bytes, gsize length);
PstDigest pst_digester_get (const PstDigester *self);

PstDigest pst_digest_of (const char *bytes, gsize length);

static inline gboolean
pst_digest_equal (PstDigest a, PstDigest b)
{
  return a.length == b.length && a.sum == b.sum;
}
