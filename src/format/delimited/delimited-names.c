/* SPDX-License-Identifier: MIT */
#include "format/delimited/delimited-names.h"

#include "format/delimited/delimited-private.h"

#define FIELDS_DIRECTIVE "#fields"

static const PstFormatSpec trimming = { .trim_whitespace = TRUE };

gboolean
pst_line_lists_fields (PstValue line)
{
  gsize length = strlen (FIELDS_DIRECTIVE);

  return line.length > length && g_ascii_strncasecmp (line.text, FIELDS_DIRECTIVE, length) == 0
         && (line.text[length] == ':' || line.text[length] == '\t');
}

gboolean
pst_line_is_comment (PstValue line)
{
  return pst_bytes_start_with (line, "#") && !pst_line_lists_fields (line);
}

PstValue
pst_cells_split (const PstFormatSpec *spec, PstValue line, PstArena *arena)
{
  static const char *const blanks[] = { " ", "\t", NULL };
  PstFormatSpec own = *spec;
  PstValue cells;

  if (pst_line_lists_fields (line))
    {
      gsize start = strlen (FIELDS_DIRECTIVE ":");

      if (line.text[start - 1] == ':' && !memchr (line.text, ',', line.length))
        own.delimited.delimiters = blanks;
      line =
          pst_format_tidy_string (pst_string (line.text + start, line.length - start), &trimming);
    }
  else if (own.delimited.delimiters && **own.delimited.delimiters == ' '
           && pst_bytes_start_with (line, "# "))
    line = pst_string (line.text + strlen ("# "), line.length - strlen ("# "));
  pst_delimited_split (&(PstFieldScanner){ &own, line.text, line.text + line.length }, arena,
                       &cells);
  for (guint i = 0; i < cells.length; i++)
    ((PstValue *) cells.items)[i] = pst_format_tidy_string (cells.items[i], &trimming);
  return cells;
}

guint
pst_cells_count_filled (PstValue cells)
{
  guint n = 0;

  for (guint i = 0; i < cells.length; i++)
    n += cells.items[i].length > 0;
  return n;
}

guint
pst_cells_measure_filled (PstValue cells)
{
  while (cells.length > 0 && cells.items[cells.length - 1].length == 0)
    cells.length--;
  return cells.length;
}

gboolean
pst_cells_have_number (PstValue cells)
{
  for (guint i = 0; i < cells.length; i++)
    {
      PstValue cell = cells.items[i];

      if (cell.length > 0 && g_ascii_isdigit (cell.text[cell.length > 1 && *cell.text == '-']))
        return TRUE;
    }
  return FALSE;
}

PstValue
pst_names_from_texts (const char *const *texts, PstArena *arena)
{
  if (!texts)
    return pst_null ();

  guint length = g_strv_length ((char **) texts);
  PstValue *names = pst_arena_array (arena, PstValue, length);

  for (guint i = 0; i < length; i++)
    names[i] =
        pst_format_tidy_string (pst_string_copy (arena, texts[i], strlen (texts[i])), &trimming);
  return pst_array (names, length);
}

PstValue
pst_names_get_declared (const PstDelimitedSpec *spec, PstArena *arena)
{
  return spec->named_by_header
             ? pst_null ()
             : pst_names_from_texts (spec->names ? spec->names : spec->labels, arena);
}

static char *
spell_exactly (PstValue name)
{
  return g_strndup (name.text, name.length);
}

/* Such as a currency's or “%”, which may be all that tells two names apart. */
static gboolean
is_symbol (gunichar c)
{
  GUnicodeType type = g_unichar_type (c);

  return c == '%' || type == G_UNICODE_CURRENCY_SYMBOL || type == G_UNICODE_MATH_SYMBOL
         || type == G_UNICODE_OTHER_SYMBOL;
}

