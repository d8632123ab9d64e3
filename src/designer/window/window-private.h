/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib/gi18n.h>

#include "designer/editor/find-bar.h"
#include "designer/records/record-list.h"
#include "designer/session/draft.h"
#include "designer/session/previewer.h"
#include "designer/session/sampler.h"
#include "designer/session/target-checker.h"
#include "designer/testing/test-bar.h"
#include "designer/widgets/prompts.h"
#include "designer/window/window.h"

/* Each is named after its first half. */
typedef enum
{
  PST_PANE_SIDEBAR,
  PST_PANE_RECORDS,
  PST_PANE_EDITOR,
  PST_N_PANES,
} PstPane;

struct _PstWindow
{
  AdwApplicationWindow parent_instance;

  PstSession *session;
  PstPreviewer *previewer;
  PstTargetChecker *checker;
  PstSampler *sampler;
  PstDraft *draft;

  AdwWindowTitle *title;
  AdwToastOverlay *toasts;
  GtkStack *pages;
  GtkPaned *panes[PST_N_PANES];
  GtkStack *sidebar;
  PstRecordList *records;
  PstFindBar *find_bar;
  PstTestBar *test_bar;
  GtkWidget *editor;
  GtkWidget *flow;
  GtkSpinButton *sample_limit;
  GtkDropDown *sample_start;
  GtkEditable *sample_position;
  GtkDropDown *sample_connection;
  GtkCheckButton *sample_spread;

  gboolean has_document; /* or is opening one */
  GFile *records_to_open;
  GFile *sample_to_open;
  PstSetup *setup_to_open;
  PstSample *failures_to_show;
  JsonObject *failures_destination;
  GFile *saving_to;
  gboolean close_after_save;
  gboolean may_close;
  gboolean wants_to_follow; /* and not just to sample */
  PstSample *being_edited;  /* one record */
  char *allowed_contacts;   /* the hosts and secrets that the user has agreed to */
};

/* window.c */
gboolean pst_window_is_showing_document (PstWindow *self);
void pst_window_show_document (PstWindow *self, const PstDocument *document);
/* The plan of the text as it is now, or NULL after telling the user why there is none. Call once
 * the session has settled. */
PstPlan *pst_window_require_plan (PstWindow *self);

/* window-dialogs.c */
void pst_window_install_dialog_actions (GtkWidgetClass *widget_class);

/* window-failures.c */
/* Those that have been waiting for the document, if any. */
void pst_window_show_failures (PstWindow *self);

/* window-files.c */
PstWindow *pst_window_present_document (GtkApplication *application, const PstDocument *document);
void pst_window_install_file_actions (GtkWidgetClass *widget_class);
gboolean pst_window_close_request (GtkWindow *window);

/* window-sampling.c */
void pst_window_install_sampling_actions (GtkWidgetClass *widget_class);
void pst_window_init_sampling (PstWindow *self);
gboolean pst_window_can_follow (PstWindow *self);

/* window-records.c */
void pst_window_install_record_actions (GtkWidgetClass *widget_class);

/* window-layout.c */
void pst_window_install_layout_actions (GtkWidgetClass *widget_class);
void pst_window_init_layout (PstWindow *self);
void pst_window_remember_layout (PstWindow *self);

/* window-formatting.c */
void pst_window_install_formatting_action (GtkWidgetClass *widget_class);

/* window-drop.c */
void pst_window_accept_drops (PstWindow *self);
