/* SPDX-License-Identifier: MIT */
#include "preview/column-profile.h"

#include <glib/gi18n.h>
#include <math.h>

#include "value/number.h"
#include "value/text.h"

#define MAX_ROWS 4000

typedef struct
{
  PstValue value;
  guint count;
} Tally;

/* NaN if it has no place on a scale. */
static double
measure (PstValue value)
{
  if (pst_value_is_number (value))
    return pst_number_to_double (value);
  if (value.kind == PST_TIMESTAMP)
    return (double) value.seconds + value.nanos / 1e9;
  if (value.kind == PST_DATE || value.kind == PST_TIME)
    return (double) (value.kind == PST_DATE ? value.days : value.nanos_of_day);
  return NAN;
}

static void
draw_histogram (PstColumnProfile *self, const Tally *tallies)
{
  double low, width;

  self->least = self->greatest = tallies[0].value;
  for (guint i = 0; i < self->n_distinct; i++)
    {
      if (!isfinite (measure (tallies[i].value)))
        return;
      if (pst_value_compare (tallies[i].value, self->least) < 0)
        self->least = tallies[i].value;
      if (pst_value_compare (tallies[i].value, self->greatest) > 0)
        self->greatest = tallies[i].value;
    }
  low = measure (self->least);
  width = (measure (self->greatest) - low) / PST_PROFILE_BARS;
  self->has_histogram = isfinite (width) && width > 0;
  for (guint i = 0; self->has_histogram && i < self->n_distinct; i++)
    self->bars[(guint) CLAMP ((measure (tallies[i].value) - low) / width, 0,
                              PST_PROFILE_BARS - 1)] += tallies[i].count;
}

static void
rank (PstColumnProfile *self, Tally *tallies)
{
  for (; self->n_top < MIN (self->n_distinct, PST_PROFILE_TOP); self->n_top++)
    {
      Tally *best = tallies;

      for (Tally *tally = tallies; tally < tallies + self->n_distinct; tally++)
        if (tally->count > best->count)
          best = tally;
      self->top[self->n_top] = best->value;
      self->top_counts[self->n_top] = best->count;
      best->count = 0;
    }
}

PstColumnProfile
pst_profile_column (const PstPreviewTable *table, guint column)
{
  guint n_rows = MIN (table->n_rows, MAX_ROWS);
  g_autofree Tally *tallies = g_new0 (Tally, n_rows + 1);
  g_autoptr (GHashTable) seen = pst_value_set_new ();
  PstColumnProfile self = { 0 };

  for (guint i = 0; i < n_rows; i++)
    {
      PstValue value = pst_preview_table_get_cell (
          table, (guint) ((guint64) i * table->n_rows / n_rows), column);
      Tally *tally = g_hash_table_lookup (seen, &value);

      if (value.kind == PST_NULL)
        continue;
      if (!tally)
        {
          tally = &tallies[self.n_distinct++];
          tally->value = value;
          g_hash_table_add (seen, tally);
        }
      tally->count++;
      self.n_values++;
    }
  if (self.n_distinct > PST_PROFILE_TOP)
    draw_histogram (&self, tallies);
  rank (&self, tallies);
  return self;
}

char *
pst_column_profile_describe (const PstColumnProfile *profile)
{
  g_autofree char *least = pst_value_describe (profile->least),
                  *greatest = pst_value_describe (profile->greatest);
  GString *out;

  if (profile->has_histogram)
    return g_strdup_printf (_ ("%s to %s"), least, greatest);
  if (profile->n_distinct == profile->n_values && profile->n_values > 1)
    return g_strdup (_ ("all different"));
  if (profile->n_distinct == 1)
    {
      g_autofree char *only = pst_value_describe (profile->top[0]);

      return g_strdup_printf (_ ("only %s"), only);
    }
  out = g_string_new (NULL);
  for (guint i = 0; i < profile->n_top; i++)
    {
      g_autofree char *value = pst_value_describe (profile->top[i]);

      g_string_append_printf (out, "%s%u%%: %s", i > 0 ? ", " : "",
                              pst_percent (profile->top_counts[i], profile->n_values), value);
    }
  return g_string_free (out, FALSE);
}

guint
pst_percent (guint part, guint whole)
{
  if (part == 0 || part == whole)
    return part == 0 ? 0 : 100;
  return CLAMP ((guint) round (100.0 * part / whole), 1, 99);
}
