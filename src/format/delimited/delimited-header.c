/* SPDX-License-Identifier: MIT */
/* Tells a file's records from its header, from a title above that, and from their repeats. */

#include <glib/gi18n.h>

#include "format/delimited/delimited-doubts.h"
#include "format/delimited/delimited-names.h"
#include "format/delimited/delimited-private.h"
#include "value/text.h"

/* How far below a title its header is sought. */
#define MAX_LINES_AHEAD 64
#define MAX_BYTES_AHEAD PST_MIB
#define HASHED_OF_FIELD 32
#define HASH_FACTOR 251
#define SHOWN_OF_LINE 100
/* What may follow a row of totals. */
#define MAX_FOOTER_SIZE 64
/* So many records show what the columns hold. */
#define FIRST_RECORDS 16

/* A copy of a line that has been read but not yet given. */
typedef struct
{
  PstRecord record;
  gsize with_end;
  guint n_fields;
  char bytes[];
} Held;

static PstValue
get_text (const PstRecord *record)
{
  return pst_string (record->bytes, record->length);
}

static PstValue
get_cells (PstReader *reader, PstValue line)
{
  return pst_cells_split (reader->spec, line, ((PstDelimitedFraming *) reader->state)->scratch);
}

static PstNameMatch
match_cells (const PstDelimitedFraming *framing, PstValue cells)
{
  return pst_names_match (framing->names, cells, framing->scratch);
}

static void
hold (PstDelimitedFraming *framing, const PstRecord *record, gsize with_end, guint index)
{
  Held *held = g_malloc (sizeof (Held) + with_end);

  *held = (Held){ *record, with_end, framing->n_fields };
  held->record.bytes = memcpy (held->bytes, record->bytes, with_end);
  g_queue_push_nth (&framing->ahead, held, (int) index);
  framing->n_ahead += with_end;
}

/* The line that comes after `index` others; NULL past the end of the file, or too far ahead. */
static Held *
peek (PstReader *reader, guint index)
{
  PstDelimitedFraming *framing = reader->state;
  PstRecord record = { 0 };
  guint n_fields = framing->n_fields;
  gsize with_end;

  if (index == framing->ahead.length && index < MAX_LINES_AHEAD
      && framing->n_ahead < MAX_BYTES_AHEAD
      && pst_delimited_take_line (reader, &record, &with_end,
                                  !reader->spec->delimited.keeps_blank_lines))
    hold (framing, &record, with_end, index);
  framing->n_fields = n_fields;
  return g_queue_peek_nth (&framing->ahead, index);
}

PstValue
pst_delimited_peek_cells (PstReader *reader, guint index, gint64 *line)
{
  const Held *held = peek (reader, index);

  if (!held)
    return pst_null ();
  *line = held->record.line;
  return held->record.problem || held->n_fields == 0 ? pst_array (NULL, 0)
                                                     : get_cells (reader, get_text (&held->record));
}

static void
take_held (PstDelimitedFraming *framing, PstRecord *record)
{
  Held *held = g_queue_pop_head (&framing->ahead);

  g_free (framing->given);
  framing->given = held;
  framing->n_ahead -= held->with_end;
  framing->n_fields = held->n_fields;
  record->bytes = held->record.bytes;
  record->length = held->record.length;
  record->line = held->record.line;
  record->problem = held->record.problem;
}

/* Looking ahead may move its bytes. */
static void
keep (PstDelimitedFraming *framing, PstRecord *record, gsize with_end)
{
  hold (framing, record, with_end, 0);
  take_held (framing, record);
}

/* Of the first `most` letters and digits of the next field that has any; moves `at` past them. It
 * is the same for most cells that spell one name. */
static inline guint16
hash_next_field (const char **at, const char *end, char delimiter, guint most)
{
  guint hash = 0;

  for (guint n = 0; *at < end && n < most && (**at != delimiter || n == 0); (*at)++)
    if (g_ascii_isalnum (**at) || (gint8) (**at) < 0)
      {
        hash = hash * HASH_FACTOR + (guchar) (**at | ' ');
        n++;
      }
  return (guint16) hash;
}

static inline gboolean
sieve_has (const guint8 *sieve, guint16 hash)
{
  return sieve[hash / 8] >> hash % 8 & 1;
}

static void
sieve_add (guint8 *sieve, PstValue name, char delimiter, guint most)
{
  guint16 hash = hash_next_field (&name.text, name.text + name.length, delimiter, most);

  sieve[hash / 8] |= (guint8) (1 << hash % 8);
}

