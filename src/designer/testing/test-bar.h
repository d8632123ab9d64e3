/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/panel.h"

/* Whether the tests beside the pipeline pass under its text as it is now. Hidden if it has none. */
#define PST_TYPE_TEST_BAR (pst_test_bar_get_type ())
G_DECLARE_FINAL_TYPE (PstTestBar, pst_test_bar, PST, TEST_BAR, PstPanel)

/* Reads the tests again. It also does so by itself, where the folder can be watched. */
void pst_test_bar_reload (PstTestBar *self);
