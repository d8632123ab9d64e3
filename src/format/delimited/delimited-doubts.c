/* SPDX-License-Identifier: MIT */
#include "format/delimited/delimited-doubts.h"

#include "format/delimited/delimited-names.h"

/* Each word has a bar on both sides. */
static const char labels[] =
    "|total|totals|grand total|subtotal|sum|average|summe|gesamt|gesamtsumme|"
    "gesamtergebnis|insgesamt|totaal|totale|totalt|summa|suma|";
static const char units[] =
    "|unit|units|einheit|%|$|€|£|eur|usd|gbp|chf|mm|cm|m|km|in|ft|mi|mg|g|kg|t|lb|lbs|oz|ml|l|ms|s|"
    "sec|min|h|"
    "days|years|pcs|count|k|c|°|°c|°f|degc|deg|pa|hpa|kpa|mbar|bar|psi|mv|v|ma|a|w|kw|mw|kwh|mwh|"
    "hz|rpm|"
    "db|ppm|ppb|m2|m²|m3|m³|mph|m/s|km/h|mg/l|w/m2|w/m²|kb|mb|gb|bytes|utc|";

#define LONGEST_WORD 24

static gboolean
is_among (PstValue word, const char *words)
{
  char sought[LONGEST_WORD + sizeof "||"] = "|";

  if (word.length == 0 || word.length > LONGEST_WORD || memchr (word.text, '\0', word.length))
    return FALSE;
  for (guint i = 0; i < word.length; i++)
    sought[i + 1] = g_ascii_tolower (word.text[i]);
  sought[word.length + 1] = '|';
  return strstr (words, sought) != NULL;
}

/* With any sign, currency or separators, and no letter. */
static gboolean
is_number (PstValue cell)
{
  gboolean has_digit = FALSE;

  for (guint i = 0; i < cell.length; i++)
    if (g_ascii_isalpha (cell.text[i]))
      return FALSE;
    else
      has_digit |= g_ascii_isdigit (cell.text[i]);
  return has_digit;
}

/* Also “Total:” and “Total (3 rows)”. */
static gboolean
is_label (PstValue cell)
{
  guint length = 0;

  while (length < cell.length && !strchr (":(", cell.text[length]))
    length++;
  while (length > 0 && cell.text[length - 1] == ' ')
    length--;
  return is_among (pst_string (cell.text, length), labels);
}

gboolean
pst_cells_are_totals (PstValue cells)
{
  guint first = 0, n_numbers = 0;

  while (first < cells.length && cells.items[first].length == 0)
    first++;
  if (first == cells.length || !is_label (cells.items[first]))
    return FALSE;
  for (guint i = first + 1; i < cells.length; i++)
    if (is_number (cells.items[i]))
      n_numbers++;
    else if (cells.items[i].length > 1)
      return FALSE;
  return n_numbers > 0;
}

static gboolean
is_unit (PstValue cell)
{
  return is_among (cell, units)
         || (cell.length > 2
             && ((*cell.text == '[' && cell.text[cell.length - 1] == ']')
                 || (*cell.text == '(' && cell.text[cell.length - 1] == ')'))
             && !is_number (cell));
}

gboolean
pst_cells_may_be_units (PstValue cells)
{
  for (guint i = 0; i < cells.length; i++)
    if (is_unit (cells.items[i]))
      return !pst_cells_have_number (cells);
  return FALSE;
}

gboolean
pst_cells_are_units (PstValue cells, PstValue below)
{
  gboolean describes_number = FALSE;

  for (guint i = 0; i < MIN (cells.length, below.length); i++)
    if (below.items[i].length > 0 && pst_cells_have_number (pst_array (&below.items[i], 1)))
      describes_number |= is_unit (cells.items[i]);
    else if (cells.items[i].length > 1 && !is_unit (cells.items[i]))
      return FALSE;
  return describes_number;
}
