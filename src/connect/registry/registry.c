/* SPDX-License-Identifier: MIT */
#include "connect/registry/registry.h"

#include <glib/gi18n.h>

#include "connect/error.h"
#include "connect/kafka-properties.h"
#include "connect/oauth.h"
#include "connect/pause.h"
#include "connect/permits.h"
#include "connect/properties.h"
#include "connect/secrets.h"
#include "value/bounds.h"

#define MAX_ROUNDS 3
/* The registry's own codes for a missing subject, version and schema. */
#define FIRST_MISSING_CODE 40401
#define LAST_MISSING_CODE 40403

struct PstRegistry
{
  PstRegistrySpec spec;
  PstSecrets *secrets;
  SoupSession *session;
  GPtrArray *addresses; /* of GUri */
  guint current;
  char *host;
  gboolean has_answered;

  const char *user_info; /* these are resolved, or NULL */
  const char *bearer;
  const char *cluster;
  const char *pool;
  PstOauthClient oauth;
  PstToken token;
  GTlsCertificate *certificate;
};

/* Java's client takes each name with or without the prefix. Among a cluster's properties, those of
 * TLS without it are the cluster's. */
const char *
pst_registry_spec_get (const PstRegistrySpec *spec, const char *name)
{
  g_autofree char *prefixed = g_strconcat ("schema.registry.", name, NULL);
  const PstProperty *property =
      pst_properties_find (spec->properties, spec->n_properties, prefixed);

  if (!property
      && (pst_kafka_property_is_registry (name)
          || !pst_properties_find (spec->properties, spec->n_properties, PST_REGISTRY_PROPERTY)))
    property = pst_properties_find (spec->properties, spec->n_properties, name);
  return property && *property->value ? property->value : NULL;
}

static gboolean
resolve (PstRegistry *self, const char *name, const char **text, GCancellable *cancellable,
         GError **error)
{
  *text = pst_registry_spec_get (&self->spec, name);
  if (!pst_secrets_resolve (self->secrets, text, cancellable, error))
    return FALSE;
  if (pst_kafka_property_is_secret (name))
    pst_secrets_hide (self->secrets, *text);
  return TRUE;
}

static gboolean
read_login (PstRegistry *self, GCancellable *cancellable, GError **error)
{
  const struct
  {
    const char *name;
    const char **text;
  } wanted[] = {
    { "basic.auth.user.info", &self->user_info },
    { "bearer.auth.token", &self->bearer },
    { "bearer.auth.issuer.endpoint.url", &self->oauth.url },
    { "bearer.auth.client.id", &self->oauth.client_id },
    { "bearer.auth.client.secret", &self->oauth.client_secret },
    { "bearer.auth.scope", &self->oauth.scope },
    { "bearer.auth.logical.cluster", &self->cluster },
    { "bearer.auth.identity.pool.id", &self->pool },
  };

  for (guint i = 0; i < G_N_ELEMENTS (wanted); i++)
    if (!resolve (self, wanted[i].name, wanted[i].text, cancellable, error))
      return FALSE;
  for (const char *const *name = (const char *[]){ "basic.auth.credentials.source",
                                                   "bearer.auth.credentials.source", NULL };
       *name; name++)
    if (pst_registry_spec_get (&self->spec, *name)
        && !g_strv_contains (
            (const char *[]){ "URL", "USER_INFO", "STATIC_TOKEN", "OAUTHBEARER", NULL },
            pst_registry_spec_get (&self->spec, *name)))
      return pst_source_fail (
          error, PST_SOURCE_ERROR_SETTINGS,
          _ ("“%s” is refused: it must be URL, USER_INFO, STATIC_TOKEN or OAUTHBEARER"), *name);
  return !self->oauth.url || (self->oauth.client_id && self->oauth.client_secret)
         || pst_source_fail (
             error, PST_SOURCE_ERROR_SETTINGS,
             _ ("The registry’s login needs bearer.auth.client.id and bearer.auth.client.secret"));
}

