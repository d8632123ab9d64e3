/* SPDX-License-Identifier: MIT */
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/sandbox.h"
#include "format/input.h"
#include "language/language.h"
#include "value/bounds.h"

static gboolean
check_text (const char *text, gsize length, GError **error)
{
  const char *fault;

  if (length > PST_MAX_PIPELINE_SIZE)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                         _ ("the file is larger than the limit of 8 MiB for a pipeline"));
  else if (!g_utf8_validate_len (text, length, &fault))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                 _ ("the file is not UTF-8 text (see line %u); save it as UTF-8"),
                 pst_text_locate (text, (gsize) (fault - text)).line);
  else
    return TRUE;
  return FALSE;
}

char *
pst_pipeline_read (const char *path, gsize *length, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream =
      pst_sandbox_check_path (path, error) ? g_file_read (file, NULL, error) : NULL;
  g_autofree char *text = g_malloc (PST_MAX_PIPELINE_SIZE + 2);

  if (!stream
      || !g_input_stream_read_all (G_INPUT_STREAM (stream), text, PST_MAX_PIPELINE_SIZE + 1, length,
                                   NULL, error))
    return NULL;
  text[*length] = '\0';
  if (!check_text (text, *length, error))
    return NULL;

  gsize bom = g_str_has_prefix (text, PST_UTF8_BOM) ? strlen (PST_UTF8_BOM) : 0;

  *length -= bom;
  return g_strdup (text + bom);
}

gboolean
pst_file_rewrite (const char *path, const char *text, GError **error)
{
  g_autofree char *real = realpath (path, NULL);
  GStatBuf status;

  if (!real || g_stat (real, &status) != 0 || !S_ISREG (status.st_mode)
      || g_access (real, W_OK) != 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                           _ ("this is not a regular file that you may write to"));
      return FALSE;
    }
  if (!g_file_set_contents_full (real, text, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                 (int) (status.st_mode & ALLPERMS), error))
    return FALSE;
  /* The umask may have taken some away. */
  g_chmod (real, status.st_mode & ALLPERMS);
  return TRUE;
}
