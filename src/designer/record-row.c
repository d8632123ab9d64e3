/* SPDX-License-Identifier: MIT */
#include "designer/record-row.h"

#include "designer/present.h"
#include "preview/record-text.h"

#define EXCERPT_CHARS 70

struct _PstRecordRow
{
  GtkBox parent_instance;
  GtkInscription *mark;
  GtkInscription *number;
  GtkInscription *excerpt;
  GtkInscription *fate;
};

G_DEFINE_FINAL_TYPE (PstRecordRow, pst_record_row, GTK_TYPE_BOX)

void
pst_record_row_show (PstRecordRow *self, const PstPreviewRecord *record, guint index)
{
  g_autofree char *number = pst_present_count (index + 1);
  g_autofree char *excerpt = pst_record_dup_excerpt (record, EXCERPT_CHARS);
  g_autofree char *fate = pst_preview_record_summarize (record);

  /* The reason is the inspector's to give. */
  fate[strcspn (fate, ":")] = '\0';

  pst_mark_show_fate (self->mark, record->fate);
  gtk_inscription_set_text (self->number, number);
  gtk_inscription_set_text (self->excerpt, excerpt);
  gtk_inscription_set_text (self->fate, fate);
}

static void
pst_record_row_class_init (PstRecordRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, PST_RESOURCE ("ui/record-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, PstRecordRow, mark);
  gtk_widget_class_bind_template_child (widget_class, PstRecordRow, number);
  gtk_widget_class_bind_template_child (widget_class, PstRecordRow, excerpt);
  gtk_widget_class_bind_template_child (widget_class, PstRecordRow, fate);
}

static void
pst_record_row_init (PstRecordRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
