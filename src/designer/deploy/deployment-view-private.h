/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib/gi18n.h>

#include "designer/deploy/deployment-view.h"
#include "designer/deploy/query-view.h"
#include "designer/deploy/throughput-chart.h"

struct _PstDeploymentView
{
  AdwBin parent_instance;
  AdwToastOverlay *toasts;
  PstThroughputChart *chart;
  GtkGrid *tables;
  GtkStack *lower;
  PstQueryView *query;
  GtkTextView *log;

  JsonObject *destination;
  JsonObject *status;
  gboolean is_asking; /* for a task, which the actions wait for */
};

/* deployment-actions.c */
void pst_deployment_view_install_actions (GtkWidgetClass *widget_class);
void pst_deployment_view_update_actions (PstDeploymentView *self);
