/* SPDX-License-Identifier: MIT */
#include "connect/aws/s3-client.h"

#include <glib/gi18n.h>

#include "connect/aws/credentials.h"
#include "connect/error.h"
#include "connect/pause.h"
#include "connect/properties.h"
#include "connect/secrets.h"
#include "connect/xml-answer.h"

#define MAX_ATTEMPTS 6
#define MAX_ERROR_SIZE ((gsize) 1024 * 1024)

struct PstS3Client
{
  SoupSession *session;
  const PstSecrets *secrets;
  GUri *endpoint;
  char *host;
  const char *bucket;
  char *region;
  PstAddressing addressing;
  PstAwsCredentials *credentials;
  gboolean is_anonymous;
  gboolean has_answered;
};

static gboolean
is_amazon (const PstS3Client *client)
{
  return g_str_has_prefix (client->host, "s3") && g_str_has_suffix (client->host, ".amazonaws.com");
}

/* NULL stands for Amazon's own, in the client's region. */
static gboolean
set_endpoint (PstS3Client *client, const char *endpoint, GError **error)
{
  g_autofree char *address =
      !endpoint ? g_strdup_printf ("https://s3.%s.amazonaws.com", client->region)
                : g_strconcat (strstr (endpoint, "://") ? "" : "https://", endpoint, NULL);
  GUri *uri = pst_http_parse_uri (address, error);

  if (!uri)
    return FALSE;
  g_clear_pointer (&client->endpoint, g_uri_unref);
  g_free (client->host);
  client->endpoint = uri;
  client->host = pst_http_describe_host (uri);
  return TRUE;
}

/* NULL for Amazon's own. */
static const char *
find_endpoint (const PstS3Spec *spec)
{
  return pst_first_of (spec->endpoint,
                       pst_first_of (g_getenv ("AWS_ENDPOINT_URL_S3"),
                                     pst_first_of (g_getenv ("AWS_ENDPOINT_URL"), NULL)));
}

PstS3Client *
pst_s3_client_new (const PstS3Spec *given, const char *folder, PstSecrets *secrets,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr (PstS3Client) client = g_new0 (PstS3Client, 1);
  PstS3Spec spec = *given;
  const char **texts[] = { &spec.endpoint, &spec.bucket, &spec.ca_location };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    if (!pst_secrets_resolve (secrets, texts[i], cancellable, error))
      return NULL;
  if (spec.bucket && !pst_aws_is_plain_name (spec.bucket))
    {
      pst_source_fail (
          error, PST_SOURCE_ERROR_SETTINGS,
          _ ("“%s” is not a bucket’s name; give the name alone, with no s3:// or path"),
          spec.bucket);
      return NULL;
    }
  client->session = pst_http_session_new ();
  client->secrets = secrets;
  client->bucket = pst_first_of (spec.bucket, "");
  client->addressing = spec.bucket ? spec.addressing : PST_ADDRESSING_PATH;
  client->credentials = pst_aws_credentials_new (&spec.login, spec.region, client->session, secrets,
                                                 cancellable, error);
  if (!client->credentials)
    return NULL;
  client->region = g_strdup (pst_aws_credentials_get_region (client->credentials));
  if (!set_endpoint (client, find_endpoint (&spec), error)
      || !pst_http_session_trust (
          client->session,
          pst_first_of (spec.ca_location, pst_first_of (g_getenv ("AWS_CA_BUNDLE"), NULL)), folder,
          error))
    return NULL;

  g_autofree char *address = g_uri_to_string (client->endpoint);

  if (!strstr (client->host, ".amazonaws.com"))
    pst_aws_credentials_set_own_server (client->credentials, address);
  return g_steal_pointer (&client);
}

void
pst_s3_client_free (PstS3Client *client)
{
  g_clear_pointer (&client->credentials, pst_aws_credentials_free);
  g_clear_object (&client->session);
  g_clear_pointer (&client->endpoint, g_uri_unref);
  g_free (client->host);
  g_free (client->region);
  g_free (client);
}

const char *
pst_s3_client_get_bucket (const PstS3Client *client)
{
  return client->bucket;
}

