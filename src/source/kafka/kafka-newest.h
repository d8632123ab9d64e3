/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/kafka/kafka-survey.h"

/* Spreads `wanted` records evenly over the partitions, as far as each has them. `counts` holds what
 * each has, and then its share. */
void pst_kafka_share_out (gint64 *counts, guint n_partitions, gint64 wanted);

/* Gives, for each of the PstKafkaExtent, the offset at which its share of the topic's last `wanted`
 * records starts. It has to read them, since compaction and transactions leave gaps in the offsets.
 * The client must not be reading the topic. */
gint64 *pst_kafka_find_newest (PstKafkaClient *client, const char *topic, const GArray *extents,
                               gint64 wanted, GCancellable *cancellable, GError **error);
