/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

/* How a pipeline's file was written, so that it can be saved the same way. */
typedef struct
{
  gboolean has_bom;
  gboolean all_crlf; /* new lines get CRLF too; in any other file each line keeps its own end */
  char *etag;
} PstFileTraits;

typedef struct
{
  GFile *file;
  char *text;
  PstFileTraits traits;
  gboolean unsaved; /* no file has this text */
} PstDocument;

void pst_document_free (PstDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstDocument, pst_document_free)

void pst_document_read_async (GFile *file, GAsyncReadyCallback callback, gpointer data);
PstDocument *pst_document_read_finish (GAsyncResult *result, GError **error);

/* The bytes of a file with those traits and that text. */
GBytes *pst_document_encode (const char *text, const PstFileTraits *traits);
