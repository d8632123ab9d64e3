/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>
#include <lzma.h>

/* The length and the CRC-64 of some bytes. All zeroes stands for none. */
typedef struct
{
  guint64 length;
  guint64 sum;
} PstDigest;

/* Of those bytes, followed by these. */
static inline PstDigest
pst_digest_extend (PstDigest digest, const char *bytes, gsize length)
{
  return (PstDigest){ digest.length + length,
                      lzma_crc64 ((const guint8 *) bytes, length, digest.sum) };
}

static inline PstDigest
pst_digest_of (const char *bytes, gsize length)
{
  return pst_digest_extend ((PstDigest){ 0 }, bytes, length);
}

static inline gboolean
pst_digest_equal (PstDigest a, PstDigest b)
{
  return a.length == b.length && a.sum == b.sum;
}
