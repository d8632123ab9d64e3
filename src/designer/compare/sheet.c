/* SPDX-License-Identifier: MIT */
#include "designer/compare/sheet.h"

static const struct
{
  PstSheetStyle style;
  const char *name;
  const char *property; /* that takes `value` */
  const char *value;
} styles[] = {
  { PST_SHEET_HEADING, "heading" },
  { PST_SHEET_SECTION, "section" },
  { PST_SHEET_GRID, "grid", "family", "monospace" },
  { PST_SHEET_BOLD, "bold" },
  { PST_SHEET_DIM, "dim", "foreground", "#858289" },
  { PST_SHEET_GOOD, "good", "foreground", "#26a269" },
  { PST_SHEET_CHANGED, "changed", "foreground", "#cd8309" },
  { PST_SHEET_ADDED_LINE, "added-line", "paragraph-background", PST_ADDED_TINT },
  { PST_SHEET_REMOVED_LINE, "removed-line", "paragraph-background", PST_REMOVED_TINT },
  { PST_SHEET_NEW_CELL, "new-cell", "background", "rgba(46, 194, 126, 0.3)" },
  { PST_SHEET_OLD_CELL, "old-cell", "background", "rgba(237, 51, 59, 0.25)" },
};

typedef struct
{
  int start; /* in characters */
  int end;
  guint styles;
} Run;

struct PstSheet
{
  GString *text;
  int n_chars;
  GArray *runs;
  guint line_styles; /* of all that is put on this line */
};

PstSheet *
pst_sheet_new (void)
{
  PstSheet *self = g_new0 (PstSheet, 1);

  self->text = g_string_new (NULL);
  self->runs = g_array_new (FALSE, FALSE, sizeof (Run));
  return self;
}

void
pst_sheet_put (PstSheet *self, const char *text, guint own_styles)
{
  Run run = { self->n_chars, self->n_chars + (int) g_utf8_strlen (text, -1),
              own_styles | self->line_styles };
  Run *last = self->runs->len > 0 ? &g_array_index (self->runs, Run, self->runs->len - 1) : NULL;

  g_string_append (self->text, text);
  self->n_chars = run.end;
  if (last && last->styles == run.styles)
    last->end = run.end;
  else
    g_array_append_val (self->runs, run);
}

void
pst_sheet_start_line (PstSheet *self, guint line_styles)
{
  if (self->n_chars > 0)
    pst_sheet_put (self, "\n", 0);
  self->line_styles = line_styles;
}

void
pst_sheet_put_spaces (PstSheet *self, gsize count)
{
  g_autofree char *spaces = g_strnfill (count, ' ');

  pst_sheet_put (self, spaces, 0);
}

void
pst_sheet_free (PstSheet *sheet)
{
  g_string_free (sheet->text, TRUE);
  g_array_unref (sheet->runs);
  g_free (sheet);
}

static void
ensure_tags (GtkTextBuffer *buffer, GtkTextTag **tags)
{
  GtkTextTagTable *table = gtk_text_buffer_get_tag_table (buffer);

  for (guint i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      tags[i] = gtk_text_tag_table_lookup (table, styles[i].name);
      if (!tags[i])
        tags[i] = gtk_text_buffer_create_tag (buffer, styles[i].name, styles[i].property,
                                              styles[i].value, NULL);
    }
  g_object_set (gtk_text_tag_table_lookup (table, "heading"), "pixels-above-lines", 12, NULL);
  g_object_set (gtk_text_tag_table_lookup (table, "section"), "pixels-above-lines", 8, NULL);
  g_object_set (gtk_text_tag_table_lookup (table, "grid"), "scale", 0.92, NULL);
  g_object_set (gtk_text_tag_table_lookup (table, "bold"), "weight", PANGO_WEIGHT_BOLD, NULL);
}

void
pst_sheet_show (const PstSheet *sheet, GtkTextBuffer *buffer)
{
  GtkTextTag *tags[G_N_ELEMENTS (styles)];
  GtkTextIter start, end;

  ensure_tags (buffer, tags);
  gtk_text_buffer_set_text (buffer, sheet->text->str, (int) sheet->text->len);
  for (guint i = 0; i < sheet->runs->len; i++)
    {
      const Run *run = &g_array_index (sheet->runs, Run, i);

      gtk_text_buffer_get_iter_at_offset (buffer, &start, run->start);
      gtk_text_buffer_get_iter_at_offset (buffer, &end, run->end);
      for (guint style = 0; style < G_N_ELEMENTS (styles); style++)
        if (run->styles & styles[style].style)
          gtk_text_buffer_apply_tag (buffer, tags[style], &start, &end);
    }
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_place_cursor (buffer, &start);
}
