/* SPDX-License-Identifier: MIT */
#pragma once

#include <gtksourceview/gtksource.h>

#include "plan/diagnostic.h"

void pst_highlighting_init (void);
/* Gives the view's buffer our colours, light or dark as the desktop is, from now on. */
void pst_highlighting_attach (GtkTextView *view);
/* `name` is a dialect's, "record", or NULL for none. */
void pst_highlighting_set_language (GtkSourceBuffer *buffer, const char *name);
/* That of the pipeline which the buffer holds. */
void pst_highlighting_detect_language (GtkSourceBuffer *buffer, const char *text);

/* For an expression and the fields that it read. */
GtkTextTag *pst_highlighting_add_lineage_tag (GtkTextBuffer *buffer);
GtkTextTag *pst_highlighting_add_underline_tag (GtkTextBuffer *buffer, PstSeverity severity);
