/* SPDX-License-Identifier: MIT */
#include "transform/ingest/envelope.h"

#include "format/format.h"
#include "transform/druid/values.h"
#include "transform/functions/sql.h"
#include "value/text.h"

gboolean
pst_envelope_may_have (const PstEnvelope *self, const char *name)
{
  return g_str_equal (name, self->timestamp_name) || g_str_equal (name, self->topic_name)
         || g_strcmp0 (name, self->key_name) == 0
         || (self->header_prefix && g_str_has_prefix (name, self->header_prefix));
}

static PstValue
read_text (PstCall *call, PstValue bytes, const char *charset)
{
  gsize length = bytes.length;
  const char *text = !charset ? bytes.text
                              : pst_arena_adopt (call->arena,
                                                 g_convert (bytes.text, bytes.length, "UTF-8",
                                                            charset, NULL, &length, NULL),
                                                 g_free);

  return text && pst_text_is_utf8 (text, length)
             ? pst_string (text, length)
             : pst_call_fail (call, bytes, _ ("a key or header of the message is not valid %s"),
                              charset ? charset : "UTF-8");
}

/* The last of that name counts. */
static PstValue
find_header (PstCall *call, const PstEnvelope *self, const PstRecord *record, const char *name)
{
  for (guint i = record->headers.length; i-- > 0;)
    {
      const PstValue *pair = record->headers.items[i].items;

      if (pst_text_equal (pair[0], pst_cstring (name)))
        return pair[1].kind == PST_NULL ? pair[1] : read_text (call, pair[1], self->header_charset);
    }
  return pst_null ();
}

static PstValue
read_key (PstCall *call, const PstEnvelope *self, const PstRecord *record)
{
  PstValue key = record->key;
  const char *line_end = memchr (key.text, '\n', key.length);
  g_autoptr (GError) error = NULL;

  if (line_end && (self->key_regex || self->key_format->kind == PST_FORMAT_DELIMITED))
    key.length = (guint32) (line_end - key.text);
  if (self->key_regex)
    {
      PstRegexScan scan = { self->key_regex, read_text (call, key, NULL) };

      return !pst_call_has_failed (call) && pst_regex_next (&scan, call)
                 ? pst_regex_get_group (&scan, 1)
                 : pst_call_fail (call, key, _ ("the message’s key does not match the pattern"));
    }
  if (!pst_record_decode (&(PstRecord){ key.text, key.length, record->origin }, self->key_format,
                          NULL, call->arena, &key, &error))
    return pst_call_fail (call, record->key, _ ("the message’s key cannot be read: %s"),
                          error->message);
  key = key.kind == PST_ARRAY && (key.flags & PST_VALUE_SEVERAL) ? key.items[0] : key;
  if (key.kind == PST_OBJECT)
    return key.length > 0 ? key.members[0].value : pst_null ();
  return self->key_format->kind == PST_FORMAT_DELIMITED ? pst_value_get_item (key, 0) : pst_null ();
}

static PstValue
run_envelope (PstCall *call)
{
  const PstEnvelope *self = call->compiled;
  const PstRecord *record = pst_call_get_record (call);
  PstValue named = call->expr->value.items[0], value = call->args[0];
  const char *name = pst_arena_strndup (call->arena, named.text, named.length);

  if (value.kind != PST_NULL || !record || record->origin->kind != PST_ORIGIN_PARTITION)
    return value;
  if (self->header_prefix && g_str_has_prefix (name, self->header_prefix))
    value = find_header (call, self, record, name + strlen (self->header_prefix));
  if (value.kind != PST_NULL)
    return value;
  if (g_str_equal (name, self->timestamp_name))
    return pst_druid_to_number (record->timestamp, call->arena);
  if (g_str_equal (name, self->topic_name))
    return pst_cstring (record->origin->name);
  return g_strcmp0 (name, self->key_name) == 0 && record->key.length > 0
             ? read_key (call, self, record)
             : value;
}

const PstFunction pst_envelope_function = {
  .name = "inputFormat", .parameters = { ANY ("field") }, .flags = PST_SETTING, .run = run_envelope
};
