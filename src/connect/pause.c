/* SPDX-License-Identifier: MIT */
#include "connect/pause.h"

#define FIRST_PAUSE_MS 100
#define MAX_DOUBLINGS 8

gboolean
pst_pause (GTimeSpan span, GCancellable *cancellable, GError **error)
{
  GPollFD wake;
  gboolean can_wake = g_cancellable_make_pollfd (cancellable, &wake);

  g_poll (&wake, can_wake ? 1 : 0, (int) (span / G_TIME_SPAN_MILLISECOND));
  if (can_wake)
    g_cancellable_release_fd (cancellable);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

gboolean
pst_back_off (guint attempt, GCancellable *cancellable, GError **error)
{
  int longest = FIRST_PAUSE_MS << MIN (attempt - 1, MAX_DOUBLINGS);

  return pst_pause (g_random_int_range (longest / 2, longest) * G_TIME_SPAN_MILLISECOND,
                    cancellable, error);
}
