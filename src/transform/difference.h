/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/evaluator.h"

/* Where a vendor's system would lose or mangle a value that we read rightly or refuse. A preview
 * gives `vendor-differs` for it, with the records' places, and that stops a deployment.
 *
 * Call it at the node concerned, with a whole sentence on what the vendor would do:
 *
 *   PST_DIFFERS (call->evaluator, call->expr, _ ("Druid would store NULL for %s"),
 *                pst_value_show (value, call->arena));
 *
 * The sentence is worded for the first record alone. Later ones are only counted. */
#define PST_DIFFERS(evaluator, expr, ...)                                                          \
  PST_TELL (evaluator, expr, PST_NOTICE_DIFFERENCE, __VA_ARGS__)

#define PST_TELL(evaluator, expr, kind, ...)                                                       \
  G_STMT_START                                                                                     \
  {                                                                                                \
    static const char site = 0;                                                                    \
    PstDifference *unworded = pst_evaluator_count_difference (evaluator, expr, kind, &site);       \
                                                                                                   \
    if (unworded)                                                                                  \
      g_snprintf (unworded->sentence, sizeof unworded->sentence, __VA_ARGS__);                     \
  }                                                                                                \
  G_STMT_END

/* NULL unless it is the first of that site at that node. */
PstDifference *pst_evaluator_count_difference (PstEvaluator *evaluator, const PstExpr *expr,
                                               PstNoticeKind kind, gconstpointer site);

/* As pst_value_describe(), in `arena`. */
const char *pst_value_show (PstValue value, PstArena *arena);
