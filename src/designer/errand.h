/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

/* Short work on another thread, of which only the latest request counts. `work` holds what it is
 * given and what it gives back. */
typedef struct
{
  const char *name; /* unique among its owner's errands */
  void (*run) (gpointer work, GCancellable *cancellable);
  /* On the main thread, unless the errand was cancelled or replaced, or its owner has gone. */
  void (*done) (gpointer owner, gpointer work);
  GDestroyNotify free;
} PstErrand;

/* Takes `work`, and cancels the owner's last errand of this kind. */
void pst_errand_start (gpointer owner, const PstErrand *errand, gpointer work, guint delay_ms);
void pst_errand_cancel (gpointer owner, const PstErrand *errand);
