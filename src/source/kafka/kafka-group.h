/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/source.h"

/* A pipeline's consumer group. It only shares out the partitions and publishes the positions: the
 * records are read by sources, and the target's fence keeps them from loading twice. One thread at
 * a time may use it. */
typedef struct PstKafkaGroup PstKafkaGroup;

/* For `streams`, which are topics of one cluster and must outlast it. Joins nothing yet. */
PstKafkaGroup *pst_kafka_group_new (const PstPlan *plan, const GPtrArray *streams, const char *id,
                                    GCancellable *cancellable, GError **error);
/* Waits a little for the last positions to be published. Call before freeing it. */
void pst_kafka_group_leave (PstKafkaGroup *group);
void pst_kafka_group_free (PstKafkaGroup *group);

/* Hands in the last share, or joins, and waits for the next. */
gboolean pst_kafka_group_await_share (PstKafkaGroup *group, GCancellable *cancellable,
                                      GError **error);
/* Of gint32: the stream's partitions that are ours. */
GArray *pst_kafka_group_dup_share (const PstKafkaGroup *group, const PstStream *stream);
/* Call often. TRUE once the share must be handed in. */
gboolean pst_kafka_group_poll (PstKafkaGroup *group);

/* Notes the batch's positions, for the next publishing. */
void pst_kafka_group_note (PstKafkaGroup *group, const PstBatch *batch);
/* Commits them to the group, without waiting. */
void pst_kafka_group_publish (PstKafkaGroup *group);
/* Forgets those that have not been published. */
void pst_kafka_group_forget (PstKafkaGroup *group);
/* Why publishing fails, once; otherwise NULL. */
char *pst_kafka_group_take_complaint (PstKafkaGroup *group);