GError *
pst_s3_client_explain_silence (const PstS3Client *client)
{
  return client->has_answered ? NULL
                              : g_error_new (PST_SOURCE_ERROR, PST_SOURCE_ERROR_UNREACHABLE,
                                             _ ("S3 at %s does not answer"), client->host);
}

char *
pst_s3_describe_contact (const PstS3Spec *spec, GPtrArray *secrets)
{
  const char *texts[] = { spec->endpoint, spec->bucket, spec->region, spec->ca_location };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    pst_text_list_references (texts[i], secrets);
  pst_aws_login_list_secrets (&spec->login, secrets);
  return g_strdup (pst_first_of (find_endpoint (spec), "s3.amazonaws.com"));
}

static GUri *
build_uri (const PstS3Client *client, const PstS3Request *request)
{
  GUri *base = client->endpoint;
  /* Amazon's certificate does not cover a bucket with a dot in its name. */
  gboolean in_host = client->addressing == PST_ADDRESSING_VIRTUAL_HOST
                     || (client->addressing == PST_ADDRESSING_AUTOMATIC && is_amazon (client)
                         && !strchr (client->bucket, '.'));
  g_autofree char *host =
      g_strconcat (in_host ? client->bucket : "", in_host ? "." : "", g_uri_get_host (base), NULL);
  g_autofree char *folder =
      g_build_path ("/", g_uri_get_path (base), in_host ? "" : client->bucket, NULL);
  g_autofree char *key = pst_aws_escape (request->key ? request->key : "", "/");
  g_autofree char *path =
      g_strconcat (folder, g_str_has_suffix (folder, "/") ? "" : "/", key, NULL);

  return g_uri_build (SOUP_HTTP_URI_FLAGS, g_uri_get_scheme (base), NULL, host,
                      g_uri_get_port (base), path, request->query, NULL);
}

static SoupMessage *
build_message (const PstS3Client *client, const PstS3Request *request, const PstAwsKeys *keys)
{
  g_autoptr (GUri) uri = build_uri (client, request);
  SoupMessage *message = soup_message_new_from_uri (SOUP_METHOD_GET, uri);
  SoupMessageHeaders *headers = soup_message_get_request_headers (message);

  if (request->etag && !strpbrk (request->etag, "\r\n"))
    soup_message_headers_replace (headers, "If-Match", request->etag);
  if (request->offset > 0 || request->end > 0)
    soup_message_headers_set_range (headers, (goffset) request->offset, (goffset) request->end - 1);
  if (keys->access_key_id)
    pst_aws_sign (&(PstAwsSigner){ keys, client->region, "s3" }, message, NULL);
  return message;
}

static void
explain_denial (const PstS3Client *client, const char *code, const char *place, GError **error)
{
  if (g_str_equal (code, "InvalidAccessKeyId"))
    pst_source_fail (error, PST_SOURCE_ERROR_REFUSED,
                     _ ("S3 at %s does not know the access key id"), client->host);
  else if (g_str_equal (code, "SignatureDoesNotMatch"))
    pst_source_fail (error, PST_SOURCE_ERROR_REFUSED,
                     _ ("S3 at %s says that the secret access key is wrong"), client->host);
  else if (g_str_equal (code, "RequestTimeTooSkewed"))
    pst_source_fail (error, PST_SOURCE_ERROR_REFUSED,
                     _ ("S3 at %s says that this computer’s clock is wrong"), client->host);
  else if (client->is_anonymous)
    pst_source_fail (error, PST_SOURCE_ERROR_REFUSED,
                     _ ("S3 at %s denies anonymous access to %s, and no keys were found"),
                     client->host, place);
  else
    pst_source_fail (error, PST_SOURCE_ERROR_REFUSED,
                     _ ("S3 at %s gives these keys no right to %s (%s)"), client->host, place,
                     code);
}

static gboolean
has_expired (const xmlNode *answer)
{
  g_autofree char *code = pst_xml_dup_text (answer, "Code");

  return g_strcmp0 (code, "ExpiredToken") == 0;
}

