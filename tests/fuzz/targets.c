/* SPDX-License-Identifier: MIT */
#include "fuzz/targets.h"

#include "connect/permits.h"
#include "format/json/json-parser.h"
#include "value/bounds.h"
#include "value/datetime.h"
#include "value/text.h"

#define SEPARATOR "\n%%\n"

static const struct
{
  const char *name;
  PstFuzzTarget target;
} targets[] = {
  { "json", pst_fuzz_json },
  { "jmespath", pst_fuzz_jmespath },
  { "sql", pst_fuzz_sql },
  { "time-patterns", pst_fuzz_time_patterns },
  { "delimited", pst_fuzz_delimited },
  { "avro", pst_fuzz_avro },
  { "parquet", pst_fuzz_parquet },
  { "protobuf", pst_fuzz_protobuf },
  { "asn1", pst_fuzz_asn1 },
  { "xml", pst_fuzz_xml },
  { "samples", pst_fuzz_samples },
  { "api", pst_fuzz_api },
};

PstFuzzTarget
pst_fuzz_prepare (const char *name)
{
  static const char *const none[] = { NULL };
  static const PstPermits nothing = { none, none, none, "/" };

  pst_permits_enforce (&nothing);
  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    if (g_strcmp0 (name, targets[i].name) == 0)
      return targets[i].target;
  g_error ("There is no target “%s”", name ? name : "");
}

void
pst_fuzz_run (PstFuzzTarget target, const char *bytes, gsize length)
{
  g_autoptr (PstArena) arena = pst_arena_new ();

  target (pst_fuzz_isolate (pst_bytes (bytes, length), arena), arena);
}

PstValue
pst_fuzz_isolate (PstValue bytes, PstArena *arena)
{
  if (bytes.length == 0)
    return pst_bytes ("", 0);
  return pst_bytes (pst_arena_adopt (arena, g_memdup2 (bytes.text, bytes.length), g_free),
                    bytes.length);
}

guint8
pst_fuzz_take_options (PstValue *input)
{
  if (input->length == 0)
    return 0;
  input->length--;
  return (guint8) *input->text++;
}

PstValue
pst_fuzz_take_part (PstValue *input, PstArena *arena)
{
  const char *start = input->text;
  const char *end = start + input->length;
  const char *separator = memmem (start, input->length, SEPARATOR, strlen (SEPARATOR));
  const char *rest = separator ? separator + strlen (SEPARATOR) : end;

  *input = pst_bytes (rest, (gsize) (end - rest));
  return pst_fuzz_isolate (pst_bytes (start, (gsize) ((separator ? separator : end) - start)),
                           arena);
}

static void
check_string (PstValue string)
{
  g_assert_cmpint (string.kind, ==, PST_STRING);
  g_assert_true (pst_text_is_utf8 (string.text, string.length));
  for (guint i = 0; string.flags & PST_VALUE_PLAIN && i < string.length; i++)
    g_assert_true ((guint8) string.text[i] >= ' ' && !strchr ("\"\\", string.text[i]));
}

static void
check_parts (PstValue value)
{
  if (value.kind == PST_STRING)
    check_string (value);
  if (value.kind == PST_TIMESTAMP)
    g_assert_cmpint (value.nanos, <, PST_NANOS_PER_SECOND);
  if (value.kind == PST_TIME)
    g_assert_cmpuint (value.nanos_of_day, <, PST_SECONDS_PER_DAY * PST_NANOS_PER_SECOND);
  for (guint i = 0; value.kind == PST_ARRAY && i < value.length; i++)
    check_parts (value.items[i]);
  for (guint i = 0; value.kind == PST_OBJECT && i < value.length; i++)
    {
      check_string (value.members[i].key);
      check_parts (value.members[i].value);
    }
}

void
pst_fuzz_check_value (PstValue value)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autofree char *written = pst_value_to_json (value);
  g_autofree char *again = NULL;
  PstJsonError error;
  PstValue read;

  check_parts (value);
  if (pst_value_nests_deeper (value, PST_MAX_NESTING))
    return;
  if (!pst_json_parse (written, strlen (written), NULL, arena, &read, &error))
    g_error ("%s: %s", error.message, written);
  again = pst_value_to_json (read);
  g_assert_cmpstr (again, ==, written);
}

void
pst_fuzz_check_same (PstValue a, PstValue b)
{
  g_autofree char *first = pst_value_to_json (a);
  g_autofree char *second = pst_value_to_json (b);

  g_assert_cmpstr (first, ==, second);
  g_assert_cmpint (a.kind, ==, b.kind);
}

void
pst_fuzz_check_message (const char *message)
{
  g_assert_cmpstr (message, >, "");
  if (!g_utf8_validate (message, -1, NULL))
    g_error ("A message is not UTF-8: %s", message);
}

static void
check_span (PstSpan span, const char *text)
{
  g_assert_cmpuint (span.start, <=, span.end);
  g_assert_cmpuint (span.end, <=, strlen (text));
  g_assert_true (g_utf8_validate (text + span.start, span.end - span.start, NULL));
}

void
pst_fuzz_check_diagnostics (const PstDiagnostics *diagnostics, const char *text)
{
  for (guint i = 0; i < diagnostics->len; i++)
    {
      const PstDiagnostic *diagnostic = diagnostics->pdata[i];

      pst_fuzz_check_message (diagnostic->message);
      check_span (diagnostic->span, text);
      if (diagnostic->fix)
        {
          check_span (diagnostic->fix_span, text);
          g_assert_true (g_utf8_validate (diagnostic->fix, -1, NULL));
        }
    }
}

void
pst_fuzz_check_outcome (gconstpointer result, const PstDiagnostics *diagnostics, const char *text)
{
  g_assert_cmpint (result == NULL, ==, pst_diagnostics_have_errors (diagnostics));
  pst_fuzz_check_diagnostics (diagnostics, text);
}
