/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

#include "format/record.h"
#include "plan/format-spec.h"
#include "plan/selection.h"

#define PST_FORMAT_ERROR (pst_format_error_quark ())
GQuark pst_format_error_quark (void);

typedef enum
{
  PST_FORMAT_ERROR_BAD_RECORD,
  PST_FORMAT_ERROR_BAD_FILE,
} PstFormatError;

/* Cuts a file into records, without decoding them. Compression is recognised from the bytes. */
typedef struct PstReader PstReader;

PstReader *pst_reader_new (const PstFormatSpec *spec, GInputStream *stream, PstOrigin *origin);
void pst_reader_free (PstReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstReader, pst_reader_free)

/* FALSE at the end, or with `error` if the file cannot be read further; the error does not name
 * the file. A bad record is no error: it fails when decoded. `record` lasts until the next call. */
gboolean pst_reader_next (PstReader *reader, PstRecord *record, GCancellable *cancellable,
                          GError **error);
/* How many bytes it has taken from the stream, before decompression. */
guint64 pst_reader_get_bytes_read (const PstReader *reader);

/* The record's bytes out of the format's character set, not yet checked to be UTF-8. A reader has
 * already converted those of a file. */
gboolean pst_record_get_text (const PstRecord *record, const PstFormatSpec *spec, PstArena *arena,
                              PstValue *text, GError **error);

/* Checks the whole record and builds the selected parts, which borrow from the record's bytes.
 * Not for tombstones. Any thread may call it. */
gboolean pst_record_decode (const PstRecord *record, const PstFormatSpec *spec,
                            const PstSelection *selection, PstArena *arena, PstValue *value,
                            GError **error);