static void
note_names (PstReader *reader, PstValue names)
{
  PstDelimitedFraming *framing = reader->state;
  char delimiter = **reader->spec->delimited.delimiters;

  for (guint i = 0; i < names.length; i++)
    {
      framing->has_numeric_name |=
          names.items[i].length > 0 && g_ascii_isdigit (*names.items[i].text);
      if (names.items[i].length == 0)
        continue;
      sieve_add (framing->name_starts, names.items[i], delimiter, 2);
      sieve_add (framing->name_starts, names.items[i], delimiter, 3);
      sieve_add (framing->name_hashes, names.items[i], delimiter, HASHED_OF_FIELD);
    }
}

/* Whether the field that starts there may be a name, or a label of totals. */
G_GNUC_NO_INLINE static gboolean
passes_sieve (const PstDelimitedFraming *framing, const char *at, const char *end, char delimiter)
{
  return sieve_has (framing->name_hashes, hash_next_field (&at, end, delimiter, HASHED_OF_FIELD));
}

static inline gboolean
may_be_name (const PstDelimitedFraming *framing, const char *at, const char *end, char delimiter)
{
  at += end - at > 2 && *at == '"';
  if (G_LIKELY (end - at > 2 && g_ascii_isalnum (at[0]) && g_ascii_isalnum (at[1])))
    {
      int hash = (at[0] | ' ') * HASH_FACTOR + (at[1] | ' ');

      if (!sieve_has (
              framing->name_starts,
              (guint16) (g_ascii_isalnum (at[2]) ? hash * HASH_FACTOR + (at[2] | ' ') : hash)))
        return FALSE;
    }
  return passes_sieve (framing, at, end, delimiter);
}

/* Or a row of totals. Every record comes here, and nearly all leave after three bytes of each of
 * the first two fields. */
static inline gboolean
may_be_header (PstReader *reader, const PstRecord *record)
{
  const PstDelimitedFraming *framing = reader->state;
  const char *at = record->bytes, *end = at + record->length;
  char delimiter = framing->delimiter;

  if (record->length == 0 || (g_ascii_isdigit (*at) && !framing->has_numeric_name))
    return FALSE;
  if (may_be_name (framing, at, end, delimiter))
    return TRUE;

  const char *stop = pst_find_either_or_line_end (at, end, delimiter, delimiter);

  if (G_UNLIKELY (*at == '#' || *at == 'S' || *at == 'T')
      && (pst_line_lists_fields (get_text (record))
          || pst_bytes_start_with (get_text (record), "Subtotal")
          || pst_bytes_start_with (get_text (record), "Total")))
    return TRUE;
  return stop + 1 < end
         && ((stop - at > (gssize) strlen ("Total")
              && memcmp (stop - strlen ("otal"), "otal", strlen ("otal")) == 0)
             || (!g_ascii_isdigit (stop[1]) && may_be_name (framing, stop + 1, end, delimiter)));
}

static gboolean
check_delimiter (const PstFormatSpec *spec, const PstRecord *line, GError **error)
{
  g_autofree char *problem = pst_delimited_find_other_delimiter (spec, get_text (line));

  if (problem)
    g_set_error (error, PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_FILE, _ ("in line %lld %s"),
                 (long long) line->line, problem);
  return !problem;
}

static gboolean
is_sep_line (const PstRecord *line)
{
  return line->line == 1 && line->length == strlen ("sep=,")
         && g_ascii_strncasecmp (line->bytes, "sep=", strlen ("sep=")) == 0
         && !g_ascii_isalnum (line->bytes[line->length - 1]);
}

static char *
show_line (const PstRecord *line)
{
  char *shown = g_utf8_make_valid (line->bytes, (gssize) line->length);

  if (g_utf8_strlen (shown, -1) > SHOWN_OF_LINE)
    memcpy (g_utf8_offset_to_pointer (shown, SHOWN_OF_LINE - 3), "...", sizeof "...");
  return shown;
}

/* These return FALSE. */
static gboolean
refuse_encoding (const PstRecord *line, GError **error)
{
  return pst_fail_file (error, _ ("its header, in line %lld, is not UTF-8; %s"),
                        (long long) line->line, pst_format_advise_charset ());
}

static gboolean
refuse_header_with (const PstRecord *line, PstValue missing, const char *advice, GError **error)
{
  g_autofree char *shown = show_line (line);

  if (!pst_text_is_utf8 (line->bytes, line->length))
    return refuse_encoding (line, error);
  return pst_fail_file (error,
                        _ ("its header has no field “%.*s”, so the values could land in the wrong "
                           "columns. Give the pipeline and the file the same names.%s Line %lld "
                           "reads: %s"),
                        (int) missing.length, missing.text, advice, (long long) line->line, shown);
}

static gboolean
refuse_nameless_line (const PstRecord *line, PstValue missing, GError **error)
{
  g_autofree char *shown = show_line (line);

  if (!pst_text_is_utf8 (line->bytes, line->length))
    return refuse_encoding (line, error);
  return pst_fail_file (error,
                        _ ("it has no header, or one with none of the pipeline’s names, such as "
                           "“%.*s”. Give the file a header with those names. Line %lld reads: %s"),
                        (int) missing.length, missing.text, (long long) line->line, shown);
}

