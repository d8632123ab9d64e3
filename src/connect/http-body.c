/* SPDX-License-Identifier: MIT */
#include "connect/http-body.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (PstHttpBody, pst_http_body, PST, HTTP_BODY, GInputStream)

struct _PstHttpBody
{
  GInputStream parent_instance;
  GInputStream *stream;
  GCancellable *cancelled; /* always */
  gboolean is_chunked;
  gint64 length; /* or -1 */
  gint64 n_read;
  gboolean has_ended;
  GError *failure;
};

G_DEFINE_FINAL_TYPE (PstHttpBody, pst_http_body, G_TYPE_INPUT_STREAM)

/* Before 3.6.5, libsoup reports a connection that closes between two chunks as the end. Only after
 * the real last chunk does it answer a read without going to the socket, where a cancelled one
 * fails. */
static gboolean
is_whole (PstHttpBody *self)
{
  g_autoptr (GError) failure = NULL;
  char line[128];

  if (self->is_chunked && G_IS_FILTER_INPUT_STREAM (self->stream))
    g_input_stream_read (
        g_filter_input_stream_get_base_stream (G_FILTER_INPUT_STREAM (self->stream)), line,
        sizeof line, self->cancelled, &failure);
  return self->n_read >= self->length
         && !g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static gssize
pst_http_body_read (GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
                    GError **error)
{
  PstHttpBody *self = PST_HTTP_BODY (stream);
  gssize n_read = 0;

  if (!self->has_ended && !self->failure)
    {
      n_read = g_input_stream_read (self->stream, buffer, size, cancellable, &self->failure);
      self->has_ended = n_read == 0 && is_whole (self);
      if (n_read == 0 && !self->has_ended)
        g_set_error (&self->failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT,
                     _ ("the connection was closed after %lld bytes"), (long long) self->n_read);
    }
  if (self->failure)
    {
      g_propagate_error (error, g_error_copy (self->failure));
      return -1;
    }
  self->n_read += n_read;
  return n_read;
}

static gboolean
pst_http_body_close (GInputStream *stream, GCancellable *cancellable, GError **error)
{
  PstHttpBody *self = PST_HTTP_BODY (stream);

  g_input_stream_close (self->stream, self->has_ended ? NULL : self->cancelled, NULL);
  return TRUE;
}

static void
pst_http_body_finalize (GObject *object)
{
  PstHttpBody *self = PST_HTTP_BODY (object);

  g_object_unref (self->stream);
  g_object_unref (self->cancelled);
  g_clear_error (&self->failure);
  G_OBJECT_CLASS (pst_http_body_parent_class)->finalize (object);
}

static void
pst_http_body_class_init (PstHttpBodyClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pst_http_body_finalize;
  G_INPUT_STREAM_CLASS (klass)->read_fn = pst_http_body_read;
  G_INPUT_STREAM_CLASS (klass)->close_fn = pst_http_body_close;
}

static void
pst_http_body_init (PstHttpBody *self)
{
  self->cancelled = g_cancellable_new ();
  g_cancellable_cancel (self->cancelled);
}

gint64
pst_http_get_length (SoupMessage *message)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (message);

  return soup_message_headers_get_encoding (headers) == SOUP_ENCODING_CONTENT_LENGTH
             ? soup_message_headers_get_content_length (headers)
             : -1;
}

GInputStream *
pst_http_body_new (SoupMessage *message, GInputStream *stream)
{
  g_autoptr (PstHttpBody) self = g_object_new (pst_http_body_get_type (), NULL);

  self->stream = stream;
  self->length = pst_http_get_length (message);
  self->is_chunked = soup_message_headers_get_encoding (soup_message_get_response_headers (message))
                     == SOUP_ENCODING_CHUNKED;
  /* libsoup reads the lines after the last chunk into the caller's buffer, which must hold them. */
  return g_buffered_input_stream_new (G_INPUT_STREAM (self));
}
