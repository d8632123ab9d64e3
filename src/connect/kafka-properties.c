/* SPDX-License-Identifier: MIT */
#include "connect/kafka-properties.h"

#include <glib/gi18n.h>

#include "base/file-name.h"
#include "connect/properties.h"
#include "connect/secrets.h"
#include "plan/spelling.h"

/* librdkafka knows these by the same name. */
static const char *const passed[] = {
  "bootstrap.servers",
  "client.id",
  "client.rack",
  "broker.address.family",
  "security.protocol",
  "isolation.level",
  "check.crcs",
  "fetch.min.bytes",
  "fetch.wait.max.ms",
  "fetch.max.bytes",
  "max.partition.fetch.bytes",
  "metadata.max.age.ms",
  "connections.max.idle.ms",
  "reconnect.backoff.ms",
  "reconnect.backoff.max.ms",
  "session.timeout.ms",
  "heartbeat.interval.ms",
  "max.poll.interval.ms",
  "socket.timeout.ms",
  "socket.keepalive.enable",
  "sasl.mechanism",
  "sasl.username",
  "sasl.password",
  "ssl.ca.location",
  "ssl.ca.pem",
  "ssl.certificate.location",
  "ssl.certificate.pem",
  "ssl.key.location",
  "ssl.key.pem",
  "ssl.key.password",
  "ssl.keystore.password",
  NULL,
};

static const char *const for_tokens[] = {
  "sasl.oauthbearer.token.endpoint.url",
  "sasl.oauthbearer.client.id",
  "sasl.oauthbearer.client.secret",
  "sasl.oauthbearer.scope",
  "sasl.oauthbearer.extensions",
  "https.ca.location",
  NULL,
};

const char *const pst_aws_property_names[] = {
  "aws.access.key.id", "aws.secret.access.key", "aws.session.token", "aws.profile", "aws.role.arn",
  "aws.external.id",   "aws.metadata",          "aws.region",        NULL,
};

/* The options of the login modules of Kafka, Strimzi and Amazon. */
static const char *const jaas_options[][2] = {
  { "username", "sasl.username" },
  { "password", "sasl.password" },
  { "clientId", "sasl.oauthbearer.client.id" },
  { "clientSecret", "sasl.oauthbearer.client.secret" },
  { "scope", "sasl.oauthbearer.scope" },
  { "oauth.client.id", "sasl.oauthbearer.client.id" },
  { "oauth.client.secret", "sasl.oauthbearer.client.secret" },
  { "oauth.scope", "sasl.oauthbearer.scope" },
  { "oauth.token.endpoint.uri", "sasl.oauthbearer.token.endpoint.url" },
  { "awsProfileName", "aws.profile" },
  { "awsRoleArn", "aws.role.arn" },
  { "awsRoleExternalId", "aws.external.id" },
  { "awsRoleAccessKeyId", "aws.access.key.id" },
  { "awsRoleSecretAccessKey", "aws.secret.access.key" },
  { "awsRoleSessionToken", "aws.session.token" },
};

static const char *const idle_jaas_options[] = { "serviceName",         "debug",
                                                 "awsDebugCreds",       "awsStsRegion",
                                                 "awsRoleSessionName",  "awsMaxRetries",
                                                 "awsMaxBackOffTimeMs", NULL };

/* The source reads these itself, or they tune only the Java client. */
static const char *const absorbed[] = {
  "auto.offset.reset",
  "enable.auto.commit",
  "auto.commit.interval.ms",
  "max.poll.records",
  "request.timeout.ms",
  "default.api.timeout.ms",
  "retry.backoff.ms",
  "receive.buffer.bytes",
  "send.buffer.bytes",
  "key.deserializer",
  "value.deserializer",
  "partition.assignment.strategy",
  "allow.auto.create.topics",
  "client.dns.lookup",
  "acks",
  "ssl.protocol",
  "ssl.enabled.protocols",
  "ssl.truststore.type",
  "ssl.truststore.password",
  "ssl.keystore.type",
  "sasl.oauthbearer.method",
  "key.serializer",
  "value.serializer",
  "specific.avro.reader",
  NULL,
};

