/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "connect/aws/s3-client.h"
#include "connect/error.h"
#include "connect/pause.h"

#define MAX_BREAKS_IN_A_ROW 5

G_DECLARE_FINAL_TYPE (PstS3Stream, pst_s3_stream, PST, S3_STREAM, GInputStream)

struct _PstS3Stream
{
  GInputStream parent_instance;
  PstS3Client *client;
  char *key;
  char *etag;
  guint64 size;
  guint64 end;
  guint64 offset;
  GInputStream *body; /* NULL after a break */
};

G_DEFINE_FINAL_TYPE (PstS3Stream, pst_s3_stream, G_TYPE_INPUT_STREAM)

static void
drop_body (PstS3Stream *self)
{
  if (self->body && self->offset < self->end)
    pst_http_drop_body (self->body);
  g_clear_object (&self->body);
}

static gboolean
request_rest (PstS3Stream *self, GCancellable *cancellable, GError **error)
{
  PstS3Request request = { .key = self->key,
                           .etag = self->etag,
                           .offset = self->offset,
                           .end = self->end < self->size ? self->end : 0 };

  self->body = pst_s3_client_get (self->client, &request, cancellable, error);
  return self->body != NULL;
}

static gssize
pst_s3_stream_read (GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
                    GError **error)
{
  PstS3Stream *self = PST_S3_STREAM (stream);

  for (guint attempt = 1; self->offset < self->end; attempt++)
    {
      if (!self->body && !request_rest (self, cancellable, error))
        return -1;

      gssize n_read = g_input_stream_read (self->body, buffer, size, cancellable, NULL);

      if (n_read > 0)
        {
          self->offset += (guint64) n_read;
          return n_read;
        }
      drop_body (self);
      if (attempt == MAX_BREAKS_IN_A_ROW)
        pst_source_fail (error, PST_SOURCE_ERROR_UNREACHABLE,
                         _ ("the connection keeps breaking at byte %llu"),
                         (unsigned long long) self->offset);
      if (attempt == MAX_BREAKS_IN_A_ROW || !pst_back_off (attempt, cancellable, error))
        return -1;
    }
  return 0;
}

static void
pst_s3_stream_finalize (GObject *object)
{
  PstS3Stream *self = PST_S3_STREAM (object);

  drop_body (self);
  g_free (self->key);
  g_free (self->etag);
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
pst_s3_stream_new (PstS3Client *client, const PstS3Request *range, guint64 size,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr (PstS3Stream) self = g_object_new (pst_s3_stream_get_type (), NULL);

  self->client = client;
  self->key = g_strdup (range->key);
  self->etag = g_strdup (range->etag);
  self->offset = range->offset;
  self->end = range->end;
  self->size = size;
  return request_rest (self, cancellable, error) ? G_INPUT_STREAM (g_steal_pointer (&self)) : NULL;
}
