/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/diagnostic.h"
#include "plan/plan.h"

/* Gives hints the fixes that reach past one expression. Where one edit cannot be sure to leave a
 * working pipeline, the hint is left without a fix. */
typedef struct PstQuickFixes PstQuickFixes;

/* Borrows the plan. */
PstQuickFixes *pst_quick_fixes_new (const PstPlan *plan);
void pst_quick_fixes_free (PstQuickFixes *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstQuickFixes, pst_quick_fixes_free)

void pst_quick_fixes_remove_column (PstQuickFixes *self, const PstRoute *route,
                                    const PstExpr *column, PstDiagnostic *hint);
void pst_quick_fixes_remove_filter (PstQuickFixes *self, const PstExpr *filter,
                                    PstDiagnostic *hint);
void pst_quick_fixes_make_text (PstQuickFixes *self, const PstExpr *column, PstDiagnostic *hint);
/* A field of Druid's, where it is declared and wherever it is used. */
void pst_quick_fixes_rename_field (PstQuickFixes *self, const PstExpr *field, const char *name,
                                   PstDiagnostic *hint);
