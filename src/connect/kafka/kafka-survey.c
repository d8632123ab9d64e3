/* SPDX-License-Identifier: MIT */
#include "connect/kafka/kafka-survey.h"

#include <glib/gi18n.h>

#include "connect/error.h"
#include "value/text.h"

#define FIRST_TIMEOUT_MS 1000
#define LAST_TIMEOUT_MS 16000
#define POLL_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  PstKafkaClient *client;
  char *topic;
  gint64 time;
  PstKafkaSurvey *survey;
  rd_kafka_resp_err_t code;
  GAsyncQueue *done;
  int abandoned;
} Inquiry;

void
pst_kafka_survey_free (PstKafkaSurvey *survey)
{
  g_free (survey->cluster);
  g_array_unref (survey->extents);
  g_ptr_array_unref (survey->topics);
  g_free (survey);
}

static void
inquiry_clear (gpointer data)
{
  Inquiry *inquiry = data;

  pst_kafka_client_unref (inquiry->client);
  g_clear_pointer (&inquiry->survey, pst_kafka_survey_free);
  g_async_queue_unref (inquiry->done);
  g_free (inquiry->topic);
}

gboolean
pst_kafka_fail (PstKafkaClient *client, const char *topic, rd_kafka_resp_err_t code, GError **error)
{
  const char *servers = pst_kafka_client_get_servers (client);

  if (code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART || code == RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC
      || code == RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION || code == RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION)
    return pst_source_fail (error, PST_SOURCE_ERROR_NOT_FOUND, _ ("Kafka at %s has no topic “%s”"),
                            servers, topic);
  if (code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED)
    return pst_source_fail (error, PST_SOURCE_ERROR_REFUSED,
                            _ ("Kafka at %s gives this login no right to the topic “%s”"), servers,
                            topic);
  return pst_source_fail (error, PST_SOURCE_ERROR_FAILED, _ ("Kafka at %s says of “%s”: %s"),
                          servers, topic, rd_kafka_err2str (code));
}

static rd_kafka_resp_err_t
ask_metadata (Inquiry *inquiry, int timeout_ms)
{
  rd_kafka_t *handle = pst_kafka_client_get_handle (inquiry->client);
  rd_kafka_topic_t *topic =
      inquiry->topic ? rd_kafka_topic_new (handle, inquiry->topic, NULL) : NULL;
  const struct rd_kafka_metadata *metadata = NULL;
  rd_kafka_resp_err_t code = inquiry->topic && !topic
                                 ? RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION
                                 : rd_kafka_metadata (handle, !topic, topic, &metadata, timeout_ms);

  g_clear_pointer (&topic, rd_kafka_topic_destroy);
  if (code)
    return code;
  if (inquiry->survey->extents->len == 0)
    pst_kafka_client_note_answer (inquiry->client);
  for (int i = 0; i < metadata->topic_cnt; i++)
    if (inquiry->topic)
      {
        code = metadata->topics[i].err;
        g_array_set_size (inquiry->survey->extents, (guint) metadata->topics[i].partition_cnt);
      }
    else
      g_ptr_array_add (inquiry->survey->topics, g_strdup (metadata->topics[i].topic));
  g_ptr_array_sort (inquiry->survey->topics, pst_compare_names);
  rd_kafka_metadata_destroy (metadata);
  return code;
}

/* Fills that field of each extent. */
static rd_kafka_resp_err_t
ask_offsets (Inquiry *inquiry, gint64 time, glong field, int timeout_ms)
{
  GArray *extents = inquiry->survey->extents;
  rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new ((int) extents->len);

  for (guint i = 0; i < extents->len; i++)
    rd_kafka_topic_partition_list_add (list, inquiry->topic, (gint32) i)->offset = time;

  rd_kafka_resp_err_t code =
      rd_kafka_offsets_for_times (pst_kafka_client_get_handle (inquiry->client), list, timeout_ms);

  for (int i = 0; i < list->cnt && !code; i++)
    {
      PstKafkaExtent *extent = &g_array_index (extents, PstKafkaExtent, list->elems[i].partition);

      code = list->elems[i].err;
      G_STRUCT_MEMBER (gint64, extent, field) =
          list->elems[i].offset >= 0 ? list->elems[i].offset : extent->end;
    }
  rd_kafka_topic_partition_list_destroy (list);
  return code;
}

