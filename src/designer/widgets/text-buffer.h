/* SPDX-License-Identifier: MIT */
#pragma once

#include <gtk/gtk.h>

void pst_buffer_clear_tag (GtkTextBuffer *buffer, GtkTextTag *tag);
/* As one step to undo. */
void pst_buffer_replace (GtkTextBuffer *buffer, GtkTextIter *start, GtkTextIter *end,
                         const char *text);
/* At that byte of `text`, which the buffer holds. */
void pst_buffer_get_iter (GtkTextBuffer *buffer, const char *text, gsize offset, GtkTextIter *iter);
