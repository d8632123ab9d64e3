/* SPDX-License-Identifier: MIT */
#include "designer/testing/test-bar.h"

#include <glib/gi18n.h>

#include "base/file-name.h"
#include "designer/testing/test-run.h"
#include "designer/widgets/latest-task.h"
#include "designer/widgets/prompts.h"
#include "designer/widgets/text-dialog.h"
#include "designer/widgets/widgets.h"

/* So that the preview has the processor first, and a burst of changes counts once. */
#define PAUSE_MS 100

struct _PstTestBar
{
  PstPanel parent_instance;
  GtkImage *icon;
  GtkLabel *summary;
  GtkLabel *fault;
  GtkWidget *details;
  GtkWidget *update;
  GFileMonitor *monitor;
  GPtrArray *tests;  /* as last read; or NULL */
  PstTestRun *shown; /* or NULL */
};

G_DEFINE_FINAL_TYPE (PstTestBar, pst_test_bar, PST_TYPE_PANEL)

/* Whether what is shown came of the text and the files as they are now. */
static gboolean
is_current (PstTestBar *self)
{
  PstSession *session = pst_panel_get_session (self);

  return self->shown && self->shown->tests == self->tests && pst_session_is_current (session)
         && self->shown->plan == pst_session_get_plan (session);
}

static void
show_staleness (PstTestBar *self)
{
  gboolean stale = pst_session_get_stale (pst_panel_get_session (self));

  pst_widget_set_css_class (self, "stale", stale);
  gtk_widget_set_sensitive (self->update, !stale);
}

static void
show_run (gpointer owner, gpointer data)
{
  PstTestBar *self = owner;
  PstTestRun *run = data;
  guint n_tests = run->tests->len, n_failed = run->failed->len + run->n_broken;
  g_autofree char *summary =
      n_failed == 0
          ? g_strdup_printf (ngettext ("%u test passes", "%u tests pass", n_tests), n_tests)
      : n_failed == n_tests
          ? g_strdup_printf (ngettext ("%u test fails", "%u tests fail", n_tests), n_tests)
          : g_strdup_printf (ngettext ("%u of %u tests fails", "%u of %u tests fail", n_failed),
                             n_failed, n_tests);

  g_clear_pointer (&self->shown, pst_test_run_unref);
  self->shown = pst_test_run_ref (run);
  pst_image_update (self->icon, n_failed > 0 ? "dialog-error-symbolic" : "object-select-symbolic");
  pst_widget_set_css_class (self->icon, "error", n_failed > 0);
  pst_widget_set_css_class (self->icon, "success", n_failed == 0);
  pst_label_update (self->summary, summary);
  pst_label_update (self->fault, run->first_fault ? run->first_fault : "");
  gtk_widget_set_visible (self->details, n_failed > 0);
  gtk_widget_set_visible (self->update, run->failed->len > 0);
  gtk_widget_show (GTK_WIDGET (self));
}

static const PstLatestTask running = { "running", pst_test_run_all, show_run, pst_test_run_unref };

static void
start_run (PstTestBar *self)
{
  PstPlan *plan = pst_session_get_plan (pst_panel_get_session (self));

  if (!plan || !self->tests || self->tests->len == 0)
    {
      pst_latest_task_cancel (self, &running);
      g_clear_pointer (&self->shown, pst_test_run_unref);
      gtk_widget_hide (GTK_WIDGET (self));
      return;
    }

  pst_latest_task_start (self, &running, pst_test_run_new (self->tests, plan), PAUSE_MS);
}

typedef struct
{
  char *pipeline;
  GPtrArray *tests;
} Load;

static void
load_tests (gpointer data, GCancellable *cancellable)
{
  Load *load = data;

  if (load->pipeline)
    pst_test_files_find_beside (load->pipeline, load->tests, NULL);
}

static void
take_tests (gpointer owner, gpointer data)
{
  PstTestBar *self = owner;

  g_clear_pointer (&self->tests, g_ptr_array_unref);
  self->tests = g_ptr_array_ref (((Load *) data)->tests);
  start_run (self);
}

static void
load_free (gpointer data)
{
  Load *load = data;

  g_free (load->pipeline);
  g_ptr_array_unref (load->tests);
  g_free (load);
}

static const PstLatestTask loading = { "loading", load_tests, take_tests, load_free };