static gboolean
refuse_header (const PstRecord *line, PstValue missing, GError **error)
{
  return refuse_header_with (line, missing, "", error);
}

/* The start of a file. */
typedef struct
{
  PstReader *reader;
  PstDelimitedFraming *framing;
  GArray *lines;   /* of PstRecord, in the framing's arena: those above the first record */
  GString *header; /* the same, with their ends */
} Start;

static const PstRecord *
get_line (const Start *start, guint index)
{
  return &g_array_index (start->lines, PstRecord, index);
}

static const PstRecord *
get_last_line (const Start *start)
{
  return start->lines->len > 0 ? get_line (start, start->lines->len - 1) : NULL;
}

static void
add_line (Start *start, PstRecord line, gsize with_end)
{
  g_string_append_len (start->header, line.bytes, (gssize) with_end);
  line.bytes = pst_arena_memdup (start->framing->arena, line.bytes, with_end);
  g_array_append_val (start->lines, line);
}

/* Of several header lines, a blank one counts; a lone header is the first line that is not blank.
 */
static gboolean
take_declared_lines (Start *start, GError **error)
{
  guint n_lines = start->reader->spec->delimited.n_header_lines;
  PstRecord record = { 0 };
  gsize with_end;

  while (start->lines->len < n_lines
         && pst_delimited_take_line (start->reader, &record, &with_end, n_lines == 1))
    {
      if (record.problem || start->header->len + with_end > PST_MAX_RECORD_SIZE
          || start->lines->len == PST_MAX_HEADER_LINES)
        return pst_fail_file (error, _ ("the header is larger than the limit of 64 MiB, or of "
                                        "1,048,576 lines"));
      add_line (start, record, with_end);
    }
  return TRUE;
}

/* Whether the line is far narrower than its header, or set off from it, and starts with no id. */
static gboolean
is_clearly_title (PstReader *reader, const PstRecord *line, guint n_in_header, gboolean is_set_off)
{
  PstValue cells = get_cells (reader, get_text (line));
  guint n_digits = 0;

  while (n_digits < cells.items[0].length && g_ascii_isdigit (cells.items[0].text[n_digits]))
    n_digits++;
  return pst_line_is_comment (get_text (line))
         || ((is_set_off || 2 * pst_cells_count_filled (cells) <= n_in_header)
             && (n_digits == 0 || n_digits < cells.items[0].length));
}

/* Makes the line after `n_above` others the last header line. */
static void
pass_title (Start *start, guint n_above, guint n_in_header)
{
  gboolean is_set_off = n_above > 0
                        && peek (start->reader, n_above)->record.line
                               > peek (start->reader, n_above - 1)->record.line + 1;

  for (guint i = 0; i <= n_above; i++)
    {
      Held *held = peek (start->reader, i);

      add_line (start, held->record, held->with_end);
      held->record.problem =
          i == n_above || is_clearly_title (start->reader, &held->record, n_in_header, is_set_off)
              ? pst_filler
              : N_ ("the line is above the header, and may be a title or a record");
    }
}

/* Looks for a line that spells at least `n_wanted` names, below lines that have fewer cells. */
static gboolean
find_below_title (Start *start, guint n_wanted, gboolean needs_all)
{
  PstDelimitedFraming *framing = start->framing;
  guint widest = 0;
  const Held *held;

  for (guint i = 0; (!needs_all || widest < framing->n_names) && (held = peek (start->reader, i))
                    && !held->record.problem;
       i++)
    {
      PstValue cells = get_cells (start->reader, get_text (&held->record));
      PstNameMatch match = match_cells (framing, cells);
      guint n_filled = pst_cells_count_filled (cells);

      if (match.n_shared >= n_wanted && (!needs_all || pst_name_match_is_whole (&match))
          && n_filled > MAX (widest, 1))
        {
          pass_title (start, i, n_filled);
          return TRUE;
        }
      if (!pst_line_is_comment (get_text (&held->record)))
        widest = MAX (widest, n_filled);
    }
  return FALSE;
}

/* The line that spells the names may have others below it, such as one of units. */
static gboolean
check_lines_below (Start *start, guint index, GError **error)
{
  for (guint i = index + 1; i < start->lines->len; i++)
    if (!pst_line_is_comment (get_text (get_line (start, i)))
        && pst_cells_have_number (get_cells (start->reader, get_text (get_line (start, i)))))
      return pst_fail_file (error,
                            _ ("its header is in line %lld, so line %lld seems to be a record, but "
                               "would be skipped; lower the number of header lines"),
                            (long long) get_line (start, index)->line,
                            (long long) get_line (start, i)->line);
  return TRUE;
}

