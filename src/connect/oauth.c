/* SPDX-License-Identifier: MIT */
#include "connect/oauth.h"

#include <glib/gi18n.h>

#include "connect/error.h"
#include "connect/json.h"
#include "connect/secrets.h"
#include "value/bounds.h"

#define UNSAID_SECONDS 300
#define MAX_SECONDS 86400
#define RENEWAL_PERCENT 75

void
pst_token_set (PstToken *token, char *text, gint64 expiry)
{
  gint64 now = g_get_real_time ();

  g_free (token->text);
  *token = (PstToken){ text, expiry, now + (expiry - now) / 100 * RENEWAL_PERCENT };
}

/* Some servers give the number as text. */
static gint64
read_lifetime (JsonObject *answer)
{
  gint64 seconds = pst_json_get_integer (
      answer, "expires_in", g_ascii_strtoll (pst_json_show_text (answer, "expires_in"), NULL, 10));

  return (seconds > 0 ? MIN (seconds, MAX_SECONDS) : UNSAID_SECONDS) * G_TIME_SPAN_SECOND;
}

gboolean
pst_oauth_fetch (const PstOauthClient *client, SoupSession *session, PstSecrets *secrets,
                 PstToken *token, GCancellable *cancellable, GError **error)
{
  g_autoptr (GUri) uri = pst_http_parse_uri (client->url, error);

  if (!uri)
    return FALSE;

  g_autoptr (SoupMessage) message = soup_message_new_from_uri (SOUP_METHOD_POST, uri);
  g_autofree char *host = pst_http_describe_host (uri);
  g_autofree char *login =
      pst_http_dup_basic_authorization (client->client_id, client->client_secret);
  g_autofree char *form = soup_form_encode ("grant_type", "client_credentials",
                                            client->scope ? "scope" : NULL, client->scope, NULL);
  gint64 asked = g_get_real_time ();

  pst_secrets_hide (secrets, client->client_secret);
  pst_http_set_header (message, "Authorization", login, NULL);
  pst_http_set_header (message, "Accept", "application/json", NULL);
  pst_http_set_form (message, form);

  g_autoptr (GBytes) text = pst_http_fetch (session, message, secrets, PST_MIB, cancellable, error);
  g_autoptr (JsonObject) answer = pst_json_read_answer (text);
  guint status = soup_message_get_status (message);

  if (!text)
    return FALSE;
  if (status != SOUP_STATUS_OK || !*pst_json_show_text (answer, "access_token"))
    return pst_source_fail (
        error,
        pst_http_classify (status) == PST_SOURCE_ERROR_UNREACHABLE ? PST_SOURCE_ERROR_UNREACHABLE
                                                                   : PST_SOURCE_ERROR_REFUSED,
        _ ("The login failed: %s gave the client “%s” no token (HTTP status %u) %s %s"), host,
        client->client_id, status, pst_json_show_text (answer, "error"),
        pst_json_show_text (answer, "error_description"));
  pst_token_set (token, g_strdup (pst_json_get_text (answer, "access_token")),
                 asked + read_lifetime (answer));
  return TRUE;
}