static const char *const dangerous[] = {
  "plugin.library.paths", "sasl.kerberos.kinit.cmd", "ssl.engine.location",
  "ssl.providers",        "interceptor.classes",     NULL,
};

typedef struct
{
  PstKafkaSpec spec;
  GPtrArray *settings;
  PstDiagnostics *diagnostics;
} Translation;

const PstProperty *
pst_kafka_find_property (const PstKafkaSpec *spec, const char *name)
{
  return pst_properties_find (spec->properties, spec->n_properties, name);
}

gboolean
pst_kafka_property_is_secret (const char *name)
{
  return g_regex_match_simple ("\\.(password|secret|jaas\\.config|key\\.pem|keystore\\.key|user\\."
                               "info|token|secret\\.access\\.key)$",
                               name, G_REGEX_RAW, 0);
}

gboolean
pst_kafka_property_is_registry (const char *name)
{
  return g_str_has_prefix (name, "schema.registry.") || g_str_has_prefix (name, "basic.auth.")
         || g_str_has_prefix (name, "bearer.auth.");
}

const char *
pst_kafka_settings_get (const GPtrArray *settings, const char *name)
{
  for (guint i = settings->len; i-- > 0;)
    if (g_str_equal (((const PstKafkaSetting *) settings->pdata[i])->name, name))
      return ((const PstKafkaSetting *) settings->pdata[i])->value;
  return NULL;
}

PstAwsLogin
pst_aws_login_from_properties (const PstProperty *properties, guint n_properties)
{
  const char *metadata = NULL;
  PstAwsLogin login = { 0 };
  const char **texts[] = { &login.access_key_id,
                           &login.secret_access_key,
                           &login.session_token,
                           &login.profile,
                           &login.role_arn,
                           &login.external_id,
                           &metadata };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      const PstProperty *property =
          pst_properties_find (properties, n_properties, pst_aws_property_names[i]);

      *texts[i] = property ? property->value : NULL;
    }
  login.asks_metadata = g_strcmp0 (metadata, "true") == 0;
  return login;
}

static void
setting_free (gpointer data)
{
  PstKafkaSetting *setting = data;

  g_free (setting->name);
  g_free (setting->value);
  g_free (setting);
}

static void
add (Translation *translation, const char *name, const char *value)
{
  PstKafkaSetting setting = { g_strdup (name), g_strdup (value),
                              g_str_has_prefix (name, "aws.")
                                  || g_strv_contains (for_tokens, name) };

  g_ptr_array_add (translation->settings, g_memdup2 (&setting, sizeof setting));
}

static void
refuse (Translation *translation, const PstProperty *property, const char *reason)
{
  pst_diagnose_error (translation->diagnostics, property->name_span, "kafka-property",
                      _ ("“%s” is refused: %s"), property->name, reason);
}

static void
translate_jaas_option (Translation *translation, const PstProperty *property, const char *name,
                       const char *value)
{
  for (guint i = 0; i < G_N_ELEMENTS (jaas_options); i++)
    if (g_str_equal (name, jaas_options[i][0]))
      {
        add (translation, jaas_options[i][1], value);
        return;
      }
  if (g_str_has_prefix (name, "extension_"))
    {
      g_autofree char *extension = g_strconcat (name + strlen ("extension_"), "=", value, NULL);

      add (translation, "sasl.oauthbearer.extensions", extension);
    }
  else if (!g_strv_contains (idle_jaas_options, name))
    {
      g_autofree char *reason = g_strdup_printf (_ ("its option “%.40s” is not supported"), name);

      refuse (translation, property, reason);
    }
}

