/* SPDX-License-Identifier: MIT */
/* Every byte of a run passes through here, and a CRC alone would slow the fastest runs by a tenth.
 * So each block of 4 KiB is first brought down to Fletcher's two sums for each of eight lanes of
 * little-endian 64-bit words, and the CRC-64 is of those. */
#include "format/digest.h"

#include <lzma.h>
#include <string.h>

#define ROW_SIZE ((gsize) 8 * PST_DIGEST_LANES)
#define BLOCK_SIZE ((gsize) 4096)

typedef guint64 Pair __attribute__ ((vector_size (16), aligned (1), may_alias));

static inline Pair
from_little_endian (Pair pair)
{
  return G_BYTE_ORDER == G_LITTLE_ENDIAN
             ? pair
             : (Pair){ GUINT64_SWAP_LE_BE (pair[0]), GUINT64_SWAP_LE_BE (pair[1]) };
}

static guint64
fold_sums (const PstDigester *self)
{
  Pair sums[PST_DIGEST_LANES];

  for (guint i = 0; i < G_N_ELEMENTS (sums); i++)
    sums[i] = from_little_endian (((const Pair *) self->sums)[i]);
  return lzma_crc64 ((const guint8 *) sums, sizeof sums, self->crc);
}

/* Whole rows of one block, which `length` already counts. */
static void
add_rows (PstDigester *self, const char *bytes, gsize length)
{
  Pair *sums = (Pair *) self->sums;
  Pair a0 = sums[0], a1 = sums[1], a2 = sums[2], a3 = sums[3];
  Pair b0 = sums[4], b1 = sums[5], b2 = sums[6], b3 = sums[7];

  for (const Pair *row = (const Pair *) bytes; (const char *) row < bytes + length; row += 4)
    {
      b0 += a0 += from_little_endian (row[0]);
      b1 += a1 += from_little_endian (row[1]);
      b2 += a2 += from_little_endian (row[2]);
      b3 += a3 += from_little_endian (row[3]);
    }
  memcpy (sums, (Pair[]){ a0, a1, a2, a3, b0, b1, b2, b3 }, sizeof self->sums);
  if (self->length % BLOCK_SIZE > 0)
    return;
  self->crc = fold_sums (self);
  memset (self->sums, 0, sizeof self->sums);
}

void
pst_digester_add (PstDigester *self, const char *bytes, gsize length)
{
  while (length > 0)
    {
      gsize n_kept = self->length % ROW_SIZE;
      gboolean is_in_place = n_kept == 0 && length >= ROW_SIZE;
      gsize n_taken = is_in_place
                          ? MIN (length - length % ROW_SIZE, BLOCK_SIZE - self->length % BLOCK_SIZE)
                          : MIN (length, ROW_SIZE - n_kept);

      self->length += n_taken;
      if (is_in_place)
        add_rows (self, bytes, n_taken);
      else
        memcpy (self->rest + n_kept, bytes, n_taken);
      if (!is_in_place && n_kept + n_taken == ROW_SIZE)
        add_rows (self, self->rest, ROW_SIZE);
      bytes += n_taken;
      length -= n_taken;
    }
}

PstDigest
pst_digester_get (const PstDigester *self)
{
  if (self->length == 0)
    return (PstDigest){ 0 };
  return (PstDigest){ self->length, lzma_crc64 ((const guint8 *) self->rest,
                                                self->length % ROW_SIZE, fold_sums (self)) };
}

PstDigest
pst_digest_of (const char *bytes, gsize length)
{
  PstDigester digester = { 0 };

  pst_digester_add (&digester, bytes, length);
  return pst_digester_get (&digester);
}
