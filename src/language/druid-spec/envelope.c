/* SPDX-License-Identifier: MIT */
/* The inputFormat `kafka`. */

#include "transform/ingest/envelope.h"
#include "language/druid-spec/native.h"

static const PstKey header_keys[] = { { "type", PST_KEY_TEXT, PST_KEY_REQUIRED, "string" },
                                      { "encoding", PST_KEY_TEXT },
                                      { NULL } };

static const char *
get_name (const PstSetting *format, const char *key, const char *unsaid)
{
  const char *name = pst_settings_get_text (format, key);

  return name ? name : unsaid;
}

static const char *
read_charset (PstNative *self, const PstSetting *encoding)
{
  g_autofree char *tried =
      encoding ? g_convert ("", 0, "UTF-8", encoding->value.text, NULL, NULL, NULL) : NULL;

  if (encoding && !tried)
    pst_build_error (self->builder, encoding->span, "unknown-value",
                     _ ("there is no character set “%s”"), encoding->value.text);
  return tried ? encoding->value.text : NULL;
}

/* A key in any other format is left to Druid. */
static void
read_key_format (PstNative *self, PstSetting *format, PstEnvelope *envelope)
{
  const PstSetting *pattern = pst_settings_find (format, "pattern");
  PstDruidInput input = { self->builder, pst_arena_new0 (self->builder->arena, PstStream, 1) };
  const char *type = pst_settings_get_text (format, "type");

  if (g_strcmp0 (type, "regex") == 0 && pattern && pattern->snippet)
    envelope->key_regex = pst_native_compile_regex (
        self, pattern->span,
        pst_arena_printf (self->builder->arena, "\\A(?:%s)\\z", pattern->value.text), 1);
  if (!type || !g_strv_contains ((const char *[]){ "json", "csv", "tsv", "lines", NULL }, type)
      || pst_settings_find (format, "flattenSpec")
      || pst_settings_get_boolean (format, "tryParseNumbers", FALSE))
    return;
  pst_druid_read_format (&input, format);
  input.stream->format.delimited.names = NULL;
  input.stream->format.splits_messages = TRUE;
  envelope->key_format = &input.stream->format;
}

void
pst_native_read_envelope (PstNative *self, PstSetting *format)
{
  PstEnvelope *envelope = pst_arena_new0 (self->builder->arena, PstEnvelope, 1);
  const PstSetting *headers;

  pst_settings_check (self->builder, format, &pst_native_envelope_keys);
  headers = pst_native_check_section (self, format, "headerFormat",
                                      &(PstKeySet){ "headerFormat", header_keys });
  *envelope = (PstEnvelope){
    get_name (format, "timestampColumnName", "kafka.timestamp"),
    get_name (format, "topicColumnName", "kafka.topic"),
    pst_settings_find (format, "keyFormat") ? get_name (format, "keyColumnName", "kafka.key")
                                            : NULL,
    headers ? get_name (format, "headerColumnPrefix", "kafka.header.") : NULL,
    read_charset (self, pst_settings_find (headers, "encoding")),
  };
  if (envelope->key_name)
    read_key_format (self, pst_settings_find (format, "keyFormat"), envelope);
  self->input.envelope = envelope;
  self->input.envelope_settings = pst_setting_to_value (format, self->builder->arena);
}