/* No line holds all the declared names, which is right only for a file with a title alone. */
static gboolean
check_title (Start *start, GError **error)
{
  const PstRecord *last = get_last_line (start);
  const Held *next = peek (start->reader, 0);
  PstValue below = get_cells (start->reader, next ? get_text (&next->record) : pst_cstring (""));
  PstValue cells = get_cells (start->reader, last ? get_text (last) : pst_cstring (""));
  PstNameMatch match = match_cells (start->framing, cells);
  PstNameMatch match_below = match_cells (start->framing, below);
  guint n_filled = pst_cells_count_filled (cells);

  if ((last && !check_delimiter (start->reader->spec, last, error))
      || (next && (!last || n_filled <= 1)
          && !check_delimiter (start->reader->spec, &next->record, error)))
    return FALSE;
  if (last && match.missing.kind != PST_NULL
      && (match.n_shared > 0 || pst_line_lists_fields (get_text (last))
          || (!pst_line_is_comment (get_text (last))
              && n_filled >= MIN (start->framing->names.length, MAX (below.length, 2)))))
    return (match.n_shared > 0 ? refuse_header : refuse_nameless_line) (last, match.missing, error);
  return !last || match_below.n_shared == 0 || match_below.missing.kind == PST_NULL
         || pst_cells_have_number (below)
         || refuse_header (&next->record, match_below.missing, error);
}

static gboolean
seek_declared_names (Start *start, GError **error)
{
  PstDelimitedFraming *framing = start->framing;

  for (guint i = start->lines->len; i-- > 0; pst_arena_reset (framing->scratch))
    {
      PstNameMatch match =
          match_cells (framing, get_cells (start->reader, get_text (get_line (start, i))));

      if (pst_name_match_is_whole (&match))
        {
          framing->names_line = get_text (get_line (start, i));
          return check_lines_below (start, i, error);
        }
    }
  if (!find_below_title (start, 1, TRUE))
    {
      Held *first = peek (start->reader, 0);

      if (first && is_sep_line (&first->record))
        first->record.problem = pst_filler;
      return check_title (start, error);
    }
  framing->names_line = get_text (get_last_line (start));
  return TRUE;
}

/* With no names to go by, a header under a title cannot be told from a record. */
static gboolean
check_header_is_no_title (Start *start, GError **error)
{
  const PstRecord *last = get_last_line (start);
  PstValue cells = get_cells (start->reader, get_text (last));
  guint n_filled = pst_cells_count_filled (cells);
  const Held *held;

  if (n_filled == 0 || cells.items[0].length == 0)
    return TRUE;
  for (guint i = 0; (held = peek (start->reader, i)); i++)
    {
      PstValue below = get_cells (start->reader, get_text (&held->record));

      if (pst_cells_count_filled (below) <= 1)
        continue;
      if (pst_cells_count_filled (below) <= n_filled || pst_cells_have_number (below))
        return TRUE;

      const Held *next = n_filled > 1 ? peek (start->reader, i + 1) : NULL;

      return (n_filled > 1
              && !(next
                   && pst_cells_have_number (get_cells (start->reader, get_text (&next->record)))))
             || pst_fail_file (error,
                               _ ("line %lld seems to be a title, and line %lld the header; count "
                                  "both among the header lines, or declare the fields’ names"),
                               (long long) last->line, (long long) held->record.line);
    }
  return TRUE;
}

static PstValue
list_read_names (const PstSelection *read, PstArena *arena)
{
  PstGathering names = { 0 };

  for (const PstSelection *field = read ? read->fields : NULL; field; field = field->next)
    pst_gather (&names, field->key, arena);
  return pst_gathering_to_array (&names);
}

/* The header names the fields. One that it lacks is NULL only if the file cannot have it under
 * another name, or the pipeline expects that. */
static gboolean
check_read_names (PstReader *reader, const PstRecord *line, GError **error)
{
  PstDelimitedFraming *framing = reader->state;
  const PstSelection *read = reader->spec->delimited.read;
  PstValue names = list_read_names (read, framing->scratch);
  PstValue cells = get_cells (reader, get_text (line));
  PstNameMatch match = pst_names_match (names, cells, framing->scratch);
  PstValue lacking = pst_null ();
  guint n_found = 0;

  for (guint i = 0; i < names.length; i++)
    {
      PstValue cell = match.columns[i] != PST_NO_CELL ? cells.items[match.columns[i]] : pst_null ();
      gboolean is_optional = pst_selection_find (read, names.items[i])->is_optional;

      if (cell.kind != PST_NULL && pst_text_equal (names.items[i], cell))
        n_found++;
      else if (cell.kind != PST_NULL && cell.length > 0)
        return refuse_header (line, names.items[i], error);
      else if (lacking.kind == PST_NULL && !is_optional)
        lacking = names.items[i];
    }
  if (n_found == 0 && names.length > 1)
    return refuse_nameless_line (line, names.items[0], error);
  return lacking.kind == PST_NULL || n_found == pst_cells_measure_filled (cells)
         || refuse_header_with (line, lacking,
                                _ (" If files may lack that field, give it an alternative, such as "
                                   "a || `null` in JMESPath or COALESCE(a, NULL) in SQL."),
                                error);
}

