/* SPDX-License-Identifier: MIT */
#include "source/browse.h"

#include "connect/aws/s3-client.h"
#include "connect/kafka/kafka-survey.h"
#include "value/text.h"

static gboolean
add_object (const PstS3Object *object, gpointer names, GError **error)
{
  g_ptr_array_add (names, g_strdup (object->key));
  return TRUE;
}

static gboolean
list_objects (const PstPlan *plan, const PstSourceSpec *spec, PstSecrets *secrets, GPtrArray *names,
              GCancellable *cancellable, GError **error)
{
  g_autoptr (PstS3Client) client =
      pst_s3_client_new (&spec->s3, plan->folder, secrets, cancellable, error);
  PstS3Listing listing = { spec->files.prefix, TRUE };
  gboolean listed =
      client && pst_s3_client_list (client, &listing, add_object, names, cancellable, error);

  pst_s3_listing_clear (&listing);
  return listed;
}

static gboolean
list_topics (const PstPlan *plan, const PstSourceSpec *spec, PstSecrets *secrets, GPtrArray *names,
             GCancellable *cancellable, GError **error)
{
  g_autoptr (PstKafkaClient) client =
      pst_kafka_client_new (RD_KAFKA_CONSUMER, &spec->kafka, (const char *[]){ NULL }, plan->folder,
                            secrets, cancellable, error);
  g_autoptr (PstKafkaSurvey) survey =
      client ? pst_kafka_survey (client, NULL, -1, cancellable, error) : NULL;

  for (guint i = 0; survey && i < survey->topics->len; i++)
    if (!g_str_has_prefix (survey->topics->pdata[i], "__"))
      g_ptr_array_add (names, g_strdup (survey->topics->pdata[i]));
  return survey != NULL;
}

static gboolean
list_files (const char *folder, GPtrArray *names, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);
  const char *name;

  while (dir && (name = g_dir_read_name (dir)))
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (name[0] != '.' && g_utf8_validate (name, -1, NULL))
        g_ptr_array_add (
            names, g_strconcat (path, g_file_test (path, G_FILE_TEST_IS_DIR) ? "/" : "", NULL));
    }
  return dir != NULL;
}

GStrv
pst_source_browse (const PstPlan *plan, GCancellable *cancellable, GError **error)
{
  const PstSourceSpec *spec = &((const PstStream *) plan->streams->pdata[0])->source;
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (PstSecrets) secrets = pst_secrets_new ();
  gboolean listed = spec->kind == PST_SOURCE_KAFKA
                        ? list_topics (plan, spec, secrets, names, cancellable, error)
                    : spec->kind == PST_SOURCE_FILES
                        ? list_files (spec->files.prefix, names, error)
                        : list_objects (plan, spec, secrets, names, cancellable, error);

  if (!listed && error)
    pst_secrets_redact (secrets, *error);
  if (!listed)
    return NULL;
  g_ptr_array_sort (names, pst_compare_names);
  g_ptr_array_add (names, NULL);
  return (GStrv) g_ptr_array_free (g_steal_pointer (&names), FALSE);
}
