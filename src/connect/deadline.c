/* SPDX-License-Identifier: MIT */
#include "connect/deadline.h"

struct PstDeadline
{
  gint64 time;
  GCancellable *cancellable;
  GAsyncQueue *called_off;
  GThread *thread;
};

static gpointer
wait_for_deadline (gpointer data)
{
  PstDeadline *deadline = data;
  gint64 left = MAX (deadline->time - g_get_monotonic_time (), 0);

  if (g_async_queue_timeout_pop (deadline->called_off, (guint64) left) == NULL)
    g_cancellable_cancel (deadline->cancellable);
  return NULL;
}

PstDeadline *
pst_deadline_new (gint64 time, GCancellable *cancellable)
{
  PstDeadline *deadline = g_new0 (PstDeadline, 1);

  deadline->time = time;
  deadline->cancellable = g_object_ref (cancellable);
  deadline->called_off = g_async_queue_new ();
  deadline->thread = g_thread_new ("pst-deadline", wait_for_deadline, deadline);
  return deadline;
}

void
pst_deadline_free (PstDeadline *deadline)
{
  g_async_queue_push (deadline->called_off, deadline);
  g_thread_join (deadline->thread);
  g_async_queue_unref (deadline->called_off);
  g_object_unref (deadline->cancellable);
  g_free (deadline);
}

static void
stop_cb (GCancellable *cancellable, gpointer stop)
{
  g_cancellable_cancel (stop);
}

gulong
pst_cancellable_forward (GCancellable *cancellable, GCancellable *stop)
{
  return cancellable ? g_cancellable_connect (cancellable, G_CALLBACK (stop_cb), stop, NULL) : 0;
}
