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
  GArray *parts;         /* of PstManifestPart */
  GHashTable *positions; /* of every pipeline that loads the folder */
  PstArena *arena;
} PstManifest;

/* An empty one if there is no such file. */
PstManifest *pst_manifest_read (const PstTarget *target, const char *path, GError **error);
/* A PstDiskWriteFunc, for a PstManifest. */
void pst_manifest_write (FILE *file, gconstpointer data);
void pst_manifest_free (PstManifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstManifest, pst_manifest_free)

/* Appends the pipeline's PstMoves, whose texts last as long as `arena`. */
void pst_manifest_list_positions (const PstManifest *manifest, const char *pipeline,
                                  gboolean of_others, PstArena *arena, GArray *moves);
/* Returns the position that the part had, or PST_NO_POSITION. Borrows its arguments. */
gint64 pst_manifest_move (PstManifest *manifest, const char *pipeline, const PstMove *move);
