/* SPDX-License-Identifier: MIT */
#include "target/kafka/kafka-topics.h"

#include <glib/gi18n.h>

#include "connect/kafka/kafka-survey.h"

#define WAIT_MS 100
#define MESSAGES_PER_WAKING 512
/* Longer than a dead runner's transaction can hold back what comes after it. */
#define PATIENCE (60 * G_TIME_SPAN_SECOND)
#define N_LOOKS_FOR_NEW_TOPIC 100

struct PstKafkaTail
{
  PstKafkaClient *client;
  rd_kafka_topic_t *topic;
  rd_kafka_message_t *message;
  guint n_taken;
};

gboolean
pst_kafka_target_fail (PstKafkaClient *client, rd_kafka_resp_err_t code, const char *detail,
                       GError **error)
{
  static const rd_kafka_resp_err_t lasting[] = {
    RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED,
    RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED,
    RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
    RD_KAFKA_RESP_ERR_INVALID_TRANSACTION_TIMEOUT,
    RD_KAFKA_RESP_ERR_INVALID_REPLICATION_FACTOR,
    RD_KAFKA_RESP_ERR_INVALID_RECORD,
    RD_KAFKA_RESP_ERR_POLICY_VIOLATION,
    RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE,
    RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE,
    RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION,
    RD_KAFKA_RESP_ERR__UNSUPPORTED_FEATURE,
  };
  PstTargetError kind = PST_TARGET_ERROR_UNAVAILABLE;

  for (gsize i = 0; i < G_N_ELEMENTS (lasting); i++)
    kind = code == lasting[i] ? PST_TARGET_ERROR_FAILED : kind;
  return pst_target_fail (error, kind, _ ("Kafka at %s: %s"), pst_kafka_client_get_servers (client),
                          detail ? detail : rd_kafka_err2str (code));
}