static rd_kafka_resp_err_t
ask (Inquiry *inquiry, int timeout_ms)
{
  rd_kafka_resp_err_t code = ask_metadata (inquiry, timeout_ms);

  if (code || !inquiry->topic)
    return code;
  code =
      ask_offsets (inquiry, RD_KAFKA_OFFSET_END, G_STRUCT_OFFSET (PstKafkaExtent, end), timeout_ms);
  if (!code)
    code = ask_offsets (inquiry, RD_KAFKA_OFFSET_BEGINNING,
                        G_STRUCT_OFFSET (PstKafkaExtent, oldest), timeout_ms);
  if (!code && inquiry->time >= 0)
    code =
        ask_offsets (inquiry, inquiry->time, G_STRUCT_OFFSET (PstKafkaExtent, at_time), timeout_ms);
  return code;
}

static gboolean
may_pass (rd_kafka_resp_err_t code)
{
  return code == RD_KAFKA_RESP_ERR__TRANSPORT || code == RD_KAFKA_RESP_ERR__TIMED_OUT
         || code == RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE
         || code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN || code == RD_KAFKA_RESP_ERR__RESOLVE
         || code == RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE
         || code == RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION
         || code == RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE;
}

static gpointer
inquire (gpointer data)
{
  Inquiry *inquiry = data;
  rd_kafka_t *handle = pst_kafka_client_get_handle (inquiry->client);

  for (int timeout_ms = FIRST_TIMEOUT_MS; may_pass (inquiry->code = ask (inquiry, timeout_ms))
                                          && !g_atomic_int_get (&inquiry->abandoned);
       timeout_ms = MIN (2 * timeout_ms, LAST_TIMEOUT_MS))
    g_usleep (5 * POLL_INTERVAL);

  char *cluster = rd_kafka_clusterid (handle, 0);

  inquiry->survey->cluster = g_strdup (cluster);
  rd_kafka_mem_free (handle, cluster);
  g_async_queue_push (inquiry->done, inquiry);
  g_atomic_rc_box_release_full (inquiry, inquiry_clear);
  return NULL;
}

static gboolean
await (Inquiry *inquiry, GCancellable *cancellable, GError **error)
{
  while (!g_async_queue_timeout_pop (inquiry->done, POLL_INTERVAL))
    if (g_cancellable_set_error_if_cancelled (cancellable, error)
        || !pst_kafka_client_poll (inquiry->client, FALSE, error))
      return FALSE;
  return TRUE;
}

PstKafkaSurvey *
pst_kafka_survey (PstKafkaClient *client, const char *topic, gint64 time, GCancellable *cancellable,
                  GError **error)
{
  Inquiry *inquiry = g_atomic_rc_box_new0 (Inquiry);
  PstKafkaSurvey *survey = g_new0 (PstKafkaSurvey, 1);

  survey->extents = g_array_new (FALSE, TRUE, sizeof (PstKafkaExtent));
  survey->topics = g_ptr_array_new_with_free_func (g_free);
  *inquiry = (Inquiry){ pst_kafka_client_ref (client), g_strdup (topic), time, survey,
                        .done = g_async_queue_new () };

  GThread *thread = g_thread_new ("pst-kafka-survey", inquire, g_atomic_rc_box_acquire (inquiry));

  survey = NULL;
  if (!await (inquiry, cancellable, error))
    {
      g_atomic_int_set (&inquiry->abandoned, TRUE);
      g_thread_unref (thread);
    }
  else
    {
      g_thread_join (thread);
      if (!inquiry->code || pst_kafka_fail (client, topic ? topic : "*", inquiry->code, error))
        survey = g_steal_pointer (&inquiry->survey);
    }
  g_atomic_rc_box_release_full (inquiry, inquiry_clear);
  return survey;
}
