/* SPDX-License-Identifier: MIT */
#include "designer/connections/connection-picker.h"

#include "connect/connections.h"

static gboolean
lists (GtkStringList *rows, char **names)
{
  gboolean same =
      rows && g_list_model_get_n_items (G_LIST_MODEL (rows)) == g_strv_length (names) + 1;

  for (guint i = 0; same && names[i]; i++)
    same = g_str_equal (names[i], gtk_string_list_get_string (rows, i + 1));
  return same;
}

void
pst_connection_picker_fill (GtkDropDown *picker, const char *none, const char *folder)
{
  g_auto (GStrv) names = pst_connections_list (folder);
  g_autofree char *chosen = g_strdup (pst_connection_picker_get (picker));

  if (lists (GTK_STRING_LIST (gtk_drop_down_get_model (picker)), names))
    return;

  g_autoptr (GtkStringList) rows = gtk_string_list_new ((const char *const *) names);

  gtk_string_list_splice (rows, 0, 0, (const char *[]){ none, NULL });
  gtk_drop_down_set_model (picker, G_LIST_MODEL (rows));
  for (guint i = 0; names[i]; i++)
    if (g_strcmp0 (names[i], chosen) == 0)
      gtk_drop_down_set_selected (picker, i + 1);
}

const char *
pst_connection_picker_get (GtkDropDown *picker)
{
  GtkStringObject *row = gtk_drop_down_get_selected_item (picker);

  return row && gtk_drop_down_get_selected (picker) > 0 ? gtk_string_object_get_string (row) : NULL;
}
