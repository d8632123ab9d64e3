/* SPDX-License-Identifier: MIT */
#include "deploy/plan-changes.h"

#include <glib/gi18n.h>

#include "connect/written-secrets.h"
#include "preview/route-match.h"

G_GNUC_PRINTF (2, 3)
static void
say (JsonArray *changes, const char *format, ...)
{
  g_autofree char *sentence = NULL;
  va_list args;

  va_start (args, format);
  sentence = g_strdup_vprintf (format, args);
  va_end (args);
  for (guint i = 0; i < pst_json_count (changes); i++)
    if (g_str_equal (pst_json_text_at (changes, i), sentence))
      return;
  json_array_add_string_element (changes, sentence);
}

static const PstRoute *
find_route (const PstStream *stream, const char *table)
{
  for (guint i = 0; i < stream->routes->len; i++)
    if (g_str_equal (((const PstRoute *) stream->routes->pdata[i])->table->name, table))
      return stream->routes->pdata[i];
  return NULL;
}

static const PstExpr *
find_column (const PstRoute *route, const char *name, guint *index)
{
  return pst_table_find_column (route->table, name, index) ? route->columns->pdata[*index] : NULL;
}

static const char *
get_column_name (const PstRoute *route, guint index)
{
  return ((const PstColumn *) route->table->columns->pdata[index])->name;
}

static void
compare_routes (const PstRoute *old, const PstRoute *new, const PstRouteMatch *match,
                JsonArray *changes)
{
  const char *table = new->table->name;
  guint index;

  if (!match->same_steps)
    say (changes, _ ("%s is filtered, exploded or grouped differently."), table);
  for (guint i = 0; i < new->columns->len; i++)
    {
      const PstExpr *is = new->columns->pdata[i];
      const PstExpr *was = find_column (old, get_column_name (new, i), &index);

      if (is && !was)
        say (changes, _ ("%s.%s is new; earlier rows have no value there."), table,
             get_column_name (new, i));
      else if (is && match->columns[i] != index && !pst_expr_equal (was, is))
        say (changes, _ ("%s.%s is computed differently."), table, get_column_name (new, i));
    }
  for (guint i = 0; i < old->columns->len; i++)
    if (old->columns->pdata[i] && !find_column (new, get_column_name (old, i), &index))
      say (changes, _ ("%s.%s is no longer filled."), table, get_column_name (old, i));
}

static void
compare_streams (const PstPlan *before, const PstStream *old, const PstPlan *after,
                 const PstStream *new, JsonArray *changes)
{
  const char *name = new->name ? new->name : _ ("the source");

  if (!pst_source_spec_equal (&old->source, &new->source))
    say (changes, _ ("The settings of %s change; its position is kept."), name);
  if (!pst_format_spec_equal (&old->format, &new->format))
    say (changes, _ ("The format of %s changes."), name);
  for (guint i = 0; i < new->routes->len; i++)
    {
      const PstRoute *route = new->routes->pdata[i];
      const PstRoute *earlier = find_route (old, route->table->name);
      g_autoptr (PstRouteMatch) match =
          earlier ? pst_route_match_new (before, earlier, after, route) : NULL;

      if (earlier)
        compare_routes (earlier, route, match, changes);
      else
        say (changes, _ ("%s is new; it gets earlier records only through a backfill."),
             route->table->name);
    }
  for (guint i = 0; i < old->routes->len; i++)
    {
      const char *table = ((const PstRoute *) old->routes->pdata[i])->table->name;

      if (!find_route (new, table))
        say (changes, _ ("%s is no longer loaded; its rows stay."), table);
    }
}

void
pst_list_plan_changes (const PstPlan *before, const PstPlan *after, JsonArray *changes)
{
  if (!g_str_equal (before->id, after->id))
    say (changes, _ ("The pipeline’s id changes from %s to %s, so every record is loaded again."),
         before->id, after->id);
  for (guint i = 0; i < after->streams->len; i++)
    {
      const PstStream *stream = after->streams->pdata[i];
      const PstStream *old = pst_plan_find_stream (before, stream->name);

      if (old)
        compare_streams (before, old, after, stream, changes);
      else
        say (changes, _ ("%s is a new stream, and is read from its start."),
             stream->name ? stream->name : _ ("The source"));
    }
  for (guint i = 0; i < before->streams->len; i++)
    {
      const char *name = ((const PstStream *) before->streams->pdata[i])->name;

      if (name && !pst_plan_find_stream (after, name))
        say (changes, _ ("%s is no longer read."), name);
    }
}

static char *
write_flags (JsonObject *spec)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) flags = NULL;

  pst_spec_list_flags (spec, builder);
  flags = g_strv_builder_end (builder);
  return *flags ? g_strjoinv (" ", flags) : g_strdup (_ ("none"));
}

static gboolean
differ_in (JsonObject *before, JsonObject *after, const char *key)
{
  return g_strcmp0 (pst_json_get_text (before, key), pst_json_get_text (after, key)) != 0;
}

void
pst_list_option_changes (JsonObject *before, JsonObject *after, JsonArray *changes)
{
  const char *target = pst_json_get_text (before, "target");
  g_autofree char *old_target = pst_scrub_uri (target ? target : _ ("the default"));
  g_autofree char *old_flags = write_flags (before);
  g_autofree char *new_flags = write_flags (after);

  if (differ_in (before, after, "file"))
    say (changes, _ ("This replaces a deployment of another file, %s."),
         pst_json_show_text (before, "file"));
  if (differ_in (before, after, "target"))
    say (changes, _ ("The target was %s. Each target has its own position."), old_target);
  if (differ_in (before, after, "schema"))
    say (changes, _ ("The declarations of --schema change."));
  if (differ_in (before, after, "records"))
    say (changes, _ ("The file of records that stands in for the source changes."));
  if (!g_str_equal (old_flags, new_flags))
    say (changes, _ ("The options change from %s to %s."), old_flags, new_flags);
}
