/* SPDX-License-Identifier: MIT */
#include "cli/interrupt.h"

#include <glib-unix.h>

/* The command blocks the main thread, so the signals are awaited on another. */
struct PstInterrupt
{
  GCancellable *cancellable;
  GMainContext *context;
  GThread *thread;
  gint finished;
};

static gboolean
signal_cb (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_REMOVE;
}

static void
watch_signal (PstInterrupt *self, int number)
{
  g_autoptr (GSource) source = g_unix_signal_source_new (number);

  g_source_set_callback (source, signal_cb, self->cancellable, NULL);
  g_source_attach (source, self->context);
}

static gpointer
await_signals (gpointer data)
{
  PstInterrupt *self = data;

  while (!g_atomic_int_get (&self->finished))
    g_main_context_iteration (self->context, TRUE);
  return NULL;
}

PstInterrupt *
pst_interrupt_new (void)
{
  PstInterrupt *self = g_new0 (PstInterrupt, 1);

  self->cancellable = g_cancellable_new ();
  self->context = g_main_context_new ();
  watch_signal (self, SIGINT);
  watch_signal (self, SIGTERM);
  self->thread = g_thread_new ("signals", await_signals, self);
  return self;
}

void
pst_interrupt_free (PstInterrupt *interrupt)
{
  g_atomic_int_set (&interrupt->finished, TRUE);
  g_main_context_wakeup (interrupt->context);
  g_thread_join (interrupt->thread);
  g_main_context_unref (interrupt->context);
  g_object_unref (interrupt->cancellable);
  g_free (interrupt);
}

GCancellable *
pst_interrupt_get_cancellable (const PstInterrupt *interrupt)
{
  return interrupt->cancellable;
}
