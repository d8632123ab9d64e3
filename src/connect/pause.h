/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

/* FALSE if cancelled. */
gboolean pst_pause (GTimeSpan span, GCancellable *cancellable, GError **error);
/* Waits before try number `attempt`, which counts from 1: longer each time. FALSE if cancelled. */
gboolean pst_back_off (guint attempt, GCancellable *cancellable, GError **error);
