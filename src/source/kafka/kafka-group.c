/* SPDX-License-Identifier: MIT */
#include "source/kafka/kafka-group.h"

#include <glib/gi18n.h>

#include "connect/kafka-properties.h"
#include "connect/kafka/kafka-client.h"
#include "source/source-private.h"

#define WAIT_MS 50
#define FAREWELL (5 * G_TIME_SPAN_SECOND)

typedef rd_kafka_topic_partition_list_t Partitions;

struct PstKafkaGroup
{
  char *id;
  const GPtrArray *streams;
  const char **topics; /* of each stream, resolved */
  PstSecrets *secrets;
  PstKafkaClient *client;
  rd_kafka_t *handle;
  rd_kafka_queue_t *events;

  gboolean has_joined;
  Partitions *share; /* or NULL */
  gboolean must_hand_in;
  rd_kafka_resp_err_t refusal;

  Partitions *positions;
  guint n_publishing;
  rd_kafka_resp_err_t complaint;
  gboolean has_complained;
};

PstKafkaGroup *
pst_kafka_group_new (const PstPlan *plan, const GPtrArray *streams, const char *id,
                     GCancellable *cancellable, GError **error)
{
  const PstKafkaSpec *spec = &((const PstStream *) streams->pdata[0])->source.kafka;
  gboolean is_timed = pst_kafka_find_property (spec, "session.timeout.ms") != NULL;
  /* The library's 45 s is long for a dead runner's partitions to lie unread. */
  const char *const overrides[] = {
    "group.id",
    id,
    "enable.auto.commit",
    "false",
    "partition.assignment.strategy",
    "roundrobin",
    is_timed ? NULL : "session.timeout.ms",
    "10000",
    "heartbeat.interval.ms",
    "1000",
    NULL,
  };
  PstKafkaGroup *group = g_new0 (PstKafkaGroup, 1);
  g_autoptr (GError) failure = NULL;

  group->id = g_strdup (id);
  group->streams = streams;
  group->topics = g_new0 (const char *, streams->len);
  group->secrets = pst_secrets_new ();
  group->positions = rd_kafka_topic_partition_list_new (0);
  for (guint i = 0; i < streams->len && !failure; i++)
    {
      group->topics[i] = ((const PstStream *) streams->pdata[i])->source.kafka.topic;
      pst_secrets_resolve (group->secrets, &group->topics[i], cancellable, &failure);
    }
  if (!failure)
    group->client = pst_kafka_client_new (RD_KAFKA_CONSUMER, spec, overrides, plan->folder,
                                          group->secrets, cancellable, &failure);
  if (failure)
    {
      pst_secrets_redact (group->secrets, failure);
      g_propagate_error (error, g_steal_pointer (&failure));
      pst_kafka_group_free (group);
      return NULL;
    }
  group->handle = pst_kafka_client_get_handle (group->client);
  group->events = rd_kafka_queue_get_consumer (group->handle);
  return group;
}

static gboolean
is_refusal (rd_kafka_resp_err_t code)
{
  return code == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED
         || code == RD_KAFKA_RESP_ERR_INVALID_SESSION_TIMEOUT
         || code == RD_KAFKA_RESP_ERR_INVALID_GROUP_ID
         || code == RD_KAFKA_RESP_ERR_INCONSISTENT_GROUP_PROTOCOL;
}

static void
take_event (PstKafkaGroup *group, rd_kafka_event_t *event)
{
  rd_kafka_resp_err_t code = rd_kafka_event_error (event);

  if (code == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS)
    {
      g_clear_pointer (&group->share, rd_kafka_topic_partition_list_destroy);
      group->share =
          rd_kafka_topic_partition_list_copy (rd_kafka_event_topic_partition_list (event));
      /* This handle fetches nothing. */
      rd_kafka_assign (group->handle, &(Partitions){ 0 });
    }
  else if (code == RD_KAFKA_RESP_ERR__REVOKE_PARTITIONS)
    group->must_hand_in = TRUE;
  else if (rd_kafka_event_type (event) == RD_KAFKA_EVENT_OFFSET_COMMIT)
    {
      group->n_publishing--;
      group->complaint = is_refusal (code) ? code : group->complaint;
    }
  else if (is_refusal (code))
    group->refusal = group->complaint = code;
}

static void
take_events (PstKafkaGroup *group, int wait_ms)
{
  rd_kafka_event_t *event;

  for (; (event = rd_kafka_queue_poll (group->events, wait_ms)); wait_ms = 0)
    {
      take_event (group, event);
      rd_kafka_event_destroy (event);
    }
}

/* The group waits for this, so that the next owner starts from our last commit. */
static void
hand_in (PstKafkaGroup *group)
{
  if (!group->must_hand_in)
    return;
  group->must_hand_in = FALSE;
  g_clear_pointer (&group->share, rd_kafka_topic_partition_list_destroy);
  rd_kafka_assign (group->handle, NULL);
}

