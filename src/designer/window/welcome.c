/* SPDX-License-Identifier: MIT */

#include "designer/window/welcome.h"

#include <glib/gi18n.h>

#include "designer/widgets/latest-task.h"
#include "designer/widgets/present.h"
#include "designer/widgets/prompts.h"
#include "designer/widgets/settings.h"
#include "designer/widgets/widgets.h"

struct _PstWelcome
{
  AdwBin parent_instance;
  GtkWidget *recent_box;
  GtkListBox *recent;
};

/* An example is copied to where it can be edited, saved and deployed. */
typedef struct
{
  char *name;
  GFile *pipeline;
  GError *error;
} Copy;

G_DEFINE_FINAL_TYPE (PstWelcome, pst_welcome, ADW_TYPE_BIN)

static void
copy_run (gpointer work, GCancellable *cancellable)
{
  Copy *copy = work;
  g_autofree char *bundled = g_strconcat (PST_RESOURCE ("examples/"), copy->name, "/", NULL);
  g_autofree char *folder =
      g_build_filename (g_get_user_data_dir (), "penstock", "examples", copy->name, NULL);
  g_auto (GStrv) names = g_resources_enumerate_children (bundled, 0, &copy->error);

  (void) g_mkdir_with_parents (folder, 0755);
  for (char **name = names; name && *name && !copy->error; name++)
    {
      g_autofree char *resource = g_strconcat (bundled, *name, NULL);
      g_autofree char *path = g_build_filename (folder, *name, NULL);
      g_autoptr (GBytes) bytes = g_resources_lookup_data (resource, 0, NULL);

      /* What the user has made of an earlier copy stays. */
      if (!g_file_test (path, G_FILE_TEST_EXISTS))
        g_file_set_contents (path, g_bytes_get_data (bytes, NULL),
                             (gssize) g_bytes_get_size (bytes), &copy->error);
      if (g_str_has_prefix (*name, "pipeline."))
        copy->pipeline = g_file_new_for_path (path);
    }
}

static void
copy_done (gpointer owner, gpointer work)
{
  const Copy *copy = work;
  g_autofree char *uri = copy->error ? NULL : g_file_get_uri (copy->pipeline);

  if (copy->error)
    pst_tell (owner, _ ("Cannot Open the Example"), copy->error->message);
  else
    gtk_widget_activate_action (owner, "win.open-uri", "s", uri);
}

static void
copy_free (gpointer work)
{
  Copy *copy = work;

  g_free (copy->name);
  g_clear_object (&copy->pipeline);
  g_clear_error (&copy->error);
  g_free (copy);
}

static void
example_cb (GtkWidget *widget, const char *action, GVariant *name)
{
  static const PstLatestTask copying = { "copy", copy_run, copy_done, copy_free };
  Copy copy = { g_variant_dup_string (name, NULL) };

  pst_latest_task_start (widget, &copying, g_memdup2 (&copy, sizeof copy), 0);
}

static GtkWidget *
new_recent_row (const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *name = pst_present_basename (file);
  g_autofree char *place = pst_present_path (folder ? folder : file);
  g_autofree char *title = g_markup_escape_text (name, -1);
  g_autofree char *subtitle = g_markup_escape_text (place, -1);

  return g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines", 1,
                       "subtitle-lines", 1, "activatable", TRUE, "action-target",
                       g_variant_new_string (uri), "action-name", "win.open-uri", NULL);
}

static void
update_recent (PstWelcome *self)
{
  g_auto (GStrv) uris = g_settings_get_strv (pst_settings_get (), "recent-files");

  pst_list_box_clear (self->recent);
  for (char **uri = uris; *uri; uri++)
    gtk_list_box_append (self->recent, new_recent_row (*uri));
  gtk_widget_set_visible (self->recent_box, *uris != NULL);
}

static void
pst_welcome_class_init (PstWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/welcome.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstWelcome, recent_box);
  gtk_widget_class_bind_template_child (widget_class, PstWelcome, recent);
  gtk_widget_class_install_action (widget_class, "welcome.example", "s", example_cb);
}

static void
pst_welcome_init (PstWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (pst_settings_get (), "changed::recent-files", G_CALLBACK (update_recent),
                           self, G_CONNECT_SWAPPED);
  update_recent (self);
}
