/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/diagnostic.h"
#include "plan/plan.h"

/* The plan with the settings of the connection that each source names; or, if it is not NULL, with
 * those of `other` in place of whatever the pipeline says of servers and logins. */
PstPlan *pst_plan_connect (PstPlan *plan, const char *other, PstDiagnostics *diagnostics);
