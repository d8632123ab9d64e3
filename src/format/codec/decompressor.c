/* SPDX-License-Identifier: MIT */
#include "format/codec/decompressor.h"

#include <glib/gi18n.h>

#include "format/codec/codec.h"
#include "format/format.h"

#define RAW_BUFFER_SIZE ((gsize) 64 * 1024)
#define MAX_LAYERS 4

typedef struct
{
  const PstCodec *codec;
  const char *magic; /* `?` stands for any byte */
  gsize length;
} Signature;

#define MAGIC(bytes) bytes, sizeof (bytes) - 1

static const Signature signatures[] = {
  { &pst_gzip_codec, MAGIC ("\x1f\x8b\x08") },
  { &pst_zstd_codec, MAGIC ("\x28\xb5\x2f\xfd") },
  { &pst_zstd_codec, MAGIC ("\x50\x2a\x4d\x18") }, /* pzstd starts with a frame to skip */
  { &pst_bzip2_codec, MAGIC ("BZh?1AY&SY") },
  { &pst_bzip2_codec, MAGIC ("BZh?\x17rE8P\x90") }, /* of nothing */
  { &pst_xz_codec, MAGIC ("\3757zXZ\0") },
  { &pst_lz4_codec, MAGIC ("\x04\x22\x4d\x18") },
  { &pst_snappy_codec, MAGIC ("\xff\x06\0\0sNaPpY") },
  { &pst_java_snappy_codec, MAGIC ("\x82SNAPPY\0") },
};

/* Undoes one compression. */
#define PST_TYPE_LAYER (pst_layer_get_type ())
G_DECLARE_FINAL_TYPE (PstLayer, pst_layer, PST, LAYER, GInputStream)

struct _PstLayer
{
  GInputStream parent;
  GBufferedInputStream *raw;
  guint64 bytes_read;
  gboolean recognised;
  gboolean is_named_snappy;
  const PstCodec *codec; /* NULL for plain bytes */
  gpointer member;       /* the codec's state; NULL between members */
};

G_DEFINE_FINAL_TYPE (PstLayer, pst_layer, G_TYPE_INPUT_STREAM)

struct PstDecompressor
{
  PstLayer *layers[MAX_LAYERS]; /* each reads the one before it */
  guint n_layers;
  PstDigester digester;
};

/* Whether they agree as far as both go. */
static gboolean
may_be (const Signature *signature, const char *bytes, gsize length)
{
  for (gsize i = 0; i < MIN (length, signature->length); i++)
    if (signature->magic[i] != '?' && signature->magic[i] != bytes[i])
      return FALSE;
  return TRUE;
}

const char *
pst_compression_recognise (const char *bytes, gsize length)
{
  for (gsize i = 0; i < G_N_ELEMENTS (signatures); i++)
    if (length >= signatures[i].length && may_be (&signatures[i], bytes, length))
      return signatures[i].codec->name;
  return NULL;
}

/* Waits for more bytes only while they could still spell a magic number: input may be typed. */
static gboolean
recognise_codec (PstLayer *self, GCancellable *cancellable, GError **error)
{
  gsize length = 0;
  const char *bytes = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (signatures) && !self->codec;)
    {
      gssize n_read = 0;

      bytes = g_buffered_input_stream_peek_buffer (self->raw, &length);
      if (may_be (&signatures[i], bytes, length))
        {
          if (length >= signatures[i].length)
            self->codec = signatures[i].codec;
          else if ((n_read = g_buffered_input_stream_fill (self->raw, -1, cancellable, error)) < 0)
            return FALSE;
        }
      i += n_read == 0;
    }
  /* Hadoop's framing has no magic number, but starts with a length of under 16 MiB. */
  if (self->is_named_snappy && length > 0 && bytes[0] == '\0')
    self->codec = &pst_hadoop_snappy_codec;
  self->recognised = TRUE;
  return TRUE;
}

