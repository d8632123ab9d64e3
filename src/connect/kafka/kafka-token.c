/* SPDX-License-Identifier: MIT */
#include "connect/kafka/kafka-token.h"

#include <glib/gi18n.h>

#include "connect/aws/credentials.h"
#include "connect/error.h"
#include "connect/oauth.h"
#include "connect/pause.h"
#include "connect/secrets.h"
#include "value/arena.h"

#define MSK_SECONDS 900
#define RETRY_PAUSE G_TIME_SPAN_SECOND
/* A computer that sleeps stops the clock by which a thread waits. */
#define LONGEST_WAIT (10 * G_TIME_SPAN_SECOND)

struct PstKafkaTokens
{
  PstArena *arena;
  PstSecrets *secrets;
  SoupSession *session;
  PstOauthClient oauth;
  PstAwsCredentials *aws; /* in place of `oauth`; or NULL */
  GStrv extensions;       /* names and values in turn */
  rd_kafka_t *handle;
  GThread *thread;
  GCancellable *stop;
  PstToken token;
  gint64 first_renewal;

  GMutex lock;
  GError *lack;
};

static gboolean
sign_for_msk (PstKafkaTokens *self, GCancellable *cancellable, GError **error)
{
  const PstAwsKeys *keys = pst_aws_credentials_get (self->aws, cancellable, error);
  const char *region = pst_aws_credentials_get_region (self->aws);
  gint64 expiry = g_get_real_time () + MSK_SECONDS * G_TIME_SPAN_SECOND;

  if (!keys || !keys->access_key_id)
    return keys
           && pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                               _ ("The login to Amazon MSK needs AWS keys, and none were found"));

  g_autofree char *host = g_strdup_printf ("kafka.%s.amazonaws.com", region);
  g_autofree char *signed_address = pst_aws_presign (
      &(PstAwsSigner){ keys, region, "kafka-cluster" }, host, "kafka-cluster:Connect", MSK_SECONDS);
  g_autofree char *address =
      g_strconcat (signed_address, "&User-Agent=penstock%2F" PST_VERSION, NULL);
  char *text = g_base64_encode ((const guchar *) address, strlen (address));

  g_strdelimit (g_strdelimit (g_strdelimit (text, "+", '-'), "/", '_'), "=", '\0');
  pst_token_set (&self->token, text, keys->expiry ? MIN (expiry, keys->expiry) : expiry);
  return TRUE;
}

static gboolean
renew (PstKafkaTokens *self, GCancellable *cancellable, GError **error)
{
  GError *failure = NULL;

  if (self->aws ? sign_for_msk (self, cancellable, &failure)
                : pst_oauth_fetch (&self->oauth, self->session, self->secrets, &self->token,
                                   cancellable, &failure))
    return TRUE;
  pst_secrets_redact (self->secrets, failure);
  g_propagate_error (error, failure);
  return FALSE;
}

static gboolean
hand_over (PstKafkaTokens *self, GError **error)
{
  char problem[256];

  return !rd_kafka_oauthbearer_set_token (self->handle, self->token.text,
                                          self->token.expiry / G_TIME_SPAN_MILLISECOND, "penstock",
                                          (const char **) self->extensions,
                                          g_strv_length (self->extensions), problem, sizeof problem)
         || pst_source_fail (error, PST_SOURCE_ERROR_REFUSED,
                             _ ("The login failed, for its token cannot be used: %s"), problem);
}

static gpointer
keep_renewing (gpointer data)
{
  PstKafkaTokens *self = data;

  while (pst_pause (CLAMP (self->token.renewal - g_get_real_time (), RETRY_PAUSE, LONGEST_WAIT),
                    self->stop, NULL))
    {
      g_autoptr (GError) error = NULL;

      if (g_get_real_time () < self->token.renewal)
        continue;
      if (renew (self, self->stop, &error))
        hand_over (self, &error);

      G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

      g_clear_error (&self->lack);
      if (g_get_real_time () >= self->token.expiry)
        self->lack = g_steal_pointer (&error);
    }
  return NULL;
}

static const char *
get (PstKafkaTokens *self, const GPtrArray *settings, const char *name)
{
  return pst_arena_strdup (self->arena, pst_kafka_settings_get (settings, name));
}

