/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/kafka/kafka-topics.h"

/* A walk through the topic of failures, past those that have a tombstone. */
typedef struct PstKafkaFailures PstKafkaFailures;

/* Of the messages before `end`. Borrows its arguments. */
PstKafkaFailures *pst_kafka_failures_open (PstKafkaClient *committed, const char *topic, gint64 end,
                                           GError **error);
void pst_kafka_failures_free (PstKafkaFailures *self);

/* Goes on until `func` stops it, and says whether the end has come. */
gboolean pst_kafka_failures_read (PstKafkaFailures *self, PstFailureRowFunc func, gpointer data,
                                  PstFailureReading *reading, GError **error);
