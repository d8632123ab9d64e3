/* SPDX-License-Identifier: MIT */
#include "format/delimited/delimited.h"

#include <glib/gi18n.h>

#include "format/delimited/delimited-naming.h"
#include "format/delimited/delimited-private.h"
#include "value/text.h"

#define FEW_FIELDS 32

G_GNUC_PRINTF (2, 3)
static gboolean
fail (GError **error, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (
      error, g_error_new_valist (PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_RECORD, format, args));
  va_end (args);
  return FALSE;
}

static PstValue
unescape (const PstFieldScanner *scanner, PstArena *arena)
{
  const PstDelimitedSpec *spec = &scanner->spec->delimited;
  PstValue field = scanner->field;
  char *text = pst_arena_alloc (arena, field.length);
  gsize length = 0;

  for (guint i = 0; i < field.length; i++)
    {
      i += i + 1 < field.length
           && ((scanner->quoted && field.text[i] == spec->quote)
               || (spec->escape && field.text[i] == spec->escape));
      text[length++] = field.text[i];
    }
  return pst_string (text, length);
}

typedef struct
{
  PstValue *items;
  gsize length;
  gsize capacity;
} Fields;

/* For a simple format, takes fields for as long as they hold nothing special and there is room.
 * Returns whether that reached the end of the text, which starts at `first`. */
static inline gboolean
take_plain_fields (PstFieldScanner *scanner, const char *first, Fields *fields)
{
  const char delimiter = **scanner->spec->delimited.delimiters;
  const char quote = scanner->spec->delimited.quote;
  const char *start = scanner->at, *end = scanner->end;
  PstValue *next = fields->items + fields->length;
  const PstValue *last = fields->items + fields->capacity - 1;
  gboolean is_plain = delimiter != quote;

  for (gssize done = start - first; is_plain && done < end - first; done += PST_MARK_WIDTH)
    for (guint marks = pst_mark_unplain_bytes (first, first + done, end, delimiter, quote);
         marks != 0; marks &= marks - 1)
      {
        const char *stop = first + done + __builtin_ctz (marks);

        if (!(is_plain = *stop == delimiter && next < last))
          break;
        *next++ = pst_plain_string (start, (gsize) (stop - start));
        start = stop + 1;
      }
  if (is_plain)
    *next++ = pst_plain_string (start, (gsize) (end - start));
  scanner->at = is_plain ? end : start;
  fields->length = (gsize) (next - fields->items);
  return is_plain;
}

/* The fields up to the end of a line. */
static PstFieldEnd
split (PstFieldScanner *scanner, PstArena *arena, PstValue *array)
{
  Fields fields = { pst_arena_array (arena, PstValue, FEW_FIELDS), 0, FEW_FIELDS };
  gboolean is_simple = pst_delimited_is_simple (&scanner->spec->delimited);
  const char *first = scanner->at;
  PstFieldEnd how = PST_FIELD_ENDS_FIELD;

  while (how == PST_FIELD_ENDS_FIELD && fields.length <= PST_MAX_FIELDS)
    {
      if (fields.length == fields.capacity)
        fields.items = memcpy (pst_arena_array (arena, PstValue, fields.capacity *= 2),
                               fields.items, fields.length * sizeof (PstValue));
      if (is_simple && take_plain_fields (scanner, first, &fields))
        how = PST_FIELD_ENDS_TEXT;
      else
        {
          how = pst_field_scan (scanner);
          fields.items[fields.length++] =
              scanner->escaped ? unescape (scanner, arena) : pst_value_load (&scanner->field);
        }
    }
  *array = pst_array (fields.items, fields.length);
  return how;
}

/* Null if the header has no such line, which counts from 1. */
static PstValue
get_header_line (const PstRecord *record, const PstFormatSpec *spec, gint64 line, PstArena *arena)
{
  gsize size = 0;
  const char *header =
      record->origin->header ? g_bytes_get_data (record->origin->header, &size) : "";
  PstFieldScanner scanner = { spec, header, header + size };
  PstValue fields = pst_null ();

  if (!pst_text_is_utf8 (header, size))
    return fields;
  for (; line > 0 && scanner.at < scanner.end; line--)
    {
      const char *start = scanner.at;
      gsize end_size = 0;

      if (split (&scanner, arena, &fields) < PST_FIELD_UNCLOSED)
        continue;
      while (start < scanner.end
             && !(end_size = pst_line_end_at (&spec->delimited, start, scanner.end)))
        start++;
      scanner.at = start + end_size;
    }
  return line == 0 ? fields : pst_null ();
}

