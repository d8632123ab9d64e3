/* SPDX-License-Identifier: MIT */
#include "connect/retry-after.h"

#include "connect/pause.h"

/* So that one wrong header does not silence a runner for days. */
#define MAX_SECONDS 900

static GMutex lock;
static GHashTable *times; /* from a host to a g_get_monotonic_time() */

static GDateTime *
read_date (const char *text)
{
  return text ? soup_date_time_new_from_http_string (text) : NULL;
}

/* A date is measured by the server's own clock. */
static gint64
read_seconds (SoupMessageHeaders *headers)
{
  const char *text = soup_message_headers_get_one (headers, "Retry-After");
  g_autoptr (GDateTime) then = read_date (text);
  g_autoptr (GDateTime) now = read_date (soup_message_headers_get_one (headers, "Date"));

  if (!then)
    return text ? g_ascii_strtoll (text, NULL, 10) : 0;
  return g_date_time_to_unix (then)
         - (now ? g_date_time_to_unix (now) : g_get_real_time () / G_TIME_SPAN_SECOND);
}

static gint64
get_time (const char *host)
{
  const gint64 *time = times ? g_hash_table_lookup (times, host) : NULL;

  return time ? *time : 0;
}

void
pst_retry_after_note (const char *host, SoupMessage *message)
{
  gint64 seconds = read_seconds (soup_message_get_response_headers (message));

  if (seconds <= 0 || SOUP_STATUS_IS_SUCCESSFUL (soup_message_get_status (message)))
    return;

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  gint64 time = g_get_monotonic_time () + MIN (seconds, MAX_SECONDS) * G_TIME_SPAN_SECOND;

  if (!times)
    times = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  if (time > get_time (host))
    g_hash_table_insert (times, g_strdup (host), g_memdup2 (&time, sizeof time));
}

gboolean
pst_retry_after_wait (const char *host, GCancellable *cancellable, GError **error)
{
  for (;;)
    {
      g_mutex_lock (&lock);

      GTimeSpan left = get_time (host) - g_get_monotonic_time ();

      g_mutex_unlock (&lock);
      if (left <= 0)
        return TRUE;
      if (!pst_pause (left + G_TIME_SPAN_MILLISECOND, cancellable, error))
        return FALSE;
    }
}
