/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/evaluator.h"

/* Some functions give null for what they cannot read. If that is why `expr` is null for `current`,
 * returns a message in the evaluator's arena, and sets `*unread` to that value. Otherwise NULL. */
const char *pst_explain_null (PstEvaluator *evaluator, const PstExpr *expr, PstValue current,
                              PstValue *unread);
