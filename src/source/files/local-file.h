/* SPDX-License-Identifier: MIT */
#pragma once

#include <fcntl.h>
#include <gio/gio.h>
#include <sys/stat.h>

#include "source/files/file-mark.h"

/* As statx(), so FALSE sets errno. `mode` may be NULL. */
gboolean pst_local_read_status (int folder, const char *path, int flags, PstFileStatus *status,
                                mode_t *mode);

/* For a file that has been read to its end through `fd`. It may wait for two seconds. */
gboolean pst_local_is_being_written (int fd, GCancellable *cancellable);
