/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/preview.h"

/* Adds what is likely a mistake, though no record fails of it. The preview must have its tables. */
void pst_find_hints (PstPreview *preview, PstDiagnostics *diagnostics, GCancellable *cancellable);
