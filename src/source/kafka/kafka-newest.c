/* SPDX-License-Identifier: MIT */
#include "source/kafka/kafka-newest.h"

#define WAIT_MS 100

/* A partition is read backwards, in windows that double. */
typedef struct
{
  GArray *found; /* of gint64: the offsets of its records from the window on, in order */
  guint n_in_window;
  gint64 start; /* of the window */
  gint64 end;
  gboolean is_reading;
} Scan;

typedef struct
{
  PstKafkaClient *client;
  const char *name;
  const GArray *extents;
  rd_kafka_topic_t *topic;
  rd_kafka_queue_t *queue;
  Scan *scans;
  gint64 *shares;
  guint n_reading;
} Search;

void
pst_kafka_share_out (gint64 *counts, guint n_partitions, gint64 wanted)
{
  g_autofree gint64 *left = g_memdup2 (counts, n_partitions * sizeof *counts);
  gint64 given;

  for (guint i = 0; i < n_partitions; i++)
    counts[i] = 0;
  do
    {
      gint64 each = MAX (wanted / MAX (n_partitions, 1), 1);

      given = 0;
      for (guint i = 0; i < n_partitions; i++)
        {
          gint64 more = MIN (MIN (each, wanted - given), left[i] - counts[i]);

          counts[i] += more;
          given += more;
        }
      wanted -= given;
    }
  while (given > 0);
}

static gint64
get_oldest (const Search *search, guint partition)
{
  return g_array_index (search->extents, PstKafkaExtent, partition).oldest;
}

/* FALSE once each partition has its share. An offset that is still unread counts as a record. */
static gboolean
open_windows (Search *search, gint64 wanted)
{
  for (guint i = 0; i < search->extents->len; i++)
    search->shares[i] =
        search->scans[i].found->len + MAX (search->scans[i].start - get_oldest (search, i), 0);
  pst_kafka_share_out (search->shares, search->extents->len, wanted);
  for (guint i = 0; i < search->extents->len; i++)
    {
      Scan *scan = &search->scans[i];
      gint64 lack = search->shares[i] - scan->found->len;
      gint64 width = MAX (lack, 2 * (scan->end - scan->start));

      if (lack <= 0)
        continue;
      *scan = (Scan){ scan->found, 0, MAX (scan->start - width, get_oldest (search, i)),
                      scan->start, TRUE };
      rd_kafka_consume_start_queue (search->topic, (gint32) i, scan->start, search->queue);
      search->n_reading++;
    }
  return search->n_reading > 0;
}

static void
close_window (Search *search, guint partition)
{
  if (!search->scans[partition].is_reading)
    return;
  rd_kafka_consume_stop (search->topic, (gint32) partition);
  search->scans[partition].is_reading = FALSE;
  search->n_reading--;
}

static gboolean
take_message (Search *search, const rd_kafka_message_t *message, GError **error)
{
  if ((guint) message->partition >= search->extents->len
      || (message->err && message->err != RD_KAFKA_RESP_ERR__PARTITION_EOF))
    return pst_kafka_fail (search->client, search->name, message->err, error);

  Scan *scan = &search->scans[message->partition];
  gint64 offset = message->offset;

  if (scan->is_reading && !message->err && offset >= scan->start && offset < scan->end)
    g_array_insert_val (scan->found, scan->n_in_window++, offset);
  if (message->err || offset + 1 >= scan->end)
    close_window (search, (guint) message->partition);
  return TRUE;
}

static gboolean
read_windows (Search *search, GCancellable *cancellable, GError **error)
{
  gboolean is_well = TRUE;

  while (is_well && search->n_reading > 0)
    {
      rd_kafka_message_t *message = rd_kafka_consume_queue (search->queue, WAIT_MS);

      is_well = !g_cancellable_set_error_if_cancelled (cancellable, error)
                && (message ? take_message (search, message, error)
                            : pst_kafka_client_poll (search->client, FALSE, error));
      g_clear_pointer (&message, rd_kafka_message_destroy);
    }
  return is_well;
}

gint64 *
pst_kafka_find_newest (PstKafkaClient *client, const char *topic, const GArray *extents,
                       gint64 wanted, GCancellable *cancellable, GError **error)
{
  rd_kafka_t *handle = pst_kafka_client_get_handle (client);
  g_autofree Scan *scans = g_new0 (Scan, extents->len);
  g_autofree gint64 *shares = g_new0 (gint64, extents->len);
  g_autofree gint64 *starts = g_new0 (gint64, extents->len + 1);
  Search search = {
    client, topic, extents, rd_kafka_topic_new (handle, topic, NULL), rd_kafka_queue_new (handle),
    scans,  shares
  };
  gboolean is_well = TRUE;

  for (guint i = 0; i < extents->len; i++)
    {
      starts[i] = g_array_index (extents, PstKafkaExtent, i).end;
      scans[i] = (Scan){ g_array_new (FALSE, FALSE, sizeof (gint64)), 0, starts[i], starts[i] };
    }
  while (is_well && open_windows (&search, wanted))
    is_well = read_windows (&search, cancellable, error);
  for (guint i = 0; i < extents->len; i++)
    {
      close_window (&search, i);
      if (is_well && shares[i] > 0)
        starts[i] = g_array_index (scans[i].found, gint64, scans[i].found->len - shares[i]);
      g_array_unref (scans[i].found);
    }
  rd_kafka_queue_destroy (search.queue);
  rd_kafka_topic_destroy (search.topic);
  return is_well ? g_steal_pointer (&starts) : NULL;
}
