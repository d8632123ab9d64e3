/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>

/* For the parent of a GtkScrolledWindow: as tall as its content is at the given width, up to
 * "max-content-height". GTK's own would cut wrapped text short. */
#define PST_TYPE_FIT_LAYOUT (pst_fit_layout_get_type ())
G_DECLARE_FINAL_TYPE (PstFitLayout, pst_fit_layout, PST, FIT_LAYOUT, GtkLayoutManager)
