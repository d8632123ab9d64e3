/* SPDX-License-Identifier: MIT */
#pragma once

#include <gtk/gtk.h>

#include "connect/json.h"

/* A bar for each of the last seconds, the latest on the right. */
#define PST_TYPE_THROUGHPUT_CHART (pst_throughput_chart_get_type ())
G_DECLARE_FINAL_TYPE (PstThroughputChart, pst_throughput_chart, PST, THROUGHPUT_CHART, GtkWidget)

void pst_throughput_chart_set (PstThroughputChart *self, JsonArray *counts_or_null);
