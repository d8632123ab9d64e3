/* SPDX-License-Identifier: MIT */
#include "target/files/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <unistd.h>

#include "target/target.h"

struct PstDiskLock
{
  int fd;
};

gboolean
pst_disk_fail (const char *path, GError **error)
{
  const char *cause = g_strerror (errno);

  g_set_error (error, PST_TARGET_ERROR, PST_TARGET_ERROR_FAILED, _ ("Cannot write %s: %s"), path,
               cause);
  return FALSE;
}

gboolean
pst_disk_make_folder (const char *path, GError **error)
{
  return g_mkdir_with_parents (path, 0777) == 0 || pst_disk_fail (path, error);
}

gboolean
pst_disk_sync_folder (const char *path, GError **error)
{
  int fd = open (path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  gboolean synced;

  if (fd < 0)
    return pst_disk_fail (path, error);
  synced = fsync (fd) == 0 || pst_disk_fail (path, error);
  close (fd);
  return synced;
}

gboolean
pst_disk_write (int fd, const GString *bytes, const char *path, GError **error)
{
  for (gsize done = 0; done < bytes->len;)
    {
      gssize written = TEMP_FAILURE_RETRY (write (fd, bytes->str + done, bytes->len - done));

      if (written < 0)
        return pst_disk_fail (path, error);
      done += written;
    }
  return TRUE;
}

static int
open_locked (const char *path, int flags, int how, GError **error)
{
  int fd = open (path, flags | O_WRONLY | O_CLOEXEC, 0666);

  if (fd >= 0 && TEMP_FAILURE_RETRY (flock (fd, how)) == 0)
    return fd;
  pst_disk_fail (path, error);
  if (fd >= 0)
    close (fd);
  return -1;
}

PstDiskLock *
pst_disk_lock (const char *path, GError **error)
{
  PstDiskLock lock = { open_locked (path, O_CREAT, LOCK_EX, error) };

  return lock.fd < 0 ? NULL : g_memdup2 (&lock, sizeof lock);
}

void
pst_disk_unlock (PstDiskLock *lock)
{
  close (lock->fd);
  g_free (lock);
}

int
pst_disk_create_held (const char *path, GError **error)
{
  return open_locked (path, O_CREAT | O_EXCL, LOCK_EX, error);
}

gboolean
pst_disk_remove_abandoned (const char *folder, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);
  const char *name;

  while (dir && (name = g_dir_read_name (dir)))
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      int fd = open_locked (path, 0, LOCK_EX | LOCK_NB, NULL);

      if (fd >= 0)
        {
          unlink (path);
          close (fd);
        }
    }
  return dir != NULL;
}
