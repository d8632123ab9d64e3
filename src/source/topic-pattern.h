/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/source.h"

gboolean pst_plan_has_topic_pattern (const PstPlan *plan);
/* The plan, unbound, with a stream for each topic that matches its pattern now; or `plan` itself
 * if it has none. Blocks, and fails if no topic matches. */
PstPlan *pst_plan_match_topics (PstPlan *plan, GCancellable *cancellable, GError **error);
