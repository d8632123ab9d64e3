/* SPDX-License-Identifier: MIT */
#include "base/sandbox.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define SHARE_COMMAND "flatpak override --user --filesystem=%s " PST_APP_ID

gboolean
pst_sandbox_is_active (void)
{
  return g_strcmp0 (g_getenv ("FLATPAK_ID"), PST_APP_ID) == 0;
}

static char *
dup_folder (const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  return g_file_test (absolute, G_FILE_TEST_IS_DIR) ? g_steal_pointer (&absolute)
                                                    : g_path_get_dirname (absolute);
}

/* The document portal shows what was chosen as ID/NAME, under one of two names for its mount. */
static gsize
measure_portal_prefix (const char *folder)
{
  g_autofree char *mount = g_build_filename (g_get_user_runtime_dir (), "doc/", NULL);
  const char *const mounts[] = { mount, "/run/flatpak/doc/" };

  for (guint i = 0; i < G_N_ELEMENTS (mounts); i++)
    if (g_str_has_prefix (folder, mounts[i]))
      return strlen (mounts[i]);
  return 0;
}

/* The sandbox's root is in memory, and all that is shared is mounted on it. */
static gboolean
is_on_root (const char *folder)
{
  g_autofree char *parent = g_path_get_dirname (folder);
  GStatBuf status, root;

  if (g_stat (folder, &status) != 0)
    return is_on_root (parent);
  return g_stat ("/", &root) == 0 && status.st_dev == root.st_dev;
}

PstReach
pst_sandbox_get_reach (const char *path)
{
  if (!pst_sandbox_is_active ())
    return PST_REACH_DIRECT;

  g_autofree char *folder = dup_folder (path);
  gsize prefix = measure_portal_prefix (folder);

  if (prefix > 0)
    return strchr (folder + prefix, '/') ? PST_REACH_PORTAL : PST_REACH_ALONE;
  return is_on_root (folder) ? PST_REACH_NONE : PST_REACH_DIRECT;
}

static gboolean
refuse_unshared (const char *path, GError **error)
{
  g_autofree char *folder = dup_folder (path);
  g_autofree char *shown = g_filename_display_name (folder);
  g_autofree char *quoted = g_shell_quote (shown);
  g_autofree char *command = g_strdup_printf (SHARE_COMMAND, quoted);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
               _ ("The folder %s is outside the sandbox. To share it, run: %s"), shown, command);
  return FALSE;
}

gboolean
pst_sandbox_check_path (const char *path, GError **error)
{
  PstReach reach = pst_sandbox_get_reach (path);

  if (reach == PST_REACH_NONE && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return refuse_unshared (path, error);
  if (reach != PST_REACH_ALONE || g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;
  g_set_error_literal (
      error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
      _ ("The sandbox hides the files beside this one until its folder is chosen"));
  return FALSE;
}

gboolean
pst_sandbox_check_lockable (const char *path, GError **error)
{
  PstReach reach = pst_sandbox_get_reach (path);

  if (reach == PST_REACH_DIRECT)
    return TRUE;
  if (reach == PST_REACH_NONE)
    return refuse_unshared (path, error);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
               _ ("The sandbox cannot lock files in a folder that was chosen in a dialog. Put the "
                  "target under %s, or in a folder that is shared with “flatpak override”."),
               g_get_user_data_dir ());
  return FALSE;
}

/* Pipelines in two folders may have one id, and must not share a database. */
char *
pst_sandbox_dup_lockable (const char *folder)
{
  if (pst_sandbox_get_reach (folder) == PST_REACH_DIRECT)
    return g_strdup (folder);

  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, folder, -1);
  char *own = g_strdup_printf ("%s/penstock/targets/%.12s", g_get_user_data_dir (), hash);

  (void) g_mkdir_with_parents (own, 0777);
  return own;
}