PstValue
pst_delimited_get_header_cell (const PstRecord *record, const PstFormatSpec *spec, gint64 row,
                               gint64 column, PstArena *arena)
{
  PstValue fields = get_header_line (record, spec, row, arena);

  return column >= 1 && column <= fields.length
             ? pst_format_tidy_string (fields.items[column - 1], spec)
             : pst_null ();
}

static PstValue
list_names (const PstRecord *record, const PstFormatSpec *spec, PstArena *arena)
{
  if (spec->delimited.named_by_header)
    return pst_value_copy (get_header_line (record, spec, spec->delimited.n_header_lines, arena),
                           arena);

  guint length = g_strv_length ((char **) spec->delimited.names);
  PstValue *names = pst_arena_array (arena, PstValue, length);

  for (guint i = 0; i < length; i++)
    names[i] = pst_string_copy (arena, spec->delimited.names[i], strlen (spec->delimited.names[i]));
  return pst_array (names, length);
}

static gboolean
name_fields (const PstRecord *record, const PstFormatSpec *spec, PstArena *arena, PstValue *value,
             GError **error)
{
  const PstNaming *naming = pst_origin_get_naming (record, spec, list_names);
  PstValue names = naming->names;
  PstMember *members = pst_arena_array (arena, PstMember, names.length);
  guint n_fields = value->length;
  guint length = 0;

  if (names.kind == PST_NULL)
    return fail (error,
                 _ ("the fields take their names from a header line, but there is none in UTF-8"));
  while (n_fields > names.length && value->items[n_fields - 1].length == 0)
    n_fields--;
  if (n_fields > names.length)
    return fail (error,
                 _ ("the record has %u fields, but only %u have names; is a delimiter inside a "
                    "field not quoted?"),
                 n_fields, names.length);
  for (guint i = 0; i < names.length; i++)
    if (names.items[i].kind != PST_NULL)
      {
        members[length].key = names.items[i];
        members[length++].value = i < n_fields ? pst_value_load (&value->items[i]) : pst_null ();
      }
  *value = pst_object (members, length);
  return !naming->has_repeats || fail (error, _ ("two of the fields have the same name"));
}

static gboolean
decode (const PstRecord *record, const PstFormatSpec *spec, const PstSelection *selection,
        PstArena *arena, PstValue *value, GError **error)
{
  PstFieldScanner scanner = { spec, record->bytes, record->bytes + record->length };

  if (!pst_text_is_utf8 (record->bytes, record->length))
    return fail (error, _ ("the record is not UTF-8; say which character set it is in"));
  if (record->length > 1 && memchr (record->bytes, '\0', 2) && !spec->charset)
    return fail (error,
                 _ ("the record starts with a NUL; if it is UTF-16, say so as its character set"));

  PstFieldEnd how = split (&scanner, arena, value);
  g_autofree char *other =
      record->origin->kind == PST_ORIGIN_PARTITION && value->length == 1
          ? pst_delimited_find_other_delimiter (spec, pst_string (record->bytes, record->length))
          : NULL;

  if (other)
    return fail (error, "%s", other);
  if (value->length > PST_MAX_FIELDS)
    return fail (error, _ ("the record has more than the limit of 65,536 fields"));
  if (how == PST_FIELD_UNCLOSED)
    return fail (error, _ ("the quote that opens field %u is never closed"), value->length);
  if (how == PST_FIELD_STRAY_QUOTE)
    return fail (
        error,
        _ ("text follows the closing quote of field %u; inside quotes, a quote is written twice"),
        value->length);
  if (scanner.at < scanner.end)
    return fail (error, _ ("the message holds more than one line"));
  return (!spec->delimited.names && !spec->delimited.named_by_header)
         || name_fields (record, spec, arena, value, error);
}

const PstFormat pst_delimited_format = {
  .name = N_ ("delimited text"),
  .is_text = TRUE,
  .state_size = sizeof (PstDelimitedFraming),
  .cut = pst_delimited_cut,
  .decode = decode,
};
