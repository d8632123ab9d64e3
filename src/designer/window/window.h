/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/deploy/destination.h"

#define PST_TYPE_WINDOW (pst_window_get_type ())
G_DECLARE_FINAL_TYPE (PstWindow, pst_window, PST, WINDOW, AdwApplicationWindow)

/* With no document yet. */
PstWindow *pst_window_new (GtkApplication *application);

typedef struct
{
  GFile *pipeline;
  GFile *records; /* either of these may stand in for the source */
  GFile *sample;
  PstSetup *setup; /* what it has overrides what is kept for the file; or NULL */
} PstOpening;

/* In the window that has the pipeline already, else in one that has no document, else in a new one.
 */
PstWindow *pst_window_open (GtkApplication *application, const PstOpening *opening);

/* Unsaved text, with a sample that the user has just taken from the probe's source. */
void pst_window_open_new (GtkApplication *application, const char *text, const PstPlan *probe,
                          PstSample *sample, const char *notes);

/* The text in a window of its own, with the records of `original`, which `sample` holds as the text
 * reads them. It is saved at once if there is a `file`. Either may be NULL. */
void pst_window_open_converted (PstSession *original, const char *text, PstSample *sample,
                                GFile *file);

/* The pipeline of the deployment at `destination`, with its failed records as the sample.
 * The destination also has the host's "schemas" of the target. */
void pst_window_debug (GtkApplication *application, JsonObject *destination, PstSample *failures);

/* A window for each text that a crash left unsaved; FALSE if there are none. A message names the
 * drafts that cannot be read. */
gboolean pst_window_recover_drafts (GtkApplication *application);
