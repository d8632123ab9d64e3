/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "format/decompressor.h"
#include "format/format-private.h"
#include "value/bounds.h"

static const PstFormat *const formats[] = {
  [PST_FORMAT_JSON] = &pst_json_format,
  [PST_FORMAT_DELIMITED] = &pst_delimited_format,
};

GQuark
pst_format_error_quark (void)
{
  return g_quark_from_static_string ("pst-format-error");
}

const char *
pst_record_too_large (void)
{
  return _ ("the record is larger than the limit of 64 MiB");
}

PstReader *
pst_reader_new (const PstFormatSpec *spec, GInputStream *stream, PstOrigin *origin)
{
  PstReader *reader = g_new0 (PstReader, 1);

  reader->spec = spec;
  reader->origin = pst_origin_ref (origin);
  reader->line = 1;
  reader->state = g_malloc0 (formats[spec->kind]->state_size);
  pst_input_init (&reader->input, stream, spec->charset);
  return reader;
}

void
pst_reader_free (PstReader *reader)
{
  const PstFormat *format = formats[reader->spec->kind];

  if (format->clear_state)
    format->clear_state (reader->state);
  g_free (reader->state);
  pst_input_clear (&reader->input);
  pst_origin_unref (reader->origin);
  g_free (reader);
}

gboolean
pst_reader_next (PstReader *reader, PstRecord *record, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) problem = NULL;

  reader->input.cancellable = cancellable;
  *record = (PstRecord){ .origin = reader->origin, .offset = reader->n_records };
  if (formats[reader->spec->kind]->cut (reader, record, &problem))
    {
      reader->n_records++;
      return TRUE;
    }

  /* To a format, a failed read looks like a file that ends too soon. */
  if (reader->input.error || problem)
    g_propagate_error (error, g_error_copy (reader->input.error ? reader->input.error : problem));
  return FALSE;
}

guint64
pst_reader_get_bytes_read (const PstReader *reader)
{
  return pst_decompressor_get_bytes_read (reader->input.decompressor);
}

PstValue
pst_format_tidy_string (PstValue string, const PstFormatSpec *spec)
{
  while (spec->trim_whitespace && string.length > 0 && g_ascii_isspace (string.text[0]))
    string = pst_string (string.text + 1, string.length - 1);
  while (spec->trim_whitespace && string.length > 0
         && g_ascii_isspace (string.text[string.length - 1]))
    string.length--;

  for (const char *const *text = spec->null_strings; text && *text; text++)
    if (pst_text_equal (string, pst_cstring (*text)))
      return pst_null ();
  return spec->empty_as_null && string.length == 0 ? pst_null () : string;
}

/* The value was just built, and nothing else has seen it, so it can be changed in place. */
static void
tidy_strings (PstValue *value, const PstFormatSpec *spec)
{
  if (value->kind == PST_STRING)
    *value = pst_format_tidy_string (*value, spec);
  else if (value->kind == PST_ARRAY)
    for (guint i = 0; i < value->length; i++)
      tidy_strings ((PstValue *) &value->items[i], spec);
  else if (value->kind == PST_OBJECT)
    for (guint i = 0; i < value->length; i++)
      tidy_strings ((PstValue *) &value->members[i].value, spec);
}

gboolean
pst_record_get_text (const PstRecord *record, const PstFormatSpec *spec, PstArena *arena,
                     PstValue *text, GError **error)
{
  gsize length;

  *text = pst_string (record->bytes, record->length);
  if (!spec->charset || record->origin->kind == PST_ORIGIN_FILE)
    return TRUE;

  g_autofree char *converted = g_convert (record->bytes, (gssize) record->length, "UTF-8",
                                          spec->charset, NULL, &length, NULL);

  if (converted)
    *text = pst_string_copy (arena, converted, length);
  else
    g_set_error (error, PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_RECORD,
                 _ ("the message is not valid %s"), spec->charset);
  return converted != NULL;
}

gboolean
pst_record_decode (const PstRecord *record, const PstFormatSpec *spec,
                   const PstSelection *selection, PstArena *arena, PstValue *value, GError **error)
{
  g_return_val_if_fail (record->bytes != NULL, FALSE);

  if (record->problem || record->length > PST_MAX_RECORD_SIZE)
    {
      g_set_error_literal (error, PST_FORMAT_ERROR, PST_FORMAT_ERROR_BAD_RECORD,
                           record->problem ? record->problem : pst_record_too_large ());
      return FALSE;
    }

  PstRecord in_utf8 = *record;

  if (!pst_record_get_text (record, spec, arena, value, error))
    return FALSE;
  in_utf8.bytes = value->text;
  in_utf8.length = value->length;
  if (!formats[spec->kind]->decode (&in_utf8, spec, selection, arena, value, error))
    return FALSE;
  if (spec->trim_whitespace || spec->empty_as_null || spec->null_strings)
    tidy_strings (value, spec);
  return TRUE;
}
