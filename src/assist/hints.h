/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/preview.h"

/* The preview's own diagnostics, and hints of what is likely a mistake though no record fails of
 * it; by place. */
PstDiagnostics *pst_preview_diagnose (PstPreview *preview, GCancellable *cancellable);
