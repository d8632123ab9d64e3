/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* The compression libraries, behind one interface. */

/* A step moves both past what it has used. */
typedef struct
{
  const char *in;
  gsize in_length;
  char *out;
  gsize out_length;
} PstCodecFlow;

typedef enum
{
  PST_CODEC_MORE,
  PST_CODEC_END, /* of one member; another may follow, for a new state */
  PST_CODEC_DAMAGED,
} PstCodecResult;

typedef struct
{
  const char *name;
  gpointer (*start) (void);
  PstCodecResult (*step) (gpointer state, PstCodecFlow *flow);
  GDestroyNotify finish;
  gboolean padded; /* zeroes may follow a member */
} PstCodec;

extern const PstCodec pst_brotli_codec, pst_bzip2_codec, pst_deflate_codec, pst_gzip_codec,
    pst_lz4_codec, pst_xz_codec, pst_zstd_codec;
/* Snappy has only blocks, and three ways of framing them. */
extern const PstCodec pst_snappy_codec, pst_hadoop_snappy_codec, pst_java_snappy_codec;

/* Each replaces what `out` holds. FALSE if the block is damaged, or holds more than `limit`. */
gboolean pst_codec_expand (const PstCodec *codec, const char *block, gsize length, gsize limit,
                           GString *out);
gboolean pst_snappy_expand (const char *block, gsize length, gsize limit, GString *out);

static inline void
pst_codec_flow_advance (PstCodecFlow *flow, gsize n_taken, gsize n_written)
{
  flow->in += n_taken;
  flow->in_length -= n_taken;
  flow->out += n_written;
  flow->out_length -= n_written;
}
