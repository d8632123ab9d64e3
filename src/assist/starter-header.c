/* SPDX-License-Identifier: MIT */
/* Whether a line with no number in it is a header, from its words and the columns below it. */

#include "assist/starter-private.h"
#include "format/delimited/delimited-doubts.h"

#define MAX_COLUMNS 64
/* So many usual names are enough, however wide the line. */
#define FEW_NAMES 3

/* Marks that names seldom have, and their reverse. */
static const struct
{
  const char *name;
  const char *values;
} contrasts[] = {
  { "^[^@]*$", "@" },
  { "^[^/]*$", "/" },
  { "^\\D*$", "\\d" },
  { "^[a-z]\\w*$", "^[A-Z]" },
  { "^[A-Za-z]+(_[A-Za-z0-9]+)+$", "^[^_]*$" },
  { "^[A-Za-z]\\d*$", "^\\D{2}" },
  { "[a-z]", "^[A-Z]+$" },
  { "^(?!(?i:true|false|yes|no)$)", "^(?i:true|false|yes|no)$" },
};

static gboolean
matches (const GRegex *regex, PstValue cell)
{
  return g_regex_match_full (regex, cell.text, cell.length, 0, 0, NULL, NULL);
}

/* Among the filled cells of a column. */
static guint
count_matches (PstValue rows, guint column, const GRegex *regex)
{
  guint count = 0;

  for (guint i = 0; i < rows.length; i++)
    count += column < rows.items[i].length && rows.items[i].items[column].length > 0
             && (!regex || matches (regex, rows.items[i].items[column]));
  return count;
}

static gboolean
has_contrast (PstValue cells, PstValue rows)
{
  for (guint k = 0; k < G_N_ELEMENTS (contrasts); k++)
    {
      g_autoptr (GRegex) name = g_regex_new (contrasts[k].name, G_REGEX_RAW, 0, NULL);
      g_autoptr (GRegex) values = g_regex_new (contrasts[k].values, G_REGEX_RAW, 0, NULL);

      for (guint i = 0; i < MIN (cells.length, MAX_COLUMNS); i++)
        if (!pst_cell_is_gap (cells.items[i]) && matches (name, cells.items[i])
            && count_matches (rows, i, values) >= MAX (count_matches (rows, i, NULL), 1))
          return TRUE;
    }
  return FALSE;
}

/* The cell comes again in its column. */
static gboolean
recurs_in (PstValue cells, PstValue rows, guint column)
{
  for (guint i = 0; i < rows.length && cells.items[column].length > 0; i++)
    if (column < rows.items[i].length
        && pst_value_equal (cells.items[column], rows.items[i].items[column]))
      return TRUE;
  return FALSE;
}

/* Most of a column are numbers or dates. */
static gboolean
names_numbers (PstValue cells, PstValue rows)
{
  g_autoptr (GRegex) number = g_regex_new ("^\\W{0,3}\\d", G_REGEX_RAW, 0, NULL);

  for (guint i = 0; i < MIN (cells.length, MAX_COLUMNS); i++)
    if (!pst_cell_is_gap (cells.items[i]) && !matches (number, cells.items[i])
        && !recurs_in (cells, rows, i)
        && 2 * count_matches (rows, i, number) > count_matches (rows, i, NULL))
      return TRUE;
  return FALSE;
}

static guint
count_cells_like (PstValue cells, const char *pattern)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  guint count = 0;

  for (guint i = 0; i < MIN (cells.length, MAX_COLUMNS); i++)
    count += (guint) matches (regex, cells.items[i]);
  return count;
}

static gboolean
recurs (PstValue cells, PstValue rows)
{
  for (guint i = 0; i < MIN (cells.length, MAX_COLUMNS); i++)
    if (recurs_in (cells, rows, i))
      return TRUE;
  return FALSE;
}

PstHeaderChoice
pst_starter_judge_header (PstValue cells, PstValue rows)
{
  if (rows.length == 0 || names_numbers (cells, rows))
    return PST_HEADER_PRESENT;

  g_autofree char *usual_name =
      g_strconcat ("(\\b|_)", pst_usual_names, "(\\b|_)|[a-z](Id|Name)$", NULL);
  gboolean seems_record = recurs (cells, rows) || count_cells_like (cells, "\\w@\\w+\\.|://") > 0;
  gboolean seems_header =
      2 * count_cells_like (cells, usual_name) >= MIN (cells.length, 2 * FEW_NAMES)
      || has_contrast (cells, rows);

  if (seems_header == seems_record)
    return PST_HEADER_UNKNOWN;
  return seems_header ? PST_HEADER_PRESENT : PST_HEADER_ABSENT;
}
