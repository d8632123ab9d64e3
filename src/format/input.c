/* SPDX-License-Identifier: MIT */
#include "format/input.h"

#include "format/decompressor.h"

/* Small enough to stay in the processor's cache between being read and being cut up. */
#define READ_SIZE ((gsize) 128 * 1024)

void
pst_input_init (PstInput *input, GInputStream *stream)
{
  *input = (PstInput){ .capacity = 2 * READ_SIZE };
  input->decompressor = pst_decompressor_new (stream);
  input->bytes = input->buffer = g_malloc (input->capacity);
}

void
pst_input_clear (PstInput *input)
{
  pst_decompressor_free (input->decompressor);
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

gboolean
pst_input_extend (PstInput *input)
{
  if (input->ended)
    return FALSE;

  gssize n_read = pst_decompressor_read (input->decompressor, make_room (input), READ_SIZE,
                                         input->cancellable, &input->error);

  input->ended = n_read <= 0;
  input->length += (gsize) MAX (n_read, 0);
  return !input->ended;
}

gboolean
pst_input_starts_with (PstInput *input, const char *prefix, gsize length)
{
  for (gsize i = 0; i < length; i++)
    if (!pst_input_ensure (input, i + 1) || input->bytes[i] != prefix[i])
      return FALSE;
  return TRUE;
}

gboolean
pst_input_skip_bom (PstInput *input)
{
  if (!pst_input_starts_with (input, PST_UTF8_BOM, strlen (PST_UTF8_BOM)))
    return FALSE;
  pst_input_consume (input, strlen (PST_UTF8_BOM));
  return TRUE;
}
