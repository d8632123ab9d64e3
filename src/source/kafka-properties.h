/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/diagnostic.h"
#include "plan/source-spec.h"

/* A pipeline's Kafka properties, which may be written for the Java client, as librdkafka takes
 * them. Only those on an allow-list pass, because some others load or run code. */

typedef struct
{
  char *name;
  char *value;
} PstKafkaSetting;

/* Of PstKafkaSetting. What cannot be translated is left out and reported. */
GPtrArray *pst_kafka_translate (const PstProperty *properties, guint n_properties,
                                PstDiagnostics *diagnostics);

const PstProperty *pst_kafka_find_property (const PstKafkaSpec *spec, const char *name);
gboolean pst_kafka_property_is_secret (const char *name);
