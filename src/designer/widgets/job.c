/* SPDX-License-Identifier: MIT */
#include "designer/widgets/job.h"

#include "designer/widgets/widgets.h"

#define REPORT_INTERVAL_MS 60

struct _PstJob
{
  GObject parent_instance;

  char *title;
  GCancellable *cancellable;
  GApplication *application;
  guint timer;
  gboolean can_pause;
  gboolean paused;

  GMutex lock; /* of what follows */
  char *detail;
  double fraction;
};

G_DEFINE_FINAL_TYPE (PstJob, pst_job, G_TYPE_OBJECT)

static gboolean
tick_cb (gpointer self)
{
  g_signal_emit_by_name (self, "changed");
  return G_SOURCE_CONTINUE;
}

PstJob *
pst_job_new (const char *title)
{
  PstJob *self = g_object_new (PST_TYPE_JOB, NULL);

  self->title = g_strdup (title);
  self->timer = g_timeout_add (REPORT_INTERVAL_MS, tick_cb, self);
  if (g_set_object (&self->application, g_application_get_default ()))
    g_application_hold (self->application);
  return self;
}

void
pst_job_finish (PstJob *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  if (self->application != NULL)
    g_application_release (self->application);
  g_clear_object (&self->application);
}

const char *
pst_job_get_title (PstJob *self)
{
  return self->title;
}

char *
pst_job_dup_detail (PstJob *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_strdup (self->detail != NULL ? self->detail : "");
}

double
pst_job_get_fraction (PstJob *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->fraction;
}

GCancellable *
pst_job_get_cancellable (PstJob *self)
{
  return self->cancellable;
}

void
pst_job_stop (PstJob *self)
{
  g_cancellable_cancel (self->cancellable);
}

void
pst_job_allow_pause (PstJob *self)
{
  self->can_pause = TRUE;
}

gboolean
pst_job_can_pause (PstJob *self)
{
  return self->can_pause;
}

gboolean
pst_job_get_paused (PstJob *self)
{
  return self->paused;
}

void
pst_job_set_paused (PstJob *self, gboolean paused)
{
  self->paused = paused;
}

void
pst_job_report (PstJob *self, double fraction, const char *detail)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_free (self->detail);
  self->detail = g_strdup (detail);
  self->fraction = fraction;
}

static void
pst_job_finalize (GObject *object)
{
  PstJob *self = PST_JOB (object);

  g_warn_if_fail (self->timer == 0);
  g_free (self->title);
  g_free (self->detail);
  g_object_unref (self->cancellable);
  g_mutex_clear (&self->lock);
  G_OBJECT_CLASS (pst_job_parent_class)->finalize (object);
}

static void
pst_job_class_init (PstJobClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pst_job_finalize;
  pst_signal_new (PST_TYPE_JOB, "changed");
}

static void
pst_job_init (PstJob *self)
{
  g_mutex_init (&self->lock);
  self->cancellable = g_cancellable_new ();
  self->fraction = -1;
}