void
pst_test_bar_reload (PstTestBar *self)
{
  Load load = { g_strdup (pst_session_get_path (pst_panel_get_session (self))),
                g_ptr_array_new_with_free_func ((GDestroyNotify) pst_test_file_unref) };

  pst_latest_task_start (self, &loading, g_memdup2 (&load, sizeof load), PAUSE_MS);
}

static void
folder_changed_cb (PstTestBar *self, GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);

  if (pst_name_has_extension (name, PST_TEST_FILE_SUFFIX))
    pst_test_bar_reload (self);
}

static void
watch_folder (PstTestBar *self)
{
  GFile *file = pst_session_get_file (pst_panel_get_session (self));
  g_autoptr (GFile) folder = file ? g_file_get_parent (file) : NULL;

  g_clear_object (&self->monitor);
  self->monitor =
      folder ? g_file_monitor_directory (folder, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
  if (self->monitor)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (folder_changed_cb), self,
                             G_CONNECT_SWAPPED);
  pst_test_bar_reload (self);
}

typedef struct
{
  PstTestRun *run;
  GString *faults;
} Update;

static void
update_tests (gpointer data, GCancellable *cancellable)
{
  Update *update = data;

  for (guint i = 0; i < update->run->failed->len; i++)
    {
      const PstVerdict *verdict = update->run->failed->pdata[i];
      g_autofree char *name = g_filename_display_basename (verdict->test->path);
      g_autoptr (GError) error = NULL;

      if (!pst_verdict_accept (verdict, &error))
        g_string_append_printf (update->faults, "%s: %s\n", name, error->message);
    }
}

static void
updated (gpointer owner, gpointer data)
{
  Update *update = data;

  if (update->faults->len > 0)
    pst_tell (owner, _ ("Cannot Update"), g_strchomp (update->faults->str));
  pst_test_bar_reload (owner);
}

static void
update_free (gpointer data)
{
  Update *update = data;

  pst_test_run_unref (update->run);
  g_string_free (update->faults, TRUE);
  g_free (update);
}

static const PstLatestTask updating = { "updating", update_tests, updated, update_free };

static void
answered_cb (PstTestBar *self, const char *response)
{
  if (!g_str_equal (response, "update"))
    return;
  if (!is_current (self))
    {
      pst_session_announce (pst_panel_get_session (self),
                            _ ("Not updated, as the tests are running again"));
      return;
    }

  Update update = { pst_test_run_ref (self->shown), g_string_new (NULL) };

  pst_latest_task_start (self, &updating, g_memdup2 (&update, sizeof update), 0);
}

static void
update_clicked_cb (PstTestBar *self)
{
  pst_offer (pst_ask (self, _ ("Update the Failing Tests?"),
                      _ ("They will expect the rows that the pipeline gives now."),
                      G_CALLBACK (answered_cb)),
             "update", _ ("_Update"), ADW_RESPONSE_DESTRUCTIVE);
}

static void
details_clicked_cb (PstTestBar *self)
{
  pst_text_dialog_show (self, _ ("Failing Tests"), self->shown->details->str, NULL);
}

static void
pst_test_bar_attach (PstPanel *panel, PstSession *session)
{
  pst_panel_watch (panel, G_CALLBACK (watch_folder), "file", NULL);
  pst_panel_watch (panel, G_CALLBACK (start_run), "plan", NULL);
  pst_panel_watch (panel, G_CALLBACK (show_staleness), "stale", NULL);
}

static void
pst_test_bar_dispose (GObject *object)
{
  PstTestBar *self = PST_TEST_BAR (object);

  pst_latest_task_cancel (self, &loading);
  pst_latest_task_cancel (self, &running);
  pst_latest_task_cancel (self, &updating);
  g_clear_object (&self->monitor);
  g_clear_pointer (&self->tests, g_ptr_array_unref);
  g_clear_pointer (&self->shown, pst_test_run_unref);
  G_OBJECT_CLASS (pst_test_bar_parent_class)->dispose (object);
}

static void
pst_test_bar_class_init (PstTestBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pst_test_bar_dispose;
  PST_PANEL_CLASS (klass)->attach = pst_test_bar_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/test-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstTestBar, icon);
  gtk_widget_class_bind_template_child (widget_class, PstTestBar, summary);
  gtk_widget_class_bind_template_child (widget_class, PstTestBar, fault);
  gtk_widget_class_bind_template_child (widget_class, PstTestBar, details);
  gtk_widget_class_bind_template_child (widget_class, PstTestBar, update);
  gtk_widget_class_bind_template_callback (widget_class, details_clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_clicked_cb);
}

static void
pst_test_bar_init (PstTestBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
