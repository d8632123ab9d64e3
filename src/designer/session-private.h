/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session.h"

typedef struct
{
  guint record;
  guint table;
  guint row;
  guint column;
} PstSessionSelection;

struct _PstSession
{
  GObject parent_instance;

  GtkSourceBuffer *buffer;
  char *text; /* the buffer's, or NULL until it is asked for */
  GFile *file;
  PstFileTraits traits;

  gboolean busy;
  gboolean stale;
  PstDiagnostics *diagnostics;
  PstPreview *preview;
  GPtrArray *waiting; /* of GClosure, for the end of `busy` */

  PstSample *sample;
  char *sample_name;
  char *sample_notice;
  GFile *records_file;
  PstJob *sampling;
  PstJob *deploying;

  PstSessionSelection selection;
};

void pst_session_init_text (PstSession *self);
/* Moves the selection to the session's preview from `before`, which may be NULL. */
void pst_session_carry_selection (PstSession *self, PstPreview *before);
