/* SPDX-License-Identifier: MIT */
/* SPDX-License-Identifier: MIT */
#include "source/files/rotation.h"

#include <glib/gi18n.h>

gboolean
pst_is_rotated_name (const char *name, const char *original)
{
  const char *rest = name;

  while (*rest && *rest == *original)
    rest++, original++;
  return strpbrk (rest, "0123456789") || pst_file_is_packed (rest)
         || g_str_has_suffix (rest, "old");
}

/* Stricter, for where no bytes can bear it out: the original itself, or with a number or a date put
 * in, perhaps compressed. */
static gboolean
is_generation_name (const char *name, const char *original)
{
  gsize length = pst_file_name_measure_plain (name), n_original = strlen (original), n_same = 0;

  if (length < n_original)
    return FALSE;
  while (n_same < n_original && name[n_same] == original[n_same])
    n_same++;

  g_autofree char *added = g_strndup (name + n_same, length - n_original);

  return strncmp (name + n_same + strlen (added), original + n_same, n_original - n_same) == 0
         && g_regex_match_simple ("^([-._]\\d[-._T\\d]*|\\d[-._T\\d]*[-._])?$", added, G_REGEX_RAW,
                                  0);
}

gboolean
pst_file_is_followed (const PstFileSource *source, const PstLedgerEntry *entry, const PstFile *file)
{
  g_autofree char *name = g_path_get_basename (file->path);
  g_autofree char *first_name = g_path_get_basename (entry->part);

  if (!g_str_equal (file->path, entry->mark.path))
    return pst_is_rotated_name (file->path, entry->mark.path);
  return source->parent.bounds || pst_is_rotated_name (name, first_name);
}

void
pst_name_if_unseen (PstFileSource *source, const PstFile *file, const GArray *departures)
{
  if (file->status.size == 0 || pst_ledger_find_id (source->ledger, &file->status.id))
    return;
  for (guint i = 0; i < departures->len; i++)
    {
      const PstDeparture *departure = &g_array_index (departures, PstDeparture, i);

      if (file->status.modified > departure->modified
          && is_generation_name (file->path, departure->path))
        {
          g_autofree char *sentence = g_strdup_printf (
              _ ("%s seems to have been rotated away before any run saw it, and has not been "
                 "loaded. To load it, widen the source’s prefix or pattern so that it is chosen"),
              file->origin);

          pst_held_back_add_fault (source->parent.held_back, sentence);
          return;
        }
    }
}
