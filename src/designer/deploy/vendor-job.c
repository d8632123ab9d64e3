/* SPDX-License-Identifier: MIT */
#include "designer/deploy/vendor-job.h"

#include <glib/gi18n.h>

#include "deploy/vendor/vendor.h"
#include "designer/widgets/latest-task.h"
#include "designer/widgets/prompts.h"

typedef struct
{
  JsonObject *destination;
  PstSample *sample;
  PstPreflightFunc done;
  JsonObject *report;

  char *ddl;
  PstJob *job;
  GWeakRef window;
} Work;

static Work *
work_new (JsonObject *destination)
{
  Work *work = g_new0 (Work, 1);

  work->destination = pst_json_clone (destination);
  g_weak_ref_init (&work->window, NULL);
  return work;
}

static void
work_free (gpointer data)
{
  Work *work = data;

  json_object_unref (work->destination);
  g_clear_pointer (&work->sample, pst_sample_unref);
  g_clear_pointer (&work->report, json_object_unref);
  g_clear_object (&work->job);
  g_weak_ref_clear (&work->window);
  g_free (work->ddl);
  g_free (work);
}

static void
preflight (gpointer data, GCancellable *cancellable)
{
  Work *work = data;
  PstVendorLogin login = pst_destination_get_vendor (work->destination);

  work->report = pst_vendor_preflight (&login, pst_json_get_object (work->destination, "spec"),
                                       work->sample, cancellable);
}

static void
hand_over (gpointer owner, gpointer data)
{
  Work *work = data;
  g_autoptr (JsonObject) report = g_steal_pointer (&work->report);

  work->done (owner, report, NULL);
}

static const PstLatestTask preflight_task = { "vendor-preflight", preflight, hand_over, work_free };

void
pst_vendor_job_preflight (gpointer owner, JsonObject *destination, PstSample *sample,
                          PstPreflightFunc done)
{
  Work *work = work_new (destination);

  work->sample = sample ? pst_sample_ref (sample) : NULL;
  work->done = done;
  pst_latest_task_start (owner, &preflight_task, work, 0);
}

void
pst_vendor_job_forget_preflight (gpointer owner)
{
  pst_latest_task_cancel (owner, &preflight_task);
}

static void
progress_cb (const char *sentence, gpointer job)
{
  pst_job_report (job, -1, sentence);
}

static void
deploy_in_thread (GTask *task, gpointer session, gpointer data, GCancellable *cancellable)
{
  Work *work = data;
  PstVendorLogin login = pst_destination_get_vendor (work->destination);
  GError *error = NULL;
  char *outcome =
      pst_vendor_deploy (&login, pst_json_get_object (work->destination, "spec"), work->ddl,
                         progress_cb, work->job, pst_job_get_cancellable (work->job), &error);

  if (outcome)
    g_task_return_pointer (task, outcome, g_free);
  else
    g_task_return_error (task, error);
}

static void
deployed_cb (GObject *session, GAsyncResult *result, gpointer data)
{
  Work *work = data;
  g_autoptr (GtkWidget) window = g_weak_ref_get (&work->window);
  g_autoptr (GError) error = NULL;
  g_autofree char *outcome = g_task_propagate_pointer (G_TASK (result), &error);

  pst_job_finish (work->job);
  pst_session_set_deploying (PST_SESSION (session), NULL);
  if (window && gtk_widget_get_visible (window))
    pst_tell (window, outcome ? _ ("Deployed") : _ ("Deployment Failed"),
              outcome ? outcome : error->message);
}

void
pst_vendor_job_deploy (GtkWindow *window, PstSession *session, JsonObject *destination,
                       const char *ddl)
{
  Work *work = work_new (destination);
  g_autoptr (GTask) task = g_task_new (session, NULL, deployed_cb, work);

  work->ddl = g_strdup (ddl);
  work->job = pst_job_new (_ ("Deploying"));
  g_weak_ref_set (&work->window, window);
  pst_session_set_deploying (session, work->job);
  g_task_set_task_data (task, work, work_free);
  g_task_run_in_thread (task, deploy_in_thread);
}
