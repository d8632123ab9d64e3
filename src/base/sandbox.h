/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* What Flatpak's sandbox makes of a path. In a folder that is not shared, files can be made but
 * vanish with the sandbox, so whoever writes where the user says asks here first. */

typedef enum
{
  PST_REACH_DIRECT, /* as without a sandbox */
  PST_REACH_PORTAL, /* in a folder that was chosen in a dialog, where no file can be locked */
  PST_REACH_ALONE,  /* a file that was chosen in a dialog, which hides its neighbours */
  PST_REACH_NONE,
} PstReach;

gboolean pst_sandbox_is_active (void);
/* Of a folder, or of the folder that holds or would hold `path`. */
PstReach pst_sandbox_get_reach (const char *path);

/* Fails, saying how to share it, unless `path` is the user's own. */
gboolean pst_sandbox_check_path (const char *path, GError **error);
/* Also fails where files cannot be locked. */
gboolean pst_sandbox_check_lockable (const char *path, GError **error);
/* `folder`, or if that fails the check, one in the application's data that stands for it. */
char *pst_sandbox_dup_lockable (const char *folder);
