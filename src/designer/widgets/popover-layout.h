/* SPDX-License-Identifier: MIT */
#pragma once

#include <gtk/gtk.h>

/* When GTK 4.8 lays out only part of a window, it can lose the way to a widget that shows a
 * popover, and then skips painting it. This follows each such frame with one that lays the widget
 * out from the window down. */
void pst_widget_keep_laid_out (GtkWidget *widget);
