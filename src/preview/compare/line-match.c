/* SPDX-License-Identifier: MIT */
#include "preview/compare/line-match.h"

#include <string.h>

/* Past this many pairs of lines, all between the first and the last difference counts as changed.
 */
#define MAX_PAIRS 16000000

typedef struct
{
  guint *ids; /* equal for equal lines */
  GArray *partners;
  guint start; /* of the part that is yet to match */
  guint end;
} Lines;

static Lines
read_lines (const char *text, GHashTable *ids)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (guint));
  Lines lines = { .partners = g_array_new (FALSE, FALSE, sizeof (guint)) };
  const guint none = PST_NO_LINE;

  for (const char *at = text; at; lines.end++)
    {
      gsize length = strcspn (at, "\r\n");
      char *line = g_strndup (at, length);
      guint id = GPOINTER_TO_UINT (g_hash_table_lookup (ids, line));

      id = id > 0 ? id : g_hash_table_size (ids) + 1;
      g_hash_table_insert (ids, line, GUINT_TO_POINTER (id));
      g_array_append_val (found, id);
      g_array_append_val (lines.partners, none);
      at += length;
      at = !*at ? NULL : at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
    }
  lines.ids = (guint *) g_array_free (found, FALSE);
  return lines;
}

static void
pair (Lines *old, guint old_line, Lines *new, guint new_line)
{
  g_array_index (old->partners, guint, old_line) = new_line;
  g_array_index (new->partners, guint, new_line) = old_line;
}

/* Finds the longest common subsequence. */
static void
pair_middle (Lines *old, Lines *new)
{
  const guint *a = old->ids + old->start, *b = new->ids + new->start;
  guint n_old = old->end - old->start, n_new = new->end - new->start;
  gsize width = n_new + 1;
  g_autofree guint16 *best = g_new0 (guint16, (n_old + 1) * width);

  for (guint i = n_old; i-- > 0;)
    for (guint j = n_new; j-- > 0;)
      best[i * width + j] = a[i] == b[j] ? best[(i + 1) * width + j + 1] + 1
                                         : MAX (best[(i + 1) * width + j], best[i * width + j + 1]);
  for (guint i = 0, j = 0; i < n_old && j < n_new;)
    if (a[i] == b[j])
      pair (old, old->start + i++, new, new->start + j++);
    else if (best[i * width + j] == best[(i + 1) * width + j])
      i++;
    else
      j++;
}

void
pst_match_lines (const char *old, const char *new, GArray **new_of_old, GArray **old_of_new)
{
  g_autoptr (GHashTable) ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Lines a = read_lines (old, ids), b = read_lines (new, ids);

  while (a.start < a.end && b.start < b.end && a.ids[a.start] == b.ids[b.start])
    pair (&a, a.start++, &b, b.start++);
  while (a.start < a.end && b.start < b.end && a.ids[a.end - 1] == b.ids[b.end - 1])
    pair (&a, --a.end, &b, --b.end);
  if ((guint64) (a.end - a.start) * (b.end - b.start) <= MAX_PAIRS)
    pair_middle (&a, &b);
  *new_of_old = a.partners;
  *old_of_new = b.partners;
  g_free (a.ids);
  g_free (b.ids);
}
