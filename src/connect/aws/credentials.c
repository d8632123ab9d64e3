/* SPDX-License-Identifier: MIT */
#include "connect/aws/aws-private.h"
#include "connect/properties.h"

#define DEFAULT_REGION "us-east-1"
#define DEFAULT_PROFILE "default"
#define EARLY_RENEWAL (5 * G_TIME_SPAN_MINUTE)

gboolean
pst_aws_is_plain_name (const char *name)
{
  return g_regex_match_simple ("^[\\w.-]+$", name, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

/* NULL if none is asked for. */
static const char *
name_profile (const PstAwsLogin *login)
{
  return pst_first_of (login->profile, pst_first_of (g_getenv ("AWS_PROFILE"), NULL));
}

static const char *
find_region (PstAwsCredentials *self, const char *given)
{
  const char *region =
      pst_first_of (given, pst_first_of (g_getenv ("AWS_REGION"), g_getenv ("AWS_DEFAULT_REGION")));

  if (!pst_first_of (region, NULL))
    region = pst_aws_find_profile_region (
        self, pst_first_of (name_profile (&self->login), DEFAULT_PROFILE));
  return pst_arena_strdup (self->arena, pst_first_of (region, DEFAULT_REGION));
}

PstAwsCredentials *
pst_aws_credentials_new (const PstAwsLogin *login, const char *region, SoupSession *session,
                         PstSecrets *secrets, GCancellable *cancellable, GError **error)
{
  PstAwsCredentials *self = g_new0 (PstAwsCredentials, 1);
  const char **texts[] = { &self->login.access_key_id,
                           &self->login.secret_access_key,
                           &self->login.session_token,
                           &self->login.profile,
                           &self->login.role_arn,
                           &self->login.external_id,
                           &region };
  gboolean resolved = TRUE;

  *self = (PstAwsCredentials){ *login, .session = session, .secrets = secrets,
                               .arena = pst_arena_new (), .scratch = pst_arena_new () };
  for (guint i = 0; i < G_N_ELEMENTS (texts) && resolved; i++)
    resolved = pst_secrets_resolve (secrets, texts[i], cancellable, error);
  self->region = find_region (self, region);
  if (resolved
      && (pst_aws_is_plain_name (self->region)
          || pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS, _ ("“%s” is not a region’s name"),
                              self->region)))
    return self;
  pst_aws_credentials_free (self);
  return NULL;
}

void
pst_aws_credentials_free (PstAwsCredentials *self)
{
  pst_arena_free (self->arena);
  pst_arena_free (self->scratch);
  g_free (self);
}

const char *
pst_aws_credentials_get_region (const PstAwsCredentials *self)
{
  return self->region;
}

void
pst_aws_credentials_set_own_server (PstAwsCredentials *self, const char *endpoint)
{
  self->own_server = pst_arena_strdup (self->arena, endpoint);
}

void
pst_aws_use_environment (PstAwsCredentials *self)
{
  self->keys = (PstAwsKeys){ pst_secrets_getenv (self->secrets, "AWS_ACCESS_KEY_ID"),
                             pst_secrets_getenv (self->secrets, "AWS_SECRET_ACCESS_KEY"),
                             pst_secrets_getenv (self->secrets, "AWS_SESSION_TOKEN") };
}

static gboolean
has_keys (const PstAwsCredentials *self)
{
  return self->keys.access_key_id || self->keys.secret_access_key;
}

static gboolean
find_ambient_keys (PstAwsCredentials *self, GError **error)
{
  const char *profile = name_profile (&self->login);
  const char *token_path;

  pst_aws_use_environment (self);
  if (has_keys (self))
    return TRUE;
  if (g_getenv ("AWS_ROLE_ARN")
      && (token_path = pst_secrets_getenv (self->secrets, "AWS_WEB_IDENTITY_TOKEN_FILE")))
    return pst_aws_assume_web_identity (self, g_getenv ("AWS_ROLE_ARN"), token_path,
                                        g_getenv ("AWS_ROLE_SESSION_NAME"), error);
  return pst_aws_use_profile (self, pst_first_of (profile, DEFAULT_PROFILE), FALSE, error)
         && (has_keys (self) || !pst_aws_may_ask_metadata (self)
             || pst_aws_ask_metadata (self, error));
}

static gboolean
check_keys (PstAwsCredentials *self, GError **error)
{
  PstAwsKeys *keys = &self->keys;

  keys->access_key_id = pst_first_of (keys->access_key_id, NULL);
  keys->secret_access_key = pst_first_of (keys->secret_access_key, NULL);
  keys->session_token = pst_first_of (keys->session_token, NULL);
  pst_secrets_hide (self->secrets, keys->secret_access_key);
  pst_secrets_hide (self->secrets, keys->session_token);
  if (!keys->access_key_id != !keys->secret_access_key)
    return pst_source_fail (
        error, PST_SOURCE_ERROR_SETTINGS,
        _ ("AWS needs both an access key id and a secret access key, or neither"));
  return !(strpbrk (pst_first_of (keys->access_key_id, ""), "\r\n")
           || strpbrk (pst_first_of (keys->session_token, ""), "\r\n"))
         || pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                             _ ("The AWS access key id or session token has a line break in it"));
}

