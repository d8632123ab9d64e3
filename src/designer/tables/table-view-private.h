/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib/gi18n.h>

#include "designer/tables/grid.h"
#include "designer/tables/table-view.h"

struct _PstTableView
{
  PstPanel parent_instance;
  PstGrid *grid;
  GtkStack *stack;
  GtkWidget *stale;
  GtkLabel *reason_title;
  GtkLabel *reason;
  GtkWidget *sample_button;
  GtkWidget *target_button;
  GtkImage *target_icon;
  GtkLabel *target_name;
  GtkLabel *target_note;
  GtkPopover *menu;

  char *sorted_table; /* names, which outlast an edit; or NULL */
  char *sorted_column;
  gboolean descending;
  gboolean exporting_json;
};

/* table-view.c: ascending, then descending, then not at all. */
void pst_table_view_sort (PstTableView *self, guint column);

/* table-view-actions.c */
void pst_table_view_install_actions (GtkWidgetClass *widget_class);
void pst_table_view_update_actions (PstTableView *self);

/* table-view-target.c */
void pst_table_view_update_target (PstTableView *self);
