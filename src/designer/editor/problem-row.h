/* SPDX-License-Identifier: MIT */
#pragma once

#include <gtk/gtk.h>

#include "plan/diagnostic.h"

/* The widgets that show one diagnostic. They belong to the list. */
typedef struct
{
  GtkWidget *row;
  GtkImage *icon;
  GtkLabel *place;
  GtkLabel *message;
  GtkWidget *fix;
} PstProblemRow;

PstProblemRow pst_problem_row_append (GtkListBox *list);
/* `text` is what its span refers to. */
void pst_problem_row_fill (const PstProblemRow *row, const PstDiagnostic *diagnostic,
                           const char *text);
