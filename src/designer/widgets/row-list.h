/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

/* A long list whose rows are filled by position, and can be relabelled without being built anew.
 *
 * Signals "picked" and "activated" (guint position). */
#define PST_TYPE_ROW_LIST (pst_row_list_get_type ())
G_DECLARE_FINAL_TYPE (PstRowList, pst_row_list, PST, ROW_LIST, AdwBin)

typedef void (*PstFillRowFunc) (gpointer owner, GtkBuilder *row, guint position);

/* `resource` describes a row, whose top widget is "row". */
void pst_row_list_set_up (PstRowList *self, const char *name, const char *resource,
                          PstFillRowFunc fill, gpointer owner);
/* Also fills the rows again. */
void pst_row_list_set_length (PstRowList *self, guint length);
/* A position past the end selects nothing. */
void pst_row_list_select (PstRowList *self, guint position);
guint pst_row_list_get_selected (PstRowList *self);
