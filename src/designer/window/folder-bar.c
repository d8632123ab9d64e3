/* SPDX-License-Identifier: MIT */
#include "designer/window/folder-bar.h"

#include <glib/gi18n.h>

#include "base/sandbox.h"
#include "designer/widgets/latest-task.h"
#include "designer/widgets/prompts.h"
#include "designer/widgets/settings.h"
#include "designer/widgets/widgets.h"

struct _PstFolderBar
{
  PstPanel parent_instance;
};

typedef struct
{
  GFile *alone;
  GFile *in_folder;
  gboolean are_one;
} Match;

G_DEFINE_FINAL_TYPE (PstFolderBar, pst_folder_bar, PST_TYPE_PANEL)

/* The portal tells no real path or inode, so this goes by the time of change and the text. */
static void
match_run (gpointer work, GCancellable *cancellable)
{
  Match *match = work;
  g_autofree char *etag = NULL;
  g_autofree char *other_etag = NULL;
  g_autoptr (GBytes) text = g_file_load_bytes (match->alone, cancellable, &etag, NULL);
  g_autoptr (GBytes) other = g_file_load_bytes (match->in_folder, cancellable, &other_etag, NULL);

  match->are_one =
      text && other && g_strcmp0 (etag, other_etag) == 0 && g_bytes_equal (text, other);
}

static void
match_done (gpointer self, gpointer work)
{
  const Match *match = work;
  PstSession *session = pst_panel_get_session (self);

  if (!g_file_equal (match->alone, pst_session_get_file (session)))
    return;
  if (!match->are_one)
    {
      pst_tell (self, _ ("Not the Pipeline’s Folder"),
                _ ("Choose the folder that holds this very file."));
      return;
    }
  pst_settings_set_recent (match->alone, FALSE);
  pst_settings_set_recent (match->in_folder, TRUE);
  pst_session_set_other_path (session, match->in_folder);
}

static void
match_free (gpointer work)
{
  Match *match = work;

  g_object_unref (match->alone);
  g_object_unref (match->in_folder);
  g_free (match);
}

static void
folder_chosen (gpointer self, GFile *folder)
{
  static const PstLatestTask matching = { "match", match_run, match_done, match_free };
  GFile *file = pst_session_get_file (pst_panel_get_session (self));
  g_autofree char *name = g_file_get_basename (file);
  Match match = { g_object_ref (file), g_file_get_child (folder, name) };

  pst_latest_task_start (self, &matching, g_memdup2 (&match, sizeof match), 0);
}

static void
choose_cb (PstFolderBar *self)
{
  pst_choose_file (self, _ ("Choose the Pipeline’s Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                   pst_session_get_file (pst_panel_get_session (self)), NULL, folder_chosen);
}

static void
update (PstFolderBar *self)
{
  GFile *file = pst_session_get_file (pst_panel_get_session (self));

  gtk_widget_set_visible (GTK_WIDGET (self), file
                                                 && pst_sandbox_get_reach (g_file_peek_path (file))
                                                        == PST_REACH_ALONE);
}

static void
pst_folder_bar_attach (PstPanel *panel, PstSession *session)
{
  pst_panel_watch (panel, G_CALLBACK (update), "file", NULL);
}

static void
pst_folder_bar_class_init (PstFolderBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PST_PANEL_CLASS (klass)->attach = pst_folder_bar_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/folder-bar.ui"));
  gtk_widget_class_bind_template_callback (widget_class, choose_cb);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_hide);
}

static void
pst_folder_bar_init (PstFolderBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
