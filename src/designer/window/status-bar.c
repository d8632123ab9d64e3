/* SPDX-License-Identifier: MIT */
#include "designer/window/status-bar.h"

#include "designer/widgets/widgets.h"

struct _PstStatusBar
{
  PstPanel parent_instance;
  GtkWidget *job_box;
  GtkLabel *title;
  GtkLabel *detail;
  GtkProgressBar *progress;
  GtkToggleButton *pause;
  GtkWidget *notice_box;
  GtkLabel *notice;
  PstJob *job; /* shown from its first report, so that a quick one does not flash by */
};

G_DEFINE_FINAL_TYPE (PstStatusBar, pst_status_bar, PST_TYPE_PANEL)

static void
job_changed_cb (PstStatusBar *self)
{
  g_autofree char *detail = pst_job_dup_detail (self->job);
  double fraction = pst_job_get_fraction (self->job);

  pst_label_update (self->title, pst_job_get_title (self->job));
  pst_label_update (self->detail, detail);
  gtk_widget_set_visible (GTK_WIDGET (self->pause), pst_job_can_pause (self->job));
  gtk_widget_set_visible (GTK_WIDGET (self->progress), !pst_job_can_pause (self->job));
  gtk_toggle_button_set_active (self->pause, pst_job_get_paused (self->job));
  if (fraction < 0)
    gtk_progress_bar_pulse (self->progress);
  else
    gtk_progress_bar_set_fraction (self->progress, fraction);
  gtk_widget_show (self->job_box);
}

static void
update_job (PstStatusBar *self)
{
  PstSession *session = pst_panel_get_session (self);
  PstJob *sampling = pst_session_get_sampling (session);
  PstJob *job = sampling ? sampling : pst_session_get_deploying (session);

  if (self->job)
    g_signal_handlers_disconnect_by_data (self->job, self);
  g_set_object (&self->job, job);
  if (self->job)
    g_signal_connect_object (self->job, "changed", G_CALLBACK (job_changed_cb), self,
                             G_CONNECT_SWAPPED);
  else
    gtk_widget_hide (self->job_box);
}

/* With no sample, the notice stands where the rows would. */
static void
update_notice (PstStatusBar *self)
{
  PstSession *session = pst_panel_get_session (self);
  const char *notice = pst_session_get_sample_notice (session);

  pst_label_update (self->notice, notice ? notice : "");
  gtk_widget_set_visible (
      self->notice_box,
      notice && (pst_session_get_sample (session) || !pst_session_get_plan (session)));
}

static void
stop_clicked_cb (PstStatusBar *self)
{
  if (self->job)
    pst_job_stop (self->job);
}

static void
pause_toggled_cb (PstStatusBar *self)
{
  if (self->job)
    pst_job_set_paused (self->job, gtk_toggle_button_get_active (self->pause));
}

static void
dismiss_clicked_cb (PstStatusBar *self)
{
  pst_session_set_sample_notice (pst_panel_get_session (self), NULL);
}

static void
pst_status_bar_attach (PstPanel *panel, PstSession *session)
{
  pst_panel_watch (panel, G_CALLBACK (update_job), "sampling", "deploying", NULL);
  pst_panel_watch (panel, G_CALLBACK (update_notice), "sample-notice", "sample", "plan", NULL);
}

static void
pst_status_bar_finalize (GObject *object)
{
  g_clear_object (&PST_STATUS_BAR (object)->job);
  G_OBJECT_CLASS (pst_status_bar_parent_class)->finalize (object);
}

static void
pst_status_bar_class_init (PstStatusBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pst_status_bar_finalize;
  PST_PANEL_CLASS (klass)->attach = pst_status_bar_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/status-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstStatusBar, job_box);
  gtk_widget_class_bind_template_child (widget_class, PstStatusBar, title);
  gtk_widget_class_bind_template_child (widget_class, PstStatusBar, detail);
  gtk_widget_class_bind_template_child (widget_class, PstStatusBar, progress);
  gtk_widget_class_bind_template_child (widget_class, PstStatusBar, notice_box);
  gtk_widget_class_bind_template_child (widget_class, PstStatusBar, notice);
  gtk_widget_class_bind_template_child (widget_class, PstStatusBar, pause);
  gtk_widget_class_bind_template_callback (widget_class, pause_toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_clicked_cb);
}

static void
pst_status_bar_init (PstStatusBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
