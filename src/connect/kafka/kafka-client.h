/* SPDX-License-Identifier: MIT */
#pragma once

#include <librdkafka/rdkafka.h>

#include "connect/error.h"
#include "connect/secrets.h"
#include "plan/source-spec.h"
#include "value/value.h"

/* A librdkafka handle, with what it has said of its connections. Errors are PST_SOURCE_ERROR. */
typedef struct PstKafkaClient PstKafkaClient;

/* For a consumer outside any group. The short wait keeps a full queue from stalling a fetch. */
#define PST_KAFKA_READER_OVERRIDES                                                                 \
  "enable.auto.commit", "false", "enable.auto.offset.store", "false", "enable.partition.eof",      \
      "true", "auto.offset.reset", "error", "fetch.wait.max.ms", "100"

/* `overrides` are names and values in turn, and end with NULL. Relative paths start at `folder`. */
PstKafkaClient *pst_kafka_client_new (rd_kafka_type_t type, const PstKafkaSpec *spec,
                                      const char *const *overrides, const char *folder,
                                      PstSecrets *secrets, GCancellable *cancellable,
                                      GError **error);
PstKafkaClient *pst_kafka_client_ref (PstKafkaClient *client);
void pst_kafka_client_unref (PstKafkaClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstKafkaClient, pst_kafka_client_unref)

rd_kafka_t *pst_kafka_client_get_handle (PstKafkaClient *client);
const char *pst_kafka_client_get_servers (PstKafkaClient *client);

/* Tells it that a broker has just answered, so earlier failures to connect are forgotten. */
void pst_kafka_client_note_answer (PstKafkaClient *client);
/* Serves librdkafka's callbacks. FALSE if the login or TLS has failed; or, unless `patient`, if
 * connecting has failed for long enough to give up. */
gboolean pst_kafka_client_poll (PstKafkaClient *client, gboolean patient, GError **error);
/* Has a consumer look now at whether its queue has room for more. Before version 2.2, librdkafka
 * looks only once a second while the queue is full. */
void pst_kafka_client_wake (PstKafkaClient *client);
/* Why the cluster does not answer, as far as is known. */
GError *pst_kafka_client_explain_silence (PstKafkaClient *client);

typedef struct
{
  const char *topic;
  const gint32 *partition;    /* NULL for any */
  PstValue key;               /* text, bytes or null */
  PstValue value;             /* the same */
  const char *const *headers; /* names and values in turn, ending with NULL; or NULL */
} PstKafkaMessage;

/* For a producer. Both return the first failure to deliver, if there has been one. */

/* Copies the message, and waits while the queue is full. */
rd_kafka_resp_err_t pst_kafka_client_produce (PstKafkaClient *client,
                                              const PstKafkaMessage *message);
rd_kafka_resp_err_t pst_kafka_client_flush (PstKafkaClient *client, int timeout_ms);
