/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/files/file-source.h"

/* Logs that rotation gives names which the source does not choose. */

/* Such as app.log.1 or app-2031.log for app.log. An editor's app.log.bak is not: the file that has
 * taken its place holds its records too. */
gboolean pst_is_rotated_name (const char *name, const char *original);

/* Whether a file that the source does not choose is read all the same: it is being rotated, or has
 * been, and its writer may not have let go of it yet. */
gboolean pst_file_is_followed (const PstFileSource *source, const PstLedgerEntry *entry,
                               const PstFile *file);

/* A name that its file has left, and when that file was last known to have been written. */
typedef struct
{
  const char *path;
  gint64 modified;
  const PstLedgerEntry *entry;
  gboolean was_empty;
} PstDeparture;

/* A log that is rotated twice between two looks leaves a file that no run has seen. A copy of
 * `file` is enqueued if it is surely one, and it is held back if it only may be. */
void pst_take_if_unseen (PstFileSource *source, PstFile *file, const GArray *departures);
/* For a later run that finds the file of such an entry. */
void pst_recall_doubt (PstFileSource *source, PstLedgerEntry *entry, const PstFile *file);
