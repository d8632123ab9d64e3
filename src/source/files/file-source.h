/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/format.h"
#include "source/files/name-pattern.h"
#include "source/source-private.h"

/* What local files and S3 objects have in common: choosing, ordering, reading and resuming them.
 * A store only lists files and opens one. */

typedef struct
{
  char *name;     /* what patterns and bounds see; UTF-8 */
  char *location; /* what the store opens */
  char *origin;   /* what records and messages show */
  char *part;     /* what keys its position */
  char *version;
  guint64 size;
  gint64 modified; /* in milliseconds since 1970 */
} PstFile;

void pst_file_free (PstFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstFile, pst_file_free)

typedef struct PstFileSource PstFileSource;

typedef struct
{
  gboolean lists_by_name;    /* so reading can start before the listing ends */
  gboolean shows_unfinished; /* files, so a watch takes one only once it has stopped changing */
  gboolean remote;           /* so a broken read is worth another try */
  /* Offers some more files, and sets `listed_all` after the last. */
  gboolean (*list) (PstFileSource *source, GError **error);
  /* Has the next listing start from the beginning. NULL if each does. */
  void (*rewind) (PstFileSource *source);
  /* Updates the file's version if it has changed since it was listed, or fails. */
  GInputStream *(*open) (PstFileSource *source, PstFile *file, GError **error);
  /* A part of the version that was listed. NULL if the store gives only whole files. */
  GInputStream *(*open_range) (PstFileSource *source, const PstFile *file, guint64 offset,
                               guint64 length, GError **error);
} PstFileStore;

/* A file for a format that reads it out of order. */
typedef struct
{
  PstRandomAccess parent;
  PstFileSource *source;
  const PstFile *file;
  GInputStream *seekable; /* the file, or a copy of it; NULL if the store gives ranges */
} PstFileAccess;

/* `stream` is the whole file, or NULL if the store gives ranges. */
gboolean pst_file_access_open (PstFileAccess *access, PstFileSource *source, const PstFile *file,
                               GInputStream *stream, GError **error);

/* The file being read. */
typedef struct
{
  PstFile *file;
  GInputStream *stream;
  PstFileAccess access;
  PstReader *reader;
  PstOrigin *origin;
  gint64 reported; /* the position as of the last batch */
  gint64 consumed;
  gint64 bound; /* the most records to consume */
} PstFileCursor;

struct PstFileSource
{
  PstSource parent;
  const PstFileStore *store;
  PstFileFilter filter;    /* resolved */
  PstNamePattern *pattern; /* or NULL */
  const char *place;       /* where the store looks, for messages */

  gboolean listed_all;
  guint n_seen;
  guint n_named; /* of those, how many match the pattern */
  guint n_chosen;
  char *first_seen;
  GHashTable *offered; /* the parts so far, where a list may name one twice; or NULL */
  GQueue waiting;      /* of PstFile */

  PstFileCursor cursor;
  gint64 to_skip; /* records before the start that was asked for */
  guint64 finished_bytes;
  guint n_to_spread; /* the files at the head of `waiting` that share a sample's limit */
  guint64 n_given;   /* records */
  guint n_bad;       /* files that are held back for their contents */

  gint64 next_listing; /* of a watch, in g_get_monotonic_time(); 0 while there are files to read */
  GHashTable *unsettled; /* from each new file's part to its version in the last listing */
};

/* A store's `open` calls these in order, adjusting `filter` after the first and setting `place`
 * before the last. */
gboolean pst_file_source_resolve_filter (PstFileSource *source, GError **error);
gboolean pst_file_source_compile_pattern (PstFileSource *source, GError **error);
gboolean pst_file_source_start (PstFileSource *source, const PstFileStore *store, GError **error);

/* Takes `file`, and keeps it if the filter chooses it and it has not been read to its end. */
gboolean pst_file_source_offer (PstFileSource *source, PstFile *file, GError **error);
/* If `*error` concerns this file alone, holds the file back, clears the error and returns TRUE.
 * With `lasts`, a watch tries it again only once its version has changed. */
gboolean pst_file_source_hold_back (PstFileSource *source, const PstFile *file, gboolean lasts,
                                    GError **error);
/* The next file to read, or NULL at the end or with `error`. */
PstFile *pst_file_source_take_next (PstFileSource *source, GError **error);
/* Moves some waiting files of as many folders as can be to the head, and returns how many. */
guint pst_files_spread (GQueue *waiting);
/* Waits a moment. Once it is time, has the files listed again. */
void pst_file_source_watch (PstFileSource *source);
/* Fails if a position is stored for another version of the file. */
gboolean pst_file_source_check_version (PstFileSource *source, const PstFile *file, GError **error);

/* For a store's PstSourceType. */
PstReadResult pst_file_source_read (PstSource *base, PstBatch *batch, guint max_records,
                                    gsize max_bytes, GError **error);
void pst_file_source_close (PstSource *base);
GError *pst_file_source_explain_delay (PstSource *base);
char *pst_file_source_explain_emptiness (PstSource *base);
void pst_file_source_check (const PstSourceSpec *spec, PstDiagnostics *diagnostics);
