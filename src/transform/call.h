/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/record.h"
#include "transform/function.h"
#include "value/bounds.h"
#include "value/zone.h"

typedef struct PstEvaluator PstEvaluator;

/* What a function's `run` is given. Its arguments have been checked against its parameters. */
struct PstCall
{
  const PstValue *args;
  guint n_args;
  int variant;
  gconstpointer compiled; /* from the function's compiler */
  PstArena *arena;        /* for the result, which may also borrow from the arguments */

  PstEvaluator *evaluator;
  const PstExpr *expr;
  PstValue current;
};

/* Fails the record because of `value`. The message is prefixed with the function's name. Returns
 * null, for `run` to return. */
PstValue pst_call_fail (PstCall *call, PstValue value, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* The same, for a result that would pass PST_MAX_EXACT_DIGITS. */
PstValue pst_call_fail_for_digits (PstCall *call, PstValue value);
/* After pst_call_apply() or pst_call_evaluate(): whether that failed the record. */
gboolean pst_call_has_failed (const PstCall *call);

/* Call before building a result that can be far larger than the arguments. FALSE, with the record
 * failed, if `size` more bytes would pass PST_MAX_COMPUTED_SIZE. */
gboolean pst_call_reserve (PstCall *call, guint64 size);

/* A call has paid for going through its arguments once. Call these before doing more than that.
 * FALSE, with the record failed, past PST_MAX_STEPS. */
gboolean pst_call_take_steps (PstCall *call, gint64 n_steps);
gboolean pst_call_go_through (PstCall *call, PstValue value);

/* An empty buffer, to build text in. The next call of any function reuses it. */
GString *pst_call_get_buffer (PstCall *call);
/* The buffer's text, copied to the arena. */
PstValue pst_call_finish_buffer (PstCall *call);

/* Evaluates the PST_LAMBDA argument `index`, given a value for each of its parameters. */
PstValue pst_call_apply (PstCall *call, guint index, const PstValue *parameters);
/* The same for each item of `array`. Null if that fails the record. */
PstValue pst_call_map (PstCall *call, guint index, PstValue array);
typedef int (*PstValueOrder) (PstValue a, PstValue b);
/* The items in the order of their keys, and otherwise as they were. Null if the record has failed.
 */
PstValue pst_call_sort (PstCall *call, PstValue array, const PstValue *keys, PstValueOrder compare);
/* Evaluates argument `index` of a PST_LAZY function. */
PstValue pst_call_evaluate (PstCall *call, guint index);

PstValue pst_call_get_now (const PstCall *call);
/* The zone of the functions that are given none. */
const PstZone *pst_call_get_zone (const PstCall *call);
/* How many rows of this record come before this one in its table. */
guint pst_call_get_row (const PstCall *call);
/* Evaluates a PST_EXPR_LAMBDA that is no argument, with the call's arguments for its parameters. */
PstValue pst_call_enter (PstCall *call, const PstExpr *lambda);
/* NULL when an expression is evaluated on its own. */
const PstRecord *pst_call_get_record (const PstCall *call);
