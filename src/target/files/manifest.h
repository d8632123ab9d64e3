/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/files/disk.h"
#include "target/target-private.h"

/* The one file whose replacement commits a folder target (docs/targets.md). */

/* A part of the last commit, which may still lack its name. */
typedef struct
{
  const char *staged; /* its name in the staging folder; NULL for a file that is replaced */
  const char *folder; /* of its table */
  const char *name;
} PstManifestPart;

typedef struct
{
  gint64 n_commits;
  GArray *parts;      /* of PstManifestPart */
  GHashTable *moving; /* the positions that the target's next commit moves */
  GArray *others;     /* where the rest are in `file`, since there may be very many */
  FILE *file;
  PstArena *arena;
} PstManifest;

/* An empty one if there is no such file. `moves`, unless NULL, gets the PstMoves that the target is
 * reading, whose texts last as long as `arena`. */
PstManifest *pst_manifest_read (const PstTarget *target, const char *path, PstArena *arena,
                                GArray *moves, GError **error);
/* A PstDiskWriteFunc, for a PstManifest. */
gboolean pst_manifest_write (FILE *file, gconstpointer data);
void pst_manifest_free (PstManifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstManifest, pst_manifest_free)

/* For one of the target's moves. Returns the position that the part had, or PST_NO_POSITION.
 * Borrows its arguments. */
gint64 pst_manifest_move (PstManifest *manifest, const char *pipeline, const PstMove *move);
