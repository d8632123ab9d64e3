/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/files/file-sink.h"

/* A walk through the failures of a folder target, which are lines of JSON. */
typedef struct PstFailureFiles PstFailureFiles;

/* Of the files that the folder has now. */
PstFailureFiles *pst_failure_files_open (PstFileSink *sink, PstSinkFolder *folder, GError **error);
void pst_failure_files_free (PstFailureFiles *self);

/* Goes on until `func` stops it, or to the end of a file in which it was stopped before. */
gboolean pst_failure_files_read (PstFailureFiles *self, PstFailureRowFunc func, gpointer data,
                                 GError **error);
PstFailureReading pst_failure_files_get_reading (const PstFailureFiles *self);

/* Of the failure that `func` is being given. */
void pst_failure_files_remove (PstFailureFiles *self);
/* A file that holds a removed failure goes with the turn's commit, and its others join the new
 * part. */
gboolean pst_failure_files_sift (PstFailureFiles *self, PstSinkTurn *turn, GError **error);
