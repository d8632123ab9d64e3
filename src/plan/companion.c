/* SPDX-License-Identifier: MIT */
#include "plan/companion.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/sandbox.h"
#include "value/bounds.h"

static gboolean (*guard) (const char *path, GError **error);

void
pst_companions_guard (gboolean (*permit) (const char *path, GError **error))
{
  guard = permit;
}

/* NULL if there is nothing against reading it. */
static const char *
find_obstacle (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0)
    return g_strerror (errno);
  if (!S_ISREG (status.st_mode))
    return _ ("it is not a file");
  return (guint64) status.st_size > PST_MAX_SCHEMA_SIZE ? _ ("it is larger than the limit of 8 MiB")
                                                        : NULL;
}

gboolean
pst_companion_read (const char *path, PstArena *arena, PstValue *bytes, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);
  const char *obstacle;
  char *text;
  gsize length;

  if ((guard && !guard (path, error)) || !pst_sandbox_check_path (path, error))
    return FALSE;
  if ((obstacle = find_obstacle (path)))
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_FAILED, _ ("Cannot read %s: %s"), shown,
                 obstacle);
  if (obstacle || !g_file_get_contents (path, &text, &length, error))
    return FALSE;
  *bytes = pst_bytes (pst_arena_adopt (arena, text, g_free), length);
  return TRUE;
}

void
pst_plan_add_companion (PstPlan *plan, const PstCompanion *companion)
{
  for (guint i = 0; i < plan->companions->len; i++)
    if (g_str_equal (((const PstCompanion *) plan->companions->pdata[i])->name, companion->name))
      return;
  g_ptr_array_add (plan->companions, pst_arena_memdup (plan->arena, companion, sizeof *companion));
}
