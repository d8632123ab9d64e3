/* SPDX-License-Identifier: MIT */
#include "format/input.h"

#include <glib/gi18n.h>

#include "format/codec/decompressor.h"
#include "format/format.h"

/* Small enough to stay in the processor's cache between being read and being cut up. */
#define READ_SIZE ((gsize) 128 * 1024)

void
pst_input_init (PstInput *input, GInputStream *stream, const char *name)
{
  *input = (PstInput){ .capacity = 2 * READ_SIZE, .unconverted = g_byte_array_new () };
  input->decompressor = pst_decompressor_new (stream, name);
  input->bytes = input->buffer = g_malloc (input->capacity);
}

gboolean
pst_input_set_charset (PstInput *input, const char *charset)
{
  g_return_val_if_fail (input->converter == NULL, FALSE);

  input->converter = G_CONVERTER (g_charset_converter_new ("UTF-8", charset, NULL));
  g_byte_array_append (input->unconverted, (const guint8 *) input->bytes, (guint) input->length);
  input->length = 0;
  input->ended = input->error != NULL;
  return input->converter != NULL;
}

void
pst_input_clear (PstInput *input)
{
  pst_decompressor_free (input->decompressor);
  g_clear_object (&input->converter);
  g_byte_array_unref (input->unconverted);
  g_clear_error (&input->error);
  g_free (input->buffer);
}

static char *
make_room (PstInput *input)
{
  gsize consumed = (gsize) (input->bytes - input->buffer);

  if (input->capacity - consumed - input->length < READ_SIZE)
    {
      memmove (input->buffer, input->bytes, input->length);
      consumed = 0;
      if (input->capacity - input->length < READ_SIZE)
        {
          input->capacity += input->capacity / 2;
          input->buffer = g_realloc (input->buffer, input->capacity);
        }
      input->bytes = input->buffer;
    }
  return input->buffer + consumed + input->length;
}

static gssize
read_converted (PstInput *input, char *out)
{
  GByteArray *bytes = input->unconverted;

  for (;;)
    {
      g_autoptr (GError) error = NULL;
      gsize n_taken = 0, n_written = 0;
      gssize n_read = 0;

      if (bytes->len > 0)
        g_converter_convert (input->converter, bytes->data, bytes->len, out, READ_SIZE,
                             G_CONVERTER_NO_FLAGS, &n_taken, &n_written, &error);
      if (!error)
        g_byte_array_remove_range (bytes, 0, (guint) n_taken);
      if (!error && n_written > 0)
        return (gssize) n_written;
      if (!error && n_taken > 0)
        continue;
      if (!error || error->code == G_IO_ERROR_PARTIAL_INPUT)
        n_read = pst_decompressor_read (input->decompressor, out, READ_SIZE, input->cancellable,
                                        &input->error);
      if (n_read == 0 && error)
        g_set_error_literal (&input->error, PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_FILE,
                             _ ("it has bytes that are not in its declared character set"));
      if (n_read <= 0)
        return n_read;
      g_byte_array_append (bytes, (const guint8 *) out, (guint) n_read);
    }
}

gboolean
pst_input_extend (PstInput *input)
{
  if (input->ended)
    return FALSE;

  char *room = make_room (input);
  gssize n_read = input->converter ? read_converted (input, room)
                                   : pst_decompressor_read (input->decompressor, room, READ_SIZE,
                                                            input->cancellable, &input->error);

  input->ended = n_read <= 0;
  input->length += (gsize) MAX (n_read, 0);
  return !input->ended;
}

gboolean
pst_input_skip (PstInput *input, guint64 length)
{
  while (length > 0 && pst_input_ensure (input, 1))
    {
      gsize n_skipped = MIN (length, input->length);

      pst_input_consume (input, n_skipped);
      length -= n_skipped;
    }
  return length == 0;
}

gboolean
pst_input_starts_with (PstInput *input, const char *prefix, gsize length)
{
  for (gsize i = 0; i < length; i++)
    if (!pst_input_ensure (input, i + 1) || input->bytes[i] != prefix[i])
      return FALSE;
  return TRUE;
}

static const struct
{
  const char *bytes;
  gsize length;
  const char *charset;
} marks[] = {
  { PST_UTF8_BOM, 3, NULL },         { "\xff\xfe\0\0", 4, "UTF-32LE" },
  { "\0\0\xfe\xff", 4, "UTF-32BE" }, { "\xff\xfe", 2, "UTF-16LE" },
  { "\xfe\xff", 2, "UTF-16BE" },
};

gsize
pst_read_byte_order_mark (const char *bytes, gsize length, const char **charset)
{
  for (gsize i = 0; i < G_N_ELEMENTS (marks) && length > 0 && (gint8) *bytes <= 0; i++)
    if (length >= marks[i].length && memcmp (bytes, marks[i].bytes, marks[i].length) == 0)
      {
        *charset = marks[i].charset;
        return marks[i].length;
      }
  return 0;
}

void
pst_input_follow_bom (PstInput *input, const char **charset)
{
  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (pst_input_starts_with (input, marks[i].bytes, marks[i].length))
      {
        *charset = marks[i].charset;
        return;
      }
}

gboolean
pst_input_skip_bom (PstInput *input)
{
  if (!pst_input_starts_with (input, PST_UTF8_BOM, strlen (PST_UTF8_BOM)))
    return FALSE;
  pst_input_consume (input, strlen (PST_UTF8_BOM));
  return TRUE;
}
