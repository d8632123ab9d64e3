/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/digest.h"

/* Tells a local file from all others, under any name. All zeroes if it is not known. */
typedef struct
{
  guint64 inode;
  /* When it was made, in nanoseconds since 1970, since inodes are used again. A file system that
   * does not record this gives minus its device's number, less one. */
  gint64 birth;
} PstFileId;

/* Of PstFileId. */
guint pst_file_id_hash (gconstpointer id);
gboolean pst_file_id_equal (gconstpointer first, gconstpointer second);

/* What a store says of a file without reading it. */
typedef struct
{
  PstFileId id;
  guint64 size;
  gint64 modified; /* in milliseconds since 1970 */
  gint64 changed;  /* the same, of a local file's status, which no program can set back */
  const char *tag; /* of a remote file: its ETag or the like, or else empty; otherwise NULL */
} PstFileStatus;

/* Whether the file's bytes must still be those that it had `before`. */
gboolean pst_file_status_holds (const PstFileStatus *before, const PstFileStatus *now);

/* What a position says of its file, as the text of its version (docs/targets.md). */
typedef struct
{
  const char *path; /* where it was last found */
  PstFileStatus status;
  PstDigest content;   /* of all that has been read, decompressed; none in format version 1 */
  PstDigest last;      /* of the last record that is done, if that is known */
  gboolean is_gone;    /* a run has seen that */
  gboolean is_doubted; /* the source does not choose it, but it may be one of its logs */
} PstFileMark;

char *pst_file_mark_write (const PstFileMark *mark);
/* The mark's texts lie in `version`, which is cut up, and `part`. */
PstFileMark pst_file_mark_read (char *version, const char *part);

/* Ends with NULL. */
extern const char *const pst_packed_extensions[];
/* The length of a name without the extension of its compression. */
gsize pst_file_name_measure_plain (const char *name);
