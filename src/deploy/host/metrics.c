/* SPDX-License-Identifier: MIT */
#include "deploy/host/metrics.h"

static const struct
{
  const char *name;
  const char *key;
  gboolean of_tables;
  const char *help;
} metrics[] = {
  { "penstock_records_total", "records", FALSE, "Records whose fates are committed." },
  { "penstock_lag", "lag", FALSE, "Offsets that are still to be read." },
  { "penstock_files_left", "files_left", FALSE, "Files that are still to be read." },
  { "penstock_rows_total", "rows", TRUE, "Rows that are committed." },
  { "penstock_loaded_total", "loaded", TRUE, "Records that gave rows." },
  { "penstock_filtered_total", "filtered", TRUE, "Records that were filtered out." },
  { "penstock_failed", "failed", TRUE, "Records that are set aside, and not yet replayed." },
};

static void
append_sample (GString *out, const char *metric, JsonObject *status, const char *label,
               const char *value, gint64 number)
{
  g_autoptr (GString) escaped = g_string_new (value);

  if (number < 0)
    return;
  g_string_replace (escaped, "\\", "\\\\", 0);
  g_string_replace (escaped, "\"", "\\\"", 0);
  g_string_replace (escaped, "\n", "\\n", 0);
  g_string_append_printf (out, "%s{deployment=\"%s\"", metric, pst_json_show_text (status, "name"));
  if (label)
    g_string_append_printf (out, ",%s=\"%s\"", label, escaped->str);
  g_string_append_printf (out, "} %" G_GINT64_FORMAT "\n", number);
}

static void
append_metric (GString *out, guint metric, JsonObject *status)
{
  JsonArray *tables = pst_json_get_array (status, "tables");
  const char *name = metrics[metric].name, *key = metrics[metric].key;

  if (!metrics[metric].of_tables)
    append_sample (out, name, status, NULL, NULL, pst_json_get_integer (status, key, -1));
  for (guint i = 0; metrics[metric].of_tables && i < pst_json_count (tables); i++)
    append_sample (out, name, status, "table",
                   pst_json_show_text (pst_json_object_at (tables, i), "name"),
                   pst_json_get_integer (pst_json_object_at (tables, i), key, -1));
}

char *
pst_write_metrics (JsonArray *statuses)
{
  GString *out = g_string_new ("# HELP penstock_state The state that a deployment is in.\n"
                               "# TYPE penstock_state gauge\n");

  for (guint i = 0; i < pst_json_count (statuses); i++)
    append_sample (out, "penstock_state", pst_json_object_at (statuses, i), "state",
                   pst_json_show_text (pst_json_object_at (statuses, i), "state"), 1);
  for (guint m = 0; m < G_N_ELEMENTS (metrics); m++)
    {
      g_string_append_printf (out, "# HELP %s %s\n# TYPE %s %s\n", metrics[m].name, metrics[m].help,
                              metrics[m].name,
                              g_str_has_suffix (metrics[m].name, "_total") ? "counter" : "gauge");
      for (guint i = 0; i < pst_json_count (statuses); i++)
        append_metric (out, m, pst_json_object_at (statuses, i));
    }
  return g_string_free (out, FALSE);
}
