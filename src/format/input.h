/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

typedef struct PstDecompressor PstDecompressor;

/* A window on a file's bytes, after decompression, for a format to cut records from. */
typedef struct
{
  const char *bytes; /* those not yet consumed; pst_input_extend() may move them */
  gsize length;
  GError *error; /* why no more could be read, if that was not the end of the file */
  GCancellable *cancellable;

  PstDecompressor *decompressor;
  GConverter *converter; /* to UTF-8; or NULL */
  GByteArray *unconverted;
  char *buffer;
  gsize capacity;
  gboolean ended;
} PstInput;

void pst_input_init (PstInput *input, GInputStream *stream, const char *name);
void pst_input_clear (PstInput *input);
/* Converts the window, and all after it. FALSE if the system does not know `charset`. */
gboolean pst_input_set_charset (PstInput *input, const char *charset);

/* Reads more bytes onto the end of the window. FALSE if there are none, or on an error. */
gboolean pst_input_extend (PstInput *input);

/* Whether the window could be brought to at least `length` bytes. */
static inline gboolean
pst_input_ensure (PstInput *input, gsize length)
{
  while (G_UNLIKELY (input->length < length))
    if (!pst_input_extend (input))
      return FALSE;
  return TRUE;
}

/* Consumed bytes stay readable until the window is next extended. */
static inline void
pst_input_consume (PstInput *input, gsize length)
{
  input->bytes += length;
  input->length -= length;
}

/* Consumes more than the window should hold. FALSE if the file ends first. */
gboolean pst_input_skip (PstInput *input, guint64 length);

/* Reads only as far as it must to tell. */
gboolean pst_input_starts_with (PstInput *input, const char *prefix, gsize length);

#define PST_UTF8_BOM "\xef\xbb\xbf"

/* If the bytes start with a byte order mark, both set `charset` to the one that it declares, with
 * NULL for UTF-8. The first returns the mark's length, or 0. */
gsize pst_read_byte_order_mark (const char *bytes, gsize length, const char **charset);
void pst_input_follow_bom (PstInput *input, const char **charset);

/* Consumes a UTF-8 byte order mark, if one comes next. */
gboolean pst_input_skip_bom (PstInput *input);
