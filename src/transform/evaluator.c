/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "base/cacheline.h"
#include "transform/budget.h"
#include "transform/difference.h"
#include "value/bounds.h"
#include "value/text.h"

/* Far more than are shown. */
#define MAX_NOTICES 1000

typedef struct
{
  PstNotice notice;
  guint64 last_record;
} CountedNotice;

const char *
pst_stage_name (PstStage stage)
{
  static const char *const names[] = {
    [PST_STAGE_DECODE] = "decode", [PST_STAGE_FILTER] = "filter", [PST_STAGE_EXPLODE] = "explode",
    [PST_STAGE_COLUMN] = "column", [PST_STAGE_BIND] = "bind",     [PST_STAGE_LOAD] = "load",
  };

  return names[stage];
}

PstEvaluator *
pst_evaluator_new (guint n_slots, PstValue now)
{
  PstEvaluator *evaluator = pst_new_aligned (PstEvaluator, 1);

  evaluator->node_funcs = pst_node_funcs;
  evaluator->now = now;
  evaluator->slots = pst_new_aligned (PstValue, n_slots);
  evaluator->buffer = pst_string_new_aligned ();
  evaluator->compiled_arguments = pst_compiled_arguments_new ();
  evaluator->notices = g_array_new (FALSE, FALSE, sizeof (CountedNotice));
  return evaluator;
}

void
pst_evaluator_free (PstEvaluator *evaluator)
{
  g_aligned_free (evaluator->slots);
  pst_string_free_aligned (evaluator->buffer);
  g_hash_table_unref (evaluator->compiled_arguments);
  g_array_unref (evaluator->notices);
  g_aligned_free (evaluator);
}

void
pst_evaluator_start_previewing (PstEvaluator *evaluator)
{
  evaluator->previews = TRUE;
}

void
pst_evaluator_set_now (PstEvaluator *evaluator, PstValue now)
{
  evaluator->now = now;
}

void
pst_evaluator_set_zone (PstEvaluator *evaluator, const PstZone *zone)
{
  evaluator->zone = *zone;
}

void
pst_evaluator_set_observer (PstEvaluator *evaluator, PstObserver observer, gpointer data)
{
  evaluator->node_funcs = observer ? pst_observed_node_funcs : pst_node_funcs;
  evaluator->observer = observer;
  evaluator->observer_data = data;
}

void
pst_evaluator_begin_record (PstEvaluator *evaluator, const PstRecord *record, PstArena *arena)
{
  evaluator->record = record;
  evaluator->arena = arena;
  evaluator->record_serial++;
  pst_evaluator_begin_result (evaluator);
}

static gint64
count_steps_granted (const PstRecord *record)
{
  return PST_MAX_STEPS + (record ? PST_MAX_STEPS_PER_BYTE * (gint64) record->length : 0);
}

void
pst_evaluator_begin_result (PstEvaluator *evaluator)
{
  evaluator->failure = NULL;
  evaluator->arena_limit = pst_arena_get_size (evaluator->arena) + PST_MAX_COMPUTED_SIZE;
  evaluator->row_room_left = PST_MAX_COMPUTED_SIZE;
  evaluator->steps_left = count_steps_granted (evaluator->record);
  evaluator->last_key = 0;
  evaluator->steps_spared = 0;
}

double
pst_evaluator_get_budget_used (const PstEvaluator *evaluator)
{
  double steps_left = (double) (evaluator->steps_left - evaluator->steps_spared);
  double room_left =
      MIN ((double) evaluator->arena_limit - (double) pst_arena_get_size (evaluator->arena),
           (double) evaluator->row_room_left);

  return 1
         - MIN (steps_left / (double) count_steps_granted (evaluator->record),
                room_left / PST_MAX_COMPUTED_SIZE);
}

const PstFailure *
pst_evaluator_run (PstEvaluator *evaluator, const PstExpr *expr, const PstRecord *record,
                   PstValue current, PstArena *arena, PstValue *result)
{
  pst_evaluator_begin_record (evaluator, record, arena);
  *result = pst_evaluate (evaluator, expr, current);
  return evaluator->failure;
}

