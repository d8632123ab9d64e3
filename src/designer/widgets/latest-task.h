/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

/* Short work on another thread, of which only the latest request counts. `work` holds what it is
 * given and what it gives back. */
typedef struct
{
  const char *name; /* unique among its owner's tasks */
  void (*run) (gpointer work, GCancellable *cancellable);
  /* On the main thread, unless the task was cancelled or replaced, or its owner has gone. */
  void (*done) (gpointer owner, gpointer work);
  GDestroyNotify free;
} PstLatestTask;

/* Takes `work`, and cancels the owner's last task of this kind. */
void pst_latest_task_start (gpointer owner, const PstLatestTask *kind, gpointer work,
                            guint delay_ms);
void pst_latest_task_cancel (gpointer owner, const PstLatestTask *kind);
