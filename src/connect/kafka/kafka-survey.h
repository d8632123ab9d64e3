/* SPDX-License-Identifier: MIT */
#pragma once

#include "connect/kafka/kafka-client.h"

/* Asks a cluster what it holds. librdkafka's calls for this cannot be cancelled, so they run on a
 * thread that is left behind if need be. */

typedef struct
{
  gint64 oldest;
  gint64 end;     /* of what is committed */
  gint64 at_time; /* the first offset from the time asked for, or the end */
} PstKafkaExtent;

typedef struct
{
  char *cluster;     /* its id, or NULL */
  GArray *extents;   /* of PstKafkaExtent, by partition */
  GPtrArray *topics; /* of char *, in order; only if no topic was named */
} PstKafkaSurvey;

/* `topic` may be NULL. `time` is in milliseconds since 1970, or negative. */
PstKafkaSurvey *pst_kafka_survey (PstKafkaClient *client, const char *topic, gint64 time,
                                  GCancellable *cancellable, GError **error);
void pst_kafka_survey_free (PstKafkaSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstKafkaSurvey, pst_kafka_survey_free)

/* The PST_SOURCE_ERROR for what a broker said of a topic. Returns FALSE. */
gboolean pst_kafka_fail (PstKafkaClient *client, const char *topic, rd_kafka_resp_err_t code,
                         GError **error);
