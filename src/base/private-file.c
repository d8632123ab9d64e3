/* SPDX-License-Identifier: MIT */
#include "base/private-file.h"

#include <glib/gstdio.h>

gboolean
pst_file_save_privately (const char *path, const char *text, gssize length, GError **error)
{
  GStatBuf status;
  int mode = g_stat (path, &status) == 0 ? (int) (status.st_mode & 0666) : 0600;

  return g_file_set_contents_full (
      path, text, length, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode,
      error);
}
