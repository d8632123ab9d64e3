/* SPDX-License-Identifier: MIT */
/* Names for the fields of delimited records, which one dialect selects by name and another by
 * position. */

#include "convert/translation.h"
#include "format/delimited/delimited-layout.h"
#include "format/delimited/delimited-names.h"
#include "value/text.h"

/* The cells of the first record's last header line; null if it has none. */
static PstValue
read_header (PstConversion *self)
{
  const PstRecord *record = pst_evidence_get_first_record (self->evidence);
  const PstFormatSpec *format = &self->stream->format;
  PstValue lines =
      record ? pst_origin_list_header_lines (record->origin, format, self->arena) : pst_null ();
  PstValue last = lines.length > 0 ? lines.items[lines.length - 1] : pst_null ();

  return last.length > 0 && pst_text_is_utf8 (last.text, last.length)
             ? pst_cells_split (format, last, self->arena)
             : pst_null ();
}

static guint
count_fields (PstConversion *self, PstValue header)
{
  const PstDelimitedSpec *spec = &self->stream->format.delimited;
  PstValue records = pst_evidence_get_records (self->evidence);
  guint count = spec->labels ? g_strv_length ((char **) spec->labels) : 0;

  for (guint i = 0; i < records.length; i++)
    count = MAX (count, records.items[i].length);
  return MAX (MAX (count, header.length), spec->n_fields_read);
}

static gboolean
find_last_index (const PstExpr *expr, gpointer count)
{
  if (expr->kind == PST_EXPR_INDEX)
    *(guint *) count = (guint) CLAMP (expr->value.integer + 1, *(guint *) count, PST_MAX_FIELDS);
  return FALSE;
}

static gboolean
search_indexes (const PstExpr *root, gpointer count)
{
  return pst_expr_find (root, find_last_index, count) != NULL;
}

/* NULL if they cannot be known. */
static const char *const *
name_fields (PstConversion *self)
{
  const PstDelimitedSpec *spec = &self->stream->format.delimited;
  guint n_labels = spec->labels ? g_strv_length ((char **) spec->labels) : 0;
  PstValue header = read_header (self);
  guint count = count_fields (self, header);

  if (spec->names
      || (spec->named_by_header && count == 0 && self->emitter->dialect->selects_by_position))
    return spec->names;
  if (!spec->named_by_header && !self->from->is_sql)
    pst_stream_foreach_expr (self->stream, search_indexes, &count);

  const char **names = pst_arena_new0 (self->arena, const char *, count + 1);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < count; i++)
    {
      PstValue cell = i < header.length ? header.items[i] : pst_null ();

      names[i] = i < n_labels
                     ? spec->labels[i]
                     : pst_arena_strndup (self->arena, cell.text ? cell.text : "", cell.length);
      for (guint n = i + 1;
           !spec->named_by_header && (!*names[i] || !g_hash_table_add (taken, (gpointer) names[i]));
           n += count)
        names[i] = pst_arena_printf (self->arena, "field%u", n);
    }
  return names;
}

/* A record with more fields than names fails, while one that has no names does not. */
static void
warn_of_naming (PstConversion *self, PstSpan span)
{
  const PstDelimitedSpec *spec = &self->stream->format.delimited;
  gboolean is_named = spec->names || spec->labels || spec->named_by_header;
  guint count = self->field_names ? g_strv_length ((char **) self->field_names) : 0;

  if (!self->field_names)
    pst_emitter_refuse (self->emitter, span,
                        _ ("Ocient SQL selects fields by position; give records, whose header "
                           "tells where each is"));
  else if (!is_named)
    pst_emitter_warn (self->emitter, span, "assumed",
                      ngettext ("the conversion assumes that no record has more than %u field",
                                "the conversion assumes that no record has more than %u fields",
                                count),
                      count);
  if (count > 0 && spec->named_by_header && self->emitter->dialect->selects_by_position)
    pst_emitter_warn (
        self->emitter, span, "assumed",
        _ ("the conversion assumes that every file has the same header as these records"));
}

void
pst_convert_name_fields (PstConversion *self, PstFormatSpec *written)
{
  self->field_names = written->kind == PST_FORMAT_DELIMITED ? name_fields (self) : NULL;
  if (written->kind == PST_FORMAT_DELIMITED && written->delimited.delimiters
      && self->stream->routes->len > 0)
    warn_of_naming (self, written->span.end > 0 ? written->span : self->stream->span);
  written->delimited.names = self->field_names;
  if (self->emitter->dialect->selects_by_position)
    {
      written->delimited.named_by_header = FALSE;
      written->delimited.dropped_names = NULL;
    }
}
