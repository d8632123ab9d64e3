/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/load.h"
#include "transform/rollup.h"

/* Takes a batch's records to the rows and failures of its load: for runs, replays and trials. One
 * thread uses it at a time; make one for each. */
typedef struct PstRecordLoop PstRecordLoop;

/* `plan` is that of the loads. `now` is null for the time of each batch. */
PstRecordLoop *pst_record_loop_new (PstPlan *plan, PstValue now);
void pst_record_loop_free (PstRecordLoop *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstRecordLoop, pst_record_loop_free)

/* For a stream that groups or limits its rows, which needs its records in order. */
typedef struct
{
  PstRollup *rollup;
  /* Returns once all earlier batches have been through the rollup. NULL on a single thread. */
  void (*await_turn) (gpointer data);
  gpointer data;
} PstRollupTurn;

/* Clears the load and fills it from its batch. It fails only if the groups grow too large. */
gboolean pst_record_loop_run (PstRecordLoop *self, PstLoad *load, const PstRollupTurn *turn_or_null,
                              GError **error);
/* After the last record: adds the rows of further groups, until they take `max_size`. */
gboolean pst_record_loop_add_groups (PstRecordLoop *self, PstLoad *load, PstRollup *rollup,
                                     gsize max_size, GError **error);
/* Both of those, for a batch that holds all of its stream's records. */
gboolean pst_record_loop_run_all (PstRecordLoop *self, PstLoad *load, GError **error);

void pst_record_loop_take_notices (PstRecordLoop *self, GArray *notices);
