/* SPDX-License-Identifier: MIT */
#include "deploy/host/tally.h"

static const char *const table_counts[] = { "rows", "loaded", "filtered", "failed" };
static const char *const backlogs[] = { "lag", "files_left" };

static gint64 *
advance (PstThroughput *throughput)
{
  gint64 now = g_get_monotonic_time () / G_TIME_SPAN_SECOND;

  for (gint64 second = MAX (throughput->last_second + 1, now - PST_THROUGHPUT_SECONDS + 1);
       second <= now; second++)
    throughput->counts[second % PST_THROUGHPUT_SECONDS] = 0;
  throughput->last_second = now;
  return &throughput->counts[now % PST_THROUGHPUT_SECONDS];
}

void
pst_throughput_add (PstThroughput *throughput, gint64 n_records)
{
  *advance (throughput) += n_records;
}

JsonArray *
pst_throughput_list (PstThroughput *throughput)
{
  JsonArray *list = json_array_new ();

  advance (throughput);
  for (gint64 i = 1; i < PST_THROUGHPUT_SECONDS; i++)
    json_array_add_int_element (
        list, throughput->counts[(throughput->last_second + i) % PST_THROUGHPUT_SECONDS]);
  return list;
}

static JsonObject *
ensure_table (JsonObject *status, const char *name)
{
  JsonArray *tables = pst_json_ensure_array (status, "tables");

  for (guint i = 0; i < pst_json_count (tables); i++)
    if (g_str_equal (pst_json_show_text (pst_json_object_at (tables, i), "name"), name))
      return pst_json_object_at (tables, i);
  json_array_add_object_element (tables, pst_json_new ("name", name, NULL));
  return pst_json_object_at (tables, pst_json_count (tables) - 1);
}

static void
add_gains (JsonObject *status, JsonObject *gains, gboolean were_failures)
{
  JsonArray *tables = pst_json_get_array (gains, "tables");

  for (guint i = 0; i < pst_json_count (tables); i++)
    {
      JsonObject *gain = pst_json_object_at (tables, i);
      JsonObject *table = ensure_table (status, pst_json_show_text (gain, "name"));

      for (gsize k = 0; k < G_N_ELEMENTS (table_counts); k++)
        pst_json_add_to (table, table_counts[k], pst_json_get_integer (gain, table_counts[k], 0));
      for (gsize k = 1; were_failures && k < G_N_ELEMENTS (table_counts); k++)
        pst_json_add_to (table, "failed", -pst_json_get_integer (gain, table_counts[k], 0));
    }
}

void
pst_tally_progress (JsonObject *status, JsonObject *progress)
{
  add_gains (status, progress, FALSE);
  pst_json_add_to (status, "records", pst_json_get_integer (progress, "records", 0));
  for (gsize i = 0; i < G_N_ELEMENTS (backlogs); i++)
    if (pst_json_get_integer (progress, backlogs[i], -1) >= 0)
      json_object_set_int_member (status, backlogs[i],
                                  pst_json_get_integer (progress, backlogs[i], 0));
    else
      pst_json_set_text (status, backlogs[i], NULL);
}

void
pst_tally_replay (JsonObject *status, JsonObject *gains)
{
  add_gains (status, gains, TRUE);
}
