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

/* While a file is being compressed, both forms are there. */
static gboolean
is_second_form (const PstFile *file)
{
  g_autofree char *plain = g_strndup (file->location, pst_file_name_measure_plain (file->location));

  return pst_file_is_packed (file->location) && g_file_test (plain, G_FILE_TEST_EXISTS);
}

/* The file that left has turned up under such a name, so this is how its log is rotated. An empty
 * one cannot be known again. */
static gboolean
shows_rotation (const PstFileSource *source, const PstDeparture *departure)
{
  const PstLedgerEntry *entry = departure->entry;

  return entry->mark.status.id.birth > 0
         && (departure->was_empty
             || (entry->listing == source->listing
                 && !g_str_equal (entry->mark.path, departure->path)
                 && is_generation_name (entry->mark.path, departure->path)));
}

/* Such as a backup of the log that is still there. */
static gboolean
is_copy (PstFileSource *source, PstFile *file, const PstDeparture *departure)
{
  const PstLedgerEntry *entry = departure->entry;

  return entry->listing == source->listing && entry->mark.status.size > 0
         && pst_file_find_at_start (source, file, entry).length > 0;
}

static void
hold_back (PstFileSource *source, const PstFile *file)
{
  g_autofree char *reason = g_strdup_printf (
      _ ("%s seems to have been rotated away before any run saw it, and has not been loaded. To "
         "load it, widen the source’s prefix or pattern so that it is chosen. If it is no log of "
         "this source, run “penstock reset --skip-lost”"),
      file->origin);

  pst_held_back_add (source->parent.held_back, file->path, NULL, reason);
}

void
pst_recall_doubt (PstFileSource *source, PstLedgerEntry *entry, const PstFile *file)
{
  PstSource *base = &source->parent;

  if (base->options.skips_lost)
    {
      entry->mark.is_gone = TRUE;
      base->n_skipped++;
      pst_file_source_restate (source, entry, entry->done);
    }
  else if (base->options.can_reopen && !base->bounds)
    hold_back (source, file);
}

/* Its part is named after the log, by which later runs follow it. It is stored at once, since the
 * signs of the rotation do not last. */
static void
take (PstFileSource *source, const PstFile *found, const PstLedgerEntry *earlier, gboolean is_sure)
{
  g_autoptr (PstFile) file = g_memdup2 (found, sizeof *found);
  const char *number = strrchr (earlier->part, '#');
  g_autofree char *name = number && !strchr (number, '/')
                              ? g_strndup (earlier->part, (gsize) (number - earlier->part))
                              : g_strdup (earlier->part);

  file->name = g_strdup (found->name);
  file->location = g_strdup (found->location);
  file->origin = g_strdup (found->origin);
  file->path = g_strdup (found->path);
  file->entry = pst_ledger_add (source->ledger, name);
  file->entry->listing = source->listing;
  file->entry->done = 0;
  pst_ledger_place (source->ledger, file->entry, file->path, &file->status);
  file->entry->mark.is_doubted = !is_sure;
  pst_file_source_restate (source, file->entry, PST_NO_POSITION);
  if (is_sure)
    pst_file_source_enqueue (source, g_steal_pointer (&file));
  else
    hold_back (source, file);
}

void
pst_take_if_unseen (PstFileSource *source, PstFile *file, const GArray *departures)
{
  const PstDeparture *found = NULL;

  if (file->status.size == 0 || pst_ledger_find_id (source->ledger, &file->status.id))
    return;
  for (guint i = 0; i < departures->len && !(found && shows_rotation (source, found)); i++)
    {
      const PstDeparture *departure = &g_array_index (departures, PstDeparture, i);

      if (file->status.modified > departure->modified
          && is_generation_name (file->path, departure->path))
        found = departure;
    }
  if (found && !is_second_form (file) && !is_copy (source, file, found))
    take (source, file, found->entry, shows_rotation (source, found));
}