static gboolean
read_tls (PstRegistry *self, const char *folder, GCancellable *cancellable, GError **error)
{
  const char *authority, *own;
  g_autoptr (GError) failure = NULL;

  if (!resolve (self,
                pst_registry_spec_get (&self->spec, "ssl.ca.location") ? "ssl.ca.location"
                                                                       : "ssl.truststore.location",
                &authority, cancellable, error)
      || !resolve (self, "ssl.keystore.location", &own, cancellable, error)
      || !pst_http_session_trust (self->session, authority, folder, error))
    return FALSE;

  g_autofree char *path = own ? g_canonicalize_filename (own, folder) : NULL;

  return !path
         || (pst_permit_path (path, NULL, error)
             && ((self->certificate = g_tls_certificate_new_from_file (path, &failure))
                 || pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                                     _ ("%s must hold a certificate and its key in PEM: %s"), path,
                                     failure->message)));
}

static gboolean
read_addresses (PstRegistry *self, GCancellable *cancellable, GError **error)
{
  if (!pst_secrets_resolve (self->secrets, &self->spec.url, cancellable, error))
    return FALSE;

  g_auto (GStrv) list = g_strsplit (*self->spec.url ? self->spec.url : " ", ",", -1);

  for (char **address = list; *address; address++)
    {
      GUri *uri = pst_http_parse_uri (g_strstrip (*address), error);

      if (!uri)
        return FALSE;
      pst_secrets_hide (self->secrets, g_uri_get_password (uri));
      g_ptr_array_add (self->addresses, uri);
    }
  self->host = pst_http_describe_host (self->addresses->pdata[0]);
  return TRUE;
}

PstRegistry *
pst_registry_new (const PstRegistrySpec *spec, const char *folder, GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (PstRegistry) self = g_new0 (PstRegistry, 1);
  GError *failure = NULL;

  self->spec = *spec;
  self->secrets = pst_secrets_new ();
  self->session = pst_http_session_new ();
  self->addresses = g_ptr_array_new_with_free_func ((GDestroyNotify) g_uri_unref);
  if (read_addresses (self, cancellable, &failure) && read_login (self, cancellable, &failure)
      && read_tls (self, folder, cancellable, &failure))
    return g_steal_pointer (&self);
  pst_secrets_redact (self->secrets, failure);
  g_propagate_error (error, failure);
  return NULL;
}

void
pst_registry_free (PstRegistry *self)
{
  g_clear_object (&self->certificate);
  g_object_unref (self->session);
  g_ptr_array_unref (self->addresses);
  pst_secrets_free (self->secrets);
  g_free (self->token.text);
  g_free (self->host);
  g_free (self);
}

const char *
pst_registry_get_host (const PstRegistry *self)
{
  return self->host;
}

static char *
dup_authorization (const PstRegistry *self, GUri *base)
{
  g_auto (GStrv) halves = g_strsplit (self->user_info ? self->user_info : "", ":", 2);

  if (self->token.text || self->bearer)
    return g_strconcat ("Bearer ", self->token.text ? self->token.text : self->bearer, NULL);
  if (halves[0])
    return pst_http_dup_basic_authorization (halves[0], halves[1] ? halves[1] : "");
  if (!g_uri_get_user (base))
    return NULL;

  g_autofree char *user = g_uri_unescape_string (g_uri_get_user (base), NULL);
  g_autofree char *password = g_uri_unescape_string (g_uri_get_password (base), NULL);

  return pst_http_dup_basic_authorization (user ? user : "", password ? password : "");
}

