/* SPDX-License-Identifier: MIT */
/* What the system knows of a local file. */
#include "source/files/local-file.h"

#include <errno.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* A file that has not changed for so long is taken to be whole, if nothing better is known. */
#define QUIET_MS 2000
#define PAUSE (50 * G_TIME_SPAN_MILLISECOND)

static gint64
to_millis (struct statx_timestamp time)
{
  return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

gboolean
pst_local_read_status (int folder, const char *path, int flags, PstFileStatus *status, mode_t *mode)
{
  struct statx found;

  if (statx (folder, path, flags, STATX_BASIC_STATS | STATX_BTIME, &found) != 0)
    return FALSE;
  *status = (PstFileStatus){
    .id = { found.stx_ino,
            found.stx_mask & STATX_BTIME && found.stx_btime.tv_sec > 0
                ? (gint64) ((guint64) found.stx_btime.tv_sec * 1000000000 + found.stx_btime.tv_nsec)
                : -1 - (gint64) makedev (found.stx_dev_major, found.stx_dev_minor) },
    .size = found.stx_size,
    .modified = to_millis (found.stx_mtime),
    .changed = to_millis (found.stx_ctime),
  };
  if (mode)
    *mode = found.stx_mode;
  return TRUE;
}

static gboolean
has_grown (int fd, PstFileStatus *status)
{
  return pst_local_read_status (fd, "", AT_EMPTY_PATH, status, NULL)
         && (gint64) status->size > lseek (fd, 0, SEEK_CUR);
}

gboolean
pst_local_is_being_written (int fd, GCancellable *cancellable)
{
  gint64 limit = g_get_monotonic_time () + QUIET_MS * G_TIME_SPAN_MILLISECOND;
  PstFileStatus status = { 0 };

  /* The system refuses a lease while a program has the file open for writing. One that opens it
   * meanwhile sends a signal, which must be one that is ignored. */
  fcntl (fd, F_SETSIG, SIGURG);
  if (fcntl (fd, F_SETLEASE, F_RDLCK) == 0)
    {
      fcntl (fd, F_SETLEASE, F_UNLCK);
      return has_grown (fd, &status);
    }

  /* Only a file's owner may ask, and a network's file system may refuse in any case. */
  struct statfs system;

  if (errno == EAGAIN && fstatfs (fd, &system) == 0 && system.f_type != NFS_SUPER_MAGIC
      && system.f_type != CIFS_SUPER_MAGIC && system.f_type != SMB2_SUPER_MAGIC)
    return TRUE;
  while (!has_grown (fd, &status) && !g_cancellable_is_cancelled (cancellable))
    {
      if (ABS (g_get_real_time () / G_TIME_SPAN_MILLISECOND - status.modified) >= QUIET_MS
          || g_get_monotonic_time () >= limit)
        return FALSE;
      g_usleep (PAUSE);
    }
  return TRUE;
}