/* Converts what is buffered. Returns 0 if that gave nothing yet. */
static gssize
convert (PstLayer *self, char *buffer, gsize size, GError **error)
{
  PstCodecFlow flow = { .out_length = size };
  const char *bytes = g_buffered_input_stream_peek_buffer (self->raw, &flow.in_length);
  PstCodecResult result = PST_CODEC_MORE;

  flow.in = bytes;
  flow.out = buffer;
  while (!self->member && self->codec->padded && flow.in_length > 0 && *flow.in == '\0')
    pst_codec_flow_advance (&flow, 1, 0);
  if (!self->member && flow.in_length > 0)
    self->member = self->codec->start ();
  if (self->member)
    result = self->codec->step (self->member, &flow);
  if (result == PST_CODEC_END)
    self->codec->finish (g_steal_pointer (&self->member));
  if (result == PST_CODEC_DAMAGED)
    {
      g_set_error (error, PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_FILE,
                   _ ("the %s data is damaged, or needs more than the limit of memory"),
                   self->codec->name);
      return -1;
    }
  self->bytes_read += (guint64) g_input_stream_skip (G_INPUT_STREAM (self->raw),
                                                     (gsize) (flow.in - bytes), NULL, NULL);
  return flow.out - buffer;
}

static gssize
read_compressed (PstLayer *self, char *buffer, gsize size, GCancellable *cancellable,
                 GError **error)
{
  for (;;)
    {
      guint64 before = self->bytes_read;
      gssize n_written = convert (self, buffer, size, error);

      if (n_written != 0)
        return n_written;
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return -1;
      if (self->bytes_read > before)
        continue;

      gssize n_read = g_buffered_input_stream_fill (self->raw, -1, cancellable, error);

      if (n_read == 0 && self->member)
        {
          g_set_error (error, PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_FILE,
                       _ ("the %s data is cut short"), self->codec->name);
          return -1;
        }
      if (n_read <= 0)
        return n_read;
    }
}

static gssize
read_layer (GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
            GError **error)
{
  PstLayer *self = PST_LAYER (stream);

  if (self->codec)
    return read_compressed (self, buffer, size, cancellable, error);

  /* Asking for more than is buffered would wait for it. */
  gsize buffered = g_buffered_input_stream_get_available (self->raw);
  gssize n_read =
      g_input_stream_read (G_INPUT_STREAM (self->raw), buffer,
                           buffered > 0 ? MIN (buffered, size) : size, cancellable, error);

  self->bytes_read += (guint64) MAX (n_read, 0);
  return n_read;
}

static void
pst_layer_finalize (GObject *object)
{
  PstLayer *self = PST_LAYER (object);

  g_object_unref (self->raw);
  if (self->member)
    self->codec->finish (self->member);
  G_OBJECT_CLASS (pst_layer_parent_class)->finalize (object);
}

static void
pst_layer_class_init (PstLayerClass *class)
{
  G_OBJECT_CLASS (class)->finalize = pst_layer_finalize;
  G_INPUT_STREAM_CLASS (class)->read_fn = read_layer;
}

static void
pst_layer_init (PstLayer *self)
{
}

static PstLayer *
add_layer (PstDecompressor *self, GInputStream *stream)
{
  PstLayer *layer = g_object_new (PST_TYPE_LAYER, NULL);

  layer->raw =
      G_BUFFERED_INPUT_STREAM (g_buffered_input_stream_new_sized (stream, RAW_BUFFER_SIZE));
  /* Closing an HTTP body would wait for all the rest of it. */
  g_filter_input_stream_set_close_base_stream (G_FILTER_INPUT_STREAM (layer->raw), FALSE);
  return self->layers[self->n_layers++] = layer;
}

PstDecompressor *
pst_decompressor_new (GInputStream *stream, const char *name)
{
  PstDecompressor *self = g_new0 (PstDecompressor, 1);

  add_layer (self, stream)->is_named_snappy =
      g_regex_match_simple ("\\.snappy$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
  return self;
}

void
pst_decompressor_free (PstDecompressor *self)
{
  while (self->n_layers > 0)
    g_object_unref (self->layers[--self->n_layers]);
  g_free (self);
}

guint64
pst_decompressor_get_bytes_read (const PstDecompressor *self)
{
  return self->layers[0]->bytes_read;
}

gssize
pst_decompressor_read (PstDecompressor *self, char *buffer, gsize size, GCancellable *cancellable,
                       GError **error)
{
  PstLayer *last = self->layers[self->n_layers - 1];

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return -1;
  while (!last->recognised)
    if (!recognise_codec (last, cancellable, error))
      return -1;
    else if (last->codec && self->n_layers < MAX_LAYERS)
      last = add_layer (self, G_INPUT_STREAM (last));

  gssize n_read = read_layer (G_INPUT_STREAM (last), buffer, size, cancellable, error);

  pst_digester_add (&self->digester, buffer, (gsize) MAX (n_read, 0));
  return n_read;
}

PstDigest
pst_decompressor_get_digest (const PstDecompressor *self)
{
  return pst_digester_get (&self->digester);
}
