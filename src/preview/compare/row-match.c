/* SPDX-License-Identifier: MIT */
#include "preview/compare/row-match.h"

#include "value/datetime.h"
#include "value/text.h"

/* Past this many pairs of rows to weigh, those left are paired in order. */
#define MAX_PAIRS_WEIGHED 250000
#define UNPAIRED G_MAXUINT

typedef struct
{
  PstTablePair *table;
  PstRowRun old;
  PstRowRun new;
  guint *old_of_new;
  guint *new_of_old;
  PstArena *scratch;
} Matcher;

static gboolean
is_compared (const PstColumnPair *column)
{
  return column->old && column->new && !column->old->unavailable && !column->new->unavailable;
}

static gboolean
is_key (const PstColumnPair *column)
{
  return is_compared (column) && (column->old->is_key || column->new->is_key);
}

static PstColumnPair *
get_column (const Matcher *matcher, guint index)
{
  return &g_array_index (matcher->table->columns, PstColumnPair, index);
}

static void
pair (Matcher *matcher, guint old, guint new)
{
  matcher->old_of_new[new] = old;
  matcher->new_of_old[old] = new;
}

static PstValue *
pick_cells (const Matcher *matcher, const PstPreviewRow *row, gboolean is_old,
            gboolean (*is_picked) (const PstColumnPair *))
{
  PstValue *picked = pst_arena_array (matcher->scratch, PstValue, matcher->table->columns->len + 1);
  guint length = 0;

  for (guint i = 0; i < matcher->table->columns->len; i++)
    {
      const PstColumnPair *column = get_column (matcher, i);

      if (is_picked (column))
        picked[++length] = row->cells[is_old ? column->old_index : column->new_index];
    }
  picked[0] = pst_array (picked + 1, length);
  return picked;
}

/* Pairs the rows left that are equal in the picked columns, earliest with earliest. */
static void
pair_equal (Matcher *matcher, gboolean (*is_picked) (const PstColumnPair *))
{
  typedef struct
  {
    PstValue cells;
    guint first;
  } Waiting;

  g_autoptr (GHashTable) set = pst_value_set_new ();
  guint *next = pst_arena_array (matcher->scratch, guint, matcher->old.n_rows);

  for (guint i = matcher->old.n_rows; i-- > 0;)
    if (matcher->new_of_old[i] == UNPAIRED)
      {
        PstValue *cells = pick_cells (matcher, &matcher->old.rows[i], TRUE, is_picked);
        Waiting *waiting = g_hash_table_lookup (set, cells);

        if (!waiting)
          {
            waiting = pst_arena_memdup (matcher->scratch, &(Waiting){ *cells, UNPAIRED },
                                        sizeof (Waiting));
            g_hash_table_add (set, waiting);
          }
        next[i] = waiting->first;
        waiting->first = i;
      }
  for (guint i = 0; i < matcher->new.n_rows; i++)
    if (matcher->old_of_new[i] == UNPAIRED)
      {
        Waiting *waiting = g_hash_table_lookup (
            set, pick_cells (matcher, &matcher->new.rows[i], FALSE, is_picked));

        if (waiting && waiting->first != UNPAIRED)
          {
            pair (matcher, waiting->first, i);
            waiting->first = next[waiting->first];
          }
      }
}

static guint
count_equal_cells (const Matcher *matcher, guint old, guint new)
{
  guint n_equal = 0;

  for (guint i = 0; i < matcher->table->columns->len; i++)
    {
      const PstColumnPair *column = get_column (matcher, i);

      n_equal += is_compared (column)
                 && pst_value_equal (matcher->old.rows[old].cells[column->old_index],
                                     matcher->new.rows[new].cells[column->new_index]);
    }
  return n_equal;
}

/* Keeps the order of both lists, and makes the most cells equal. */
static void
pair_alike (Matcher *matcher, const guint *old, guint n_old, const guint *new, guint n_new)
{
  gsize width = n_new + 1;
  /* The best score for the rows from each place on. */
  g_autofree guint *best = g_new0 (guint, (n_old + 1) * width);

  for (guint i = n_old; i-- > 0;)
    for (guint j = n_new; j-- > 0;)
      {
        guint paired = best[(i + 1) * width + j + 1] + count_equal_cells (matcher, old[i], new[j]);

        best[i * width + j] =
            MAX (paired + 1, MAX (best[(i + 1) * width + j], best[i * width + j + 1]));
      }
  for (guint i = 0, j = 0; i < n_old && j < n_new;)
    if (best[i * width + j]
        == best[(i + 1) * width + j + 1] + count_equal_cells (matcher, old[i], new[j]) + 1)
      pair (matcher, old[i++], new[j++]);
    else if (best[i * width + j] == best[(i + 1) * width + j])
      i++;
    else
      j++;
}

static guint *
list_unpaired (const guint *partners, guint n_rows, PstArena *arena, guint *length)
{
  guint *rows = pst_arena_array (arena, guint, n_rows);

  *length = 0;
  for (guint i = 0; i < n_rows; i++)
    if (partners[i] == UNPAIRED)
      rows[(*length)++] = i;
  return rows;
}

