/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/preview.h"

/* Finds what is likely a mistake, though no record fails of it. It watches while a preview is
 * computed, and stops watching once it has seen enough. */
typedef struct PstHinter PstHinter;

PstHinter *pst_hinter_new (const PstPlan *plan, PstEvaluator *evaluator);
void pst_hinter_free (PstHinter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstHinter, pst_hinter_free)

void pst_hinter_end_record (PstHinter *self);
/* Once the preview has its tables. */
void pst_hinter_report (PstHinter *self, PstPreview *preview, PstDiagnostics *diagnostics);
