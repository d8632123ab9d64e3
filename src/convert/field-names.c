/* SPDX-License-Identifier: MIT */
/* Names for the fields of delimited records, which one dialect selects by name and another by
 * position. */

#include "convert/translation.h"
#include "format/delimited/delimited.h"
#include "value/text.h"

static PstValue
read_header_cell (PstConversion *self, guint index)
{
  const PstRecord *record = pst_evidence_get_first_record (self->evidence);
  PstFormatSpec format = { PST_FORMAT_DELIMITED, .trim_whitespace = TRUE,
                           .delimited = self->stream->format.delimited };

  return record && format.delimited.n_header_lines > 0 ? pst_delimited_get_header_cell (
             record, &format, format.delimited.n_header_lines, index + 1, self->arena)
                                                       : pst_null ();
}

static guint
count_fields (PstConversion *self)
{
  const PstDelimitedSpec *spec = &self->stream->format.delimited;
  PstValue records = pst_evidence_get_records (self->evidence);
  guint count = spec->labels ? g_strv_length ((char **) spec->labels) : 0;

  for (guint i = 0; i < records.length; i++)
    count = MAX (count, records.items[i].length);
  while (read_header_cell (self, count).kind != PST_NULL)
    count++;
  return MAX (count, spec->n_fields_read);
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
  guint count = count_fields (self);

  if (spec->names
      || (spec->named_by_header && count == 0 && self->emitter->dialect->selects_by_position))
    return spec->names;
  if (!spec->named_by_header && !self->from->is_sql)
    pst_stream_foreach_expr (self->stream, search_indexes, &count);

  const char **names = pst_arena_new0 (self->arena, const char *, count + 1);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < count; i++)
    {
      PstValue cell = read_header_cell (self, i);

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

/* A record with more fields than names fails, while one read by position does not. */
static void
warn_of_naming (PstConversion *self, PstSpan span)
{
  const PstDelimitedSpec *spec = &self->stream->format.delimited;
  gboolean is_named = spec->names || spec->named_by_header;
  guint count = self->field_names ? g_strv_length ((char **) self->field_names) : 0;

  if (!self->field_names)
    pst_emitter_refuse (self->emitter, span,
                        _ ("Ocient SQL selects fields by position; give records, whose header "
                           "tells where each is"));
  else if (is_named == (self->emitter->dialect->selects_by_position))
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
