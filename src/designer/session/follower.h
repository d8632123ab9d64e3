/* SPDX-License-Identifier: MIT */

#pragma once

#include "designer/session/session.h"

/* Keeps the session's sample at the latest `limit` messages of the plan's topics, as its "sampling"
 * job, which can be paused. */
void pst_follower_start (PstSession *session, PstPlan *plan, guint limit);
