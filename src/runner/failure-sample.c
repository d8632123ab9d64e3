/* SPDX-License-Identifier: MIT */
#include "runner/failure-sample.h"

#include "value/bounds.h"

#define MAX_SIZE (32 * PST_MIB)

typedef struct
{
  PstSample *sample;
  GHashTable *seen; /* from a record's place to its index, from 1 */
  GHashTable *origins;
  guint limit;
  gsize size;
} Sampling;

/* Each failure comes with an origin of its own, and a sample lists each origin that it is given. */
static gboolean
add_to_sample (const PstStoredFailure *failure, gpointer data)
{
  Sampling *sampling = data;
  PstRecord record = failure->record;

  if (!(record.origin = g_hash_table_lookup (sampling->origins, record.origin)))
    g_hash_table_add (sampling->origins, record.origin = pst_origin_ref (failure->record.origin));

  g_autofree char *identity =
      g_strdup_printf ("%p %" G_GINT64_FORMAT " %s", (gpointer) record.origin, record.offset,
                       failure->stream ? failure->stream : "");
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (sampling->seen, identity));

  if (number == 0)
    {
      if (pst_sample_get_length (sampling->sample) == sampling->limit || sampling->size >= MAX_SIZE)
        return FALSE;
      pst_sample_add (sampling->sample, failure->stream, &record);
      sampling->size += record.length;
      number = pst_sample_get_length (sampling->sample);
      g_hash_table_insert (sampling->seen, g_steal_pointer (&identity), GUINT_TO_POINTER (number));
    }
  pst_sample_add_past_failure (
      sampling->sample, number - 1,
      &(PstPastFailure){ failure->table, failure->column, failure->stage, failure->reason });
  return TRUE;
}

PstSample *
pst_sample_failures (PstTarget *target, guint limit, GError **error)
{
  g_autoptr (PstSample) sample = pst_sample_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) origins = g_hash_table_new_full (pst_origin_hash, pst_origin_equal,
                                                          (GDestroyNotify) pst_origin_unref, NULL);

  if (!pst_target_read_failures (target, add_to_sample, &(Sampling){ sample, seen, origins, limit },
                                 error))
    return NULL;
  return g_steal_pointer (&sample);
}

JsonArray *
pst_sample_write_past_failures (const PstSample *sample)
{
  JsonArray *failures = json_array_new ();

  for (guint i = 0; i < pst_sample_get_length (sample); i++)
    for (const PstPastFailure *past = pst_sample_get (sample, i)->past; past; past = past->next)
      {
        JsonObject *object = pst_json_new ("table", past->table, "column", past->column, "stage",
                                           past->stage, "reason", past->reason, NULL);

        json_object_set_int_member (object, "record", i);
        json_array_add_object_element (failures, object);
      }
  return failures;
}

void
pst_sample_read_past_failures (PstSample *sample, JsonArray *failures)
{
  for (guint i = 0; i < pst_json_count (failures); i++)
    {
      JsonObject *object = pst_json_object_at (failures, i);
      gint64 record = pst_json_get_integer (object, "record", -1);
      PstPastFailure past = { pst_json_show_text (object, "table"),
                              pst_json_get_text (object, "column"),
                              pst_json_show_text (object, "stage"),
                              pst_json_show_text (object, "reason") };

      if (record >= 0 && record < pst_sample_get_length (sample))
        pst_sample_add_past_failure (sample, (guint) record, &past);
    }
}