static void
pair_rest (Matcher *matcher)
{
  guint n_old, n_new;
  guint *old = list_unpaired (matcher->new_of_old, matcher->old.n_rows, matcher->scratch, &n_old);
  guint *new = list_unpaired (matcher->old_of_new, matcher->new.n_rows, matcher->scratch, &n_new);

  if ((guint64) n_old * n_new <= MAX_PAIRS_WEIGHED)
    pair_alike (matcher, old, n_old, new, n_new);
  else
    for (guint i = 0; i < MIN (n_old, n_new); i++)
      pair (matcher, old[i], new[i]);
}

static gboolean
has_keys (const Matcher *matcher)
{
  for (guint i = 0; i < matcher->table->columns->len; i++)
    if (is_key (get_column (matcher, i)))
      return TRUE;
  return FALSE;
}

/* Whether `new` is `old` with numbers for its booleans and times. */
static gboolean
is_stored_form (PstValue old, PstValue new)
{
  if (old.kind == PST_BOOLEAN && new.kind == PST_INTEGER)
    return new.integer == !!old.boolean;
  if (old.kind == PST_TIMESTAMP && new.kind == PST_INTEGER)
    return new.integer == pst_timestamp_to_millis (old);
  if (old.kind == PST_DATE && new.kind == PST_INTEGER)
    return new.integer == old.days *(G_TIME_SPAN_DAY / G_TIME_SPAN_MILLISECOND);
  if (old.kind != new.kind || (old.kind != PST_ARRAY && old.kind != PST_OBJECT))
    return pst_value_equal (old, new);

  gboolean is_same = old.length == new.length;

  for (guint i = 0; i < old.length && is_same; i++)
    {
      const PstMember *member =
          old.kind == PST_OBJECT ? pst_value_find_member (new, old.members[i].key) : NULL;

      is_same = old.kind == PST_ARRAY
                    ? is_stored_form (old.items[i], new.items[i])
                    : member && is_stored_form (old.members[i].value, member->value);
    }
  return is_same;
}

static PstCellMatch
match_cells (const Matcher *matcher, PstValue old, PstValue new)
{
  if (pst_value_identical (old, new))
    return PST_CELLS_SAME;
  if (!pst_value_equal (old, new))
    return matcher->table->new->has_few_types
                   && !matcher->table->old->has_few_types &&is_stored_form (old, new)
               ? PST_CELLS_RESPELLED
               : PST_CELLS_DIFFER;

  g_autofree char *old_text = pst_value_to_json (old);
  g_autofree char *new_text = pst_value_to_json (new);

  return g_str_equal (old_text, new_text) ? PST_CELLS_SAME : PST_CELLS_RESPELLED;
}

/* NULL if no cell differs. */
static const guint8 *
match_row (Matcher *matcher, const PstValue *old, const PstValue *new, PstArena *arena)
{
  guint8 *matches = NULL;

  for (guint i = 0; i < matcher->table->columns->len; i++)
    {
      PstColumnPair *column = get_column (matcher, i);
      PstCellMatch match = is_compared (column) ? match_cells (matcher, old[column->old_index],
                                                               new[column->new_index])
                                                : PST_CELLS_SAME;

      if (match == PST_CELLS_SAME)
        continue;
      matches = matches ? matches : pst_arena_new0 (arena, guint8, matcher->table->columns->len);
      matches[i] = match;
      column->n_changed++;
      matcher->table->has_same_rows &= match != PST_CELLS_DIFFER;
    }
  return matches;
}

static void
note_row (Matcher *matcher, guint record, guint old, guint new, PstArena *arena)
{
  PstTablePair *table = matcher->table;
  PstRowChange change = {
    .record = record,
    .old = old != UNPAIRED ? matcher->old.rows[old].cells : NULL,
    .new = new != UNPAIRED ? matcher->new.rows[new].cells : NULL,
  };

  if (record == PST_NO_RECORD || MAX (matcher->old.n_rows, matcher->new.n_rows) > 1)
    change.position = (new != UNPAIRED ? new : old) + 1;
  if (old == UNPAIRED)
    table->n_added++;
  else if (new == UNPAIRED)
    table->n_removed++;
  else if ((change.matches = match_row (matcher, change.old, change.new, arena)))
    table->n_changed++;
  else
    {
      table->n_same++;
      return;
    }
  g_array_append_val (table->rows, change);
}

static guint *
make_partners (guint n_rows, PstArena *arena)
{
  return memset (pst_arena_array (arena, guint, n_rows), 0xff, n_rows * sizeof (guint));
}

void
pst_match_rows (PstTablePair *table, guint record, PstRowRun old, PstRowRun new, PstArena *arena)
{
  g_autoptr (PstArena) scratch = pst_arena_new ();
  Matcher matcher = {
    table,  old, new, make_partners (new.n_rows, scratch), make_partners (old.n_rows, scratch),
    scratch
  };

  pair_equal (&matcher, is_compared);
  if (has_keys (&matcher))
    pair_equal (&matcher, is_key);
  else
    pair_rest (&matcher);

  for (guint i = 0; i < MAX (old.n_rows, new.n_rows); i++)
    {
      if (i < old.n_rows && matcher.new_of_old[i] == UNPAIRED)
        note_row (&matcher, record, i, UNPAIRED, arena);
      if (i < new.n_rows)
        note_row (&matcher, record, matcher.old_of_new[i], i, arena);
    }
}
