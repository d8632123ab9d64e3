/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/panel.h"

/* Asks for the pipeline's folder while a sandbox shows the file alone. */
#define PST_TYPE_FOLDER_BAR (pst_folder_bar_get_type ())
G_DECLARE_FINAL_TYPE (PstFolderBar, pst_folder_bar, PST, FOLDER_BAR, PstPanel)
