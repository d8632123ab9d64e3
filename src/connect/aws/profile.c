/* SPDX-License-Identifier: MIT */
/* ~/.aws/credentials and ~/.aws/config. */

#include "connect/aws/aws-private.h"
#include "format/input.h"

#define MAX_CHAINED_PROFILES 8

typedef struct
{
  PstAwsCredentials *credentials;
  const char *name;
  GKeyFile *files[2]; /* the credentials, then the configuration */
} Profile;

static const char *const file_names[][2] = { { "AWS_SHARED_CREDENTIALS_FILE", "credentials" },
                                             { "AWS_CONFIG_FILE", "config" } };

static char *
find_file (guint index)
{
  const char *given = g_getenv (file_names[index][0]);

  return given ? g_strdup (given)
               : g_build_filename (g_get_home_dir (), ".aws", file_names[index][1], NULL);
}

gboolean
pst_aws_has_profiles (void)
{
  g_autofree char *credentials = find_file (0);
  g_autofree char *config = find_file (1);

  return g_file_test (credentials, G_FILE_TEST_IS_REGULAR)
         || g_file_test (config, G_FILE_TEST_IS_REGULAR);
}

static gboolean
tidy_line_cb (const GMatchInfo *match, GString *out, gpointer data)
{
  g_autofree char *kept = g_match_info_expand_references (match, "\\1\\L\\2", NULL);

  /* Only a key is the last group. */
  g_string_append (g_string_append (out, kept),
                   g_match_info_get_match_count (match) > 2 ? "=" : "");
  return FALSE;
}

/* GKeyFile knows neither comments with a semicolon, nor those after a section's name, nor that
 * keys may be in capitals and followed by a colon. */
static gboolean
load_file (GKeyFile *file, guint index, GError **error)
{
  g_autoptr (GRegex) comment = g_regex_new (
      "^(?:" PST_UTF8_BOM ")?(?:[ \t]*;[^\r\n]*|(\\s*\\[[^]\n]*])[^\r\n]*|(\\w+)[ \t]*[:=])?",
      G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *path = find_file (index);
  g_autofree char *text = NULL;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return TRUE;

  gsize length;
  gboolean is_read = g_file_get_contents (path, &text, &length, NULL);

  if (is_read && memchr (text, '\0', length))
    return pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                            _ ("%s is not UTF-8 text; save it as UTF-8"), path);

  g_autofree char *plain =
      is_read ? g_regex_replace_eval (comment, text, -1, 0, 0, tidy_line_cb, NULL, NULL) : NULL;

  /* The library's own message would quote the line, which may hold a key. */
  return (plain && g_key_file_load_from_data (file, plain, (gsize) -1, G_KEY_FILE_NONE, NULL))
         || pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                             _ ("%s cannot be read as [profiles] with lines of name = value"),
                             path);
}

static gboolean
open_profile (PstAwsCredentials *self, const char *name, Profile *profile, GError **error)
{
  *profile = (Profile){ self, name };
  for (guint i = 0; i < G_N_ELEMENTS (file_names); i++)
    {
      profile->files[i] =
          pst_arena_adopt (self->scratch, g_key_file_new (), (GDestroyNotify) g_key_file_unref);
      if (!load_file (profile->files[i], i, error))
        return FALSE;
    }
  return TRUE;
}

static const char *
get_section (const Profile *profile, guint file)
{
  const char *long_name =
      pst_arena_printf (profile->credentials->scratch, "profile %s", profile->name);

  return g_key_file_has_group (profile->files[file], long_name)       ? long_name
         : g_key_file_has_group (profile->files[file], profile->name) ? profile->name
                                                                      : NULL;
}

/* In place. A comment starts after a blank, outside quotes. */
static char *
drop_comment (char *value)
{
  for (char *at = value; *at; at++)
    if (strchr ("\"'", *at) && strchr (at + 1, *at))
      at = strchr (at + 1, *at);
    else if (g_ascii_isspace (at[0]) && (at[1] == '#' || at[1] == ';'))
      at[1] = '\0';
  return g_strstrip (value);
}

/* In place, and only if the whole value is within one pair. */
static char *
drop_quotes (char *value)
{
  char *close = *value == '"' || *value == '\'' ? strchr (value + 1, *value) : NULL;

  if (close && !close[1])
    {
      *close = '\0';
      memmove (value, value + 1, (gsize) (close - value));
    }
  return value;
}