gboolean
pst_kafka_look_for_topic (PstKafkaClient *client, const char *topic, gint64 *end, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (PstKafkaSurvey) survey = pst_kafka_survey (client, topic, -1, NULL, &failure);

  *end = survey ? g_array_index (survey->extents, PstKafkaExtent, 0).end : -1;
  if (survey || g_error_matches (failure, PST_SOURCE_ERROR, PST_SOURCE_ERROR_NOT_FOUND))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
pst_kafka_find_end (PstKafkaClient *client, const char *topic, gint64 *end, GError **error)
{
  gboolean answered = pst_kafka_look_for_topic (client, topic, end, error);

  *end = MAX (*end, 0);
  return answered;
}

static gboolean
read_creation (PstKafkaClient *client, const char *topic, rd_kafka_event_t *answer, GError **error)
{
  rd_kafka_resp_err_t code = rd_kafka_event_error (answer);
  const char *reason = rd_kafka_event_error_string (answer);

  if (!code)
    {
      const rd_kafka_topic_result_t *result = rd_kafka_CreateTopics_result_topics (
          rd_kafka_event_CreateTopics_result (answer), &(size_t){ 0 })[0];

      code = rd_kafka_topic_result_error (result);
      reason = rd_kafka_topic_result_error_string (result);
    }
  if (!code || code == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS)
    return TRUE;

  g_autofree char *detail = g_strdup_printf (_ ("cannot create the topic “%s”: %s"), topic,
                                             reason ? reason : rd_kafka_err2str (code));

  return pst_kafka_target_fail (client, code, detail, error);
}

static gboolean
create_topic (PstKafkaClient *client, const char *topic, int n_partitions,
              const char *const *settings, GError **error)
{
  rd_kafka_t *handle = pst_kafka_client_get_handle (client);
  rd_kafka_NewTopic_t *wanted = rd_kafka_NewTopic_new (topic, n_partitions, -1, NULL, 0);
  rd_kafka_queue_t *queue = rd_kafka_queue_new (handle);
  rd_kafka_event_t *answer;
  gboolean created;

  for (; *settings; settings += 2)
    rd_kafka_NewTopic_set_config (wanted, settings[0], settings[1]);
  rd_kafka_CreateTopics (handle, &wanted, 1, NULL, queue);
  /* The library answers when its own timeout passes. */
  answer = rd_kafka_queue_poll (queue, -1);
  created = read_creation (client, topic, answer, error);
  rd_kafka_event_destroy (answer);
  rd_kafka_queue_destroy (queue);
  rd_kafka_NewTopic_destroy (wanted);
  return created;
}

gboolean
pst_kafka_ensure_topic (PstKafkaClient *client, const char *topic, int n_partitions,
                        const char *const *settings, GError **error)
{
  gint64 end;

  for (guint n_looks = 0; pst_kafka_look_for_topic (client, topic, &end, error); n_looks++)
    {
      if (end >= 0)
        return TRUE;
      if (n_looks == N_LOOKS_FOR_NEW_TOPIC)
        return pst_kafka_target_fail (client, RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC, NULL, error);
      if (n_looks > 0)
        g_usleep (WAIT_MS * G_TIME_SPAN_MILLISECOND);
      else if (!create_topic (client, topic, n_partitions, settings, error))
        return FALSE;
    }
  return FALSE;
}

static const char *
find_setting (const rd_kafka_ConfigResource_t *described, const char *name)
{
  size_t n_entries;
  const rd_kafka_ConfigEntry_t **entries = rd_kafka_ConfigResource_configs (described, &n_entries);

  for (size_t i = 0; i < n_entries; i++)
    if (g_str_equal (rd_kafka_ConfigEntry_name (entries[i]), name))
      return rd_kafka_ConfigEntry_value (entries[i]);
  return NULL;
}

static gboolean
read_retention (PstKafkaClient *client, const char *topic, rd_kafka_event_t *answer, GError **error)
{
  rd_kafka_resp_err_t code = rd_kafka_event_error (answer);
  const rd_kafka_ConfigResource_t *described =
      code ? NULL
           : rd_kafka_DescribeConfigs_result_resources (
               rd_kafka_event_DescribeConfigs_result (answer), &(size_t){ 0 })[0];

  if (code || (code = rd_kafka_ConfigResource_error (described)))
    {
      g_autofree char *detail =
          g_strdup_printf (_ ("cannot tell whether “%s” keeps its messages, which takes the right "
                              "DescribeConfigs: %s"),
                           topic, rd_kafka_err2str (code));

      return pst_kafka_target_fail (client, code, detail, error);
    }

  const char *policy = find_setting (described, "cleanup.policy");

  return !policy || !strstr (policy, "delete")
         || (g_strcmp0 (find_setting (described, "retention.ms"), "-1") == 0
             && g_strcmp0 (find_setting (described, "retention.bytes"), "-1") == 0)
         || pst_target_fail (
             error, PST_TARGET_ERROR_FAILED,
             _ ("The topic “%s” has cleanup.policy=%s, so the positions in it would "
                "expire, and records be loaded twice. Set cleanup.policy=compact "
                "on it"),
             topic, policy);
}

gboolean
pst_kafka_check_keeps_positions (PstKafkaClient *client, const char *topic, GError **error)
{
  rd_kafka_t *handle = pst_kafka_client_get_handle (client);
  rd_kafka_ConfigResource_t *wanted = rd_kafka_ConfigResource_new (RD_KAFKA_RESOURCE_TOPIC, topic);
  rd_kafka_queue_t *queue = rd_kafka_queue_new (handle);
  rd_kafka_event_t *answer;
  gboolean keeps;

  rd_kafka_DescribeConfigs (handle, &wanted, 1, NULL, queue);
  answer = rd_kafka_queue_poll (queue, -1);
  keeps = read_retention (client, topic, answer, error);
  rd_kafka_event_destroy (answer);
  rd_kafka_queue_destroy (queue);
  rd_kafka_ConfigResource_destroy (wanted);
  return keeps;
}

PstKafkaTail *
pst_kafka_tail_new (PstKafkaClient *client, const char *topic, gint64 offset)
{
  PstKafkaTail *tail = g_new0 (PstKafkaTail, 1);

  tail->client = client;
  tail->topic = rd_kafka_topic_new (pst_kafka_client_get_handle (client), topic, NULL);
  rd_kafka_consume_start (tail->topic, 0, offset);
  return tail;
}

void
pst_kafka_tail_free (PstKafkaTail *tail)
{
  g_clear_pointer (&tail->message, rd_kafka_message_destroy);
  rd_kafka_consume_stop (tail->topic, 0);
  rd_kafka_topic_destroy (tail->topic);
  g_free (tail);
}

const rd_kafka_message_t *
pst_kafka_tail_next (PstKafkaTail *tail, gint64 end, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + PATIENCE;
  rd_kafka_resp_err_t code = RD_KAFKA_RESP_ERR__TIMED_OUT;

  while (g_get_monotonic_time () < deadline)
    {
      g_clear_pointer (&tail->message, rd_kafka_message_destroy);
      if (!pst_kafka_client_poll (tail->client, FALSE, error))
        return NULL;
      tail->message = rd_kafka_consume (tail->topic, 0, 0);
      if (!tail->message || ++tail->n_taken % MESSAGES_PER_WAKING == 0)
        pst_kafka_client_wake (tail->client);
      if (!tail->message && !(tail->message = rd_kafka_consume (tail->topic, 0, WAIT_MS)))
        continue;
      if (tail->message->err && tail->message->err != RD_KAFKA_RESP_ERR__PARTITION_EOF)
        {
          code = tail->message->err;
          break;
        }
      pst_kafka_client_note_answer (tail->client);
      if (tail->message->offset >= end)
        return NULL;
      if (!tail->message->err)
        return tail->message;
    }
  pst_kafka_target_fail (tail->client, code, NULL, error);
  return NULL;
}
