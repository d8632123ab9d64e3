/* SPDX-License-Identifier: MIT */
/* Checks that a successful answer holds the bytes that were asked for. Stores that only resemble
 * S3, and proxies, pass over If-Match and Range, or change the body. */

#include <glib/gi18n.h>

#include "connect/aws/s3-private.h"
#include "connect/http-body.h"

#define MAX_ERROR_SIZE 4096

static char *
dup_bare_etag (const char *etag)
{
  etag += g_str_has_prefix (etag, "W/") ? 2 : 0;
  etag += *etag == '"';
  return g_strndup (etag, strcspn (etag, "\""));
}

static gboolean
is_other_version (SoupMessageHeaders *headers, const char *listed)
{
  const char *given = soup_message_headers_get_one (headers, "ETag");
  g_autofree char *bare_given = dup_bare_etag (given ? given : "");
  g_autofree char *bare_listed = dup_bare_etag (listed);

  return *bare_given && *bare_listed && !g_str_equal (bare_given, bare_listed);
}

gboolean
pst_s3_piece_locate (PstS3Piece *piece, SoupMessage *message, const PstS3Range *range,
                     const char *place, GError **error)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (message);
  const char *content_range = soup_message_headers_get_one (headers, "Content-Range");
  gint64 length = pst_http_get_length (message);
  goffset first = 0, last = (goffset) range->size - 1, size = length;

  if (is_other_version (headers, range->etag))
    return pst_source_fail (error, PST_SOURCE_ERROR_CHANGED,
                            _ ("%s was replaced while it was being read"), place);
  if ((content_range || soup_message_get_status (message) == SOUP_STATUS_PARTIAL_CONTENT)
      && (!soup_message_headers_get_content_range (headers, &first, &last, &size)
          || (guint64) first > range->offset || (guint64) last < range->offset
          || (size < 0 && (guint64) last >= range->size)
          || (length >= 0 && length != last - first + 1)))
    return pst_source_fail (error, PST_SOURCE_ERROR_UNREACHABLE,
                            _ ("The server was asked for %s from byte %llu, and sent another part "
                               "of it (Content-Range: %.60s)"),
                            place, (unsigned long long) range->offset,
                            content_range ? content_range : "-");
  if (size >= 0 && (guint64) size != range->size)
    return pst_source_fail (error, PST_SOURCE_ERROR_UNREADABLE,
                            _ ("%s is listed with %llu bytes, but the server’s answer has %lld"),
                            place, (unsigned long long) range->size, (long long) size);
  piece->start = (guint64) first;
  piece->end = (guint64) last + 1;
  return TRUE;
}

xmlDoc *
pst_s3_piece_find_error (PstS3Piece *piece, SoupMessage *message, const PstS3Range *range,
                         GCancellable *cancellable)
{
  gboolean has_etag =
      soup_message_headers_get_one (soup_message_get_response_headers (message), "ETag") != NULL;
  guint64 wanted = soup_message_get_status (message) == SOUP_STATUS_OK ? range->size
                                                                       : range->end - range->offset;

  if (has_etag && pst_http_get_length (message) == (gint64) wanted)
    return NULL;

  g_autoptr (GInputStream) unbuffered = piece->body;
  GBufferedInputStream *buffered = G_BUFFERED_INPUT_STREAM (
      piece->body = g_buffered_input_stream_new_sized (unbuffered, MAX_ERROR_SIZE));
  gsize size;

  while (g_buffered_input_stream_get_available (buffered) < MAX_ERROR_SIZE
         && g_buffered_input_stream_fill (buffered, -1, cancellable, NULL) > 0)
    ;

  const char *start = g_buffered_input_stream_peek_buffer (buffered, &size);
  g_autoptr (GBytes) text = g_bytes_new_static (start, size);
  g_autoptr (xmlDoc) answer = pst_xml_answer_parse (text);
  g_autofree char *code = pst_xml_dup_text (xmlDocGetRootElement (answer), "Code");

  /* An object may itself be such a document. */
  return code && pst_xml_is (xmlDocGetRootElement (answer), "Error") && size != wanted
             ? g_steal_pointer (&answer)
             : NULL;
}
