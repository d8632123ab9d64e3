/* SPDX-License-Identifier: MIT */
#include "runner/error-topics.h"

#include <glib/gi18n.h>

#include "connect/kafka/kafka-survey.h"
#include "target/kafka/kafka-topics.h"

typedef struct
{
  const char *topic;
  PstSecrets *secrets;
  PstKafkaClient *producer; /* NULL if the stream has no error topic */
} Outlet;

struct PstErrorTopics
{
  guint n_outlets;
  Outlet *outlets; /* one for each stream */
};

static gboolean
open_outlet (Outlet *outlet, const PstKafkaSpec *spec, const char *folder,
             GCancellable *cancellable, GError **error)
{
  static const char *const overrides[] = { "acks", "all", "message.max.bytes", "100000000", NULL };
  g_autoptr (PstKafkaSurvey) survey = NULL;

  outlet->topic = spec->topic;
  outlet->secrets = pst_secrets_new ();
  if (pst_secrets_resolve (outlet->secrets, &outlet->topic, cancellable, error))
    outlet->producer = pst_kafka_client_new (RD_KAFKA_PRODUCER, spec, overrides, folder,
                                             outlet->secrets, cancellable, error);
  if (outlet->producer)
    survey = pst_kafka_survey (outlet->producer, outlet->topic, -1, cancellable, error);
  if (!survey)
    pst_secrets_redact (outlet->secrets, *error);
  return survey != NULL;
}

PstErrorTopics *
pst_error_topics_open (const PstPlan *plan, GCancellable *cancellable, GError **error)
{
  PstErrorTopics *self = g_new (PstErrorTopics, 1);

  *self = (PstErrorTopics){ plan->streams->len, g_new0 (Outlet, plan->streams->len) };
  for (guint i = 0; i < self->n_outlets; i++)
    {
      const PstKafkaSpec *spec = ((const PstStream *) plan->streams->pdata[i])->error_topic;

      if (spec && !open_outlet (&self->outlets[i], spec, plan->folder, cancellable, error))
        {
          pst_error_topics_free (self);
          return NULL;
        }
    }
  return self;
}

void
pst_error_topics_free (PstErrorTopics *self)
{
  for (guint i = 0; i < self->n_outlets; i++)
    {
      g_clear_pointer (&self->outlets[i].producer, pst_kafka_client_unref);
      g_clear_pointer (&self->outlets[i].secrets, pst_secrets_free);
    }
  g_free (self->outlets);
  g_free (self);
}

static gboolean
check (const Outlet *outlet, rd_kafka_resp_err_t code, GError **error)
{
  if (!code)
    return TRUE;

  g_autofree char *detail = g_strdup_printf (_ ("cannot write to the error topic “%s”: %s"),
                                             outlet->topic, rd_kafka_err2str (code));

  pst_kafka_target_fail (outlet->producer, code, detail, error);
  pst_secrets_redact (outlet->secrets, *error);
  return FALSE;
}

/* The first six headers are those that the vendor documents. */
static gboolean
send_failure (const Outlet *outlet, const PstRecord *record, const PstSetAside *failure,
              GError **error)
{
  gboolean is_message = record->origin->kind == PST_ORIGIN_PARTITION;
  g_autofree char *partition = g_strdup_printf ("%d", record->origin->partition);
  g_autofree char *offset = g_strdup_printf ("%" G_GINT64_FORMAT, record->offset);
  g_autofree char *line = g_strdup_printf ("%" G_GINT64_FORMAT, record->line);
  const char *const headers[] = {
    is_message ? "topic" : "file",
    record->origin->name,
    is_message ? "partition" : "line",
    is_message ? partition : line,
    "offset",
    offset,
    "state",
    pst_stage_name (failure->stage),
    "exception",
    "penstock",
    "exception_message",
    failure->reason,
    "table",
    failure->table->name,
    failure->column ? "column" : NULL,
    failure->column,
    NULL,
  };
  PstKafkaMessage message = {
    .topic = outlet->topic,
    .key = record->key,
    .value = record->bytes ? pst_bytes (record->bytes, record->length) : pst_null (),
    .headers = headers,
  };

  return check (outlet, pst_kafka_client_produce (outlet->producer, &message), error);
}

/* Once for each record, with the first of its failures. */
gboolean
pst_error_topics_send (PstErrorTopics *self, const PstLoad *load, GError **error)
{
  const Outlet *outlet = &self->outlets[load->batch->stream->index];
  g_autoptr (GHashTable) sent = g_hash_table_new (NULL, NULL);

  for (guint i = 0; outlet->producer && i < load->failures->len; i++)
    {
      const PstSetAside *failure = &g_array_index (load->failures, PstSetAside, i);
      const PstRecord *record = pst_batch_get_record (load->batch, failure->record);

      if (g_hash_table_add (sent, (gpointer) record)
          && !send_failure (outlet, record, failure, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
pst_error_topics_flush (PstErrorTopics *self, GError **error)
{
  for (const Outlet *outlet = self->outlets; outlet < self->outlets + self->n_outlets; outlet++)
    if (outlet->producer
        && !check (outlet, pst_kafka_client_flush (outlet->producer, PST_KAFKA_TIMEOUT_MS), error))
      return FALSE;
  return TRUE;
}
