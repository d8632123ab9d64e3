/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/evaluator-private.h"

/* The explosions of a step are zipped by position. They drift when several go through one array,
 * and a value of one of its items would land on the row of another. That takes some `moves`.
 *
 * `exploded` holds the step's PST_EXPR_EXPLODED nodes, and `last_moves` the `last_moves` that
 * evaluating each has left. Returns NULL, or the one at which it has failed the record. */
const PstExpr *pst_drift_check (PstEvaluator *evaluator, const GPtrArray *exploded, PstValue record,
                                PstItemMoves last_moves);
