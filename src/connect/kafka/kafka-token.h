/* SPDX-License-Identifier: MIT */
#pragma once

#include <librdkafka/rdkafka.h>

#include "connect/kafka-properties.h"
#include "connect/secrets.h"

/* Keeps a client supplied with OAUTHBEARER tokens, from an OAuth server or signed for Amazon MSK.
 * Debian's librdkafka can get neither. It has a thread, since a client may go unpolled for long. */
typedef struct PstKafkaTokens PstKafkaTokens;

/* Blocks until it has the first. `settings` are resolved, and `secrets` is what went into them. */
PstKafkaTokens *pst_kafka_tokens_new (const GPtrArray *settings, const char *folder,
                                      PstSecrets *secrets, GCancellable *cancellable,
                                      GError **error);
/* `handle` must outlast it. */
gboolean pst_kafka_tokens_supply (PstKafkaTokens *self, rd_kafka_t *handle, GError **error);
void pst_kafka_tokens_free (PstKafkaTokens *self);

/* Why there is no valid token; NULL if there is one. */
GError *pst_kafka_tokens_explain_lack (PstKafkaTokens *self);
/* Whether one may have expired on its way to a broker. */
gboolean pst_kafka_tokens_have_aged (const PstKafkaTokens *self);
