/* SPDX-License-Identifier: MIT */
#include "connect/kafka/kafka-client.h"

#include <glib/gi18n.h>
#include <netdb.h>

#include "connect/error.h"
#include "connect/kafka-properties.h"
#include "connect/kafka/kafka-token.h"
#include "connect/permits.h"
#include "connect/secrets.h"

/* Long enough for a host's second address to be tried when the first refuses. */
#define PATIENCE (2 * G_TIME_SPAN_SECOND)
#define DESTROY_TIMEOUT (3 * G_TIME_SPAN_SECOND)
#define QUEUE_WAIT_MS 10
#define DEFAULT_PORT 9092
#define QUEUE_BACKOFF_ADDED_IN 0x020200ff
#define SCRAM_FIXED_IN 0x020601ff

struct PstKafkaClient
{
  gatomicrefcount n_refs;
  GAsyncQueue *destroyed;
  rd_kafka_t *handle;
  char *servers;
  char *user;
  char *password;
  gboolean uses_scram;
  PstKafkaTokens *tokens; /* or NULL */
  rd_kafka_resp_err_t undelivered;

  GMutex lock;
  gboolean has_answered;
  rd_kafka_resp_err_t failure; /* the gravest since the last answer */
  char *reason;
  gint64 down_since;
  GError *forbidden; /* a broker that the cluster advertises */
};

static gboolean
is_refusal (rd_kafka_resp_err_t code)
{
  return code == RD_KAFKA_RESP_ERR__AUTHENTICATION || code == RD_KAFKA_RESP_ERR__SSL;
}

/* The library gives a connection that closes during a handshake that handshake's code, though
 * nothing was refused. Under TLS 1.3, a broker refuses a client's certificate only afterwards. */
static rd_kafka_resp_err_t
classify (rd_kafka_resp_err_t code, const char *reason)
{
  if (strstr (reason, "SSL alert"))
    return RD_KAFKA_RESP_ERR__SSL;
  return is_refusal (code)
                 && g_regex_match_simple ("Disconnected|unexpected eof|transport (error|failure)|"
                                          "Connection reset|Broken pipe|Local: Timed out",
                                          reason, G_REGEX_RAW, 0)
             ? RD_KAFKA_RESP_ERR__TRANSPORT
             : code;
}

static void
error_cb (rd_kafka_t *handle, int code, const char *reason, void *data)
{
  PstKafkaClient *client = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&client->lock);

  /* Once the cluster has answered, one broker that stays down is as bad as all. */
  if (client->down_since == 0
      && (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN || client->has_answered))
    client->down_since = g_get_monotonic_time ();
  if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN || is_refusal (client->failure))
    return;
  client->failure = classify (code, reason);
  g_free (client->reason);
  /* What follows is the library's own bookkeeping. */
  const char *aside = strstr (reason, " (after ");

  client->reason = g_utf8_make_valid (reason, aside ? aside - reason : -1);
}

static void
log_cb (const rd_kafka_t *handle, int level, const char *facility, const char *message)
{
  /* A broker that hangs up, as on a wrong security.protocol, is reported only here. */
  if (g_str_equal (facility, "FAIL") && strstr (message, "Disconnected"))
    error_cb (NULL, RD_KAFKA_RESP_ERR__TRANSPORT,
              strstr (message, "]: ") ? strstr (message, "]: ") + 3 : message,
              rd_kafka_opaque (handle));
}

static void
delivery_cb (rd_kafka_t *handle, const rd_kafka_message_t *message, void *data)
{
  PstKafkaClient *client = data;

  if (!client->undelivered)
    client->undelivered = message->err;
}

static int
resolve_cb (const char *host, const char *port, const struct addrinfo *hints,
            struct addrinfo **addresses, void *data)
{
  PstKafkaClient *client = data;
  GError *error = NULL;

  if (!host)
    {
      freeaddrinfo (*addresses);
      return 0;
    }
  if (pst_permit_host (host, (int) g_ascii_strtoll (port, NULL, 10), NULL, &error))
    return getaddrinfo (host, port, hints, addresses);

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&client->lock);

  g_clear_error (&client->forbidden);
  client->forbidden = error;
  return EAI_FAIL;
}

