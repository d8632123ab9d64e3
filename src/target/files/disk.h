/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* System calls, with a GError that names the file. */

/* Reports errno, and returns FALSE. */
gboolean pst_disk_fail (const char *path, GError **error);

gboolean pst_disk_make_folder (const char *path, GError **error);
/* Makes the names in the folder survive a power cut. */
gboolean pst_disk_sync_folder (const char *path, GError **error);
gboolean pst_disk_write (int fd, const GString *bytes, const char *path, GError **error);

/* An exclusive lock on a file, which its holder's death releases. */
typedef struct PstDiskLock PstDiskLock;

/* Creates the file, and waits its turn. */
PstDiskLock *pst_disk_lock (const char *path, GError **error);
void pst_disk_unlock (PstDiskLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstDiskLock, pst_disk_unlock)

/* Creates a file that pst_disk_remove_abandoned() spares while the descriptor is open. Returns the
 * descriptor, or -1. */
int pst_disk_create_held (const char *path, GError **error);
/* Removes the files in the folder that no process holds. */
gboolean pst_disk_remove_abandoned (const char *folder, GError **error);