static gboolean
seek_own_names (Start *start, GError **error)
{
  PstDelimitedFraming *framing = start->framing;
  const PstFormatSpec *spec = start->reader->spec;
  gboolean is_named = spec->delimited.named_by_header;
  const PstRecord *last = get_last_line (start);
  Held *first = last ? NULL : peek (start->reader, 0);
  PstNameMatch match = { 0 };

  framing->names = is_named ? list_read_names (spec->delimited.read, framing->arena)
                            : pst_names_from_texts (spec->delimited.column_names, framing->arena);
  if (last)
    {
      PstValue cells = get_cells (start->reader, get_text (last));

      match = match_cells (framing, cells);
      /* A column's name is less of a sign than a field's. */
      if ((is_named ? match.n_shared : pst_cells_count_filled (cells))
              < pst_cells_count_filled (framing->names)
          && (match.n_shared == 0 || pst_cells_count_filled (cells) == 1)
          && find_below_title (start, MAX (match.n_shared + 1, is_named ? 1 : 2), FALSE))
        last = get_last_line (start);
      match = match_cells (framing, get_cells (start->reader, get_text (last)));
    }
  framing->names = pst_null ();
  if (first && is_sep_line (&first->record))
    {
      first->record.problem = pst_filler;
      first = peek (start->reader, 1);
    }
  if (!last)
    return !first || check_delimiter (spec, &first->record, error);
  /* Taken for the header, it would make a row of the real one. */
  if (is_sep_line (last))
    return pst_fail_file (error, _ ("line 1 is a spreadsheet’s “sep=” line; skip it as one more "
                                    "header line"));
  if (!check_delimiter (spec, last, error)
      || (match.n_shared == 0 && (is_named || spec->delimited.n_fields_read > 1)
          && !check_header_is_no_title (start, error)))
    return FALSE;
  if (!is_named && match.n_moved > 1)
    return pst_fail_file (error,
                          _ ("its header, in line %lld, has the columns’ names in another order "
                             "than the pipeline reads them; declare the fields’ names in HEADERS"),
                          (long long) last->line);
  framing->names_line = get_text (last);
  framing->names = pst_cells_split (spec, framing->names_line, framing->arena);
  /* What is skipped unread may be a record, which may well come again. */
  if (!is_named && pst_cells_have_number (framing->names))
    framing->names = pst_null ();
  return !is_named || check_read_names (start->reader, last, error);
}

static void
note_other_lines (Start *start)
{
  PstDelimitedFraming *framing = start->framing;
  PstGathering others = { 0 };

  for (guint i = 0; i < MIN (start->lines->len, MAX_LINES_AHEAD); i++)
    {
      PstValue line = get_text (get_line (start, i));
      PstValue cells = get_cells (start->reader, line);

      framing->is_log |= pst_line_lists_fields (line);
      framing->has_comments |= pst_line_is_comment (line) && line.text != framing->names_line.text;
      if (framing->names_line.kind != PST_NULL && line.text != framing->names_line.text
          && pst_cells_count_filled (cells) > 0
          && (pst_cells_count_filled (cells) < framing->n_names || !pst_cells_have_number (cells)))
        pst_gather (&others, line, framing->arena);
    }
  framing->other_lines = pst_gathering_to_array (&others);
}

/* A declared name makes a column of an empty cell, too. */
static void
reset_columns (PstReader *reader)
{
  PstDelimitedFraming *framing = reader->state;
  PstValue cells = framing->names_line.kind != PST_NULL ? get_cells (reader, framing->names_line)
                                                        : framing->names;

  /* What is skipped unread may be a title. */
  if (framing->names.kind == PST_NULL || pst_cells_count_filled (cells) < 2)
    cells = pst_null ();
  pst_columns_reset (&framing->columns, cells);
  if (!reader->spec->delimited.named_by_header
      && pst_names_get_declared (&reader->spec->delimited, framing->scratch).kind != PST_NULL)
    framing->columns.width =
        MAX (framing->columns.width, MIN (pst_cells_measure_filled (framing->names), cells.length));
  framing->n_records = MIN (framing->n_records, 1);
}

