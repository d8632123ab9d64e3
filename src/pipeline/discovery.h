/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/plan.h"
#include "source/sample/sample.h"

/* Whether the records name some of its columns, as under Druid's discovery of dimensions. */
gboolean pst_plan_discovers (const PstPlan *plan);

/* The plan with a column for each such field of the sample, connected and bound as it was. If there
 * is no new one, that is `plan` itself. `sample` may be NULL. */
PstPlan *pst_plan_discover (PstPlan *plan, const PstSample *sample);
/* The same for the columns that a target's tables have, to which `bound` is bound. */
PstPlan *pst_plan_discover_stored (PstPlan *plan, const PstPlan *bound);
