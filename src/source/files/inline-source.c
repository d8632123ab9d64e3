/* SPDX-License-Identifier: MIT */
/* Records that are written in the pipeline itself. */

#include <glib/gi18n.h>

#include "source/files/file-source.h"

#define NAME "inline"

static gboolean
list_data (PstFileSource *source, GError **error)
{
  const char *data = source->parent.stream->source.data;
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, data, -1);
  /* Other data is another part, and so is loaded. */
  PstFile file = { g_strdup (NAME),
                   g_strdup (NAME),
                   g_strdup (NAME),
                   g_strndup (digest, 16),
                   { .size = strlen (data), .tag = g_strdup (NAME) } };

  source->listed_all = TRUE;
  return pst_file_source_offer (source, g_memdup2 (&file, sizeof file), error);
}

static GInputStream *
open_data (PstFileSource *source, PstFile *file, GError **error)
{
  return g_memory_input_stream_new_from_data (source->parent.stream->source.data,
                                              (gssize) file->status.size, NULL);
}

static gboolean
inline_open (PstSource *base, GError **error)
{
  static const PstFileStore store = { .list = list_data, .open = open_data };

  ((PstFileSource *) base)->place = _ ("the inline data");
  return pst_file_source_start ((PstFileSource *) base, &store, error);
}

const PstSourceType pst_inline_source_type = {
  .name = NAME,
  .size = sizeof (PstFileSource),
  .open = inline_open,
  .read = pst_file_source_read,
  .close = pst_file_source_close,
  .explain_delay = pst_file_source_explain_delay,
  .explain_emptiness = pst_file_source_explain_emptiness,
  .check = pst_file_source_check,
};