PstValue
pst_evaluator_fail (PstEvaluator *evaluator, const PstExpr *expr, PstValue value,
                    const char *message)
{
  if (!evaluator->failure)
    {
      evaluator->failure = pst_arena_array (evaluator->arena, PstFailure, 1);
      *evaluator->failure = (PstFailure){ PST_STAGE_COLUMN, NULL, expr, value, message };
    }
  return pst_null ();
}

void
pst_evaluator_refuse_size (PstEvaluator *evaluator, const PstExpr *expr)
{
  pst_evaluator_fail (evaluator, expr, pst_null (),
                      _ ("the values computed from one record exceed the limit of 256 MiB"));
}

/* NULL if this record has given it already, or there are too many. */
static PstNotice *
count_notice (PstEvaluator *evaluator, const PstExpr *expr, PstNoticeKind kind, gconstpointer site)
{
  GArray *notices = evaluator->notices;
  CountedNotice *counted = (CountedNotice *) notices->data, *end = counted + notices->len;

  while (counted < end
         && (counted->notice.expr != expr || counted->notice.kind != kind
             || counted->notice.difference.site != site))
    counted++;
  if (counted < end ? counted->last_record == evaluator->record_serial
                    : notices->len == MAX_NOTICES)
    return NULL;
  if (counted == end)
    {
      g_array_append_vals (notices, &(CountedNotice){ { kind, expr, 0, { site } } }, 1);
      counted = &g_array_index (notices, CountedNotice, notices->len - 1);
    }
  counted->last_record = evaluator->record_serial;
  counted->notice.n_records++;
  return &counted->notice;
}

void
pst_evaluator_notice (PstEvaluator *evaluator, const PstExpr *expr, PstNoticeKind kind)
{
  count_notice (evaluator, expr, kind, NULL);
}

PstDifference *
pst_evaluator_count_difference (PstEvaluator *evaluator, const PstExpr *expr, PstNoticeKind kind,
                                gconstpointer site)
{
  PstNotice *notice = count_notice (evaluator, expr, kind, site);

  if (notice && notice->n_records <= PST_N_NAMED_RECORDS && evaluator->record)
    {
      g_autofree char *place = pst_record_describe_place (evaluator->record);
      const char *slash = strrchr (place, '/');

      g_strlcpy (notice->difference.places[notice->n_records - 1], slash ? slash + 1 : place,
                 sizeof *notice->difference.places);
    }
  return notice && notice->n_records == 1 ? &notice->difference : NULL;
}

const char *
pst_value_show (PstValue value, PstArena *arena)
{
  return pst_arena_adopt (arena, pst_value_describe (value), g_free);
}

void
pst_evaluator_notice_json (PstEvaluator *evaluator, const PstExpr *expr, PstNoticeKind kind,
                           PstValue text, char opener)
{
  guint start = 0, end = text.length;

  /* Only its ends are read, so that looking takes no steps. */
  while (start < MIN (end, PST_SHORT_TEXT) && g_ascii_isspace (text.text[start]))
    start++;
  while (end > start && text.length - end < PST_SHORT_TEXT && g_ascii_isspace (text.text[end - 1]))
    end--;
  if (end - start >= 2 && text.text[start] == opener
      && text.text[end - 1] == (opener == '{' ? '}' : ']')
      && strchr (opener == '{' ? "\" \t\r\n" : "\"{[-0123456789 \t\r\n", text.text[start + 1]))
    pst_evaluator_notice (evaluator, expr, kind);
}

static void
add_notice (GArray *notices, const PstNotice *notice)
{
  for (guint i = 0; i < notices->len; i++)
    {
      PstNotice *known = &g_array_index (notices, PstNotice, i);

      if (!pst_notices_are_alike (known, notice))
        continue;
      for (guint64 j = known->n_records; j < PST_N_NAMED_RECORDS; j++)
        g_strlcpy (known->difference.places[j], notice->difference.places[j - known->n_records],
                   sizeof *known->difference.places);
      known->n_records += notice->n_records;
      return;
    }
  g_array_append_vals (notices, notice, 1);
}

void
pst_evaluator_take_notices (PstEvaluator *evaluator, GArray *notices)
{
  for (guint i = 0; i < evaluator->notices->len; i++)
    add_notice (notices, &g_array_index (evaluator->notices, CountedNotice, i).notice);
  g_array_set_size (evaluator->notices, 0);
}
