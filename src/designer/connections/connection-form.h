/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

/* Edits a connection's text: the usual properties in rows, and all else as it is written.
 *
 * Signal "changed" (). */
#define PST_TYPE_CONNECTION_FORM (pst_connection_form_get_type ())
G_DECLARE_FINAL_TYPE (PstConnectionForm, pst_connection_form, PST, CONNECTION_FORM, AdwBin)

void pst_connection_form_set_text (PstConnectionForm *self, const char *text);
char *pst_connection_form_dup_text (PstConnectionForm *self);
