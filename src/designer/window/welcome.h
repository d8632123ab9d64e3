/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

/* What a window shows until it has a document: recent files and examples. */
#define PST_TYPE_WELCOME (pst_welcome_get_type ())
G_DECLARE_FINAL_TYPE (PstWelcome, pst_welcome, PST, WELCOME, AdwBin)
