/* SPDX-License-Identifier: MIT */
#pragma once

#include <gtk/gtk.h>

#include "transform/transformer.h"

/* Small things that the widgets share. */

#define PST_RESOURCE(path) "/dev/penstock/Penstock/" path

/* A value on one line of at most `max_chars` characters. Null is `NULL` and empty text `""`: style
 * those apart from text that reads the same. */
char *pst_present_value (PstValue value, guint max_chars);
/* An engine's message, which is written to follow a colon, as a sentence of its own. */
char *pst_present_sentence (const char *message);
/* With the locale's separators. */
char *pst_present_count (guint64 count);
/* `phrase` with its `%s` replaced by the count: use it with ngettext(). */
char *pst_present_counted (const char *phrase, guint64 count);
char *pst_present_rows (guint64 n_rows);
char *pst_present_records (guint64 n_records);
/* "12 rows · 3 filtered · 1 failed", without the parts that are zero. */
char *pst_present_fates (guint64 n_rows, guint64 n_filtered, guint64 n_failed);
/* With `~` for the home folder. */
char *pst_present_path (GFile *file);
char *pst_present_basename (GFile *file);
/* An absolute path, from one that may start with `~` or be relative to `folder`. */
char *pst_resolve_typed_path (const char *typed, const char *folder);

void pst_widget_set_css_class (gpointer widget, const char *name, gboolean present);
void pst_widget_set_accessible_name (gpointer widget, const char *name);
void pst_widget_unparent_children (gpointer widget);
/* Unlike GTK's own, these cost nothing when nothing changes. */
void pst_label_update (GtkLabel *label, const char *text);
void pst_image_update (GtkImage *image, const char *icon_name);
/* A mark whose shape and colour both tell the fate. */
void pst_mark_show_fate (GtkInscription *mark, PstFateKind fate);
void pst_buffer_clear_tag (GtkTextBuffer *buffer, GtkTextTag *tag);
/* As one step to undo. */
void pst_buffer_replace (GtkTextBuffer *buffer, GtkTextIter *start, GtkTextIter *end,
                         const char *text);
/* At that byte of `text`, which the buffer holds. */
void pst_buffer_get_iter (GtkTextBuffer *buffer, const char *text, gsize offset, GtkTextIter *iter);

/* The place of `index` among those guints, or G_MAXUINT. */
guint pst_indexes_find (const GArray *indexes, guint index);
/* A signal with one guint. */
void pst_signal_new_for_index (GType type, const char *name);

static inline gpointer
pst_builder_get (GtkBuilder *builder, const char *id)
{
  return gtk_builder_get_object (builder, id);
}
