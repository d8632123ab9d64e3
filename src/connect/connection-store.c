/* SPDX-License-Identifier: MIT */
/* Saves and removes the user's own connections. */

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "connect/connections.h"
#include "connect/error.h"
#include "connect/properties.h"
#include "connect/written-secrets.h"

static char *
name_secret (const char *connection, const PstProperty *property)
{
  return g_strconcat (connection, "/", property->name, NULL);
}

static gboolean
append_without_secret (GString *out, const char *name, const PstProperty *property,
                       GCancellable *cancellable, GError **error)
{
  g_autofree char *secret = name_secret (name, property);
  g_autofree char *reference = g_strdup_printf ("${secret:%s}", secret);
  g_autoptr (GError) failure = NULL;

  pst_properties_append (out, property->name, reference);
  return pst_keyring_store (secret, property->value, cancellable, &failure)
         || pst_source_fail (error, PST_SOURCE_ERROR_FAILED,
                             _ ("The keyring cannot take %s: %s. Put ${env:NAME} in its place"),
                             property->name, failure->message);
}

gboolean
pst_connection_save (const char *name, const char *text, GCancellable *cancellable, GError **error)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autofree char *folder = pst_connections_dup_folder ();
  g_autoptr (GString) out =
      g_string_new (PST_CONNECTION_VERSION_KEY "=" PST_CONNECTION_VERSION "\n");
  PstConnection connection;
  gsize copied = 0;

  if (!pst_connection_check_name (name, error)
      || !pst_connection_parse (text, folder, arena, &connection, error))
    return FALSE;

  const GArray *properties = pst_properties_parse (text, strlen (text), arena, NULL);
  g_autofree char *path = pst_connection_find_file (name, NULL);

  for (guint i = 0; i < properties->len; i++)
    {
      const PstProperty *property = &g_array_index (properties, PstProperty, i);
      gboolean is_secret =
          pst_property_holds_secret (property) && !pst_text_has_reference (property->value);

      if (!is_secret && !g_str_equal (property->name, PST_CONNECTION_VERSION_KEY))
        continue;
      g_string_append_len (out, text + copied, (gssize) (property->name_span.start - copied));
      copied = property->name_span.end;
      if (is_secret && !append_without_secret (out, name, property, cancellable, error))
        return FALSE;
    }
  g_mkdir_with_parents (folder, 0700);
  return g_file_set_contents_full (path, g_string_append (out, text + copied)->str, -1,
                                   G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

gboolean
pst_connection_remove (const char *name, GError **error)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autofree char *path = pst_connection_find_file (name, NULL);
  PstConnection connection;
  gboolean is_readable = pst_connection_open (name, NULL, arena, &connection, NULL);

  if (g_unlink (path) != 0)
    return pst_source_fail (error, PST_SOURCE_ERROR_FAILED, _ ("Cannot remove %s: %s"), path,
                            g_strerror (errno));
  for (guint i = 0; is_readable && i < connection.n_properties; i++)
    {
      g_autofree char *secret = name_secret (name, &connection.properties[i]);

      if (strstr (connection.properties[i].value, secret))
        pst_keyring_forget (secret);
    }
  return TRUE;
}
