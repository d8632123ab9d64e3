/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/session/session.h"

/* Keeps the session's "trial" and "schemas" up with its plan, its sample and its target. It waits
 * for a pause in the typing, and no preview ever waits for it. */
#define PST_TYPE_TARGET_CHECKER (pst_target_checker_get_type ())
G_DECLARE_FINAL_TYPE (PstTargetChecker, pst_target_checker, PST, TARGET_CHECKER, GObject)

PstTargetChecker *pst_target_checker_new (PstSession *session);
/* Asks the target again, since its tables may have changed. */
void pst_target_checker_refresh (PstTargetChecker *self);