static gboolean
find_keys (PstAwsCredentials *self, GError **error)
{
  const PstAwsLogin *login = &self->login;

  self->keys = (PstAwsKeys){ login->access_key_id, login->secret_access_key, login->session_token };
  if (!has_keys (self)
      && !(pst_first_of (login->profile, NULL)
               ? pst_aws_use_profile (self, login->profile, TRUE, error)
               : find_ambient_keys (self, error)))
    return FALSE;
  return check_keys (self, error)
         && (!pst_first_of (login->role_arn, NULL)
             || (pst_aws_assume_role (self, login->role_arn, login->external_id, NULL, error)
                 && check_keys (self, error)));
}

const PstAwsKeys *
pst_aws_credentials_get (PstAwsCredentials *self, GCancellable *cancellable, GError **error)
{
  gint64 now = g_get_real_time ();

  if (now < self->renewal)
    return &self->keys;
  pst_arena_reset (self->scratch);
  self->cancellable = cancellable;
  if (!find_keys (self, error))
    return NULL;
  self->renewal = self->keys.expiry == 0
                      ? G_MAXINT64
                      : self->keys.expiry - MIN (EARLY_RENEWAL, (self->keys.expiry - now) / 2);
  return &self->keys;
}

void
pst_aws_credentials_expire (PstAwsCredentials *self)
{
  self->renewal = 0;
}

void
pst_aws_login_list_secrets (const PstAwsLogin *login, GPtrArray *secrets)
{
  const char *texts[] = { login->access_key_id, login->secret_access_key, login->session_token,
                          login->profile,       login->role_arn,          login->external_id };
  const char *profile = name_profile (login);

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    pst_text_list_references (texts[i], secrets);
  if (login->access_key_id || login->secret_access_key)
    {
      if (pst_first_of (login->secret_access_key, NULL)
          && !pst_text_has_reference (login->secret_access_key))
        g_ptr_array_add (secrets, g_strdup (login->from_connection
                                                ? _ ("the keys written in the connection")
                                                : _ ("the keys written in the pipeline")));
    }
  else if (!login->profile
           && (g_getenv ("AWS_ACCESS_KEY_ID") || g_getenv ("AWS_WEB_IDENTITY_TOKEN_FILE")))
    g_ptr_array_add (secrets, g_strdup (_ ("the AWS keys in your environment")));
  else if (profile || pst_aws_has_profiles ())
    g_ptr_array_add (secrets, g_strdup_printf (_ ("the keys of your AWS profile “%s”"),
                                               pst_first_of (profile, DEFAULT_PROFILE)));
  if (login->asks_metadata || g_getenv ("PENSTOCK_AWS_METADATA"))
    g_ptr_array_add (secrets, g_strdup (_ ("the keys of this container or instance")));
}
