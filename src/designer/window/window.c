/* SPDX-License-Identifier: MIT */
#include "designer/editor/editor.h"
#include "designer/editor/expression-bar.h"
#include "designer/editor/field-list.h"
#include "designer/editor/problems.h"
#include "designer/records/flow-view.h"
#include "designer/records/inspector.h"
#include "designer/tables/table-view.h"
#include "designer/widgets/fit-layout.h"
#include "designer/widgets/present.h"
#include "designer/widgets/widgets.h"
#include "designer/window/folder-bar.h"
#include "designer/window/reload-bar.h"
#include "designer/window/status-bar.h"
#include "designer/window/welcome.h"
#include "designer/window/window-private.h"

G_DEFINE_FINAL_TYPE (PstWindow, pst_window, ADW_TYPE_APPLICATION_WINDOW)

PstWindow *
pst_window_new (GtkApplication *application)
{
  return g_object_new (PST_TYPE_WINDOW, "application", application, NULL);
}

gboolean
pst_window_is_showing_document (PstWindow *self)
{
  return g_str_equal (gtk_stack_get_visible_child_name (self->pages), "document");
}

static void
update_title (PstWindow *self)
{
  GFile *file = pst_session_get_file (self->session);
  g_autoptr (GFile) folder = file ? g_file_get_parent (file) : NULL;
  g_autofree char *name = pst_window_is_showing_document (self)
                              ? pst_session_dup_title (self->session)
                              : g_strdup ("Penstock");
  g_autofree char *title =
      g_strconcat (pst_session_get_modified (self->session) ? "• " : "", name, NULL);
  g_autofree char *subtitle = folder ? pst_present_path (folder) : NULL;

  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_title (self->title, title);
  adw_window_title_set_subtitle (self->title, subtitle ? subtitle : "");
}

static void
update_actions (PstWindow *self)
{
  static const char *const on_document[] = {
    "win.save",         "win.save-as",       "win.sample",        "win.open-sample",
    "win.open-records", "win.paste-records", "win.find",          "win.replace",
    "win.find-next",    "win.find-previous", "win.focus",         "win.search-records",
    "win.export",       "win.convert",       "win.compare-saved", "win.compare-deployed",
    "win.format",       "win.save-test",     "win.choose-target"
  };
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean has_record = pst_session_get_selected_record (self->session) != PST_NONE;

  gtk_widget_action_set_enabled (widget, "win.pin-record", has_record);
  gtk_widget_action_set_enabled (widget, "win.edit-record", has_record);
  gtk_widget_action_set_enabled (widget, "win.follow", pst_window_can_follow (self));
  for (guint i = 0; i < G_N_ELEMENTS (on_document); i++)
    gtk_widget_action_set_enabled (widget, on_document[i], pst_window_is_showing_document (self));
  gtk_widget_action_set_enabled (widget, "win.deploy",
                                 pst_window_is_showing_document (self)
                                     && !pst_session_get_deploying (self->session));
  gtk_widget_action_set_enabled (widget, "win.save-sample",
                                 pst_session_get_sample (self->session) != NULL);
  gtk_widget_action_set_enabled (widget, "win.use-source",
                                 pst_session_get_records_file (self->session) != NULL);
}

void
pst_window_show_document (PstWindow *self, const PstDocument *document)
{
  self->has_document = TRUE;
  pst_session_load (self->session, document);
  gtk_stack_set_visible_child_name (self->pages, "document");
  gtk_widget_grab_focus (self->editor);
  update_title (self);
  update_actions (self);
}

static void
announce_cb (PstWindow *self, const char *message)
{
  pst_toast (self->toasts, message);
}

/* The user may be back from altering a table. */
static void
active_changed_cb (PstWindow *self)
{
  if (self->checker && gtk_window_is_active (GTK_WINDOW (self)))
    pst_target_checker_refresh (self->checker);
}

