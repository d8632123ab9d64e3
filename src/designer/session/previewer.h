/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/session.h"

/* Keeps a session's diagnostics, plan and preview up with its text and sample, on a worker. */
#define PST_TYPE_PREVIEWER (pst_previewer_get_type ())
G_DECLARE_FINAL_TYPE (PstPreviewer, pst_previewer, PST, PREVIEWER, GObject)

PstPreviewer *pst_previewer_new (PstSession *session);
