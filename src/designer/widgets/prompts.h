/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

/* Questions to the user. Each calls back only if `owner`, a widget, still exists. */

typedef void (*PstFileChosenFunc) (gpointer owner, GFile *file);

/* `name` is proposed when saving, and otherwise NULL. `beside` is a file whose folder to start in,
 * or NULL. Nothing is called if the user cancels. */
void pst_choose_file (gpointer owner, const char *title, GtkFileChooserAction action, GFile *beside,
                      const char *name, PstFileChosenFunc chosen);

/* A dialog with Cancel, to which to add the other responses. Both texts are plain. It calls
 * `answered (owner, response)`. */
AdwMessageDialog *pst_ask (gpointer owner, const char *heading, const char *body,
                           GCallback answered);
void pst_offer (AdwMessageDialog *dialog, const char *response, const char *label,
                AdwResponseAppearance appearance);
void pst_tell (gpointer owner, const char *heading, const char *body);
