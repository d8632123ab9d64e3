/* SPDX-License-Identifier: MIT */
#include "runner/watchdog.h"

/* After being told to stop. */
#define SECONDS_TO_WRITE 3
#define SECONDS_TO_COMMIT 7

struct PstWatchdog
{
  PstTarget *target;
  GCancellable *cancellable;
  gulong cancelled_id;
  GThread *thread;   /* once it is cancelled */
  GAsyncQueue *done; /* gets an item when the thread is to end */
  gint n_seconds;    /* since then; atomic */
};

static gpointer
count_seconds (gpointer data)
{
  PstWatchdog *self = data;

  while (!g_async_queue_timeout_pop (self->done, G_TIME_SPAN_SECOND))
    if (g_atomic_int_add (&self->n_seconds, 1) + 1 >= SECONDS_TO_COMMIT)
      pst_target_interrupt (self->target);
  return NULL;
}

static void
cancelled_cb (GCancellable *cancellable, PstWatchdog *self)
{
  self->thread = g_thread_new ("watchdog", count_seconds, self);
}

PstWatchdog *
pst_watchdog_new (PstTarget *target, GCancellable *cancellable)
{
  PstWatchdog *self = g_new0 (PstWatchdog, 1);

  self->target = target;
  self->done = g_async_queue_new ();
  if (g_set_object (&self->cancellable, cancellable))
    self->cancelled_id = g_cancellable_connect (cancellable, G_CALLBACK (cancelled_cb), self, NULL);
  return self;
}

void
pst_watchdog_free (PstWatchdog *self)
{
  g_cancellable_disconnect (self->cancellable, self->cancelled_id);
  g_async_queue_push (self->done, self);
  g_clear_pointer (&self->thread, g_thread_join);
  g_async_queue_unref (self->done);
  g_clear_object (&self->cancellable);
  g_free (self);
}

gboolean
pst_watchdog_says_stop (PstWatchdog *self)
{
  return g_atomic_int_get (&self->n_seconds) >= SECONDS_TO_WRITE;
}

gboolean
pst_watchdog_has_interrupted (PstWatchdog *self)
{
  return g_atomic_int_get (&self->n_seconds) >= SECONDS_TO_COMMIT;
}
