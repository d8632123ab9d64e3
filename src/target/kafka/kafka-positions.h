/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/kafka/kafka-topics.h"

/* Positions as messages of one compacted partition. Kafka cannot compare and set, so a transaction
 * writes its positions and then reads the partition, uncommitted messages included, up to them. Of
 * two that move one part, the later finds the earlier there, and aborts. */
typedef struct PstKafkaPositions PstKafkaPositions;

/* Borrows all four. The consumers read committed and uncommitted messages. */
PstKafkaPositions *pst_kafka_positions_new (const PstTarget *target, const char *topic,
                                            PstKafkaClient *committed, PstKafkaClient *uncommitted);
void pst_kafka_positions_free (PstKafkaPositions *self);

/* Waits for the transactions that are writing any. Call before the first move. */
gboolean pst_kafka_positions_read (PstKafkaPositions *self, PstArena *arena, GArray *moves,
                                   GError **error);
/* Adds the target's moves to the producer's transaction. */
rd_kafka_resp_err_t pst_kafka_positions_produce (PstKafkaPositions *self, PstKafkaClient *producer);
/* Once those are delivered: fails if another writer has touched one of the parts since reading. */
gboolean pst_kafka_positions_check (PstKafkaPositions *self, GError **error);
