/* SPDX-License-Identifier: MIT */

#include "designer/errand.h"

typedef struct
{
  const PstErrand *errand;
  gpointer owner; /* alive for as long as the task is not cancelled */
  gpointer work;
} Trip;

static void
trip_free (gpointer data)
{
  Trip *trip = data;

  trip->errand->free (trip->work);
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
    trip->errand->run (trip->work, cancellable);
  g_task_return_boolean (task, TRUE);
}

static void
returned_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  const Trip *trip = data;

  if (g_task_propagate_boolean (G_TASK (result), NULL))
    trip->errand->done (trip->owner, trip->work);
}

static void
set_off (gpointer data)
{
  g_autoptr (GTask) task = data;

  g_task_run_in_thread (task, run_in_thread);
}

void
pst_errand_start (gpointer owner, const PstErrand *errand, gpointer work, guint delay_ms)
{
  GCancellable *cancellable = g_cancellable_new ();
  Trip *trip = g_memdup2 (&(Trip){ errand, owner, work }, sizeof (Trip));
  GTask *task = g_task_new (NULL, cancellable, returned_cb, trip);

  g_object_set_data_full (owner, errand->name, cancellable, cancel_and_unref);
  g_task_set_task_data (task, trip, trip_free);
  if (delay_ms > 0)
    g_timeout_add_once (delay_ms, set_off, task);
  else
    set_off (task);
}

void
pst_errand_cancel (gpointer owner, const PstErrand *errand)
{
  g_object_set_data (owner, errand->name, NULL);
}