/* AWS's command keeps a value's comment and quotes, and so fails to log in with a file that its
 * SDK for Go accepts. We read it as the SDK does, except that a command's quotes are the shell's.
 */
static const char *
get (const Profile *profile, const char *key)
{
  for (guint i = 0; i < G_N_ELEMENTS (profile->files); i++)
    {
      const char *section = get_section (profile, i);
      g_autofree char *value =
          section ? g_key_file_get_value (profile->files[i], section, key, NULL) : NULL;

      if (value && *drop_comment (value)
          && (g_str_equal (key, "credential_process") || *drop_quotes (value)))
        return pst_aws_keep (profile->credentials, g_steal_pointer (&value));
    }
  return NULL;
}

const char *
pst_aws_find_profile_region (PstAwsCredentials *self, const char *name)
{
  Profile profile;

  return open_profile (self, name, &profile, NULL) ? get (&profile, "region") : NULL;
}

static gboolean
use_own_keys (const Profile *profile, GError **error)
{
  PstAwsCredentials *self = profile->credentials;

  if (get (profile, "aws_access_key_id") || get (profile, "aws_secret_access_key"))
    self->keys =
        (PstAwsKeys){ get (profile, "aws_access_key_id"), get (profile, "aws_secret_access_key"),
                      get (profile, "aws_session_token") };
  else if (get (profile, "credential_process"))
    return pst_aws_run_process (self, get (profile, "credential_process"), error);
  else if (get (profile, "sso_session") || get (profile, "sso_start_url"))
    return pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                            _ ("The AWS profile “%s” uses single sign-on. Use another with: "
                               "credential_process = aws configure "
                               "export-credentials --profile %s"),
                            profile->name, profile->name);
  return TRUE;
}

static gboolean use_profile (const Profile *profile, guint depth, GError **error);

/* The keys with which the profile assumes its role. */
static gboolean
use_source (const Profile *profile, guint depth, GError **error)
{
  const char *place = get (profile, "credential_source");
  Profile source = *profile;

  if (g_strcmp0 (place, "Environment") == 0)
    pst_aws_use_environment (profile->credentials);
  /* To name the service in one's own profile is to turn it on. */
  else if (place)
    return pst_aws_ask_metadata (profile->credentials, error);
  else if ((source.name = get (profile, "source_profile")))
    return g_str_equal (source.name, profile->name) ? use_own_keys (profile, error)
                                                    : use_profile (&source, depth + 1, error);
  return TRUE;
}

static gboolean
use_profile (const Profile *profile, guint depth, GError **error)
{
  PstAwsCredentials *self = profile->credentials;
  const char *role = get (profile, "role_arn");
  const char *session_name = get (profile, "role_session_name");

  if (!get_section (profile, 0) && !get_section (profile, 1))
    return (depth == 0 && g_str_equal (profile->name, "default"))
           || pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS, _ ("There is no AWS profile “%s”"),
                               profile->name);
  if (depth == MAX_CHAINED_PROFILES)
    return pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                            _ ("The source_profile settings of the AWS profile “%s” form a loop"),
                            profile->name);
  if (!role)
    return use_own_keys (profile, error);
  if (get (profile, "mfa_serial"))
    return pst_source_fail (
        error, PST_SOURCE_ERROR_SETTINGS,
        _ ("The AWS profile “%s” needs an MFA code, which only a credential_process can ask for"),
        profile->name);
  if (get (profile, "web_identity_token_file"))
    return pst_aws_assume_web_identity (self, role, get (profile, "web_identity_token_file"),
                                        session_name, error);
  return use_source (profile, depth, error)
         && pst_aws_assume_role (self, role, get (profile, "external_id"), session_name, error);
}

gboolean
pst_aws_use_profile (PstAwsCredentials *self, const char *name, gboolean required, GError **error)
{
  Profile profile;

  /* On a runner host, the files count as secrets. */
  for (guint i = 0; i < G_N_ELEMENTS (file_names); i++)
    pst_secrets_getenv (self->secrets, file_names[i][0]);
  return open_profile (self, name, &profile, error) && use_profile (&profile, 0, error)
         && (self->keys.access_key_id || !required
             || pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                                 _ ("The AWS profile “%s” has no keys"), name));
}
