/* SPDX-License-Identifier: MIT */
#include "preview/flow.h"

#include <glib/gi18n.h>

#include "language/writing.h"
#include "preview/trace.h"

/* Where the record ended on its route. */
static PstFlowKind
find_end (const PstRoute *route, const PstFate *fate)
{
  if (fate->kind != PST_FATE_FILTERED || fate->failure)
    return fate->kind == PST_FATE_FAILED ? PST_FLOW_FAILURES : PST_FLOW_TABLE;
  return !fate->filter || fate->filter == route->stream->filter ? PST_FLOW_STREAM_FILTER
                                                                : PST_FLOW_FILTER;
}

gboolean
pst_flow_node_holds (const PstFlowNode *node, const PstPreviewRecord *record)
{
  for (guint i = 0; i < record->n_outcomes; i++)
    {
      const PstOutcome *outcome = &record->outcomes[i];

      if (node->route ? outcome->route == node->route : outcome->route->stream == node->stream)
        return node->kind == PST_FLOW_SOURCE
               || node->kind == find_end (outcome->route, &outcome->fate);
    }
  return FALSE;
}

typedef struct
{
  guint by_end[PST_FLOW_FAILURES + 1];
} Counts;

typedef struct
{
  PstFlow *flow;
  const PstPlan *plan;
  Counts **counts; /* by stream and route */
  guint line;
} Builder;

static void
count_ends (Builder *self, const PstPreview *preview)
{
  self->counts = pst_arena_array (self->flow->arena, Counts *, self->plan->streams->len);
  for (guint i = 0; i < self->plan->streams->len; i++)
    self->counts[i] =
        pst_arena_new0 (self->flow->arena, Counts,
                        ((const PstStream *) self->plan->streams->pdata[i])->routes->len);
  for (guint i = 0; i < pst_preview_get_n_records (preview); i++)
    {
      const PstPreviewRecord *record = pst_preview_get_record (preview, i);

      for (const PstOutcome *outcome = record->outcomes;
           outcome < record->outcomes + record->n_outcomes; outcome++)
        {
          Counts *counts = &self->counts[outcome->route->stream->index][outcome->route->index];

          counts->by_end[PST_FLOW_SOURCE]++;
          counts->by_end[find_end (outcome->route, &outcome->fate)]++;
        }
    }
}

static const char *
label_node (const Builder *self, const PstFlowNode *node, const char *name)
{
  if (node->filter)
    return pst_arena_adopt (
        self->flow->arena,
        pst_quote_expression (self->plan, pst_find_whole_expression (self->plan, node->filter)),
        g_free);
  if (node->kind == PST_FLOW_FAILURES)
    return _ ("✕ failed");
  return node->kind == PST_FLOW_STREAM_FILTER ? _ ("not a tombstone") : name;
}

static int
add_node (Builder *self, PstFlowNode node)
{
  static const char *const titles[] = { N_ ("Read from %s"), N_ ("Filtered out of %s"),
                                        N_ ("Kept out of %s"), N_ ("Loaded into %s"),
                                        N_ ("Failed in %s") };
  const char *stream =
      node.stream->name ? node.stream->name : C_ ("after “from”, “in” or “out of”", "the source");
  const char *name = node.route ? pst_table_get_short_name (node.route->table) : stream;
  GString *title = g_string_new (_ (titles[node.kind]));

  g_string_replace (title, "%s", name, 1);
  node.id = pst_arena_printf (self->flow->arena, "%d\n%s\n%s", node.kind, stream,
                              node.route ? node.route->table->name : "");
  node.label = label_node (self, &node, name);
  node.title = pst_arena_adopt (self->flow->arena, g_string_free (title, FALSE), g_free);
  node.line = self->line;
  node.n_own =
      self->counts[node.stream->index][node.route ? node.route->index : 0].by_end[node.kind];
  g_array_append_val (self->flow->nodes, node);
  return (int) self->flow->nodes->len - 1;
}

static const PstExpr *
find_first_filter (const PstRoute *route, gboolean has_dropped)
{
  const PstExpr *array = NULL;

  for (guint i = 0; i < route->steps->len; i++)
    {
      const PstStep *step = route->steps->pdata[i];

      if (step->kind == PST_STEP_FILTER)
        return step->filter;
      if (!array && !step->outer)
        array = step->exploded->pdata[0];
    }
  return has_dropped ? array : NULL;
}

static void
add_route (Builder *self, const PstRoute *route, int parent)
{
  const guint *n = self->counts[route->stream->index][route->index].by_end;
  const PstExpr *filter = find_first_filter (route, n[PST_FLOW_FILTER] > 0);
  guint n_through = n[PST_FLOW_TABLE] + n[PST_FLOW_FAILURES];
  PstFlowNode node = { .stream = route->stream, .route = route };

  if (filter)
    parent = add_node (self, (PstFlowNode){ PST_FLOW_FILTER, .stream = route->stream,
                                            .route = route, .filter = filter, .parent = parent,
                                            .n_arriving = n_through + n[PST_FLOW_FILTER] });
  node.kind = PST_FLOW_TABLE;
  node.parent = parent;
  node.n_arriving = n_through;
  node.parent = add_node (self, node);
  node.kind = PST_FLOW_FAILURES;
  node.n_arriving = n[PST_FLOW_FAILURES];
  if (node.n_arriving > 0)
    add_node (self, node);
  self->line++;
}

static void
add_stream (Builder *self, const PstStream *stream)
{
  const guint *n = self->counts[stream->index][0].by_end;
  int parent = add_node (self, (PstFlowNode){ PST_FLOW_SOURCE, .stream = stream, .parent = -1,
                                              .n_arriving = n[PST_FLOW_SOURCE] });

  if (stream->filter || n[PST_FLOW_STREAM_FILTER] > 0)
    parent = add_node (self, (PstFlowNode){ PST_FLOW_STREAM_FILTER, .stream = stream,
                                            .filter = stream->filter, .parent = parent,
                                            .n_arriving = n[PST_FLOW_SOURCE] });
  for (guint i = 0; i < stream->routes->len; i++)
    add_route (self, stream->routes->pdata[i], parent);
}

PstFlow *
pst_flow_new (const PstPreview *preview)
{
  PstFlow *flow = g_new (PstFlow, 1);
  Builder builder = { flow, pst_preview_get_plan (preview) };

  *flow = (PstFlow){ pst_arena_new (), g_array_new (FALSE, FALSE, sizeof (PstFlowNode)) };
  if (!builder.plan)
    return flow;
  count_ends (&builder, preview);
  for (guint i = 0; i < builder.plan->streams->len; i++)
    if (((const PstStream *) builder.plan->streams->pdata[i])->routes->len > 0)
      add_stream (&builder, builder.plan->streams->pdata[i]);
  return flow;
}

void
pst_flow_free (PstFlow *flow)
{
  g_array_unref (flow->nodes);
  pst_arena_free (flow->arena);
  g_free (flow);
}

const PstFlowNode *
pst_flow_find_node (const PstFlow *flow, const char *id)
{
  for (guint i = 0; id && i < flow->nodes->len; i++)
    if (g_str_equal (pst_flow_get_node (flow, i)->id, id))
      return pst_flow_get_node (flow, i);
  return NULL;
}
