/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/kafka/kafka-client.h"
#include "source/kafka/kafka-fingerprint.h"

/* Tells whether a topic is still the one that a record was read from. librdkafka 2.0 fetches by a
 * topic's name, and reads on unawares in one that was recreated and has grown past its offset. If
 * an earlier record is still there after more have been fetched, those are of the same topic. */
typedef struct PstKafkaWitness PstKafkaWitness;

/* It has a client of its own, since one client reads a partition at only one offset. */
PstKafkaWitness *pst_kafka_witness_new (const PstKafkaSpec *spec, const char *topic,
                                        const char *folder, PstSecrets *secrets,
                                        GCancellable *cancellable, GError **error);
void pst_kafka_witness_free (PstKafkaWitness *self);

typedef enum
{
  PST_WITNESS_FAILED, /* with the error */
  PST_WITNESS_SAME,   /* also if retention or compaction has removed the record */
  PST_WITNESS_OTHER,
} PstWitnessAnswer;

PstWitnessAnswer pst_kafka_witness_ask (PstKafkaWitness *self, gint32 partition,
                                        PstFingerprint fingerprint, GCancellable *cancellable,
                                        GError **error);