static char *
spell_loosely (PstValue name, gboolean keeps_symbols)
{
  g_autofree char *valid = g_utf8_make_valid (name.text, name.length);
  g_autofree char *composed = g_utf8_normalize (valid, -1, G_NORMALIZE_ALL_COMPOSE);
  g_autofree char *folded = g_utf8_casefold (composed, -1);
  GString *kept = g_string_new (NULL);

  /* Bytes of another character set must not pass for punctuation. */
  for (const char *at = folded; *at; at = g_utf8_next_char (at))
    if (g_unichar_isalnum (g_utf8_get_char (at)) || g_str_has_prefix (at, "\uFFFD")
        || (keeps_symbols && (is_symbol (g_utf8_get_char (at)) || (*at == '#' && at > folded))))
      g_string_append_unichar (kept, g_utf8_get_char (at));
  return g_string_free (kept, FALSE);
}

static char *
spell_with_symbols (PstValue name)
{
  return spell_loosely (name, TRUE);
}

static char *
spell_without_symbols (PstValue name)
{
  return spell_loosely (name, FALSE);
}

/* Gives each name that has no cell yet the first free one that is spelled the same. */
static void
claim_cells (PstNameMatch *match, PstValue names, PstValue cells, char *(*spell_name) (PstValue),
             char *(*spell_cell) (PstValue), gboolean *is_claimed)
{
  g_autoptr (GHashTable) free_cells =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free);

  for (guint i = 0; i < cells.length; i++)
    {
      g_autofree char *key = is_claimed[i] ? NULL : spell_cell (cells.items[i]);
      GQueue *same = key ? g_hash_table_lookup (free_cells, key) : NULL;

      if (!key || !*key)
        continue;
      if (!same)
        g_hash_table_insert (free_cells, g_steal_pointer (&key), same = g_queue_new ());
      g_queue_push_tail (same, &is_claimed[i]);
    }
  for (guint i = 0; i < names.length; i++)
    {
      g_autofree char *key = match->columns[i] == PST_NO_CELL ? spell_name (names.items[i]) : NULL;
      GQueue *same = key ? g_hash_table_lookup (free_cells, key) : NULL;
      gboolean *claim = same ? g_queue_pop_head (same) : NULL;

      if (!claim)
        continue;
      *claim = TRUE;
      match->columns[i] = (guint) (claim - is_claimed);
      match->n_shared++;
      match->n_moved += match->columns[i] != i;
    }
}

PstNameMatch
pst_names_match (PstValue names, PstValue cells, PstArena *arena)
{
  PstNameMatch match = { pst_arena_array (arena, guint, names.length) };
  g_autofree gboolean *is_claimed = g_new0 (gboolean, cells.length + 1);
  g_autoptr (GHashTable) seen = pst_value_set_new ();

  for (guint i = 0; i < names.length; i++)
    match.columns[i] = PST_NO_CELL;
  claim_cells (&match, names, cells, spell_exactly, spell_exactly, is_claimed);
  if (match.n_shared < names.length)
    claim_cells (&match, names, cells, spell_with_symbols, spell_with_symbols, is_claimed);
  if (match.n_shared < names.length)
    claim_cells (&match, names, cells, spell_with_symbols, spell_without_symbols, is_claimed);
  for (guint i = 0; i < names.length; i++)
    {
      gboolean is_nameless =
          i < cells.length
          && (cells.items[i].length == 0 || !g_hash_table_add (seen, (gpointer) &cells.items[i]));

      if (match.columns[i] != PST_NO_CELL)
        continue;
      if (i < cells.length && !is_claimed[i] && (is_nameless || names.items[i].length == 0))
        match.columns[i] = i;
      else if (names.items[i].length > 0 && match.missing.kind == PST_NULL)
        match.missing = names.items[i];
    }
  return match;
}

gboolean
pst_line_is_spaced (PstValue line, char delimiter)
{
  const char *end = line.text + line.length;
  gboolean is_quoted = FALSE, has_space = FALSE;

  for (const char *at = line.text; at + 1 < end; at++)
    if (*at == '"')
      is_quoted = !is_quoted;
    else if (*at == delimiter && !is_quoted && at[1] != delimiter)
      {
        if (at[1] != ' ')
          return FALSE;
        has_space = TRUE;
      }
  return has_space;
}
