/* SPDX-License-Identifier: MIT */
#include "plan/spelling.h"

#include <string.h>

#define LONGEST_NAME 63

static gboolean
same_letter (char a, char b)
{
  return g_ascii_tolower (a) == g_ascii_tolower (b);
}

/* How many insertions, deletions, replacements and swaps of neighbours make `b` of `a`. */
static guint
count_edits (const char *a, guint a_length, const char *b, guint b_length)
{
  guint8 edits[LONGEST_NAME + 1][LONGEST_NAME + 1];

  for (guint i = 0; i <= a_length; i++)
    for (guint j = 0; j <= b_length; j++)
      {
        guint best = i + j;

        if (i > 0 && j > 0)
          {
            best = MIN (edits[i - 1][j], edits[i][j - 1]) + 1U;
            best = MIN (best, edits[i - 1][j - 1] + (guint) !same_letter (a[i - 1], b[j - 1]));
          }
        if (i > 1 && j > 1 && same_letter (a[i - 1], b[j - 2]) && same_letter (a[i - 2], b[j - 1]))
          best = MIN (best, edits[i - 2][j - 2] + 1U);
        edits[i][j] = (guint8) best;
      }
  return edits[a_length][b_length];
}

const char *
pst_nearest_name (const char *word, const char *const *candidates)
{
  gsize length = strlen (word);
  const char *nearest = NULL;
  guint too_many = (guint) (length + 1) / 3 + 1;

  if (length > LONGEST_NAME)
    return NULL;
  for (; *candidates; candidates++)
    {
      gsize other = strlen (*candidates);

      if (other > LONGEST_NAME || MAX (length, other) - MIN (length, other) >= too_many)
        continue;

      guint edits = count_edits (word, (guint) length, *candidates, (guint) other);

      if (edits < too_many)
        {
          nearest = *candidates;
          too_many = edits;
        }
    }
  return nearest;
}