G_GNUC_NO_INLINE static gboolean
begin (PstReader *reader, GError **error)
{
  PstDelimitedFraming *framing = reader->state;
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (PstRecord));
  g_autoptr (GString) header = g_string_new (NULL);
  Start start = { reader, framing, lines, header };

  framing->arena = pst_arena_new ();
  framing->scratch = pst_arena_new ();
  if (!take_declared_lines (&start, error))
    return FALSE;
  if (reader->spec->delimited.delimiters)
    {
      framing->names = pst_names_get_declared (&reader->spec->delimited, framing->arena);
      framing->n_names = pst_cells_count_filled (framing->names);
      if (!(framing->names.kind != PST_NULL ? seek_declared_names : seek_own_names) (&start, error))
        return FALSE;
      framing->n_names = pst_cells_count_filled (framing->names);
      note_names (reader, framing->names);
      if (framing->names_line.kind != PST_NULL && framing->n_names > 0)
        note_names (reader, get_cells (reader, framing->names_line));
      note_names (reader, pst_list_labels_of_totals (framing->scratch));
      note_other_lines (&start);
      reset_columns (reader);
      if (!reader->spec->delimited.is_probe)
        framing->delimiter = **reader->spec->delimited.delimiters;
    }
  if (header->len > 0)
    reader->origin->header = g_string_free_to_bytes (g_steal_pointer (&header));
  return TRUE;
}

/* The records after it are in another order, so they get an origin of their own. */
static gboolean
change_header (PstReader *reader, const PstRecord *line, GError **error)
{
  PstDelimitedFraming *framing = reader->state;
  const PstDelimitedSpec *spec = &reader->spec->delimited;
  g_autoptr (GBytes) header = g_bytes_new (line->bytes, line->length);
  g_autoptr (PstOrigin) old = NULL;

  if (spec->named_by_header && !check_read_names (reader, line, error))
    return FALSE;
  if (!spec->named_by_header && !spec->names && !spec->labels)
    return pst_fail_file (
        error,
        _ ("line %lld is a header that differs from the first, but the fields are "
           "read by position; declare their names"),
        (long long) line->line);
  old = reader->origin;
  reader->origin = pst_origin_new_like (old, header);
  pst_reader_take_liberty (reader, PST_LIBERTY_NEW_HEADER, line->line);
  framing->names_line = pst_origin_get_header (reader->origin);
  reset_columns (reader);
  return TRUE;
}

static gboolean
is_before_header (PstReader *reader)
{
  const PstDelimitedFraming *framing = reader->state;
  const Held *held;

  for (guint i = 0; i < framing->other_lines.length && (held = peek (reader, i)); i++)
    if (match_cells (framing, get_cells (reader, get_text (&held->record))).n_shared > 1)
      return TRUE;
  return FALSE;
}

static gboolean
has_one_cell (const PstFormatSpec *spec, const PstRecord *record)
{
  PstFieldScanner scanner = { spec, record->bytes, record->bytes + record->length };

  for (PstFieldEnd how = pst_field_scan (&scanner); how == PST_FIELD_ENDS_FIELD;)
    {
      how = pst_field_scan (&scanner);
      if (scanner.field.length > 0)
        return FALSE;
    }
  return TRUE;
}

/* Joined files repeat their titles and comments too. */
G_GNUC_NO_INLINE static void
judge_as_title (PstReader *reader, PstRecord *record, gsize with_end)
{
  PstDelimitedFraming *framing = reader->state;
  PstValue line = get_text (record);

  for (guint i = 0; i < framing->other_lines.length; i++)
    if (pst_text_equal (line, framing->other_lines.items[i]))
      record->problem = pst_filler;
  if (pst_line_is_comment (line)
      && (framing->is_log
          || (framing->has_comments && pst_bytes_start_with (line, "# ")
              && (**reader->spec->delimited.delimiters == ' '
                  || get_cells (reader, line).length != framing->names.length))))
    record->problem = pst_filler;
  if (record->problem || framing->n_names < 2 || !has_one_cell (reader->spec, record))
    return;
  keep (framing, record, with_end);
  if (is_before_header (reader))
    record->problem = N_ ("the line seems to be a title, since the header comes again below it");
}

static gboolean
shares_cell (PstValue cells, PstValue others)
{
  g_autoptr (GHashTable) set = pst_value_set_new ();

  for (guint i = 0; i < others.length; i++)
    g_hash_table_add (set, (gpointer) &others.items[i]);
  for (guint i = 0; i < cells.length; i++)
    if (g_hash_table_contains (set, &cells.items[i]))
      return TRUE;
  return FALSE;
}

/* A record may hold a name or two, as in a list of fields. So it takes one more sign to set a line
 * of words aside, and two to stop the file. */
