/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/sample/sample.h"

/* Samples as JSON Lines, exact to the byte (docs/sources.md). Errors name the file and the line. */

#define PST_SAMPLE_FILE_VERSION 1

#define PST_SAMPLE_FILE_ERROR (pst_sample_file_error_quark ())
GQuark pst_sample_file_error_quark (void);

typedef enum
{
  PST_SAMPLE_FILE_ERROR_NOT_A_SAMPLE,
  PST_SAMPLE_FILE_ERROR_NEWER,
  PST_SAMPLE_FILE_ERROR_DAMAGED,
} PstSampleFileError;

/* Replaces the file whole or not at all. */
gboolean pst_sample_save (const PstSample *sample, const char *path, GError **error);
PstSample *pst_sample_open (const char *path, GError **error);

/* The text of such a file. */
GBytes *pst_sample_serialize (const PstSample *sample);
/* `name` is what errors call it. */
PstSample *pst_sample_parse (GBytes *text, const char *name, GError **error);

/* The parts of such a file, for another that holds records. */

void pst_sample_append_origin (GString *out, guint number, const PstOrigin *origin);
/* The members of a record's object, but for its "value". */
void pst_sample_append_metadata (GString *out, guint origin, const PstSampled *sampled);
void pst_sample_append_value (GString *out, const PstRecord *record);
/* Adds an origin to `origins`, which owns them, or a record to the sample. Returns NULL, or the
 * member that is missing or wrong. */
const char *pst_sample_read_entry (PstSample *sample, GPtrArray *origins, PstValue entry,
                                   PstArena *arena);
