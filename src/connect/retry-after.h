/* SPDX-License-Identifier: MIT */
#pragma once

#include <libsoup/soup.h>

/* The waits that servers ask for. They hold for the whole process, since a run's next attempt and
 * its other streams have clients of their own. A host is as pst_http_describe_host() gives it. */

/* Does nothing unless the answer is a failure with a Retry-After. */
void pst_retry_after_note (const char *host, SoupMessage *message);
/* Returns once the host may be asked again. FALSE if cancelled. */
gboolean pst_retry_after_wait (const char *host, GCancellable *cancellable, GError **error);
