/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

#include "format/digest.h"

/* Reads a stream, undoing the compression that its first bytes announce, if any, and any within
 * that. Unlike GConverterInputStream it goes on past the first member of a file that has several.
 */
typedef struct PstDecompressor PstDecompressor;

/* `name` is the file's. */
PstDecompressor *pst_decompressor_new (GInputStream *stream, const char *name);
void pst_decompressor_free (PstDecompressor *self);

/* As g_input_stream_read(). A stream that is cut short gives all that it holds, then an error. */
gssize pst_decompressor_read (PstDecompressor *self, char *buffer, gsize size,
                              GCancellable *cancellable, GError **error);

/* Counts the stream's own bytes. */
guint64 pst_decompressor_get_bytes_read (const PstDecompressor *self);

/* Of all that it has given. */
PstDigest pst_decompressor_get_digest (const PstDecompressor *self);

/* The name of the compression that the bytes start with, or NULL. */
const char *pst_compression_recognise (const char *bytes, gsize length);