/* Quoted text is passed over whole, so no part of a password is taken for an option's name. */
static void
translate_jaas (Translation *translation, const PstProperty *property)
{
  g_autoptr (GRegex) option = g_regex_new (
      "([\\w.]++)\\s*+=\\s*+(?|\"((?:[^\"\\\\]|\\\\.)*+)\"|'((?:[^'\\\\]|\\\\.)*+)'|([^\\s;]++))",
      G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (g_str_has_prefix (property->value, "${"))
    return;
  if (!g_regex_match_simple ("(OAuthBearer|IAM)LoginModule\\s|\\bpassword\\s*=", property->value,
                             G_REGEX_RAW, 0))
    {
      refuse (translation, property,
              _ ("it must give a username and a password, or be for OAuthBearerLoginModule or "
                 "IAMLoginModule"));
      return;
    }
  for (g_regex_match (option, property->value, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_match_info_fetch (match, 1);
      g_autofree char *quoted = g_match_info_fetch (match, 2);
      g_autofree char *value = g_strcompress (quoted);

      translate_jaas_option (translation, property, name, value);
    }
}

static void
translate_handler (Translation *translation, const PstProperty *property)
{
  if (g_str_has_prefix (property->value, "software.amazon.msk.auth.iam."))
    add (translation, PST_MSK_SETTING, "true");
  else if (!g_regex_match_simple ("\\.(OAuthBearer|JaasClientOauth)LoginCallbackHandler$",
                                  property->value, G_REGEX_RAW, 0))
    refuse (translation, property,
            _ ("only Java can run that class; Penstock supports only the classes for OAuth client "
               "credentials and Amazon MSK"));
}

static gboolean
has_value (const Translation *translation, const char *name, const char *value)
{
  const PstProperty *property = pst_kafka_find_property (&translation->spec, name);

  return property && g_ascii_strcasecmp (property->value, value) == 0;
}

static void
translate_truststore (Translation *translation, const PstProperty *property)
{
  if (has_value (translation, "ssl.truststore.type", "PEM"))
    add (translation, "ssl.ca.location", property->value);
  else
    refuse (translation, property,
            _ ("only Java reads a JKS or PKCS12 truststore; export it with keytool -exportcert "
               "-rfc, and name that file in ssl.ca.location"));
}

static void
translate_keystore (Translation *translation, const PstProperty *property)
{
  if (has_value (translation, "ssl.keystore.type", "PEM"))
    {
      add (translation, "ssl.certificate.location", property->value);
      add (translation, "ssl.key.location", property->value);
    }
  else if (has_value (translation, "ssl.keystore.type", "JKS")
           || pst_name_has_extension (property->value, ".jks"))
    refuse (translation, property,
            _ ("only Java reads a JKS keystore; convert it with keytool -importkeystore "
               "-deststoretype PKCS12"));
  else
    add (translation, property->name, property->value);
}

static void
check_verification (Translation *translation, const PstProperty *property)
{
  if (g_ascii_strcasecmp (property->value, "https") != 0
      && g_ascii_strcasecmp (property->value, "true") != 0)
    refuse (translation, property,
            _ ("the broker’s certificate is always verified; name your own certificate authority "
               "in ssl.ca.location"));
}

static void
check_mechanism (Translation *translation, const PstProperty *property)
{
  if (g_ascii_strcasecmp (property->value, "GSSAPI") == 0)
    refuse (translation, property, _ ("Kerberos is not supported"));
  else if (g_ascii_strcasecmp (property->value, "AWS_MSK_IAM") == 0)
    {
      /* MSK takes the same signature as a token. */
      add (translation, "sasl.mechanism", "OAUTHBEARER");
      add (translation, PST_MSK_SETTING, "true");
    }
  else
    add (translation, "sasl.mechanism", property->value);
}

PstOffsetReset
pst_offset_reset_parse (const char *value)
{
  g_autofree char *word = g_strstrip (g_ascii_strdown (value, -1));

  if (g_strv_contains ((const char *[]){ "earliest", "smallest", "beginning", NULL }, word))
    return PST_OFFSET_RESET_EARLIEST;
  if (g_strv_contains ((const char *[]){ "latest", "largest", "end", NULL }, word))
    return PST_OFFSET_RESET_LATEST;
  return g_str_equal (word, "error") || g_str_equal (word, "none") ? PST_OFFSET_RESET_ERROR
                                                                   : PST_OFFSET_RESET_UNKNOWN;
}

/* A variable is checked once it has been resolved. */
static void
check_offset_reset (Translation *translation, const PstProperty *property)
{
  if (!pst_text_has_reference (property->value)
      && pst_offset_reset_parse (property->value) == PST_OFFSET_RESET_UNKNOWN)
    pst_diagnose_error (translation->diagnostics, property->value_span, "kafka-property",
                        _ ("auto.offset.reset must be earliest, latest or error, not “%.40s”"),
                        property->value);
}

static void
warn_of_group (Translation *translation, const PstProperty *property)
{
  pst_diagnose_warning (translation->diagnostics, property->name_span, "own-group",
                        _ ("Penstock does not join the consumer group “%s”, which would disturb "
                           "its members, unless a run has --use-group-id"),
                        property->value);
}

static const struct
{
  const char *name;
  void (*translate) (Translation *translation, const PstProperty *property);
} special[] = {
  { "sasl.jaas.config", translate_jaas },
  { "sasl.login.callback.handler.class", translate_handler },
  { "sasl.client.callback.handler.class", translate_handler },
  { "sasl.mechanism", check_mechanism },
  { "ssl.truststore.location", translate_truststore },
  { "ssl.keystore.location", translate_keystore },
  { "ssl.endpoint.identification.algorithm", check_verification },
  { "enable.ssl.certificate.verification", check_verification },
  { "group.id", warn_of_group },
  { "auto.offset.reset", check_offset_reset },
};

static void
warn_of_unknown (Translation *translation, const PstProperty *property)
{
  const char *nearest = pst_nearest_name (property->name, passed);
  PstDiagnostic *diagnostic =
      pst_diagnose_warning (translation->diagnostics, property->name_span, "unknown-key",
                            _ ("the Kafka property “%s” is not passed on"), property->name);
  guint32 quote =
      (property->name_span.end - property->name_span.start - (guint32) strlen (property->name)) / 2;

  nearest = nearest ? nearest : pst_nearest_name (property->name, absorbed);
  if (!property->from_connection)
    pst_diagnostic_suggest (
        diagnostic, pst_span (property->name_span.start + quote, property->name_span.end - quote),
        nearest);
  else if (nearest)
    pst_diagnostic_name_nearest (diagnostic, nearest);
}

static void
translate (Translation *translation, const PstProperty *property)
{
  const char *name = pst_property_resolve_alias (property->name);

  for (guint i = 0; i < G_N_ELEMENTS (special); i++)
    if (g_str_equal (name, special[i].name))
      {
        special[i].translate (translation, property);
        return;
      }
  if (g_strv_contains (dangerous, name))
    refuse (translation, property, _ ("it would load or run code"));
  else if (g_strv_contains (passed, name) || g_strv_contains (for_tokens, name)
           || g_strv_contains (pst_aws_property_names, name))
    add (translation, name, property->value);
  else if (!g_strv_contains (absorbed, property->name)
           && !pst_kafka_property_is_registry (property->name))
    warn_of_unknown (translation, property);
}

GPtrArray *
pst_kafka_translate (const PstProperty *properties, guint n_properties, PstDiagnostics *diagnostics)
{
  Translation translation = { { NULL, properties, n_properties },
                              g_ptr_array_new_with_free_func (setting_free),
                              diagnostics };

  for (guint i = 0; i < n_properties; i++)
    translate (&translation, &properties[i]);
  return translation.settings;
}
