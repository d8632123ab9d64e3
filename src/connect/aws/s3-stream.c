/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "connect/aws/s3-private.h"
#include "connect/error.h"
#include "connect/pause.h"

#define MAX_BREAKS_IN_A_ROW 5

G_DECLARE_FINAL_TYPE (PstS3Stream, pst_s3_stream, PST, S3_STREAM, GInputStream)

struct _PstS3Stream
{
  GInputStream parent_instance;
  PstS3Client *client;
  PstS3Range rest;  /* it owns the texts */
  PstS3Piece piece; /* what is left of it; its body is NULL between two */
};

G_DEFINE_FINAL_TYPE (PstS3Stream, pst_s3_stream, G_TYPE_INPUT_STREAM)

/* Passes over what the piece has before the next byte wanted. 0 if the body breaks or is short. */
static gsize
read_piece (PstS3Stream *self, void *buffer, gsize size, GCancellable *cancellable)
{
  PstS3Piece *piece = &self->piece;

  for (;;)
    {
      gboolean is_early = piece->start < self->rest.offset;
      guint64 end = is_early ? self->rest.offset : MIN (piece->end, self->rest.end);
      gssize n_read = g_input_stream_read (piece->body, buffer, MIN (size, end - piece->start),
                                           cancellable, NULL);

      if (n_read <= 0)
        return 0;
      piece->start += (guint64) n_read;
      if (!is_early)
        return (gsize) n_read;
    }
}

/* A body with no length shows only now whether it is the one that was listed. */
static gboolean
end_piece (PstS3Stream *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GInputStream) body = g_steal_pointer (&self->piece.body);
  char byte;

  return g_input_stream_read (body, &byte, 1, cancellable, NULL) <= 0
         || pst_source_fail (error, PST_SOURCE_ERROR_UNREADABLE,
                             _ ("it is listed with %llu bytes, and the server sends more"),
                             (unsigned long long) self->rest.size);
}

static gssize
pst_s3_stream_read (GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
                    GError **error)
{
  PstS3Stream *self = PST_S3_STREAM (stream);

  for (guint attempt = 1; self->rest.offset < self->rest.end; attempt++)
    {
      if (!self->piece.body
          && !pst_s3_client_get_piece (self->client, &self->rest, &self->piece, cancellable, error))
        return -1;

      gsize n_read = read_piece (self, buffer, size, cancellable);

      if (self->piece.start == self->piece.end && !end_piece (self, cancellable, error))
        return -1;
      self->rest.offset += n_read;
      if (n_read > 0)
        return (gssize) n_read;
      g_clear_object (&self->piece.body);
      if (attempt == MAX_BREAKS_IN_A_ROW)
        pst_source_fail (error, PST_SOURCE_ERROR_UNREACHABLE,
                         _ ("the connection keeps breaking at byte %llu"),
                         (unsigned long long) self->rest.offset);
      if (attempt == MAX_BREAKS_IN_A_ROW || !pst_back_off (attempt, cancellable, error))
        return -1;
    }
  return 0;
}

static void
pst_s3_stream_finalize (GObject *object)
{
  PstS3Stream *self = PST_S3_STREAM (object);

  g_clear_object (&self->piece.body);
  g_free ((char *) self->rest.key);
  g_free ((char *) self->rest.etag);
  G_OBJECT_CLASS (pst_s3_stream_parent_class)->finalize (object);
}

static void
pst_s3_stream_class_init (PstS3StreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pst_s3_stream_finalize;
  G_INPUT_STREAM_CLASS (klass)->read_fn = pst_s3_stream_read;
}

static void
pst_s3_stream_init (PstS3Stream *self)
{
}

GInputStream *
pst_s3_stream_new (PstS3Client *client, const PstS3Range *range, GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (PstS3Stream) self = g_object_new (pst_s3_stream_get_type (), NULL);

  self->client = client;
  self->rest = *range;
  self->rest.key = g_strdup (range->key);
  self->rest.etag = g_strdup (range->etag);
  return pst_s3_client_get_piece (client, range, &self->piece, cancellable, error)
             ? G_INPUT_STREAM (g_steal_pointer (&self))
             : NULL;
}
