/* SPDX-License-Identifier: MIT */

#include "designer/preferences.h"

#include <adwaita.h>

#include "designer/widgets/settings.h"
#include "designer/widgets/widgets.h"

static void
style_chosen_cb (AdwComboRow *row)
{
  g_settings_set_enum (pst_settings_get (), "style", (int) adw_combo_row_get_selected (row));
}

void
pst_preferences_present (GtkWindow *parent)
{
  static const char *const bound[][2] = {
    { "complete-while-typing", "active" },
    { "wrap-lines", "active" },
    { "sample-limit", "value" },
  };
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (PST_RESOURCE ("ui/preferences.ui"));
  GtkWindow *window = pst_builder_get (builder, "window");
  AdwComboRow *style = pst_builder_get (builder, "style");

  for (guint i = 0; i < G_N_ELEMENTS (bound); i++)
    g_settings_bind (pst_settings_get (), bound[i][0], pst_builder_get (builder, bound[i][0]),
                     bound[i][1], G_SETTINGS_BIND_DEFAULT);
  adw_combo_row_set_selected (style, (guint) g_settings_get_enum (pst_settings_get (), "style"));
  g_signal_connect (style, "notify::selected", G_CALLBACK (style_chosen_cb), NULL);
  gtk_window_set_transient_for (window, parent);
  gtk_window_present (window);
}

static void
update_style (GSettings *settings)
{
  static const AdwColorScheme schemes[] = { ADW_COLOR_SCHEME_DEFAULT, ADW_COLOR_SCHEME_FORCE_LIGHT,
                                            ADW_COLOR_SCHEME_FORCE_DARK };

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      schemes[g_settings_get_enum (settings, "style")]);
}

void
pst_preferences_apply_style (void)
{
  g_signal_connect (pst_settings_get (), "changed::style", G_CALLBACK (update_style), NULL);
  update_style (pst_settings_get ());
}
