/* SPDX-License-Identifier: MIT */
#include "designer/highlighting.h"

#include <adwaita.h>

#include "designer/present.h"

void
pst_highlighting_init (void)
{
  gtk_source_init ();
  gtk_source_language_manager_prepend_search_path (gtk_source_language_manager_get_default (),
                                                   "resource://" PST_RESOURCE ("language-specs"));
}

static void
follow_desktop (GtkSourceBuffer *buffer)
{
  const char *id =
      adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark" : "Adwaita";

  gtk_source_buffer_set_style_scheme (buffer,
                                      gtk_source_style_scheme_manager_get_scheme (
                                          gtk_source_style_scheme_manager_get_default (), id));
}

void
pst_highlighting_attach (GtkSourceBuffer *buffer)
{
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (follow_desktop), buffer, G_CONNECT_SWAPPED);
  follow_desktop (buffer);
}

void
pst_highlighting_set_language (GtkSourceBuffer *buffer, const char *name)
{
  g_autofree char *id = g_strconcat ("penstock-", name, NULL);

  gtk_source_buffer_set_language (buffer, name ? gtk_source_language_manager_get_language (
                                              gtk_source_language_manager_get_default (), id)
                                               : NULL);
}

GtkTextTag *
pst_highlighting_add_lineage_tag (GtkTextBuffer *buffer)
{
  static const GdkRGBA blue = { 0.21F, 0.52F, 0.89F, 0.2F };

  return gtk_text_buffer_create_tag (buffer, "lineage", "background-rgba", &blue, "weight",
                                     PANGO_WEIGHT_BOLD, NULL);
}
