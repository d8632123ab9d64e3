/* SPDX-License-Identifier: MIT */
#include "designer/window/target-dialog.h"

#include <glib/gi18n.h>

#include "base/sandbox.h"
#include "designer/deploy/target-row.h"
#include "designer/widgets/present.h"
#include "designer/widgets/prompts.h"
#include "designer/widgets/widgets.h"

struct _PstTargetDialog
{
  AdwWindow parent_instance;
  PstTargetRow *target;
  GtkEditable *schema;
  GtkEditable *functions;
  GtkLabel *problem;
  PstSession *session;
};

G_DEFINE_FINAL_TYPE (PstTargetDialog, pst_target_dialog, ADW_TYPE_WINDOW)

static void
schema_chosen (gpointer self, GFile *file)
{
  g_autofree char *path = pst_present_path (file);

  gtk_editable_set_text (PST_TARGET_DIALOG (self)->schema, path);
}

static void
choose_schema_cb (PstTargetDialog *self)
{
  pst_choose_file (self, _ ("Choose a Schema File"), GTK_FILE_CHOOSER_ACTION_OPEN,
                   pst_session_get_file (self->session), NULL, schema_chosen);
}

/* Relative paths start beside the pipeline, or in the home folder while it is unsaved. */
static void
apply_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PstTargetDialog *self = PST_TARGET_DIALOG (widget);
  const char *path = pst_session_get_path (self->session);
  g_autofree char *folder = path ? g_path_get_dirname (path) : g_strdup (g_get_home_dir ());
  g_autofree char *lockable = pst_sandbox_dup_lockable (folder);
  g_autofree char *typed_schema = pst_editable_dup_stripped (self->schema);
  g_autofree char *target = pst_target_row_dup_target (self->target, lockable);
  g_autofree char *schema = *typed_schema ? pst_resolve_typed_path (typed_schema, folder) : NULL;
  g_autofree char *names =
      g_strstrip (g_strdelimit (g_strdup (gtk_editable_get_text (self->functions)), ",", ' '));
  g_auto (GStrv) functions = g_regex_split_simple ("\\s+", names, 0, 0);
  g_autoptr (GError) error = NULL;

  if (*target && !pst_target_find_kind (target, &error))
    {
      gtk_label_set_text (self->problem, error->message);
      gtk_widget_show (GTK_WIDGET (self->problem));
      return;
    }
  pst_session_set_setup (
      self->session,
      &(PstSetup){ target, schema, pst_session_get_setup (self->session)->schema_text, functions },
      TRUE);
  gtk_window_destroy (GTK_WINDOW (self));
}

void
pst_target_dialog_present (GtkWindow *parent, PstSession *session)
{
  PstTargetDialog *self = g_object_new (PST_TYPE_TARGET_DIALOG, "transient-for", parent, NULL);
  const PstSetup *setup = pst_session_get_setup (session);
  g_autofree char *functions =
      setup->vendor_functions ? g_strjoinv (", ", setup->vendor_functions) : NULL;

  self->session = g_object_ref (session);
  pst_target_row_set_up (self->target, setup->target, pst_session_get_file (session), NULL);
  gtk_editable_set_text (self->schema, setup->schema_path ? setup->schema_path : "");
  gtk_editable_set_text (self->functions, functions ? functions : "");
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->target));
}

static void
pst_target_dialog_dispose (GObject *object)
{
  g_clear_object (&PST_TARGET_DIALOG (object)->session);
  G_OBJECT_CLASS (pst_target_dialog_parent_class)->dispose (object);
}

static void
pst_target_dialog_class_init (PstTargetDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pst_target_dialog_dispose;
  g_type_ensure (PST_TYPE_TARGET_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/target-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstTargetDialog, target);
  gtk_widget_class_bind_template_child (widget_class, PstTargetDialog, schema);
  gtk_widget_class_bind_template_child (widget_class, PstTargetDialog, functions);
  gtk_widget_class_bind_template_child (widget_class, PstTargetDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, choose_schema_cb);
  gtk_widget_class_install_action (widget_class, "target.apply", NULL, apply_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
pst_target_dialog_init (PstTargetDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
