/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#define PST_TYPE_APPLICATION (pst_application_get_type ())
G_DECLARE_FINAL_TYPE (PstApplication, pst_application, PST, APPLICATION, AdwApplication)

PstApplication *pst_application_new (void);
