/* SPDX-License-Identifier: MIT */
#pragma once

#include <gtk/gtk.h>

/* Styled text that any thread may write, to be shown later. */
typedef struct PstSheet PstSheet;

typedef enum
{
  PST_SHEET_HEADING = 1 << 0,
  PST_SHEET_SECTION = 1 << 1,
  PST_SHEET_GRID = 1 << 2,
  PST_SHEET_BOLD = 1 << 3,
  PST_SHEET_DIM = 1 << 4,
  PST_SHEET_GOOD = 1 << 5,
  PST_SHEET_CHANGED = 1 << 6,
  PST_SHEET_ADDED_LINE = 1 << 7,
  PST_SHEET_REMOVED_LINE = 1 << 8,
  PST_SHEET_NEW_CELL = 1 << 9,
  PST_SHEET_OLD_CELL = 1 << 10,
} PstSheetStyle;

/* The tints of what was added and removed, for a whole line. They suit light and dark alike. */
#define PST_ADDED_TINT "rgba(46, 194, 126, 0.16)"
#define PST_REMOVED_TINT "rgba(237, 51, 59, 0.13)"

PstSheet *pst_sheet_new (void);
void pst_sheet_free (PstSheet *sheet);

/* Styles are bits of PstSheetStyle. A line's hold for all that is put on it. */
void pst_sheet_start_line (PstSheet *self, guint line_styles);
void pst_sheet_put (PstSheet *self, const char *text, guint own_styles);
void pst_sheet_put_spaces (PstSheet *self, gsize count);

/* Replaces the buffer's text. */
void pst_sheet_show (const PstSheet *sheet, GtkTextBuffer *buffer);
