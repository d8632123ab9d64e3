/* SPDX-License-Identifier: MIT */
#include "target/kafka/kafka-failures.h"

#include <glib/gi18n.h>

/* Of a message's key. Millions of these are held, until the broker compacts the topic. */
typedef struct
{
  guint8 bytes[16];
} Digest;

struct PstKafkaFailures
{
  const char *topic;
  gint64 end;
  GArray *removed; /* of Digest, in order */
  GChecksum *checksum;
  PstKafkaTail *tail;
};

static Digest
digest_key (PstKafkaFailures *self, const rd_kafka_message_t *message)
{
  Digest digest;

  g_checksum_reset (self->checksum);
  g_checksum_update (self->checksum, message->key, (gssize) message->key_len);
  g_checksum_get_digest (self->checksum, digest.bytes, &(gsize){ sizeof digest });
  return digest;
}

static int
compare_digests (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (Digest));
}

static gboolean
gather_tombstones (PstKafkaFailures *self, PstKafkaClient *client, GError **error)
{
  g_autoptr (PstKafkaTail) tail =
      pst_kafka_tail_new (client, self->topic, RD_KAFKA_OFFSET_BEGINNING);
  GError *failure = NULL;
  const rd_kafka_message_t *message;

  while ((message = pst_kafka_tail_next (tail, self->end, &failure)))
    if (!message->payload)
      {
        Digest digest = digest_key (self, message);

        g_array_append_val (self->removed, digest);
      }
  g_array_sort (self->removed, compare_digests);
  if (failure)
    g_propagate_error (error, failure);
  return failure == NULL;
}

PstKafkaFailures *
pst_kafka_failures_open (PstKafkaClient *committed, const char *topic, gint64 end, GError **error)
{
  PstKafkaFailures *self = g_new (PstKafkaFailures, 1);

  *self = (PstKafkaFailures){ topic, end, g_array_new (FALSE, FALSE, sizeof (Digest)),
                              g_checksum_new (G_CHECKSUM_MD5) };
  if (gather_tombstones (self, committed, error))
    self->tail = pst_kafka_tail_new (committed, topic, RD_KAFKA_OFFSET_BEGINNING);
  else
    g_clear_pointer (&self, pst_kafka_failures_free);
  return self;
}

void
pst_kafka_failures_free (PstKafkaFailures *self)
{
  g_clear_pointer (&self->tail, pst_kafka_tail_free);
  g_checksum_free (self->checksum);
  g_array_unref (self->removed);
  g_free (self);
}

static gboolean
is_removed (PstKafkaFailures *self, const rd_kafka_message_t *message)
{
  Digest digest = digest_key (self, message);

  return g_array_binary_search (self->removed, &digest, compare_digests, NULL);
}

gboolean
pst_kafka_failures_read (PstKafkaFailures *self, PstFailureRowFunc func, gpointer data,
                         PstFailureReading *reading, GError **error)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  GError *failure = NULL;
  const rd_kafka_message_t *message;

  *reading = PST_FAILURES_PAUSED;
  while ((message = pst_kafka_tail_next (self->tail, self->end, &failure)))
    {
      PstValue cells[PST_N_FAILURE_COLUMNS];

      if (!message->payload || is_removed (self, message))
        continue;
      pst_arena_reset (arena);
      if (!pst_failure_row_parse (pst_string (message->payload, message->len), arena, cells))
        return pst_target_fail (error, PST_TARGET_ERROR_FAILED, _ ("Offset %lld of %s is damaged"),
                                (long long) message->offset, self->topic);
      if (!func (cells, data))
        return TRUE;
    }
  *reading = PST_FAILURES_ENDED;
  if (failure)
    g_propagate_error (error, failure);
  return failure == NULL;
}
