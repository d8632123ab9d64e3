/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib/gi18n.h>

#include "designer/present.h"
#include "designer/previewer.h"
#include "designer/prompts.h"
#include "designer/sampler.h"
#include "designer/window.h"

struct _PstWindow
{
  AdwApplicationWindow parent_instance;

  PstSession *session;
  PstPreviewer *previewer;
  PstSampler *sampler;

  AdwWindowTitle *title;
  AdwToastOverlay *toasts;
  GtkStack *pages;
  GtkWidget *editor;
  GtkSpinButton *sample_limit;
  GtkDropDown *sample_start;
  GtkEditable *sample_position;

  gboolean has_document; /* or is opening one */
  GFile *records_to_open;
  GFile *sample_to_open;
  GFile *saving_to;
  gboolean close_after_save;
  gboolean may_close;
  char *allowed_contacts; /* the hosts and secrets that the user has agreed to */
};

/* window.c */
void pst_window_show_document (PstWindow *self, const PstDocument *document);
/* The plan of the text as it is now, or NULL after telling the user why there is none. Call once
 * the session has settled. */
PstPlan *pst_window_require_plan (PstWindow *self);

/* window-files.c */
void pst_window_install_file_actions (GtkWidgetClass *widget_class);
gboolean pst_window_close_request (GtkWindow *window);

/* window-sampling.c */
void pst_window_install_sampling_actions (GtkWidgetClass *widget_class);