static gboolean
permit_servers (const char *servers, const PstSecrets *secrets, GError **error)
{
  g_auto (GStrv) list = g_strsplit_set (servers, ", ", -1);

  for (char **server = list; *server; server++)
    {
      const char *bare = strstr (*server, "://") ? strstr (*server, "://") + 3 : *server;
      g_autoptr (GSocketConnectable) parsed = g_network_address_parse (bare, DEFAULT_PORT, NULL);
      GNetworkAddress *address = G_NETWORK_ADDRESS (parsed);

      if (**server
          && !pst_permit_host (address ? g_network_address_get_hostname (address) : bare,
                               address ? g_network_address_get_port (address) : DEFAULT_PORT,
                               secrets, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
set (rd_kafka_conf_t *conf, const char *name, const char *value, GError **error)
{
  char problem[512];

  return rd_kafka_conf_set (conf, name, value, problem, sizeof problem) == RD_KAFKA_CONF_OK
         || pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                             _ ("The Kafka property “%s” is wrong: %s"), name, problem);
}

static GPtrArray *
resolve_settings (const PstKafkaSpec *spec, PstSecrets *secrets, GCancellable *cancellable,
                  GError **error)
{
  g_autofree PstProperty *properties =
      g_memdup2 (spec->properties, spec->n_properties * sizeof (PstProperty));
  g_autoptr (PstDiagnostics) diagnostics = pst_diagnostics_new ();

  for (guint i = 0; i < spec->n_properties; i++)
    if (!pst_kafka_property_is_registry (properties[i].name)
        && !pst_secrets_resolve (secrets, &properties[i].value, cancellable, error))
      return NULL;

  g_autoptr (GPtrArray) settings =
      pst_kafka_translate (properties, spec->n_properties, diagnostics);

  for (guint i = 0; i < diagnostics->len; i++)
    {
      const PstDiagnostic *diagnostic = diagnostics->pdata[i];

      if (diagnostic->severity == PST_SEVERITY_ERROR)
        {
          pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS, "%s", diagnostic->message);
          return NULL;
        }
    }
  return g_steal_pointer (&settings);
}

static void
keep (char **kept, const char *value)
{
  g_free (*kept);
  *kept = g_strdup (value);
}

static gboolean
apply_settings (PstKafkaClient *client, rd_kafka_conf_t *conf, const GPtrArray *settings,
                const char *folder, PstSecrets *secrets, GError **error)
{
  for (guint i = 0; i < settings->len; i++)
    {
      const PstKafkaSetting *setting = settings->pdata[i];
      g_autofree char *path = g_str_has_suffix (setting->name, ".location")
                                  ? g_canonicalize_filename (setting->value, folder)
                                  : NULL;

      if (pst_kafka_property_is_secret (setting->name))
        pst_secrets_hide (secrets, setting->value);
      if (setting->is_ours)
        continue;
      if (g_str_equal (setting->name, "bootstrap.servers"))
        keep (&client->servers, setting->value);
      if ((path && !pst_permit_path (path, NULL, error))
          || (g_str_equal (setting->name, "bootstrap.servers")
              && !permit_servers (setting->value, secrets, error)))
        return FALSE;
      if (g_str_equal (setting->name, "sasl.username"))
        keep (&client->user, setting->value);
      if (g_str_equal (setting->name, "sasl.password"))
        keep (&client->password, setting->value);
      client->uses_scram |=
          g_str_equal (setting->name, "sasl.mechanism") && strstr (setting->value, "SCRAM");
      if (!set (conf, setting->name, path ? path : setting->value, error))
        return FALSE;
    }
  return (client->servers && *client->servers)
         || pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                             _ ("The pipeline names no bootstrap.servers"));
}

/* PstKafkaTokens does not wait to be asked. */
static void
token_cb (rd_kafka_t *handle, const char *config, void *data)
{
}

static gboolean
get_first_token (PstKafkaClient *client, rd_kafka_conf_t *conf, const GPtrArray *settings,
                 const char *folder, PstSecrets *secrets, GCancellable *cancellable, GError **error)
{
  const char *protocol = pst_kafka_settings_get (settings, "security.protocol");
  gboolean is_sasl = protocol && g_ascii_strncasecmp (protocol, "sasl", strlen ("sasl")) == 0;
  const char *mechanism = pst_kafka_settings_get (settings, "sasl.mechanism");

  /* The library would take Kerberos, and run kinit. */
  if (is_sasl && !mechanism)
    return pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                            _ ("%s needs sasl.mechanism: PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, "
                               "OAUTHBEARER or AWS_MSK_IAM"),
                            protocol);
  if (!is_sasl || !g_str_equal (mechanism, "OAUTHBEARER"))
    return TRUE;
  rd_kafka_conf_set_oauthbearer_token_refresh_cb (conf, token_cb);
  client->tokens = pst_kafka_tokens_new (settings, folder, secrets, cancellable, error);
  return client->tokens && permit_servers (client->servers, secrets, error);
}

