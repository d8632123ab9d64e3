/* SPDX-License-Identifier: MIT */
#pragma once

#include <adwaita.h>

#include "designer/compare/versions.h"
#include "designer/session/session.h"

/* Two texts side by side, above their notes and the comparison of their rows.
 *
 * Signal "outdated": compare again. */
#define PST_TYPE_VERSIONS_VIEW (pst_versions_view_get_type ())
G_DECLARE_FINAL_TYPE (PstVersionsView, pst_versions_view, PST, VERSIONS_VIEW, AdwBin)

/* Holds the session's preview, which must be that of its text. If it has no records yet, it takes
 * the first that has, and emits "outdated". Later ones would only move what is being read. */
void pst_versions_view_attach (PstVersionsView *self, PstSession *session);
/* Dims what it shows until it is given the next, and returns the preview to compare. */
PstPreview *pst_versions_view_wait (PstVersionsView *self, const char *message);
/* Takes `versions`. `absence` stands in for a text that is missing. */
void pst_versions_view_show (PstVersionsView *self, PstVersions *versions, const char *absence);
/* NULL while it waits. */
const PstVersions *pst_versions_view_get_versions (PstVersionsView *self);