PstPlan *
pst_window_require_plan (PstWindow *self)
{
  const PstDiagnostics *diagnostics = pst_session_get_diagnostics (self->session);

  for (guint i = 0; i < diagnostics->len; i++)
    {
      const PstDiagnostic *diagnostic = diagnostics->pdata[i];

      if (diagnostic->severity == PST_SEVERITY_ERROR)
        {
          pst_session_reveal (self->session, diagnostic->span);
          announce_cb (self, _ ("Fix the pipeline’s errors first"));
          return NULL;
        }
    }
  return pst_session_get_plan (self->session);
}

static void
pst_window_dispose (GObject *object)
{
  PstWindow *self = PST_WINDOW (object);

  if (self->previewer)
    {
      g_signal_handlers_disconnect_by_data (self->session, self);
      pst_session_close (self->session);
    }
  g_clear_object (&self->previewer);
  g_clear_object (&self->checker);
  g_clear_object (&self->sampler);
  g_clear_object (&self->draft);
  g_clear_pointer (&self->being_edited, pst_sample_unref);
  g_clear_pointer (&self->failures_to_show, pst_sample_unref);
  g_clear_pointer (&self->failures_destination, json_object_unref);
  g_clear_pointer (&self->setup_to_open, pst_setup_unref);
  g_clear_object (&self->records_to_open);
  g_clear_object (&self->sample_to_open);
  g_clear_object (&self->saving_to);
  g_clear_pointer (&self->allowed_contacts, g_free);
  gtk_widget_dispose_template (GTK_WIDGET (self), PST_TYPE_WINDOW);
  G_OBJECT_CLASS (pst_window_parent_class)->dispose (object);
}

static void
pst_window_class_init (PstWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  const GType parts[] = {
    PST_TYPE_SESSION,     PST_TYPE_EDITOR,     PST_TYPE_INSPECTOR,  PST_TYPE_PROBLEMS,
    PST_TYPE_RECORD_LIST, PST_TYPE_STATUS_BAR, PST_TYPE_TABLE_VIEW, PST_TYPE_EXPRESSION_BAR,
    PST_TYPE_FIELD_LIST,  PST_TYPE_FIND_BAR,   PST_TYPE_FIT_LAYOUT, PST_TYPE_FLOW_VIEW,
    PST_TYPE_RELOAD_BAR,  PST_TYPE_WELCOME,    PST_TYPE_TEST_BAR,   PST_TYPE_FOLDER_BAR,
  };

  G_OBJECT_CLASS (klass)->dispose = pst_window_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = pst_window_close_request;
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    g_type_ensure (parts[i]);
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/window.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstWindow, session);
  gtk_widget_class_bind_template_child (widget_class, PstWindow, title);
  gtk_widget_class_bind_template_child (widget_class, PstWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, PstWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, PstWindow, editor);
  pst_window_install_dialog_actions (widget_class);
  pst_window_install_file_actions (widget_class);
  pst_window_install_formatting_action (widget_class);
  pst_window_install_layout_actions (widget_class);
  pst_window_install_record_actions (widget_class);
  pst_window_install_sampling_actions (widget_class);
}

static void
pst_window_init (PstWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->previewer = pst_previewer_new (self->session);
  self->checker = pst_target_checker_new (self->session);
  g_signal_connect (self, "notify::is-active", G_CALLBACK (active_changed_cb), NULL);
  self->draft = pst_draft_new ();
  pst_draft_attach (self->draft, self->session);
  pst_window_init_sampling (self);
  pst_window_init_layout (self);
  pst_window_accept_drops (self);
  g_object_connect (self->session, "swapped-signal::notify::file", update_title, self,
                    "swapped-signal::notify::modified", update_title, self,
                    "swapped-signal::notify::preview", update_actions, self,
                    "swapped-signal::notify::records-file", update_actions, self,
                    "swapped-signal::notify::deploying", update_actions, self,
                    "swapped-signal::announce", announce_cb, self, NULL);
  update_title (self);
  update_actions (self);
}
