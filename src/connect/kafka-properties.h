/* SPDX-License-Identifier: MIT */
#pragma once

#include "plan/diagnostic.h"
#include "plan/source-spec.h"

/* A pipeline's Kafka properties, which may be written for the Java client, as librdkafka takes
 * them. Only those on an allow-list pass, because some others load or run code. */

#define PST_REGISTRY_PROPERTY "schema.registry.url"
/* A setting that is there if tokens are to be signed with AWS keys. */
#define PST_MSK_SETTING "aws.msk"

typedef struct
{
  char *name;
  char *value;
  gboolean is_ours; /* for getting tokens, and not for the library */
} PstKafkaSetting;

/* Of PstKafkaSetting. What cannot be translated is left out and reported. */
GPtrArray *pst_kafka_translate (const PstProperty *properties, guint n_properties,
                                PstDiagnostics *diagnostics);

/* The last of that name, or NULL. */
const char *pst_kafka_settings_get (const GPtrArray *settings, const char *name);

/* Whether it is for a schema registry, which shares a file of properties with the cluster. */
gboolean pst_kafka_property_is_registry (const char *name);
const PstProperty *pst_kafka_find_property (const PstKafkaSpec *spec, const char *name);
gboolean pst_kafka_property_is_secret (const char *name);

/* Where `auto.offset.reset` starts a topic that has no stored position. */
typedef enum
{
  PST_OFFSET_RESET_UNKNOWN,
  PST_OFFSET_RESET_EARLIEST,
  PST_OFFSET_RESET_LATEST,
  PST_OFFSET_RESET_ERROR,
} PstOffsetReset;

/* Takes the words of both Java's client and librdkafka. */
PstOffsetReset pst_offset_reset_parse (const char *value);

/* Ends with NULL. */
extern const char *const pst_aws_property_names[];
PstAwsLogin pst_aws_login_from_properties (const PstProperty *properties, guint n_properties);
