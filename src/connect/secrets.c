/* SPDX-License-Identifier: MIT */
#include "connect/secrets.h"

#include <glib/gi18n.h>
#include <libsecret/secret.h>

#include "connect/error.h"
#include "connect/permits.h"

/* Shorter values, such as a partition's number, occur in messages by chance. */
#define SHORTEST_REDACTED 4

#define ENV_OPENING "${env:"
#define SECRET_OPENING "${secret:"
#define ATTRIBUTE "penstock-secret"

static const SecretSchema keyring_schema = {
  .name = PST_APP_ID ".Secret",
  .flags = SECRET_SCHEMA_DONT_MATCH_NAME,
  .attributes = { { ATTRIBUTE, SECRET_SCHEMA_ATTRIBUTE_STRING } },
};

typedef struct
{
  const char *value;
  const char *stand_in;
} Hidden;

struct PstSecrets
{
  GStringChunk *texts;
  GPtrArray *names;
  GArray *hidden; /* the longest first, since one value may hold another */
};

PstSecrets *
pst_secrets_new (void)
{
  PstSecrets *secrets = g_new0 (PstSecrets, 1);

  secrets->texts = g_string_chunk_new (256);
  secrets->names = g_ptr_array_new ();
  secrets->hidden = g_array_new (FALSE, FALSE, sizeof (Hidden));
  return secrets;
}

void
pst_secrets_free (PstSecrets *secrets)
{
  g_string_chunk_free (secrets->texts);
  g_ptr_array_unref (secrets->names);
  g_array_unref (secrets->hidden);
  g_free (secrets);
}

static void
hide (PstSecrets *secrets, const char *value, const char *stand_in)
{
  Hidden hidden;
  guint place = 0;

  if (value == NULL || strlen (value) < SHORTEST_REDACTED)
    return;
  for (guint i = 0; i < secrets->hidden->len; i++)
    if (g_str_equal (g_array_index (secrets->hidden, Hidden, i).value, value))
      return;
  hidden.value = g_string_chunk_insert (secrets->texts, value);
  hidden.stand_in = g_string_chunk_insert (secrets->texts, stand_in);
  while (place < secrets->hidden->len
         && strlen (g_array_index (secrets->hidden, Hidden, place).value) >= strlen (value))
    place++;
  g_array_insert_val (secrets->hidden, place, hidden);
}

void
pst_secrets_hide (PstSecrets *secrets, const char *value_or_null)
{
  hide (secrets, value_or_null, "***");
}

static const Hidden *
find_hidden_at (const PstSecrets *secrets, const char *text)
{
  for (guint i = 0; i < secrets->hidden->len; i++)
    if (g_str_has_prefix (text, g_array_index (secrets->hidden, Hidden, i).value))
      return &g_array_index (secrets->hidden, Hidden, i);
  return NULL;
}

void
pst_secrets_redact (const PstSecrets *secrets, GError *error)
{
  g_autoptr (GString) message = g_string_new (NULL);

  for (const char *rest = error->message; *rest != '\0';)
    {
      const Hidden *hidden = find_hidden_at (secrets, rest);

      if (hidden != NULL)
        {
          g_string_append (message, hidden->stand_in);
          rest += strlen (hidden->value);
        }
      else
        g_string_append_c (message, *rest++);
    }
  g_free (error->message);
  error->message = g_utf8_make_valid (message->str, -1);
}

/* The first reference in `text` and its length, or NULL. */
static const char *
find_reference (const char *text, gsize *length)
{
  for (const char *start = strstr (text, "${"); start != NULL; start = strstr (start + 1, "${"))
    if (g_str_has_prefix (start, ENV_OPENING) || g_str_has_prefix (start, SECRET_OPENING))
      {
        const char *end = strchr (start, '}');

        if (end == NULL)
          return NULL;
        *length = (gsize) (end + 1 - start);
        return start;
      }
  return NULL;
}

gboolean
pst_text_has_reference (const char *text_or_null)
{
  gsize length;

  return text_or_null != NULL && find_reference (text_or_null, &length) != NULL;
}

gboolean
pst_text_is_reference (const char *text)
{
  gsize length;

  return find_reference (text, &length) == text && text[length] == '\0';
}

void
pst_text_list_references (const char *text_or_null, GPtrArray *references)
{
  const char *rest = text_or_null;
  gsize length;

  while (rest != NULL && (rest = find_reference (rest, &length)) != NULL)
    {
      g_ptr_array_add (references, g_strndup (rest, length));
      rest += length;
    }
}

static char *
read_variable (const char *name, GError **error)
{
  const char *value = g_getenv (name);

  if (value == NULL)
    g_set_error (error, PST_SOURCE_ERROR, PST_SOURCE_ERROR_SETTINGS,
                 _ ("The environment variable %s is not set"), name);
  return g_strdup (value);
}

char *
pst_secret_name_variable (const char *name)
{
  g_autofree char *upper = g_ascii_strup (name, -1);

  return g_strconcat ("PENSTOCK_SECRET_", g_strcanon (upper, G_CSET_A_2_Z G_CSET_DIGITS, '_'),
                      NULL);
}