static gboolean
judge_few_names (PstReader *reader, PstRecord *record, PstValue cells, PstValue present,
                 GError **error)
{
  PstDelimitedFraming *framing = reader->state;
  PstNameMatch match = pst_names_match (present, cells, framing->scratch);
  gboolean is_half = 2 * match.n_shared >= framing->n_names, names_numbers = FALSE;

  if (cells.length < 2 || !pst_cells_are_words (cells) || !shares_cell (cells, present)
      || (*record->bytes == '"') != pst_bytes_start_with (framing->names_line, "\""))
    return TRUE;
  for (guint i = 0; i < MIN (cells.length, framing->columns.width); i++)
    names_numbers |= framing->columns.kinds[i] == PST_CELL_NUMBER;
  if (is_half || names_numbers)
    record->problem = pst_doubt_of_header;
  return is_half + names_numbers + (match.n_moved > 0) < 2
         || refuse_header_with (
             record, match.missing,
             _ (" If the line is a record, put its first field in quotes, or take them off."),
             error);
}

/* A quoted text that was cut at a delimiter, in a format that has no quotes. */
static gboolean
has_cut_quotation (PstValue cells)
{
  for (guint i = 0; i < cells.length; i++)
    if (pst_bytes_start_with (cells.items[i], "\"")
        && !memchr (cells.items[i].text + 1, '"', cells.items[i].length - 1))
      return TRUE;
  return FALSE;
}

static gboolean
is_before_record (PstReader *reader, PstRecord *line, gsize with_end)
{
  const Held *held;

  keep (reader->state, line, with_end);
  for (guint i = 0; (held = peek (reader, i)); i++)
    if (!pst_record_is_filler (&held->record)
        && !pst_text_equal (get_text (&held->record), get_text (line)))
      return TRUE;
  return FALSE;
}

G_GNUC_NO_INLINE static gboolean
judge_as_header (PstReader *reader, PstRecord *record, gsize with_end, GError **error)
{
  PstDelimitedFraming *framing = reader->state;
  PstValue cells = get_cells (reader, get_text (record));
  PstValue present = framing->names_line.kind != PST_NULL ? get_cells (reader, framing->names_line)
                                                          : framing->names;
  PstNameMatch match = match_cells (framing, cells);
  guint n_moved = pst_names_match (present, cells, framing->scratch).n_moved;
  gboolean lists_fields = pst_line_lists_fields (get_text (record));

  if (framing->n_names == 1 && !lists_fields)
    {
      if (framing->names_line.kind != PST_NULL && pst_value_equal (cells, present))
        record->problem = N_ ("the line is the same as the header, and may be a repeat of it");
      return TRUE;
    }
  if (has_cut_quotation (cells) && !has_cut_quotation (present))
    return TRUE;
  if (pst_name_match_is_whole (&match) && (match.n_shared > 1 || lists_fields))
    {
      gboolean is_in_order = n_moved == 0 && cells.length == present.length;

      /* Only what it heads shows that another line than the file's own header is one. */
      if (!lists_fields && framing->names_line.kind != PST_NULL && !pst_value_equal (cells, present)
          && !is_before_record (reader, record, with_end))
        {
          record->problem = pst_doubt_of_header;
          return TRUE;
        }
      record->problem = pst_filler;
      return is_in_order || change_header (reader, record, error);
    }
  if (2 * match.n_shared > framing->n_names || lists_fields)
    return refuse_header (record, match.missing, error);
  return judge_few_names (reader, record, cells, present, error);
}

static gboolean
is_last_row (PstReader *reader)
{
  const Held *held;

  for (guint i = 0; (held = peek (reader, i)); i++)
    if (!has_one_cell (reader->spec, &held->record))
      return FALSE;
  return TRUE;
}

/* Whether a column has a number in each of the next lines. */
static gboolean
has_numbers_below (PstReader *reader)
{
  gint64 line;
  PstValue next = pst_delimited_peek_cells (reader, 0, &line);
  PstValue after = next.kind != PST_NULL ? pst_delimited_peek_cells (reader, 1, &line) : next;

  for (guint i = 0; i < next.length; i++)
    if (pst_cell_get_kind (next.items[i]) == PST_CELL_NUMBER
        && (i >= after.length || pst_cell_get_kind (after.items[i]) != PST_CELL_WORD))
      return TRUE;
  return FALSE;
}

/* The first record of a file that was to have no header. Each of two signs sets it aside. */
static gboolean
judge_as_unknown_header (PstReader *reader, PstRecord *record, PstValue cells, GError **error)
{
  if (cells.length < 2 || !pst_cells_are_words (cells))
    return TRUE;

  gboolean is_usual = pst_cells_are_usual_names (cells), names_numbers = has_numbers_below (reader);
  g_autofree char *shown = show_line (record);

  if (is_usual || names_numbers)
    record->problem = pst_doubt_of_header;
  return !is_usual || !names_numbers
         || pst_fail_file (
             error,
             _ ("it has a header that the pipeline does not know, so the values could "
                "land in the wrong columns. Declare these names for the fields, or "
                "remove the line. Line %lld reads: %s"),
             (long long) record->line, shown);
}

