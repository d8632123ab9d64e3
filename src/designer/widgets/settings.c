/* SPDX-License-Identifier: MIT */

#include "designer/widgets/settings.h"

#define MAX_REMEMBERED 100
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

JsonObject *
pst_settings_recall (const char *key, GFile *file)
{
  g_autofree char *uri = file ? g_file_get_uri (file) : NULL;
  g_autoptr (GVariant) all = g_settings_get_value (pst_settings_get (), key);
  const char *text;

  return uri && g_variant_lookup (all, uri, "&s", &text) ? pst_json_read (text, strlen (text), NULL)
                                                         : NULL;
}

void
pst_settings_remember (const char *key, GFile *file, JsonObject *object)
{
  g_autofree char *uri = file ? g_file_get_uri (file) : NULL;
  g_autofree char *text = pst_json_write (object);
  g_autoptr (GVariant) all = g_settings_get_value (pst_settings_get (), key);
  GVariantBuilder builder;

  if (!uri)
    return;
  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a{ss}"));
  g_variant_builder_add (&builder, "{ss}", uri, text);
  for (gsize i = 0; i < MIN (g_variant_n_children (all), MAX_REMEMBERED - 1); i++)
    {
      const char *other_uri, *other;

      g_variant_get_child (all, i, "{&s&s}", &other_uri, &other);
      if (!g_str_equal (other_uri, uri))
        g_variant_builder_add (&builder, "{ss}", other_uri, other);
    }
  g_settings_set_value (pst_settings_get (), key, g_variant_builder_end (&builder));
}
