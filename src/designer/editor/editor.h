/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/panel.h"

/* The pipeline's text, with its errors underlined. */
#define PST_TYPE_EDITOR (pst_editor_get_type ())
G_DECLARE_FINAL_TYPE (PstEditor, pst_editor, PST, EDITOR, PstPanel)
