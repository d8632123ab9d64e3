/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/session/session.h"

/* Save as Test. Signal "saved". */
#define PST_TYPE_TEST_DIALOG (pst_test_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PstTestDialog, pst_test_dialog, PST, TEST_DIALOG, AdwWindow)

/* For a session that has a local file, and a preview of its text. `listed`, of guint, are the
 * records that the window lists. */
PstTestDialog *pst_test_dialog_present (GtkWindow *parent, PstSession *session, GArray *listed);
