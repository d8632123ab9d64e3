/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/json.h"

/* The figures in a deployment's status, kept up from what its workers report. */

#define PST_THROUGHPUT_SECONDS 120

/* Records read in each of the last seconds. All zeroes is none. */
typedef struct
{
  gint64 last_second;
  gint64 counts[PST_THROUGHPUT_SECONDS];
} PstThroughput;

void pst_throughput_add (PstThroughput *throughput, gint64 n_records);
/* The oldest first, up to the last second that is over. */
JsonArray *pst_throughput_list (PstThroughput *throughput);

void pst_tally_progress (JsonObject *status, JsonObject *progress);
/* Its records had been counted as failed. */
void pst_tally_replay (JsonObject *status, JsonObject *gains);