static GHashTable *
new_attributes (const char *name)
{
  return secret_attributes_build (&keyring_schema, ATTRIBUTE, name, NULL);
}

/* In a sandbox, secret_password_lookup() and its kin use a file and a portal in place of the
 * service. They can miss the portal's answer, and then wait for ever. */
static char *
read_keyring (const char *name, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) attributes = new_attributes (name);
  g_autoptr (SecretValue) secret =
      secret_service_lookup_sync (NULL, &keyring_schema, attributes, cancellable, error);

  return secret ? g_strdup (secret_value_get_text (secret)) : NULL;
}

static char *
read_secret (const char *name, GCancellable *cancellable, GError **error)
{
  g_autofree char *variable = pst_secret_name_variable (name);
  g_autoptr (GError) failure = NULL;
  char *value = g_getenv (variable) ? g_strdup (g_getenv (variable))
                                    : read_keyring (name, cancellable, &failure);

  if (value != NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
    return value;
  if (failure != NULL)
    g_set_error (error, PST_SOURCE_ERROR, PST_SOURCE_ERROR_SETTINGS,
                 _ ("The pipeline needs the secret “%s”, but %s is not set, and the keyring cannot "
                    "be read: %s"),
                 name, variable, failure->message);
  else
    g_set_error (error, PST_SOURCE_ERROR, PST_SOURCE_ERROR_SETTINGS,
                 _ ("The keyring has no secret “%s”. Set %s, or add it with: secret-tool store "
                    "--label=Penstock penstock-secret NAME"),
                 name, variable);
  return NULL;
}

gboolean
pst_keyring_store (const char *name, const char *value, GCancellable *cancellable, GError **error)
{
  g_autofree char *label = g_strconcat ("Penstock: ", name, NULL);
  g_autoptr (GHashTable) attributes = new_attributes (name);
  g_autoptr (SecretValue) secret = secret_value_new (value, -1, "text/plain");

  return secret_service_store_sync (NULL, &keyring_schema, attributes, NULL, label, secret,
                                    cancellable, error);
}

void
pst_keyring_forget (const char *name)
{
  g_autoptr (GHashTable) attributes = new_attributes (name);

  secret_service_clear_sync (NULL, &keyring_schema, attributes, NULL, NULL);
}

static void
note_use (PstSecrets *secrets, const char *name)
{
  char *interned = g_string_chunk_insert_const (secrets->texts, name);

  if (!g_ptr_array_find (secrets->names, interned, NULL))
    g_ptr_array_add (secrets->names, interned);
}

void
pst_secrets_learn (PstSecrets *secrets, const PstSecrets *other)
{
  for (guint i = 0; i < other->names->len; i++)
    note_use (secrets, other->names->pdata[i]);
  for (guint i = 0; i < other->hidden->len; i++)
    hide (secrets, g_array_index (other->hidden, Hidden, i).value,
          g_array_index (other->hidden, Hidden, i).stand_in);
}

const GPtrArray *
pst_secrets_get_names (const PstSecrets *secrets)
{
  return secrets->names;
}

const char *
pst_secrets_getenv (PstSecrets *secrets, const char *name)
{
  const char *value = g_getenv (name);

  if (value == NULL || *value == '\0')
    return NULL;
  note_use (secrets, name);
  return value;
}

static char *
look_up (PstSecrets *secrets, const char *reference, GCancellable *cancellable, GError **error)
{
  const char *start = strchr (reference, ':') + 1;
  g_autofree char *name = g_strndup (start, strlen (start) - 1);

  if (!pst_permit_secret (name, error))
    return NULL;
  note_use (secrets, name);
  if (g_str_has_prefix (reference, ENV_OPENING))
    return read_variable (name, error);
  return read_secret (name, cancellable, error);
}

gboolean
pst_secrets_resolve_escaped (PstSecrets *secrets, const char **text, PstEscapeFunc escape,
                             GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) resolved = g_string_new (NULL);
  const char *rest = *text;
  const char *start;
  gsize length;

  if (rest == NULL)
    return TRUE;
  while ((start = find_reference (rest, &length)) != NULL)
    {
      g_autofree char *reference = g_strndup (start, length);
      g_autofree char *value = look_up (secrets, reference, cancellable, error);
      g_autofree char *escaped = value != NULL ? escape (value) : NULL;

      if (value == NULL)
        return FALSE;
      hide (secrets, value, reference);
      hide (secrets, escaped, reference);
      g_string_append_len (resolved, rest, start - rest);
      g_string_append (resolved, escaped);
      rest = start + length;
    }
  g_string_append (resolved, rest);
  *text = g_string_chunk_insert (secrets->texts, resolved->str);
  return TRUE;
}

gboolean
pst_secrets_resolve (PstSecrets *secrets, const char **text, GCancellable *cancellable,
                     GError **error)
{
  return pst_secrets_resolve_escaped (secrets, text, g_strdup, cancellable, error);
}