static void
explain_status (const PstS3Client *client, const PstS3Request *request, guint status,
                const xmlNode *answer, GError **error)
{
  g_autofree char *code = pst_xml_dup_text (answer, "Code");
  g_autofree char *message = pst_xml_dup_text (answer, "Message");
  g_autofree char *place =
      g_strdup_printf ("s3://%s/%s", client->bucket, request->key ? request->key : "");

  if (g_strcmp0 (code, "NoSuchBucket") == 0)
    pst_source_fail (error, PST_SOURCE_ERROR_NOT_FOUND, _ ("S3 at %s has no bucket “%s”"),
                     client->host, client->bucket);
  else if (g_strcmp0 (code, "NoSuchKey") == 0)
    pst_source_fail (error, PST_SOURCE_ERROR_NOT_FOUND, _ ("There is no object %s"), place);
  else if (status == SOUP_STATUS_PRECONDITION_FAILED)
    pst_source_fail (error, PST_SOURCE_ERROR_CHANGED, _ ("%s was replaced while it was being read"),
                     place);
  else if (has_expired (answer))
    pst_source_fail (error, PST_SOURCE_ERROR_REFUSED,
                     _ ("S3 at %s says that the session token has expired"), client->host);
  else if (status == SOUP_STATUS_FORBIDDEN)
    explain_denial (client, pst_first_of (code, "HTTP 403"), place, error);
  else
    pst_source_fail (error,
                     status >= 500 || status == 429 ? PST_SOURCE_ERROR_UNREACHABLE
                                                    : PST_SOURCE_ERROR_FAILED,
                     _ ("%s answered the request for %s with HTTP status %u: %s"), client->host,
                     place, status, pst_first_of (message, soup_status_get_phrase (status)));
}

/* Whether the answer names another region, to which the client has now moved. */
static gboolean
follow_region (PstS3Client *client, SoupMessage *message, const xmlNode *answer)
{
  g_autofree char *in_body = pst_xml_dup_text (answer, "Region");
  const char *region =
      pst_first_of (soup_message_headers_get_one (soup_message_get_response_headers (message),
                                                  "x-amz-bucket-region"),
                    in_body);

  if (!region || !pst_aws_is_plain_name (region) || g_str_equal (region, client->region))
    return FALSE;
  g_free (client->region);
  client->region = g_strdup (region);
  return !is_amazon (client) || set_endpoint (client, NULL, NULL);
}

static GInputStream *
try_once (PstS3Client *client, const PstS3Request *request, const PstAwsKeys *keys, gboolean *again,
          GCancellable *cancellable, GError **error)
{
  g_autoptr (SoupMessage) message = build_message (client, request, keys);
  g_autoptr (GInputStream) body =
      pst_http_send (client->session, message, client->secrets, cancellable, error);
  guint status = soup_message_get_status (message);

  /* A server that has never answered is more likely misspelt than busy. */
  *again = client->has_answered;
  if (!body)
    return NULL;
  client->has_answered = TRUE;
  client->is_anonymous = !keys->access_key_id;
  if (status == SOUP_STATUS_PARTIAL_CONTENT || (status == SOUP_STATUS_OK && request->offset == 0))
    return g_steal_pointer (&body);

  g_autoptr (GBytes) text = pst_http_read_body (body, MAX_ERROR_SIZE, cancellable, NULL);
  g_autoptr (xmlDoc) answer = text ? pst_xml_answer_parse (text) : NULL;

  explain_status (client, request, status, xmlDocGetRootElement (answer), error);
  *again = follow_region (client, message, xmlDocGetRootElement (answer))
           || (*error)->code == PST_SOURCE_ERROR_UNREACHABLE;
  /* Another program may have put new keys in the profile. */
  if (has_expired (xmlDocGetRootElement (answer)))
    {
      pst_aws_credentials_expire (client->credentials);
      *again = TRUE;
    }
  return NULL;
}

GInputStream *
pst_s3_client_get (PstS3Client *client, const PstS3Request *request, GCancellable *cancellable,
                   GError **error)
{
  for (guint attempt = 1;; attempt++)
    {
      g_autoptr (GError) failure = NULL;
      const PstAwsKeys *keys = pst_aws_credentials_get (client->credentials, cancellable, &failure);
      gboolean again = FALSE;
      GInputStream *body =
          keys ? try_once (client, request, keys, &again, cancellable, &failure) : NULL;

      if (body)
        return body;
      if (!again || attempt == MAX_ATTEMPTS)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return NULL;
        }
      if (!pst_back_off (attempt, cancellable, error))
        return NULL;
    }
}
