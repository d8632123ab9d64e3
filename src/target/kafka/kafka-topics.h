/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/kafka/kafka-client.h"
#include "target/target-private.h"

/* What a Kafka target asks of its cluster, besides producing. */

#define PST_KAFKA_TIMEOUT_MS 30000

/* The PST_TARGET_ERROR for what the library has said. Returns FALSE. */
gboolean pst_kafka_target_fail (PstKafkaClient *client, rd_kafka_resp_err_t code,
                                const char *detail, GError **error);

/* Unless it exists. `settings` are names and values in turn, and end with NULL. With
 * `n_partitions` at -1 the broker chooses. */
gboolean pst_kafka_ensure_topic (PstKafkaClient *client, const char *topic, int n_partitions,
                                 const char *const *settings, GError **error);
/* Fails if the topic's settings let messages expire. */
gboolean pst_kafka_check_keeps_positions (PstKafkaClient *client, const char *topic,
                                          GError **error);
/* The offset after the last message of its first partition, committed or not if the client reads
 * so. 0 if there is no such topic. */
gboolean pst_kafka_find_end (PstKafkaClient *client, const char *topic, gint64 *end,
                             GError **error);

/* A topic's first partition, from some offset on. */
typedef struct PstKafkaTail PstKafkaTail;

PstKafkaTail *pst_kafka_tail_new (PstKafkaClient *client, const char *topic, gint64 offset);
void pst_kafka_tail_free (PstKafkaTail *tail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstKafkaTail, pst_kafka_tail_free)

/* Waits for the next message before `end`, which lasts until the next call. NULL at `end`, or with
 * `error`. */
const rd_kafka_message_t *pst_kafka_tail_next (PstKafkaTail *tail, gint64 end, GError **error);

/* As pst_kafka_find_end(), but `*end` is negative if there is no such topic. */
gboolean pst_kafka_look_for_topic (PstKafkaClient *client, const char *topic, gint64 *end,
                                   GError **error);