static SoupMessage *
build_message (PstRegistry *self, const char *path, GError **error)
{
  GUri *base = self->addresses->pdata[self->current];
  g_autofree char *root =
      g_uri_to_string_partial (base, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY | G_URI_HIDE_FRAGMENT);
  g_autofree char *address =
      g_strconcat (root, g_str_has_suffix (root, "/") ? "" : "/", path, NULL);
  g_autofree char *authorization = dup_authorization (self, base);
  g_autoptr (SoupMessage) message = soup_message_new (SOUP_METHOD_GET, address);

  g_free (self->host);
  self->host = pst_http_describe_host (base);
  if (self->certificate)
    soup_message_set_tls_client_certificate (message, self->certificate);
  return pst_http_set_header (message, "Authorization", authorization, error)
                 && pst_http_set_header (message, "Accept",
                                         "application/vnd.schemaregistry.v1+json, application/json",
                                         error)
                 && pst_http_set_header (message, "target-sr-cluster", self->cluster, error)
                 && pst_http_set_header (message, "Confluent-Identity-Pool-Id", self->pool, error)
             ? g_steal_pointer (&message)
             : NULL;
}

/* A 404 from any other server must not pass for the word that a schema is missing. */
static void
explain_status (const PstRegistry *self, const char *path, guint status, JsonObject *answer,
                GError **error)
{
  gint64 code = pst_json_get_integer (answer, "error_code", 0);
  g_autofree char *wanted = g_strndup (path, strcspn (path, "?"));

  if (code >= FIRST_MISSING_CODE && code <= LAST_MISSING_CODE)
    pst_source_fail (error, PST_SOURCE_ERROR_EMPTY, _ ("the registry at %s has no %s"), self->host,
                     wanted);
  else if (status == SOUP_STATUS_UNAUTHORIZED)
    pst_source_fail (error, PST_SOURCE_ERROR_REFUSED,
                     _ ("The registry at %s refused the login; is basic.auth.user.info right?"),
                     self->host);
  else if (status == SOUP_STATUS_FORBIDDEN)
    pst_source_fail (error, PST_SOURCE_ERROR_REFUSED,
                     _ ("The registry at %s gives this login no right to %s"), self->host, wanted);
  else
    pst_source_fail (
        error, pst_http_classify (status),
        _ ("%s does not answer the request for %s as a registry does (HTTP status %u) %s"),
        self->host, wanted, status, pst_json_show_text (answer, "message"));
}

static JsonObject *
try_once (PstRegistry *self, const char *path, GCancellable *cancellable, GError **error)
{
  if (self->oauth.url && g_get_real_time () >= self->token.renewal
      && !pst_oauth_fetch (&self->oauth, self->session, self->secrets, &self->token, cancellable,
                           error))
    return NULL;

  g_autoptr (SoupMessage) message = build_message (self, path, error);
  g_autoptr (GBytes) text = message ? pst_http_fetch (self->session, message, self->secrets,
                                                      2 * PST_MAX_SCHEMA_SIZE, cancellable, error)
                                    : NULL;
  g_autoptr (JsonObject) answer = pst_json_read_answer (text);

  self->has_answered |= text != NULL;
  if (answer && soup_message_get_status (message) == SOUP_STATUS_OK)
    return g_steal_pointer (&answer);
  if (text)
    explain_status (self, path, soup_message_get_status (message), answer, error);
  else if (*error && (*error)->domain == PST_SOURCE_ERROR)
    g_prefix_error (error, _ ("The schema registry cannot be used. "));
  return NULL;
}

JsonObject *
pst_registry_get (PstRegistry *self, const char *path, GCancellable *cancellable, GError **error)
{
  for (guint attempt = 1;; attempt++)
    {
      g_autoptr (GError) failure = NULL;
      JsonObject *answer = try_once (self, path, cancellable, &failure);

      if (answer)
        return answer;
      if (!g_error_matches (failure, PST_SOURCE_ERROR, PST_SOURCE_ERROR_UNREACHABLE)
          || attempt >= self->addresses->len * (self->has_answered ? MAX_ROUNDS : 1))
        {
          pst_secrets_redact (self->secrets, failure);
          g_propagate_error (error, g_steal_pointer (&failure));
          return NULL;
        }
      self->current = (self->current + 1) % self->addresses->len;
      if (!pst_back_off (attempt, cancellable, error))
        return NULL;
    }
}
