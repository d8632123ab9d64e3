/* SPDX-License-Identifier: MIT */
/* What every request goes through: the token, the limit on its size, and its JSON. */

#include "deploy/host/host-private.h"

#include <glib/gi18n.h>

#define HEALTH_PATH "/healthz"

void
pst_respond (SoupServerMessage *message, guint status, JsonObject *body)
{
  g_autoptr (JsonObject) taken = body;
  g_autofree char *json = pst_json_write (taken);
  char *line = g_strconcat (json, "\n", NULL);

  soup_server_message_set_status (message, status, NULL);
  soup_server_message_set_response (message, "application/json", SOUP_MEMORY_TAKE, line,
                                    strlen (line));
}

void
pst_respond_error (SoupServerMessage *message, guint status, const char *problem)
{
  pst_respond (message, status, pst_json_new ("error", problem, NULL));
}

/* Their digests are compared, so that the time taken tells nothing of the token. */
static gboolean
bears_token (const PstHost *host, SoupServerMessage *message)
{
  const char *given = soup_message_headers_get_one (
      soup_server_message_get_request_headers (message), "Authorization");
  gboolean is_bearer = given && g_ascii_strncasecmp (given, "Bearer ", strlen ("Bearer ")) == 0;
  g_autofree char *theirs = g_compute_checksum_for_string (
      G_CHECKSUM_SHA256, is_bearer ? given + strlen ("Bearer ") : "", -1);
  g_autofree char *ours = g_compute_checksum_for_string (G_CHECKSUM_SHA256, host->token, -1);

  return g_str_equal (theirs, ours);
}

static void
refuse_size (SoupServerMessage *message)
{
  g_autofree char *problem =
      g_strdup_printf (_ ("The request exceeds the limit of %zu MiB"), PST_MAX_REQUEST_SIZE >> 20);

  pst_respond_error (message, SOUP_STATUS_REQUEST_ENTITY_TOO_LARGE, problem);
}

/* libsoup reads the whole body before it answers, so one that never ends is cut off. */
static void
chunk_cb (SoupServerMessage *message, GBytes *chunk, gsize *n_received)
{
  *n_received += g_bytes_get_size (chunk);
  if (*n_received <= PST_MAX_REQUEST_SIZE)
    return;
  soup_message_body_set_accumulate (soup_server_message_get_request_body (message), FALSE);
  soup_message_body_truncate (soup_server_message_get_request_body (message));
  if (soup_server_message_get_status (message) == SOUP_STATUS_NONE)
    refuse_size (message);
  if (*n_received > 2 * PST_MAX_REQUEST_SIZE)
    pst_listener_cut_off (message);
}

static void
free_count (gpointer count, GClosure *closure)
{
  g_free (count);
}

static void
headers_cb (SoupServer *server, SoupServerMessage *message, const char *path, GHashTable *query,
            gpointer data)
{
  SoupMessageHeaders *headers = soup_server_message_get_request_headers (message);
  gboolean is_trusted = bears_token (data, message);

  g_signal_connect_data (message, "got-chunk", G_CALLBACK (chunk_cb), g_new0 (gsize, 1), free_count,
                         0);
  if (g_str_equal (path, HEALTH_PATH))
    pst_respond (message, SOUP_STATUS_OK, pst_json_new ("status", "ok", NULL));
  else if (!is_trusted)
    {
      soup_message_headers_replace (soup_server_message_get_response_headers (message),
                                    "WWW-Authenticate", "Bearer");
      pst_respond_error (message, SOUP_STATUS_UNAUTHORIZED, _ ("The token is missing or wrong"));
    }
  else if ((gsize) soup_message_headers_get_content_length (headers) > PST_MAX_REQUEST_SIZE)
    refuse_size (message);
  else
    return;
  soup_message_body_set_accumulate (soup_server_message_get_request_body (message), FALSE);
}

static void
request_cb (SoupServer *server, SoupServerMessage *message, const char *path, GHashTable *query,
            gpointer data)
{
  PstHost *host = data;
  const SoupMessageBody *text = soup_server_message_get_request_body (message);
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) body =
      text->length > 0 ? pst_json_read (text->data, (gsize) text->length, &error) : NULL;

  host->last_request = g_get_monotonic_time ();
  if (error)
    pst_respond_error (message, SOUP_STATUS_BAD_REQUEST, error->message);
  else if (host->is_closing)
    pst_respond_error (message, SOUP_STATUS_SERVICE_UNAVAILABLE, _ ("The runner host is closing"));
  else
    pst_host_route (host, message, path, body);
}

void
pst_host_add_api (PstHost *host)
{
  soup_server_add_early_handler (host->server, NULL, headers_cb, host, NULL);
  soup_server_add_handler (host->server, NULL, request_cb, host, NULL);
}