static gboolean
configure (PstKafkaClient *client, rd_kafka_conf_t *conf, const char *const *overrides,
           GError **error)
{
  rd_kafka_conf_set_opaque (conf, client);
  rd_kafka_conf_set_error_cb (conf, error_cb);
  rd_kafka_conf_set_log_cb (conf, log_cb);
  rd_kafka_conf_set_dr_msg_cb (conf, delivery_cb);
  rd_kafka_conf_set_resolve_cb (conf, resolve_cb);
  /* Only a member of a group has any. */
  rd_kafka_conf_set_events (conf, RD_KAFKA_EVENT_REBALANCE);
  for (; *overrides; overrides += 2)
    if (!set (conf, overrides[0], overrides[1], error))
      return FALSE;
  /* By default, a consumer whose queue was full waits for a second. */
  return (rd_kafka_version () < QUEUE_BACKOFF_ADDED_IN
          || set (conf, "fetch.queue.backoff.ms", "10", error))
         && set (conf, "delivery.report.only.error", "true", error)
         && set (conf, "allow.auto.create.topics", "false", error)
         && set (conf, "ssl.endpoint.identification.algorithm", "https", error);
}

PstKafkaClient *
pst_kafka_client_new (rd_kafka_type_t type, const PstKafkaSpec *spec, const char *const *overrides,
                      const char *folder, PstSecrets *secrets, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (PstKafkaClient) client = g_new0 (PstKafkaClient, 1);
  g_autoptr (GPtrArray) settings = resolve_settings (spec, secrets, cancellable, error);
  rd_kafka_conf_t *conf = rd_kafka_conf_new ();
  char problem[512];

  g_atomic_ref_count_init (&client->n_refs);
  g_mutex_init (&client->lock);
  if (settings && set (conf, "client.id", "penstock", error)
      && apply_settings (client, conf, settings, folder, secrets, error)
      && configure (client, conf, overrides, error)
      && get_first_token (client, conf, settings, folder, secrets, cancellable, error))
    {
      client->handle = rd_kafka_new (type, conf, problem, sizeof problem);
      if (client->handle)
        return !client->tokens || pst_kafka_tokens_supply (client->tokens, client->handle, error)
                   ? g_steal_pointer (&client)
                   : NULL;
      pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS, _ ("The Kafka properties do not work: %s"),
                       problem);
    }
  rd_kafka_conf_destroy (conf);
  return NULL;
}

PstKafkaClient *
pst_kafka_client_ref (PstKafkaClient *client)
{
  g_atomic_ref_count_inc (&client->n_refs);
  return client;
}

static gpointer
destroy_thread (gpointer data)
{
  PstKafkaClient *client = data;
  g_autoptr (GAsyncQueue) destroyed = client->destroyed;

  if (client->handle)
    rd_kafka_destroy_flags (client->handle, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
  g_clear_error (&client->forbidden);
  g_mutex_clear (&client->lock);
  g_free (client->servers);
  g_free (client->user);
  g_free (client->password);
  g_free (client->reason);
  g_free (client);
  g_async_queue_push (destroyed, destroyed);
  return NULL;
}

/* The library can wait for ever for its own threads, once a topic that it used has been deleted.
 * Such a client is left behind, so that the run can still retry or say why it ends. */
void
pst_kafka_client_unref (PstKafkaClient *client)
{
  if (!g_atomic_ref_count_dec (&client->n_refs))
    return;

  g_autoptr (GAsyncQueue) destroyed = g_async_queue_new ();
  GThread *thread;

  g_clear_pointer (&client->tokens, pst_kafka_tokens_free);
  client->destroyed = g_async_queue_ref (destroyed);
  thread = g_thread_new ("kafka-destroy", destroy_thread, client);
  if (g_async_queue_timeout_pop (destroyed, DESTROY_TIMEOUT))
    g_thread_join (thread);
  else
    g_thread_unref (thread);
}

rd_kafka_t *
pst_kafka_client_get_handle (PstKafkaClient *client)
{
  return client->handle;
}

const char *
pst_kafka_client_get_servers (PstKafkaClient *client)
{
  return client->servers;
}

void
pst_kafka_client_note_answer (PstKafkaClient *client)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&client->lock);

  client->has_answered = TRUE;
  client->failure = RD_KAFKA_RESP_ERR_NO_ERROR;
  client->down_since = 0;
}

/* A slow handshake, a sleeping computer or a broker's clock can outlast a token. Only a new client
 * with a new token can tell that from a login that has been withdrawn. */
static gboolean
may_have_stale_token (const PstKafkaClient *client)
{
  return client->tokens && (client->has_answered || pst_kafka_tokens_have_aged (client->tokens));
}

