/* SPDX-License-Identifier: MIT */
#pragma once

#include <gtk/gtk.h>

/* Makes a drop-down a list of the connections, after a first row that stands for none. */

/* `folder` is a pipeline's, or NULL. The choice stays if it is still there. */
void pst_connection_picker_fill (GtkDropDown *picker, const char *none, const char *folder);
/* NULL for none. */
const char *pst_connection_picker_get (GtkDropDown *picker);
