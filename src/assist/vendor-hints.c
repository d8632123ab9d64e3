/* SPDX-License-Identifier: MIT */
/* Where the vendor would store something else, though no single expression differs. */

#include <glib/gi18n.h>

#include "assist/hints-private.h"
#include "language/comparing.h"
#include "language/language.h"
#include "transform/ingest/discovery.h"
#include "transform/ingest/storing.h"
#include "value/text.h"

#define MAX_PASSED_FIELDS 20

static void
hint_passed_fields (PstHinter *self, const PstComparing *comparing, GHashTable *told)
{
  PstValue names = pst_discovery_list (comparing->stream->discovery, PST_DISCOVER_PASSED,
                                       comparing->record, comparing->value, comparing->arena);

  for (guint i = 0; i < names.length && g_hash_table_size (told) < MAX_PASSED_FIELDS; i++)
    if (g_hash_table_add (told, pst_value_to_text (names.items[i])))
      pst_diagnose_warning (self->diagnostics, comparing->stream->format.span, "undiscovered",
                            _ ("“%.*s” is nested, so it becomes no dimension; flatten it, set "
                               "“useSchemaDiscovery”, or list it in “dimensionExclusions”"),
                            (int) names.items[i].length, names.items[i].text);
}

void
pst_hint_readings (PstHinter *self, const PstStream *stream, GCancellable *cancellable)
{
  if (!self->dialect->compare_reading)
    return;

  const PstSample *sample = pst_preview_get_sample (self->preview);
  g_autoptr (PstEvaluator) evaluator = pst_evaluator_new (0, pst_null ());
  g_autoptr (PstTransformer) transformer =
      pst_transformer_new (self->plan, pst_preview_get_now (self->preview));
  g_autoptr (GArray) notices = g_array_new (FALSE, FALSE, sizeof (PstNotice));
  g_autoptr (GHashTable) told = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) origins = g_hash_table_new (NULL, NULL);
  const PstExpr format = { .span = stream->format.span };

  for (guint i = 0; i < pst_sample_get_length (sample) && !g_cancellable_is_cancelled (cancellable);
       i++)
    {
      const PstRecord *record = &pst_sample_get (sample, i)->record;

      if (!record->bytes || !pst_sampled_belongs_to (pst_sample_get (sample, i), stream))
        continue;

      PstComparing comparing = { self->plan,
                                 stream,
                                 record,
                                 pst_preview_get_value (self->preview, stream, i),
                                 g_hash_table_add (origins, record->origin),
                                 evaluator,
                                 &format,
                                 transformer,
                                 self->arena };

      pst_arena_reset (self->arena);
      pst_evaluator_begin_record (evaluator, record, self->arena);
      self->dialect->compare_reading (&comparing);
      if (stream->discovery)
        hint_passed_fields (self, &comparing, told);
    }
  pst_evaluator_take_notices (evaluator, notices);
  pst_explain_notices (self->plan, notices, self->diagnostics);
}

/* What Druid goes by when it chooses the type of an `auto` column. */
typedef enum
{
  LONGS = 1 << 0,
  DOUBLES = 1 << 1,
  TEXTS = 1 << 2,
  WIDE_LONGS = 1 << 3, /* that a double would round */
  SCALAR = 1 << 4,
  LIST = 1 << 5,
  NESTED = 1 << 6,
} Traits;

static Traits
find_traits (PstValue value)
{
  Traits traits = 0;

  if (value.kind == PST_INTEGER)
    return SCALAR | LONGS | (ABS ((double) value.integer) >= 0x1p53 ? WIDE_LONGS : 0);
  if (value.kind != PST_ARRAY)
    return value.kind == PST_NULL     ? 0
           : value.kind == PST_OBJECT ? NESTED
                                      : SCALAR | (value.kind == PST_STRING ? TEXTS : DOUBLES);
  for (guint i = 0; i < value.length; i++)
    traits |= value.items[i].kind >= PST_ARRAY ? NESTED : find_traits (value.items[i]);
  return traits & NESTED ? NESTED : LIST | (traits & ~SCALAR);
}

static gboolean
are_converted (Traits traits)
{
  if (traits & NESTED)
    return (traits & (LONGS | LIST)) != 0;
  return ((traits & TEXTS) && (traits & (LONGS | DOUBLES)))
         || ((traits & SCALAR) && (traits & LIST)) || ((traits & WIDE_LONGS) && (traits & DOUBLES));
}

gboolean
pst_hint_mixed_dimension (PstHinter *self, const PstRoute *route, const PstPreviewTable *table,
                          guint column)
{
  const PstExpr *expr = pst_hinter_find_input (route, route->columns->pdata[column]);
  PstValue first = pst_null ();
  Traits traits = 0;

  if (expr->function != pst_dimension_functions || expr->type->kind != PST_TYPE_JSON)
    return FALSE;
  for (guint row = 0; row < table->n_rows; row++)
    {
      PstValue cell = pst_preview_table_get_cell (table, row, column);

      first = first.kind == PST_NULL ? cell : first;
      if (!are_converted (traits |= find_traits (cell)))
        continue;
      pst_arena_reset (self->arena);
      pst_diagnose_warning (self->diagnostics, expr->span, "vendor-differs",
                            _ ("“%s” has values of different types, such as %s and %s. Druid would "
                               "store them all as one type, which it chooses for each segment"),
                            table->columns[column].name, pst_value_show (first, self->arena),
                            pst_value_show (cell, self->arena));
      return TRUE;
    }
  return FALSE;
}
