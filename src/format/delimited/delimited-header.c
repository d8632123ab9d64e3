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

/* A copy of a line that has been read but not yet given. */
typedef struct
{
  PstRecord record;
  gsize with_end;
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

  *held = (Held){ *record, with_end };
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
  gsize with_end;

  if (index == framing->ahead.length && index < MAX_LINES_AHEAD
      && framing->n_ahead < MAX_BYTES_AHEAD
      && pst_delimited_take_line (reader, &record, &with_end,
                                  !reader->spec->delimited.keeps_blank_lines))
    hold (framing, &record, with_end, index);
  return g_queue_peek_nth (&framing->ahead, index);
}

static void
take_held (PstDelimitedFraming *framing, PstRecord *record)
{
  Held *held = g_queue_pop_head (&framing->ahead);

  g_free (framing->given);
  framing->given = held;
  framing->n_ahead -= held->with_end;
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
      sieve_add (framing->name_starts, names.items[i], delimiter, 2);
      sieve_add (framing->name_hashes, names.items[i], delimiter, HASHED_OF_FIELD);
    }
}

/* Whether its first field, and one more, may be names. */
G_GNUC_NO_INLINE static gboolean
has_names (PstReader *reader, const PstRecord *record)
{
  const PstDelimitedFraming *framing = reader->state;
  const char *at = record->bytes, *end = at + record->length;
  char delimiter = **reader->spec->delimited.delimiters;
  guint n_found = 0;

  do
    n_found += (guint) sieve_has (framing->name_hashes,
                                  hash_next_field (&at, end, delimiter, HASHED_OF_FIELD));
  while (n_found == 1 && at < end);
  return n_found >= MIN (framing->n_names, 2) || pst_line_lists_fields (get_text (record));
}

/* Every record comes here, and nearly all leave after two bytes. */
static inline gboolean
may_be_header (PstReader *reader, const PstRecord *record)
{
  const PstDelimitedFraming *framing = reader->state;
  const char *at = record->bytes + (record->length > 2 && *record->bytes == '"');

  if (G_LIKELY (record->length > 2 && g_ascii_isalnum (at[0]) && g_ascii_isalnum (at[1])
                && !sieve_has (framing->name_starts,
                               (guint16) ((at[0] | ' ') * HASH_FACTOR + (at[1] | ' ')))))
    return FALSE;
  return record->length > 0 && has_names (reader, record);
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

/* Returns FALSE. */
static gboolean
refuse_header_with (const PstRecord *line, PstValue missing, const char *advice, GError **error)
{
  g_autofree char *shown = g_utf8_make_valid (line->bytes, (gssize) line->length);

  if (!pst_text_is_utf8 (line->bytes, line->length))
    return pst_fail_file (error, _ ("its header, in line %lld, is not UTF-8; %s"),
                          (long long) line->line, pst_format_advise_charset ());
  if (g_utf8_strlen (shown, -1) > SHOWN_OF_LINE)
    memcpy (g_utf8_offset_to_pointer (shown, SHOWN_OF_LINE - 3), "...", sizeof "...");
  return pst_fail_file (error,
                        _ ("its header has no field “%.*s”, so the values could land in the wrong "
                           "columns. Give the pipeline and the file the same names.%s Line %lld "
                           "reads: %s"),
                        (int) missing.length, missing.text, advice, (long long) line->line, shown);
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
    return refuse_header (last, match.missing, error);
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
    return refuse_header (line, names.items[0], error);
  return lacking.kind == PST_NULL || n_found == pst_cells_count_filled (cells)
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
      note_other_lines (&start);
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
  framing->names_line = pst_origin_get_header (reader->origin);
  return TRUE;
}

static gboolean
is_before_header (PstReader *reader)
{
  const PstDelimitedFraming *framing = reader->state;
  const Held *held;

  for (guint i = 0; i < framing->other_lines.length && (held = peek (reader, i)); i++)
    if (may_be_header (reader, &held->record))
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

G_GNUC_NO_INLINE static gboolean
judge_as_header (PstReader *reader, PstRecord *record, GError **error)
{
  PstDelimitedFraming *framing = reader->state;
  PstValue cells = get_cells (reader, get_text (record));
  PstValue present = framing->names_line.kind != PST_NULL ? get_cells (reader, framing->names_line)
                                                          : framing->names;
  PstNameMatch match = match_cells (framing, cells);
  guint n_moved = pst_names_match (present, cells, framing->scratch).n_moved;
  gboolean lists_fields = pst_line_lists_fields (get_text (record));

  if (match.n_shared < 2 && !lists_fields)
    {
      if (framing->n_names == 1 && framing->names_line.kind != PST_NULL
          && pst_value_equal (cells, present))
        record->problem = N_ ("the line is the same as the header, and may be a repeat of it");
      return TRUE;
    }
  if (pst_name_match_is_whole (&match))
    {
      record->problem = pst_filler;
      return (n_moved == 0 && cells.length == present.length)
             || change_header (reader, record, error);
    }
  if (2 * match.n_shared <= framing->n_names && !lists_fields)
    return TRUE;
  record->problem = N_ ("the line seems to be a header with other names");
  return (n_moved == 0 && !lists_fields) || refuse_header (record, match.missing, error);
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

/* Of the first record and the last few. */
G_GNUC_NO_INLINE static void
judge_as_doubtful (PstReader *reader, PstRecord *record, gsize with_end)
{
  PstDelimitedFraming *framing = reader->state;
  gboolean is_first = !framing->has_record;
  const Held *next;

  framing->has_record = TRUE;
  if (!reader->spec->delimited.delimiters || record->length > MAX_BYTES_AHEAD)
    return;
  pst_arena_reset (framing->scratch);

  PstValue cells = get_cells (reader, get_text (record));

  if (is_first ? framing->names_line.kind == PST_NULL || !pst_cells_may_be_units (cells)
               : !pst_cells_are_totals (cells))
    return;
  keep (framing, record, with_end);
  if (!is_first)
    record->problem = is_last_row (reader) ? pst_doubt_of_totals : NULL;
  else if ((next = peek (reader, 0))
           && pst_cells_are_units (get_cells (reader, get_text (record)),
                                   get_cells (reader, get_text (&next->record))))
    record->problem = pst_doubt_of_units;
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
  if (G_UNLIKELY (framing->n_names > 0 && may_be_header (reader, record)) && !record->problem)
    {
      pst_arena_reset (framing->scratch);
      if (!judge_as_header (reader, record, error))
        return FALSE;
      record->origin = reader->origin;
    }
  if (G_UNLIKELY (!framing->has_record
                  || (reader->input.ended && reader->input.length <= MAX_FOOTER_SIZE))
      && !record->problem)
    judge_as_doubtful (reader, record, with_end);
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
}
