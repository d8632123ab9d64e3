/* SPDX-License-Identifier: MIT */
#include "designer/session/document.h"

#include <glib/gi18n.h>

#include "format/input.h"
#include "language/language.h"

void
pst_document_free (PstDocument *document)
{
  g_clear_object (&document->file);
  g_free (document->text);
  g_free (document->traits.etag);
  g_free (document);
}

static gboolean
is_bare_newline (const char *text, const char *at)
{
  return *at == '\n' && (at == text || at[-1] != '\r');
}

static gboolean
is_all_crlf (const char *text)
{
  for (const char *at = text; *at != '\0'; at++)
    if (is_bare_newline (text, at))
      return FALSE;
  return strchr (text, '\n') != NULL;
}

static gboolean
read_traits (GFile *file, PstFileTraits *traits, GError **error)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autoptr (GFileInfo) info = NULL;
  char start[sizeof PST_UTF8_BOM] = "";

  if (stream == NULL
      || !g_input_stream_read_all (G_INPUT_STREAM (stream), start, strlen (PST_UTF8_BOM), NULL,
                                   NULL, error))
    return FALSE;
  info = g_file_input_stream_query_info (stream, G_FILE_ATTRIBUTE_ETAG_VALUE, NULL, error);
  if (info == NULL)
    return FALSE;
  traits->has_bom = g_str_equal (start, PST_UTF8_BOM);
  traits->etag = g_strdup (g_file_info_get_etag (info));
  return TRUE;
}

static gboolean
read_document (PstDocument *document, GError **error)
{
  const char *path = g_file_peek_path (document->file);
  gsize length;

  if (path == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                   _ ("Only files on this computer can be opened."));
      return FALSE;
    }
  if (!read_traits (document->file, &document->traits, error))
    return FALSE;
  document->text = pst_pipeline_read (path, &length, error);
  if (document->text == NULL)
    return FALSE;
  if (strlen (document->text) != length)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                   _ ("Line %u holds a NUL byte, so this is not a text file in UTF-8."),
                   pst_text_locate (document->text, strlen (document->text)).line);
      return FALSE;
    }
  document->traits.all_crlf = is_all_crlf (document->text);
  return TRUE;
}

static void
read_in_thread (GTask *task, gpointer file, gpointer data, GCancellable *cancellable)
{
  g_autoptr (PstDocument) document = g_new0 (PstDocument, 1);
  GError *error = NULL;

  document->file = g_object_ref (file);
  if (read_document (document, &error))
    g_task_return_pointer (task, g_steal_pointer (&document), (GDestroyNotify) pst_document_free);
  else
    g_task_return_error (task, error);
}

void
pst_document_read_async (GFile *file, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (file, NULL, callback, data);

  g_task_run_in_thread (task, read_in_thread);
}

PstDocument *
pst_document_read_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

GBytes *
pst_document_encode (const char *text, const PstFileTraits *traits)
{
  GString *bytes = g_string_new (traits->has_bom ? PST_UTF8_BOM : "");

  for (const char *at = text; *at != '\0'; at++)
    {
      if (traits->all_crlf && is_bare_newline (text, at))
        g_string_append_c (bytes, '\r');
      g_string_append_c (bytes, *at);
    }
  return g_string_free_to_bytes (bytes);
}