/* A broker's name holds its region. */
static gboolean
prepare_for_msk (PstKafkaTokens *self, const GPtrArray *settings, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (GRegex) in_name = g_regex_new ("\\.([a-z0-9-]+)\\.amazonaws\\.com", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  PstProperty *properties = pst_arena_new0 (self->arena, PstProperty, settings->len);
  const char *region = get (self, settings, "aws.region");

  for (guint i = 0; i < settings->len; i++)
    {
      const PstKafkaSetting *setting = settings->pdata[i];

      properties[i] = (PstProperty){ setting->name, setting->value };
    }
  if (!region && g_regex_match (in_name, get (self, settings, "bootstrap.servers"), 0, &match))
    region = pst_arena_adopt (self->arena, g_match_info_fetch (match, 1), g_free);

  PstAwsLogin login = pst_aws_login_from_properties (properties, settings->len);

  return (self->aws = pst_aws_credentials_new (&login, region, self->session, self->secrets,
                                               cancellable, error))
         != NULL;
}

static gboolean
prepare_for_oauth (PstKafkaTokens *self, const GPtrArray *settings, const char *folder,
                   GError **error)
{
  self->oauth = (PstOauthClient){ get (self, settings, "sasl.oauthbearer.token.endpoint.url"),
                                  get (self, settings, "sasl.oauthbearer.client.id"),
                                  get (self, settings, "sasl.oauthbearer.client.secret"),
                                  get (self, settings, "sasl.oauthbearer.scope") };
  if (!self->oauth.url || !self->oauth.client_id || !self->oauth.client_secret)
    return pst_source_fail (
        error, PST_SOURCE_ERROR_SETTINGS,
        _ ("OAUTHBEARER needs sasl.oauthbearer.token.endpoint.url, and a client’s id and secret"));
  return pst_http_session_trust (self->session, get (self, settings, "https.ca.location"), folder,
                                 error);
}

static GStrv
list_extensions (const GPtrArray *settings)
{
  g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();

  for (guint i = 0; i < settings->len; i++)
    {
      const PstKafkaSetting *setting = settings->pdata[i];
      g_auto (GStrv) pairs = g_strsplit (
          g_str_equal (setting->name, "sasl.oauthbearer.extensions") ? setting->value : "", ",",
          -1);

      for (char **pair = pairs; *pair; pair++)
        {
          g_auto (GStrv) halves = g_strsplit (g_strstrip (*pair), "=", 2);

          if (halves[0])
            g_strv_builder_add_many (texts, halves[0], halves[1] ? halves[1] : "", NULL);
        }
    }
  return g_strv_builder_end (texts);
}

PstKafkaTokens *
pst_kafka_tokens_new (const GPtrArray *settings, const char *folder, PstSecrets *secrets,
                      GCancellable *cancellable, GError **error)
{
  PstKafkaTokens *self = g_new0 (PstKafkaTokens, 1);

  g_mutex_init (&self->lock);
  self->arena = pst_arena_new ();
  self->secrets = pst_secrets_new ();
  self->session = pst_http_session_new ();
  self->stop = g_cancellable_new ();
  self->extensions = list_extensions (settings);
  pst_secrets_learn (self->secrets, secrets);
  if ((pst_kafka_settings_get (settings, PST_MSK_SETTING)
           ? prepare_for_msk (self, settings, cancellable, error)
           : prepare_for_oauth (self, settings, folder, error))
      && renew (self, cancellable, error))
    {
      pst_secrets_learn (secrets, self->secrets);
      self->first_renewal = self->token.renewal;
      return self;
    }
  pst_kafka_tokens_free (self);
  return NULL;
}

gboolean
pst_kafka_tokens_supply (PstKafkaTokens *self, rd_kafka_t *handle, GError **error)
{
  self->handle = handle;
  if (hand_over (self, error))
    self->thread = g_thread_new ("pst-kafka-token", keep_renewing, self);
  return self->thread != NULL;
}

void
pst_kafka_tokens_free (PstKafkaTokens *self)
{
  g_cancellable_cancel (self->stop);
  g_clear_pointer (&self->thread, g_thread_join);
  g_clear_pointer (&self->aws, pst_aws_credentials_free);
  g_clear_error (&self->lack);
  g_mutex_clear (&self->lock);
  g_object_unref (self->stop);
  g_object_unref (self->session);
  g_strfreev (self->extensions);
  g_free (self->token.text);
  pst_secrets_free (self->secrets);
  pst_arena_free (self->arena);
  g_free (self);
}

GError *
pst_kafka_tokens_explain_lack (PstKafkaTokens *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->lack ? g_error_copy (self->lack) : NULL;
}

gboolean
pst_kafka_tokens_have_aged (const PstKafkaTokens *self)
{
  return g_get_real_time () >= self->first_renewal;
}