/* The lock is held. */
static GError *
explain (const PstKafkaClient *client)
{
  GError *error = client->tokens ? pst_kafka_tokens_explain_lack (client->tokens) : NULL;

  if (error)
    return error;
  if (client->forbidden)
    error = g_error_copy (client->forbidden);
  else if (client->failure == RD_KAFKA_RESP_ERR__AUTHENTICATION)
    pst_source_fail (&error,
                     may_have_stale_token (client) ? PST_SOURCE_ERROR_UNREACHABLE
                                                   : PST_SOURCE_ERROR_REFUSED,
                     _ ("Kafka at %s refused the login: %s%s"), client->servers, client->reason,
                     client->uses_scram && rd_kafka_version () < SCRAM_FIXED_IN
                         ? _ (". If the broker is Kafka 4 or later, the password may be right: "
                              "SCRAM there needs librdkafka 2.6.1, and this system’s is older")
                         : "");
  else if (client->failure == RD_KAFKA_RESP_ERR__SSL)
    pst_source_fail (&error, PST_SOURCE_ERROR_REFUSED,
                     _ ("The TLS handshake with Kafka at %s failed: %s"), client->servers,
                     client->reason);
  else if (client->failure == RD_KAFKA_RESP_ERR_NO_ERROR)
    pst_source_fail (&error, PST_SOURCE_ERROR_UNREACHABLE, _ ("Kafka at %s does not answer"),
                     client->servers);
  else if (client->has_answered)
    pst_source_fail (&error, PST_SOURCE_ERROR_UNREACHABLE,
                     _ ("Kafka at %s answered, but a broker cannot be reached at the address that "
                        "it advertises: %s"),
                     client->servers, client->reason);
  else if (client->failure == RD_KAFKA_RESP_ERR__RESOLVE)
    pst_source_fail (&error, PST_SOURCE_ERROR_UNREACHABLE, _ ("DNS cannot find Kafka at %s: %s"),
                     client->servers, client->reason);
  else if (strstr (client->reason, "Disconnected") || strstr (client->reason, "unexpected eof"))
    pst_source_fail (&error, PST_SOURCE_ERROR_UNREACHABLE,
                     _ ("Kafka at %s closed the connection; is security.protocol right? %s"),
                     client->servers, client->reason);
  else
    pst_source_fail (&error, PST_SOURCE_ERROR_UNREACHABLE,
                     _ ("Cannot connect to Kafka at %s over TCP: %s"), client->servers,
                     client->reason);
  return error;
}

gboolean
pst_kafka_client_poll (PstKafkaClient *client, gboolean patient, GError **error)
{
  rd_kafka_poll (client->handle, 0);

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&client->lock);
  gint64 patience = client->has_answered ? 3 * PATIENCE : PATIENCE;

  if (!is_refusal (client->failure) && !client->forbidden
      && (patient || client->down_since == 0
          || g_get_monotonic_time () < client->down_since + patience))
    return TRUE;
  g_propagate_error (error, explain (client));
  return FALSE;
}

/* This changes nothing, and is the one call that wakes the brokers' threads without a request. */
void
pst_kafka_client_wake (PstKafkaClient *client)
{
  rd_kafka_error_destroy (rd_kafka_sasl_set_credentials (
      client->handle, client->user ? client->user : "", client->password ? client->password : ""));
}

GError *
pst_kafka_client_explain_silence (PstKafkaClient *client)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&client->lock);

  return client->has_answered && client->failure == RD_KAFKA_RESP_ERR_NO_ERROR ? NULL
                                                                               : explain (client);
}

static void *
get_bytes (PstValue value)
{
  return value.kind == PST_NULL ? NULL : (void *) (value.length > 0 ? value.text : "");
}

rd_kafka_resp_err_t
pst_kafka_client_produce (PstKafkaClient *client, const PstKafkaMessage *message)
{
  rd_kafka_headers_t *headers = message->headers ? rd_kafka_headers_new (0) : NULL;
  rd_kafka_resp_err_t code;

  for (const char *const *header = message->headers; header && *header; header += 2)
    rd_kafka_header_add (headers, header[0], -1, header[1], -1);
  while (
      (code = rd_kafka_producev (
           client->handle, RD_KAFKA_V_TOPIC (message->topic),
           RD_KAFKA_V_PARTITION (
               (message->partition ? *message->partition : RD_KAFKA_PARTITION_UA)),
           RD_KAFKA_V_KEY (get_bytes (message->key), message->key.length),
           RD_KAFKA_V_VALUE (get_bytes (message->value), message->value.length),
           RD_KAFKA_V_MSGFLAGS (RD_KAFKA_MSG_F_COPY), RD_KAFKA_V_HEADERS (headers), RD_KAFKA_V_END))
      == RD_KAFKA_RESP_ERR__QUEUE_FULL)
    rd_kafka_poll (client->handle, QUEUE_WAIT_MS);
  if (!code)
    return code;
  g_clear_pointer (&headers, rd_kafka_headers_destroy);
  rd_kafka_poll (client->handle, 0);
  return client->undelivered ? client->undelivered : code;
}

rd_kafka_resp_err_t
pst_kafka_client_flush (PstKafkaClient *client, int timeout_ms)
{
  rd_kafka_resp_err_t code = rd_kafka_flush (client->handle, timeout_ms);

  return client->undelivered ? client->undelivered : code;
}
