/* SPDX-License-Identifier: MIT */

#include "designer/session/follower.h"

#include <glib/gi18n.h>

#include "preview/source-summary.h"
#include "source/sample/follow.h"

typedef struct
{
  PstSession *session;
  PstJob *job;
  PstPlan *plan;
  char *name;
  guint limit;
  PstSample *latest; /* not yet shown; exchanged atomically */
} Follower;

static void
follower_free (Follower *follower)
{
  g_clear_pointer (&follower->latest, pst_sample_unref);
  g_object_unref (follower->session);
  g_object_unref (follower->job);
  pst_plan_unref (follower->plan);
  g_free (follower->name);
  g_free (follower);
}

static void
arrived_cb (PstSample *sample, gpointer data)
{
  PstSample *missed =
      g_atomic_pointer_exchange (&((Follower *) data)->latest, pst_sample_ref (sample));

  g_clear_pointer (&missed, pst_sample_unref);
}

/* A preview that is still being computed is left to finish, or a busy topic would never show. */
static void
tick_cb (PstJob *job, Follower *follower)
{
  gboolean paused = pst_job_get_paused (job);

  pst_job_report (job, -1, paused ? _ ("Paused") : _ ("New messages appear as they arrive"));
  if (paused || pst_session_get_busy (follower->session)
      || job != pst_session_get_sampling (follower->session))
    return;

  g_autoptr (PstSample) sample = g_atomic_pointer_exchange (&follower->latest, NULL);

  if (sample)
    pst_session_set_sample (follower->session, sample, follower->name);
}

static void
follow_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Follower *follower = data;
  GError *error = NULL;

  pst_follow (follower->plan, follower->limit, arrived_cb, follower,
              pst_job_get_cancellable (follower->job), &error);
  if (error)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
ended_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  Follower *follower = data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  pst_job_finish (follower->job);
  if (follower->job == pst_session_get_sampling (follower->session))
    {
      if (error && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        pst_session_set_sample_notice (follower->session, error->message);
      pst_session_set_sampling (follower->session, NULL);
    }
  follower_free (follower);
}

void
pst_follower_start (PstSession *session, PstPlan *plan, guint limit)
{
  char *name = pst_sources_dup_summary (plan);
  g_autofree char *title = g_strdup_printf (_ ("Following %s"), name);
  Follower *follower = g_new (Follower, 1);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, ended_cb, follower);

  *follower =
      (Follower){ g_object_ref (session), pst_job_new (title), pst_plan_ref (plan), name, limit };
  pst_job_allow_pause (follower->job);
  g_signal_connect (follower->job, "changed", G_CALLBACK (tick_cb), follower);
  pst_session_set_sampling (session, follower->job);
  g_task_set_task_data (task, follower, NULL);
  g_task_run_in_thread (task, follow_in_thread);
}
