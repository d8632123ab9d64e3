/* SPDX-License-Identifier: MIT */
#include "source/sample/follow.h"

#include "source/topic-pattern.h"

#define INTERVAL (300 * G_TIME_SPAN_MILLISECOND)
#define BATCH_RECORDS 1000
#define BATCH_BYTES ((gsize) 4 * 1024 * 1024)

/* The latest batches of one topic. */
typedef struct
{
  const PstStream *stream;
  PstSource *source;
  GQueue batches;
  guint n_records;
  gsize n_bytes;
} Topic;

static void
topic_free (gpointer data)
{
  Topic *topic = data;

  g_clear_pointer (&topic->source, pst_source_free);
  g_queue_clear_full (&topic->batches, (GDestroyNotify) pst_batch_free);
  g_free (topic);
}

static void
keep (Topic *topic, PstBatch *batch, guint limit)
{
  g_queue_push_tail (&topic->batches, batch);
  topic->n_records += batch->records->len;
  topic->n_bytes += batch->n_bytes;
  while (topic->n_bytes > PST_SAMPLE_MAX_SIZE
         || topic->n_records - ((PstBatch *) topic->batches.head->data)->records->len >= limit)
    {
      g_autoptr (PstBatch) oldest = g_queue_pop_head (&topic->batches);

      topic->n_records -= oldest->records->len;
      topic->n_bytes -= oldest->n_bytes;
    }
}

static void
add_latest (PstSample *sample, const Topic *topic, guint limit)
{
  guint n_left = topic->n_records;

  for (const GList *link = topic->batches.head; link; link = link->next)
    for (guint i = 0; i < ((const PstBatch *) link->data)->records->len; i++)
      if (n_left-- <= limit)
        pst_sample_add (sample, topic->stream->name, pst_batch_get_record (link->data, i));
}

static gboolean
read_topics (const GPtrArray *topics, guint limit, gboolean *has_news, GCancellable *cancellable,
             GError **error)
{
  for (guint i = 0; i < topics->len; i++)
    {
      Topic *topic = topics->pdata[i];
      g_autoptr (PstBatch) batch = pst_batch_new ();

      if (pst_source_read (topic->source, batch, BATCH_RECORDS, BATCH_BYTES, cancellable, error)
          != PST_READ_MORE)
        return FALSE;
      *has_news |= batch->records->len > 0;
      if (batch->records->len > 0)
        keep (topic, g_steal_pointer (&batch), limit);
    }
  return TRUE;
}

void
pst_follow (PstPlan *given, guint limit, PstFollowFunc arrived, gpointer data,
            GCancellable *cancellable, GError **error)
{
  g_autoptr (PstPlan) plan = pst_plan_match_topics (given, cancellable, error);
  g_autoptr (GPtrArray) topics = g_ptr_array_new_with_free_func (topic_free);
  PstSourceOptions options = { .start = { PST_START_NEWEST, limit } };
  gboolean has_news = FALSE;
  gint64 due = 0;

  for (guint i = 0; plan && i < plan->streams->len; i++)
    {
      Topic *topic = g_new0 (Topic, 1);

      g_ptr_array_add (topics, topic);
      topic->stream = plan->streams->pdata[i];
      topic->source = pst_source_open (plan, topic->stream, &options, cancellable, error);
      if (!topic->source)
        return;
    }

  while (topics->len > 0 && read_topics (topics, limit, &has_news, cancellable, error))
    if (has_news && g_get_monotonic_time () >= due)
      {
        g_autoptr (PstSample) sample = pst_sample_new ();

        for (guint i = 0; i < topics->len; i++)
          add_latest (sample, topics->pdata[i], limit);
        arrived (sample, data);
        has_news = FALSE;
        due = g_get_monotonic_time () + INTERVAL;
      }
}
