/* SPDX-License-Identifier: MIT */
#include "format/decompressor.h"

#include <glib/gi18n.h>

#include "format/format.h"

#define RAW_BUFFER_SIZE ((gsize) 64 * 1024)

typedef struct
{
  const char *name;
  const char *magic;
  GConverter *(*new_converter) (void);
} Codec;

static GConverter *
new_gzip_converter (void)
{
  return G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));
}

static const Codec codecs[] = {
  { "gzip", "\x1f\x8b", new_gzip_converter },
};

struct PstDecompressor
{
  GBufferedInputStream *raw;
  guint64 bytes_read;
  gboolean recognised;
  const Codec *codec; /* NULL for plain bytes */
  GConverter *converter;
  gboolean inside_member;
};

PstDecompressor *
pst_decompressor_new (GInputStream *stream)
{
  PstDecompressor *self = g_new0 (PstDecompressor, 1);

  self->raw = G_BUFFERED_INPUT_STREAM (g_buffered_input_stream_new_sized (stream, RAW_BUFFER_SIZE));
  /* Closing an HTTP body would wait for all the rest of it. */
  g_filter_input_stream_set_close_base_stream (G_FILTER_INPUT_STREAM (self->raw), FALSE);
  return self;
}

void
pst_decompressor_free (PstDecompressor *self)
{
  g_object_unref (self->raw);
  g_clear_object (&self->converter);
  g_free (self);
}

guint64
pst_decompressor_get_bytes_read (const PstDecompressor *self)
{
  return self->bytes_read;
}

/* Waits for more bytes only while they could still spell a magic number: input may be typed. */
static gboolean
recognise_codec (PstDecompressor *self, GCancellable *cancellable, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (codecs) && !self->codec;)
    {
      gsize length;
      const char *bytes = g_buffered_input_stream_peek_buffer (self->raw, &length);
      gsize magic_length = strlen (codecs[i].magic);
      gssize n_read = 0;

      if (memcmp (bytes, codecs[i].magic, MIN (length, magic_length)) == 0)
        {
          if (length >= magic_length)
            self->codec = &codecs[i];
          else if ((n_read = g_buffered_input_stream_fill (self->raw, -1, cancellable, error)) < 0)
            return FALSE;
        }
      i += n_read == 0;
    }
  self->converter = self->codec ? self->codec->new_converter () : NULL;
  self->recognised = TRUE;
  return TRUE;
}

/* Converts what is buffered. Returns 0 if that gave nothing yet. */
static gssize
convert (PstDecompressor *self, char *buffer, gsize size, GError **error)
{
  g_autoptr (GError) problem = NULL;
  gsize length;
  const char *bytes = g_buffered_input_stream_peek_buffer (self->raw, &length);
  gsize n_taken = 0;
  gsize n_written = 0;

  /* Some archivers pad a file with zeroes. */
  while (!self->inside_member && n_taken < length && bytes[n_taken] == '\0')
    n_taken++;

  if (n_taken == 0 && (length > 0 || self->inside_member))
    {
      GConverterResult result =
          g_converter_convert (self->converter, bytes, length, buffer, size, G_CONVERTER_NO_FLAGS,
                               &n_taken, &n_written, &problem);

      self->inside_member = result != G_CONVERTER_FINISHED;
      if (!self->inside_member)
        g_converter_reset (self->converter);
    }

  if (problem && !g_error_matches (problem, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    {
      g_set_error (error, PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_FILE,
                   _ ("the %s data is damaged: %s"), self->codec->name, problem->message);
      return -1;
    }
  self->bytes_read +=
      (guint64) g_input_stream_skip (G_INPUT_STREAM (self->raw), n_taken, NULL, NULL);
  return (gssize) n_written;
}

static gssize
read_compressed (PstDecompressor *self, char *buffer, gsize size, GCancellable *cancellable,
                 GError **error)
{
  for (;;)
    {
      guint64 before = self->bytes_read;
      gssize n_written = convert (self, buffer, size, error);

      if (n_written != 0)
        return n_written;
      if (self->bytes_read > before)
        continue;

      gssize n_read = g_buffered_input_stream_fill (self->raw, -1, cancellable, error);

      if (n_read == 0 && self->inside_member)
        {
          g_set_error (error, PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_FILE,
                       _ ("the %s data is cut short"), self->codec->name);
          return -1;
        }
      if (n_read <= 0)
        return n_read;
    }
}

gssize
pst_decompressor_read (PstDecompressor *self, char *buffer, gsize size, GCancellable *cancellable,
                       GError **error)
{
  if (g_cancellable_set_error_if_cancelled (cancellable, error)
      || (!self->recognised && !recognise_codec (self, cancellable, error)))
    return -1;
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
