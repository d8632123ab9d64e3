/* SPDX-License-Identifier: MIT */
#pragma once

#include "transform/transformer.h"

/* What a route does across records: GROUP BY, LIMIT and OFFSET. One thread gives it the fates of
 * all the records, in order. */
typedef struct PstRollup PstRollup;

PstRollup *pst_rollup_new (const PstRoute *route);
void pst_rollup_free (PstRollup *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstRollup, pst_rollup_free)

/* Leaves in the fate the rows that go to the table now: none, if they have gone into groups. FALSE
 * if the groups pass PST_MAX_ROLLUP_SIZE. */
gboolean pst_rollup_add (PstRollup *self, PstFate *fate, GError **error);

/* After the last record: the next group's row, which lies in `arena`. NULL after the last, or with
 * `error` if the row cannot be computed. */
const PstValue *pst_rollup_next_row (PstRollup *self, PstTransformer *transformer, PstArena *arena,
                                     GError **error);
