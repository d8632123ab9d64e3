/* SPDX-License-Identifier: MIT */
#include "source/topic-pattern.h"

#include <glib/gi18n.h>

#include "source/browse.h"
#include "transform/functions/regex.h"

gboolean
pst_plan_has_topic_pattern (const PstPlan *plan)
{
  return plan->streams->len == 1
         && ((const PstStream *) plan->streams->pdata[0])->source.kafka.is_pattern;
}

static void
add_topic (PstPlan *plan, const PstStream *model, const char *topic)
{
  PstStream *stream = pst_plan_add_stream (plan, topic, model->span);
  PstStream added = *stream;
  PstRoute *route = pst_arena_memdup (plan->arena, model->routes->pdata[0], sizeof *route);

  *stream = *model;
  stream->name = stream->source.kafka.topic = added.name;
  stream->source.kafka.is_pattern = FALSE;
  stream->index = added.index;
  stream->routes = added.routes;
  route->stream = stream;
  g_ptr_array_add (stream->routes, route);
}

PstPlan *
pst_plan_match_topics (PstPlan *plan, GCancellable *cancellable, GError **error)
{
  if (!pst_plan_has_topic_pattern (plan))
    return pst_plan_ref (plan);

  g_auto (GStrv) topics = pst_source_browse (plan, cancellable, error);
  g_autoptr (PstPlan) matched = pst_plan_derive (plan->unbound);
  const PstStream *model = g_ptr_array_steal_index (matched->streams, 0);
  g_autofree char *whole = g_strdup_printf ("\\A(?:%s)\\z", model->source.kafka.topic);
  g_autoptr (PstRegex) pattern = topics ? pst_regex_new (pst_cstring (whole), 0, error) : NULL;

  if (!pattern)
    return NULL;
  for (char **topic = topics; *topic; topic++)
    if (pst_regex_is_found (pattern, pst_cstring (*topic)))
      add_topic (matched, model, *topic);
  if (matched->streams->len > 0)
    return g_steal_pointer (&matched);
  pst_source_fail (error, PST_SOURCE_ERROR_NO_MATCH, _ ("No topic matches “%s”"),
                   model->source.kafka.topic);
  return NULL;
}
