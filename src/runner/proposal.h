/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/sample/sample.h"
#include "target/sql/ddl.h"

/* The plan's tables in that system: as the plan is bound to them, and with whatever is missing. An
 * undeclared column gets the type that the sample's rows suggest. `sample` may be NULL. */
PstSchemas *pst_propose_schemas (PstPlan *plan, const PstSqlSystem *system, const PstSample *sample,
                                 PstProposalKind kind);
/* The DDL that creates what is missing, for a person to review. */
char *pst_propose_ddl (PstPlan *plan, const PstSqlSystem *system, const PstSample *sample);
