/* SPDX-License-Identifier: MIT */
#include "convert/settings.h"
#include "format/delimited/delimited.h"
#include "format/format.h"
#include "language/schema-settings.h"
#include "plan/companion.h"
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

const char *const *
pst_name_fields (PstConversion *self)
{
  const PstDelimitedSpec *spec = &self->stream->format.delimited;
  guint n_labels = spec->labels ? g_strv_length ((char **) spec->labels) : 0;
  guint count = count_fields (self);

  if (spec->names || (spec->named_by_header && count == 0 && self->to == PST_DIALECT_OCIENT))
    return spec->names;
  if (!spec->named_by_header && self->from == PST_DIALECT_LAT)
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
warn_of_naming (PstOptionList *list, const PstDelimitedSpec *spec)
{
  PstConversion *self = list->conversion;
  gboolean is_named = spec->names || spec->named_by_header;
  guint count = self->field_names ? g_strv_length ((char **) self->field_names) : 0;

  if (!self->field_names)
    pst_conversion_refuse (self, list->span,
                           _ ("Ocient SQL selects fields by position; give records, whose header "
                              "tells where each is"));
  else if (is_named == (self->to == PST_DIALECT_OCIENT))
    pst_conversion_warn (
        self, list->span, "assumed",
        ngettext ("the rows stay the same as long as no record has more than %u field",
                  "the rows stay the same as long as no record has more than %u fields", count),
        count);
  if (count > 0 && spec->named_by_header && self->to == PST_DIALECT_OCIENT)
    pst_conversion_warn (
        self, list->span, "assumed",
        _ ("the rows stay the same as long as every file has the header of these records"));
}

static void
put_one_or_more (PstOptionList *list, PstOptionName name, const char *const *texts)
{
  if (texts && texts[1])
    pst_put_texts (
        list, PST_NAMED (list->conversion->to == PST_DIALECT_LAT ? NULL : name.lat, name.ocient),
        texts);
  else
    pst_put_text (list, name, texts ? *texts : NULL);
}

static gboolean
is_comma (const char *const *delimiters)
{
  return pst_text_lists_equal (delimiters, (const char *[]){ ",", NULL });
}

static void
put_delimited (PstOptionList *list, const PstDelimitedSpec *spec)
{
  PstConversion *self = list->conversion;
  gboolean is_druid = self->to == PST_DIALECT_DRUID;
  gboolean reads_header = spec->named_by_header && self->to != PST_DIALECT_OCIENT;

  if (!spec->delimiters && !is_druid)
    pst_conversion_refuse (self, list->span, _ ("%s cannot read whole lines"),
                           pst_conversion_name_target (self));
  if (!spec->delimiters)
    return;
  warn_of_naming (list, spec);
  if (!is_comma (spec->delimiters) || (is_druid && !spec->quote))
    put_one_or_more (list, PST_NAMED ("field_delimiter", "FIELD_DELIMITER", "delimiter"),
                     spec->delimiters);
  put_one_or_more (list, PST_NAMED ("record_delimiter", "RECORD_DELIMITER"),
                   spec->record_delimiters);
  pst_put_character (
      list, PST_NAMED ("field_optionally_enclosed_by", "FIELD_OPTIONALLY_ENCLOSED_BY"), spec->quote,
      is_druid && (!spec->quote || !is_comma (spec->delimiters)) ? '\0' : '"');
  pst_put_character (list, PST_NAMED (NULL, "ESCAPE_CHAR"), spec->escape, '\0');
  pst_put_character (list, PST_NAMED (NULL, "COMMENT_CHAR"), spec->comment, '\0');
  pst_put_flag (list, PST_NAMED ("skip_blank_lines", "SKIP_EMPTY_LINES"), !spec->keeps_blank_lines,
                TRUE);
  pst_put_count (list, PST_NAMED ("num_header_lines", "NUM_HEADER_LINES", "skipHeaderRows"),
                 spec->n_header_lines - (is_druid && reads_header));
  if (is_druid)
    pst_put_flag (list, PST_NAMED (.druid = "findColumnsFromHeader"), reads_header, FALSE);
  pst_put_texts (list, PST_NAMED ("headers", "HEADERS", "columns"),
                 reads_header || !self->field_names || !*self->field_names ? NULL
                                                                           : self->field_names);
  if (self->to != PST_DIALECT_OCIENT)
    pst_put_texts (list, PST_NAMED ("exclude_columns"), spec->dropped_names);
}

static const char *
find_schema_file (const PstConversion *self, PstValue text)
{
  for (guint i = 0; i < self->plan->companions->len; i++)
    if (((const PstCompanion *) self->plan->companions->pdata[i])->bytes.text == text.text)
      return ((const PstCompanion *) self->plan->companions->pdata[i])->name;
  return NULL;
}

static void
put_schema (PstOptionList *list, const PstFormatSpec *format)
{
  PstConversion *self = list->conversion;
  const PstSchemaSpec *schema = &format->schema;
  gboolean is_given = schema->text.kind != PST_NULL || schema->url;
  const char *file = schema->text.kind != PST_NULL ? find_schema_file (self, schema->text) : NULL;
  gboolean has_registry = pst_schema_may_use_registry (self->stream);

  if (schema->text.kind != PST_NULL && !file)
    pst_put_text (
        list, PST_NAMED ("schema", "INLINE"),
        pst_conversion_keep (
            self, format->kind == PST_FORMAT_PROTOBUF
                      ? g_base64_encode ((const guchar *) schema->text.text, schema->text.length)
                      : g_strndup (schema->text.text, schema->text.length)));
  pst_put_text (list, PST_NAMED ("schema_file", "URL"), file);
  /* To Ocient such an address is a registry's. */
  pst_put_text (list, PST_NAMED ("schema_file", format->kind == PST_FORMAT_ASN1 ? "URL" : NULL),
                schema->url);
  pst_put_text (list, PST_NAMED ("schema_type", "RECORD_TYPE"), schema->type);
  if (format->kind != PST_FORMAT_JSON || self->to != PST_DIALECT_LAT)
    {
      pst_put_text (list, PST_NAMED ("schema_registry", "URL"), schema->registry.url);
      pst_put_properties (list, PST_NAMED ("schema_registry_config", "CONFIG"),
                          schema->registry.properties, schema->registry.n_properties, NULL);
    }
  pst_put_text (list, PST_NAMED ("schema_subject", "SUBJECT"), schema->registry.subject);
  if (self->to == PST_DIALECT_LAT)
    pst_put_flag (list, PST_NAMED ("schema_id"), schema->has_id,
                  format->kind != PST_FORMAT_JSON && has_registry && !is_given);
  else if (schema->has_id != (has_registry && !is_given))
    pst_put_text (list, PST_NAMED ("schema_id", "SCHEMA_REGISTRY_ID_LOCATION"),
                  schema->has_id ? "value" : "none");
}

/* NULL if the target lacks it, or would make other records of the same bytes. */
static const char *
name_format (const PstConversion *self, const PstFormatSpec *format)
{
  static const char *const names[] = { "json", "delimited", "avro",  "parquet",
                                       "xml",  NULL,        "asn.1", "protobuf" };
  const PstDelimitedSpec *spec = &format->delimited;

  if (self->to != PST_DIALECT_DRUID)
    return format->times_as_numbers || format->json_mapping || format->whole_files
               ? NULL
               : names[format->kind];
  if (format->kind == PST_FORMAT_DELIMITED)
    return !spec->delimiters ? "lines" : is_comma (spec->delimiters) && spec->quote ? "csv" : "tsv";
  if (format->kind == PST_FORMAT_AVRO)
    return format->times_as_numbers && !format->whole_files ? "avro_ocf" : NULL;
  return format->kind == PST_FORMAT_JSON || format->kind == PST_FORMAT_PARQUET ? names[format->kind]
                                                                               : NULL;
}

PstOptionList
pst_list_format (PstConversion *self)
{
  const PstFormatSpec *format = &self->stream->format;
  PstOptionList list = { self, format->span.end > 0 ? format->span : self->stream->span };
  const char *name = name_format (self, format);

  if (!name)
    pst_conversion_refuse (self, list.span, _ ("%s does not read %s in the same way"),
                           pst_conversion_name_target (self), pst_format_get_name (format->kind));
  if (self->to == PST_DIALECT_OCIENT)
    pst_put (&list, PST_NAMED (.ocient = "FORMAT"), name ? name : "json");
  else if (self->to == PST_DIALECT_DRUID || format->kind != PST_FORMAT_JSON)
    pst_put_text (&list, PST_NAMED ("record_type", .druid = "type"), name ? name : "json");
  if (!name)
    return list;
  if (format->kind == PST_FORMAT_DELIMITED)
    put_delimited (&list, &format->delimited);
  pst_put_text (&list, PST_NAMED ("encoding", "CHARSET_NAME"), format->charset);
  pst_put_flag (&list, PST_NAMED ("trim_whitespace", "TRIM_WHITESPACE"), format->trim_whitespace,
                FALSE);
  pst_put_flag (&list, PST_NAMED ("empty_as_null", "EMPTY_FIELD_AS_NULL"), format->empty_as_null,
                format->kind == PST_FORMAT_DELIMITED || format->kind == PST_FORMAT_XML);
  pst_put_texts (&list, PST_NAMED ("null_strings", "NULL_STRINGS"), format->null_strings);
  pst_put_text (&list, PST_NAMED ("record_element", "RECORD_ELEMENT"), format->record_element);
  pst_put_flag (&list, PST_NAMED (.druid = "binaryAsString"), format->bytes_as_text, FALSE);
  put_schema (&list, format);
  return list;
}
