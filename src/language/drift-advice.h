/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/diagnostic.h"
#include "plan/plan.h"
#include "transform/evaluator.h"

/* Explains a notice that explosions have drifted, with a fix where one keeps the items' places. */
void pst_advise_on_drift (const PstPlan *plan, const PstNotice *notice,
                          PstDiagnostics *diagnostics);
