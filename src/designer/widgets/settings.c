/* SPDX-License-Identifier: MIT */

#include "designer/widgets/settings.h"

#define MAX_RECENT_FILES 6

/* Beside the program, as built; or under its prefix, which XDG_DATA_DIRS need not name. */
static GSettingsSchema *
find_schema (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *built = g_path_get_dirname (program);
  g_autofree char *installed = g_build_filename (built, "../share/glib-2.0/schemas", NULL);
  GSettingsSchemaSource *usual = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchemaSource) own =
      g_settings_schema_source_new_from_directory (built, usual, TRUE, NULL);

  if (!own)
    own = g_settings_schema_source_new_from_directory (installed, usual, TRUE, NULL);
  return g_settings_schema_source_lookup (own ? own : usual, PST_APP_ID, TRUE);
}

GSettings *
pst_settings_get (void)
{
  static GSettings *settings;

  if (!settings)
    {
      g_autoptr (GSettingsSchema) schema = find_schema ();

      if (!schema)
        g_error ("The settings schema %s is not installed", PST_APP_ID);
      settings = g_settings_new_full (schema, NULL, NULL);
    }
  return settings;
}

void
pst_settings_set_recent (GFile *file, gboolean recent)
{
  g_auto (GStrv) before = g_settings_get_strv (pst_settings_get (), "recent-files");
  g_autofree char *uri = g_file_get_uri (file);
  const char *uris[MAX_RECENT_FILES + 1] = { recent ? uri : NULL };
  guint count = recent;

  for (char **other = before; *other && count < MAX_RECENT_FILES; other++)
    if (!g_str_equal (*other, uri))
      uris[count++] = *other;
  g_settings_set_strv (pst_settings_get (), "recent-files", uris);
}
