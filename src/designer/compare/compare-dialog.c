/* SPDX-License-Identifier: MIT */
#include "designer/compare/compare-dialog.h"

#include <glib/gi18n.h>

#include "deploy/spec.h"
#include "designer/compare/versions-view.h"
#include "designer/deploy/destination.h"
#include "designer/widgets/latest-task.h"
#include "designer/widgets/present.h"
#include "designer/widgets/widgets.h"

struct _PstCompareDialog
{
  AdwWindow parent_instance;
  GtkToggleButton *deployed;
  PstVersionsView *view;
  PstSession *session;
};

G_DEFINE_FINAL_TYPE (PstCompareDialog, pst_compare_dialog, ADW_TYPE_WINDOW)

typedef struct
{
  PstVersions *versions;
  char *path;              /* or NULL */
  JsonObject *destination; /* NULL for the saved version */
} Work;

static void
work_free (gpointer data)
{
  Work *work = data;

  g_clear_pointer (&work->versions, pst_versions_free);
  g_clear_pointer (&work->destination, json_object_unref);
  g_free (work->path);
  g_free (work);
}

static void
compare_with_saved (Work *work, GCancellable *cancellable, GError **error)
{
  gsize length;
  g_autofree char *text = work->path ? pst_pipeline_read (work->path, &length, error) : NULL;

  if (!work->path)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 _ ("The pipeline has not been saved yet"));
  if (text)
    pst_versions_compare (work->versions, text,
                          &pst_preview_get_plan (work->versions->preview)->options, cancellable);
}

/* A vendor is not asked: all that is known is what this window sent it. */
static void
compare_with_deployed (Work *work, GCancellable *cancellable, GError **error)
{
  PstHostLogin login = pst_destination_get_host (work->destination);
  g_autoptr (JsonObject) answer =
      pst_destination_get_place (work->destination) >= PST_PLACE_DRUID
          ? json_object_ref (work->destination)
          : pst_host_call (&login, "GET", pst_json_get_text (work->destination, "name"), "spec",
                           NULL, cancellable, error);
  JsonObject *spec = pst_json_get_object (answer, "spec");
  const char *text = pst_json_get_text (spec, "pipeline");
  PstCompileOptions options = {
    work->path, pst_preview_get_plan (work->versions->preview)->options.vendor_functions,
    .schema = pst_json_get_text (spec, "schema")
  };

  if (answer && !text)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 _ ("The text that was sent there is known only to the window that sent it"));
  if (text)
    pst_versions_compare (work->versions, text, &options, cancellable);
}

static void
compare (gpointer data, GCancellable *cancellable)
{
  Work *work = data;
  g_autoptr (GError) error = NULL;

  if (work->destination)
    compare_with_deployed (work, cancellable, &error);
  else
    compare_with_saved (work, cancellable, &error);
  if (error)
    work->versions->problem = pst_present_sentence (error->message);
}

static void
compared (gpointer owner, gpointer data)
{
  PstCompareDialog *self = owner;
  Work *work = data;

  pst_versions_view_show (self->view, g_steal_pointer (&work->versions),
                          work->destination ? _ ("No Deployed Version") : _ ("No Saved Version"));
}

static const PstLatestTask task = { "compare", compare, compared, work_free };

/* One that was never deployed from the designer may have been from the command line. */
static JsonObject *
find_destination (PstCompareDialog *self, const PstPreview *preview)
{
  g_autoptr (JsonObject) last = pst_destination_recall (self->session);
  g_autofree char *name = pst_suggest_deployment_name (pst_preview_get_plan (preview));
  JsonObject *destination = pst_json_clone (last);

  if (!pst_json_get_text (destination, "name"))
    pst_json_set_text (destination, "name", name);
  return destination;
}

static char *
name_other_version (JsonObject *destination)
{
  const char *name = pst_json_show_text (destination, "name");

  if (!destination)
    return g_strdup (_ ("As saved"));
  switch (pst_destination_get_place (destination))
    {
    case PST_PLACE_HERE:
      return g_strdup_printf (_ ("As deployed: %s, on this computer"), name);
    case PST_PLACE_HOST:
      return g_strdup_printf (_ ("As deployed: %s, on %s"), name,
                              pst_json_show_text (destination, "address"));
    default:
      return g_strdup_printf (_ ("As last sent to %s"),
                              pst_json_show_text (destination, "address"));
    }
}

static void
start (PstCompareDialog *self)
{
  PstPreview *preview = pst_versions_view_wait (self->view, _ ("Comparing…"));
  Work *work = g_new0 (Work, 1);
  g_autofree char *title = NULL;

  work->path = g_strdup (pst_session_get_path (self->session));
  work->destination =
      gtk_toggle_button_get_active (self->deployed) ? find_destination (self, preview) : NULL;
  title = name_other_version (work->destination);
  work->versions = pst_versions_new (preview, PST_SIDE_NEW, _ ("As it is now"), title);
  pst_latest_task_start (self, &task, work, 0);
}

static void
changed_cb (PstCompareDialog *self)
{
  if (self->session)
    start (self);
}

void
pst_compare_dialog_present (GtkWindow *parent, PstSession *session, gboolean with_deployed)
{
  PstCompareDialog *self = g_object_new (PST_TYPE_COMPARE_DIALOG, "transient-for", parent, NULL);

  gtk_toggle_button_set_active (self->deployed, with_deployed);
  self->session = g_object_ref (session);
  pst_versions_view_attach (self->view, session);
  start (self);
  gtk_window_present (GTK_WINDOW (self));
}

static void
pst_compare_dialog_dispose (GObject *object)
{
  PstCompareDialog *self = PST_COMPARE_DIALOG (object);

  pst_latest_task_cancel (object, &task);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pst_compare_dialog_parent_class)->dispose (object);
}

static void
pst_compare_dialog_class_init (PstCompareDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pst_compare_dialog_dispose;
  g_type_ensure (PST_TYPE_VERSIONS_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/compare-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstCompareDialog, deployed);
  gtk_widget_class_bind_template_child (widget_class, PstCompareDialog, view);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
pst_compare_dialog_init (PstCompareDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
