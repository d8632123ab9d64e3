/* SPDX-License-Identifier: MIT */
#include "designer/widgets/prompts.h"

#include <glib/gi18n.h>

#define CHOOSER_KEY "pst-chooser"

typedef struct
{
  GObject *owner;
  PstFileChosenFunc chosen;
} Choice;

static GtkWindow *
get_window (gpointer widget)
{
  return GTK_WINDOW (gtk_widget_get_root (widget));
}

static void
chooser_response_cb (GtkFileChooser *chooser, int response, const Choice *choice)
{
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;

  if (file && !g_file_peek_path (file))
    pst_tell (choice->owner, _ ("Not on This Computer"),
              _ ("Choose a file on this computer, or on a mounted drive."));
  else if (file)
    choice->chosen (choice->owner, file);
}

void
pst_choose_file (gpointer owner, const char *title, GtkFileChooserAction action, GFile *beside,
                 const char *name, PstFileChosenFunc chosen)
{
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new (title, get_window (owner), action, NULL, NULL);
  g_autoptr (GFile) folder = beside ? g_file_get_parent (beside) : NULL;
  Choice *choice = g_memdup2 (&(Choice){ owner, chosen }, sizeof (Choice));

  if (folder)
    gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (chooser), folder, NULL);
  if (name)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  g_object_set_data_full (G_OBJECT (chooser), "choice", choice, g_free);
  g_signal_connect (chooser, "response", G_CALLBACK (chooser_response_cb), choice);
  /* Nothing else keeps a native dialog alive. */
  g_object_set_data_full (owner, CHOOSER_KEY, chooser, g_object_unref);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static AdwMessageDialog *
present_dialog (gpointer owner, const char *heading, const char *body, const char *way_out)
{
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (get_window (owner), heading, body));

  adw_message_dialog_add_response (dialog, "close", way_out);
  adw_message_dialog_set_default_response (dialog, "close");
  gtk_window_present (GTK_WINDOW (dialog));
  return dialog;
}

AdwMessageDialog *
pst_ask (gpointer owner, const char *heading, const char *body, GCallback answered)
{
  AdwMessageDialog *dialog = present_dialog (owner, heading, body, _ ("_Cancel"));

  g_signal_connect_object (dialog, "response", answered, owner, G_CONNECT_SWAPPED);
  return dialog;
}

void
pst_offer (AdwMessageDialog *dialog, const char *response, const char *label,
           AdwResponseAppearance appearance)
{
  adw_message_dialog_add_response (dialog, response, label);
  adw_message_dialog_set_response_appearance (dialog, response, appearance);
  if (appearance == ADW_RESPONSE_SUGGESTED)
    adw_message_dialog_set_default_response (dialog, response);
}

void
pst_tell (gpointer owner, const char *heading, const char *body)
{
  present_dialog (owner, heading, body, _ ("_Close"));
}
