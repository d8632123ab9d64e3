/* SPDX-License-Identifier: MIT */

#include "designer/widgets/latest-task.h"

typedef struct
{
  const PstLatestTask *kind;
  gpointer owner; /* alive for as long as the task is not cancelled */
  gpointer work;
} Trip;

static void
trip_free (gpointer data)
{
  Trip *trip = data;

  trip->kind->free (trip->work);
  g_free (trip);
}

static void
cancel_and_unref (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  g_object_unref (cancellable);
}

static void
run_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Trip *trip = data;

  if (!g_cancellable_is_cancelled (cancellable))
    trip->kind->run (trip->work, cancellable);
  g_task_return_boolean (task, TRUE);
}

static void
returned_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  const Trip *trip = data;

  if (g_task_propagate_boolean (G_TASK (result), NULL))
    trip->kind->done (trip->owner, trip->work);
}

static gboolean
set_off (GCancellable *cancellable, gpointer task)
{
  g_task_run_in_thread (task, run_in_thread);
  return G_SOURCE_REMOVE;
}

/* Cancelling ends the wait, so that the work does not hold on to an old preview. */
static void
set_off_later (GTask *task, guint delay_ms)
{
  g_autoptr (GSource) wait = g_cancellable_source_new (g_task_get_cancellable (task));

  g_source_set_ready_time (wait, g_get_monotonic_time () + delay_ms * G_TIME_SPAN_MILLISECOND);
  g_task_attach_source (task, wait, G_SOURCE_FUNC (set_off));
}

void
pst_latest_task_start (gpointer owner, const PstLatestTask *kind, gpointer work, guint delay_ms)
{
  GCancellable *cancellable = g_cancellable_new ();
  Trip *trip = g_memdup2 (&(Trip){ kind, owner, work }, sizeof (Trip));
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, returned_cb, trip);

  g_object_set_data_full (owner, kind->name, cancellable, cancel_and_unref);
  g_task_set_task_data (task, trip, trip_free);
  if (delay_ms > 0)
    set_off_later (task, delay_ms);
  else
    set_off (cancellable, task);
}

void
pst_latest_task_cancel (gpointer owner, const PstLatestTask *kind)
{
  g_object_set_data (owner, kind->name, NULL);
}
