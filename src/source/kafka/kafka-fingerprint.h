/* SPDX-License-Identifier: MIT */
#pragma once

#include <librdkafka/rdkafka.h>

#include "format/record.h"

/* A topic has an id that librdkafka 2.0 cannot read, so a position names the last record before
 * it. If another record is at that offset later, the topic has been recreated. */
typedef struct
{
  gint64 offset; /* negative if there is none */
  guint32 checksum;
} PstFingerprint;

PstFingerprint pst_fingerprint_of (const PstRecord *record);
PstFingerprint pst_fingerprint_of_message (const rd_kafka_message_t *message);

/* A position's version: the cluster's id, the fingerprint, and the offset at which reading began.
 */
const char *pst_fingerprint_write (PstFingerprint fingerprint, const char *cluster, gint64 first,
                                   PstArena *arena);
/* FALSE if the version, which may be NULL, is of another cluster. */
gboolean pst_fingerprint_read (const char *version, const char *cluster,
                               PstFingerprint *fingerprint);
/* Where reading began; G_MAXINT64 if the version does not say. */
gint64 pst_fingerprint_read_first (const char *version);