void
pst_kafka_group_leave (PstKafkaGroup *group)
{
  gint64 deadline = g_get_monotonic_time () + FAREWELL;

  while (group->n_publishing > 0 && !group->refusal && g_get_monotonic_time () < deadline)
    take_events (group, WAIT_MS);
  hand_in (group);
  rd_kafka_error_destroy (rd_kafka_consumer_close_queue (group->handle, group->events));
  while (!rd_kafka_consumer_closed (group->handle) && g_get_monotonic_time () < deadline)
    {
      take_events (group, 1);
      hand_in (group);
    }
}

void
pst_kafka_group_free (PstKafkaGroup *group)
{
  g_clear_pointer (&group->events, rd_kafka_queue_destroy);
  g_clear_pointer (&group->share, rd_kafka_topic_partition_list_destroy);
  g_clear_pointer (&group->client, pst_kafka_client_unref);
  rd_kafka_topic_partition_list_destroy (group->positions);
  pst_secrets_free (group->secrets);
  g_free (group->topics);
  g_free (group->id);
  g_free (group);
}

static void
join (PstKafkaGroup *group)
{
  Partitions *topics = rd_kafka_topic_partition_list_new (0);

  for (guint i = 0; i < group->streams->len; i++)
    rd_kafka_topic_partition_list_add (topics, group->topics[i], RD_KAFKA_PARTITION_UA);
  group->refusal = rd_kafka_subscribe (group->handle, topics);
  group->has_joined = TRUE;
  rd_kafka_topic_partition_list_destroy (topics);
}

gboolean
pst_kafka_group_await_share (PstKafkaGroup *group, GCancellable *cancellable, GError **error)
{
  if (!group->has_joined)
    join (group);
  for (int wait_ms = 0; !g_cancellable_set_error_if_cancelled (cancellable, error);
       wait_ms = WAIT_MS)
    {
      take_events (group, wait_ms);
      hand_in (group);
      if (group->refusal)
        return pst_source_fail (error, PST_SOURCE_ERROR_REFUSED,
                                _ ("Kafka does not let this runner into the consumer group “%s”: "
                                   "%s"),
                                group->id, rd_kafka_err2str (group->refusal));
      if (group->share)
        return TRUE;
      rd_kafka_poll (group->handle, 0);
    }
  return FALSE;
}

/* NULL if the stream is not one of the group's. */
static const char *
find_topic (const PstKafkaGroup *group, const PstStream *stream)
{
  guint index;

  return g_ptr_array_find ((GPtrArray *) group->streams, stream, &index) ? group->topics[index]
                                                                         : NULL;
}

GArray *
pst_kafka_group_dup_share (const PstKafkaGroup *group, const PstStream *stream)
{
  GArray *partitions = g_array_new (FALSE, FALSE, sizeof (gint32));

  for (int i = 0; i < group->share->cnt; i++)
    if (g_strcmp0 (group->share->elems[i].topic, find_topic (group, stream)) == 0)
      g_array_append_val (partitions, group->share->elems[i].partition);
  return partitions;
}

gboolean
pst_kafka_group_poll (PstKafkaGroup *group)
{
  take_events (group, 0);
  rd_kafka_poll (group->handle, 0);
  return group->must_hand_in;
}

void
pst_kafka_group_note (PstKafkaGroup *group, const PstBatch *batch)
{
  const char *topic = find_topic (group, batch->stream);

  for (guint i = 0; topic && i < batch->positions->len; i++)
    {
      const PstPosition *position = &g_array_index (batch->positions, PstPosition, i);
      gint32 partition = (gint32) g_ascii_strtoll (position->part, NULL, 10);
      rd_kafka_topic_partition_t *noted =
          rd_kafka_topic_partition_list_find (group->positions, topic, partition);

      if (!noted)
        noted = rd_kafka_topic_partition_list_add (group->positions, topic, partition);
      noted->offset = position->to;
    }
}

void
pst_kafka_group_forget (PstKafkaGroup *group)
{
  rd_kafka_topic_partition_list_destroy (group->positions);
  group->positions = rd_kafka_topic_partition_list_new (0);
}

void
pst_kafka_group_publish (PstKafkaGroup *group)
{
  take_events (group, 0);
  if (group->positions->cnt > 0 && !group->refusal
      && !rd_kafka_commit_queue (group->handle, group->positions, group->events, NULL, NULL))
    group->n_publishing++;
  pst_kafka_group_forget (group);
}

char *
pst_kafka_group_take_complaint (PstKafkaGroup *group)
{
  if (!group->complaint || group->has_complained)
    return NULL;
  group->has_complained = TRUE;
  return g_strdup_printf (_ ("Lag monitors will not see this pipeline, because Kafka takes no "
                             "offsets for the group “%s”: %s"),
                          group->id, rd_kafka_err2str (group->complaint));
}