/* A spreadsheet gives a remark below its table as many cells as a record. */
static gboolean
is_padded_footer (PstReader *reader, PstValue cells)
{
  const PstDelimitedFraming *framing = reader->state;
  const PstColumns *columns = &framing->columns;

  return columns->width > 1 && cells.length > 1 && pst_cells_measure_filled (cells) == 1
         && (framing->follows_totals
             || (columns->kinds[0] == PST_CELL_NUMBER
                 && pst_cell_get_kind (cells.items[0]) != PST_CELL_NUMBER))
         && is_last_row (reader);
}

/* Of the first few records, the last few, and those that look odd. */
G_GNUC_NO_INLINE static gboolean
judge_as_doubtful (PstReader *reader, PstRecord *record, gsize with_end, GError **error)
{
  PstDelimitedFraming *framing = reader->state;
  gboolean is_first = framing->n_records == 0, is_early = framing->n_records < FIRST_RECORDS;
  gint64 line;

  framing->n_records += (guint) is_early;
  if (framing->n_fields == 0 || framing->n_fields > PST_MAX_FIELDS)
    return TRUE;
  pst_arena_reset (framing->scratch);
  keep (framing, record, with_end);

  PstValue cells = get_cells (reader, get_text (record));

  if (is_first && reader->spec->delimited.n_header_lines == 0
      && framing->names_line.kind == PST_NULL
      && !judge_as_unknown_header (reader, record, cells, error))
    return FALSE;
  if (is_first && framing->names_line.kind != PST_NULL && pst_cells_may_be_units (cells)
      && pst_cells_are_units (cells, pst_delimited_peek_cells (reader, 0, &line)))
    record->problem = pst_doubt_of_units;
  if (!is_first && pst_cells_are_totals (cells, TRUE)
      && (pst_cells_are_totals (cells, FALSE) || is_last_row (reader)))
    record->problem = pst_doubt_of_totals;
  else if (!is_first && is_padded_footer (reader, cells))
    record->problem = pst_doubt_of_footer;
  framing->follows_totals =
      record->problem == pst_doubt_of_totals || (framing->follows_totals && record->problem);
  if (!record->problem && is_early)
    pst_columns_learn (&framing->columns, cells, record->line);
  if (!record->problem)
    record->problem = pst_columns_judge (reader, cells, record->line);
  return TRUE;
}

static inline gboolean
has_odd_length (const PstDelimitedFraming *framing, const PstRecord *record)
{
  return G_UNLIKELY (framing->n_fields != framing->columns.n_cells) && framing->columns.width > 0
         && !pst_columns_admit (&framing->columns, record, framing->n_fields, framing->delimiter);
}

gboolean
pst_delimited_cut (PstReader *reader, PstRecord *record, GError **error)
{
  PstDelimitedFraming *framing = reader->state;
  gsize with_end;

  if (G_UNLIKELY (!framing->arena) && !begin (reader, error))
    return FALSE;
  if (G_UNLIKELY (framing->ahead.length > 0))
    {
      take_held (framing, record);
      with_end = record->length;
    }
  else if (!pst_delimited_take_line (reader, record, &with_end,
                                     !reader->spec->delimited.keeps_blank_lines))
    return FALSE;
  if (G_UNLIKELY (framing->other_lines.length > 0 || framing->is_log || framing->has_comments)
      && !record->problem)
    {
      pst_arena_reset (framing->scratch);
      judge_as_title (reader, record, with_end);
    }
  if (G_UNLIKELY (!framing->delimiter || record->problem))
    return TRUE;

  gboolean is_suspect = may_be_header (reader, record);

  if (G_UNLIKELY (is_suspect) && framing->n_names > 0)
    {
      pst_arena_reset (framing->scratch);
      if (!judge_as_header (reader, record, with_end, error))
        return FALSE;
      record->origin = reader->origin;
    }
  if (G_UNLIKELY (is_suspect || framing->follows_totals || framing->n_records < FIRST_RECORDS
                  || has_odd_length (framing, record)
                  || (reader->input.ended && reader->input.length <= MAX_FOOTER_SIZE))
      && !record->problem)
    return judge_as_doubtful (reader, record, with_end, error);
  return TRUE;
}

void
pst_delimited_framing_clear (gpointer data)
{
  PstDelimitedFraming *framing = data;

  g_clear_pointer (&framing->arena, pst_arena_free);
  g_clear_pointer (&framing->scratch, pst_arena_free);
  g_queue_clear_full (&framing->ahead, g_free);
  g_free (framing->given);
  g_free (framing->columns.kinds);
}
