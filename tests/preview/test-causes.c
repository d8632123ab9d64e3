/* SPDX-License-Identifier: MIT */
/* Failures and hints name their cause. */

#include "assist/hints.h"
#include "support/compiling.h"

/* In pipeline.json, specs and records, ~ stands for a double quote. */
#define LAT(column) "{~transform~: {~tables~: {~t~: {~columns~: {~v~: ~" column "~}}}}}"
#define OCIENT(type, column)                                                                       \
  "CREATE TABLE t (v " type "); CREATE PIPELINE p SOURCE FILESYSTEM FILTER 'f' EXTRACT FORMAT "    \
  "json INTO t SELECT " column " AS v"
#define DRUID(type, columns, rest)                                                                 \
  "INSERT INTO t SELECT " columns " FROM TABLE(EXTERN('{~type~: ~local~, ~files~: [~f~]}', "       \
  "'{~type~: ~json~}')) EXTEND (v " type ") " rest " PARTITIONED BY ALL"
#define SPEC(format, granularity)                                                                  \
  "{~type~: ~index_parallel~, ~spec~: {~ioConfig~: {~type~: ~index_parallel~, ~inputSource~: "     \
  "{~type~: ~local~, ~files~: [~f~]}, ~inputFormat~: {~type~: ~json~}}, ~dataSchema~: "            \
  "{~dataSource~: ~t~, ~timestampSpec~: {~column~: ~v~, ~format~: ~" format "~}, "                 \
  "~dimensionsSpec~: {~dimensions~: [~v~]}, ~granularitySpec~: {" granularity "}}}}"
#define PLAIN "~rollup~: false"
#define DAILY "~rollup~: true, ~queryGranularity~: ~day~"
#define DRUID_JSON "TYPE('COMPLEX<json>')"

static char *
requote (const char *text)
{
  return g_strdelimit (g_strdup (text), "~", '"');
}

static char *
make_record (const char *value)
{
  return g_strdelimit (g_strdup_printf ("{~v~: %s}", value), "~", '"');
}

static void
test_failures (void)
{
  static const char *const cases[][3] = {
    { SPEC ("auto", PLAIN), "~14/03/2024~", "~14/03/2024~ is no time of the format “auto”" },
    { SPEC ("iso", DAILY), "~14/03/2024~", "~14/03/2024~ is no time of the format “iso”" },
    { SPEC ("posix", PLAIN), "~noon~", "~noon~" },
    { SPEC ("dd.MM.yyyy", PLAIN), "~14/03/2024~", "~14/03/2024~ cannot be read as a time" },
    { SPEC ("auto", PLAIN), "~2024-01-05 10:00:00 PST~", "ignores the zone" },
    { SPEC ("auto", PLAIN), "null", "has no “v”" },
    { SPEC ("auto", PLAIN), "1714557600000000", "1714557600000000 is a time outside the years" },
    { DRUID ("VARCHAR", "FLOOR(TIME_PARSE(v) TO DAY) AS __time", ""), "~soon~", "~soon~" },
    { DRUID ("VARCHAR", "CAST(v AS TIMESTAMP) AS __time", ""), "~soon~", "~soon~" },
    { OCIENT ("INT NOT NULL", "NULL_IF($v, 'n/a')"), "~n/a~", "NULL_IF gives NULL for ~n/a~" },
    { OCIENT ("INT NOT NULL", "ABS($w)"), "1", "has no value" },
    { OCIENT ("TIMESTAMP", "$v"), "~2024-01-05 10:00:00 CET~", "“CET” follows the time" },
    { OCIENT ("DATE", "$v"), "20240105", "milliseconds since 1970, which gives 1970-01-01T05:37" },
    { OCIENT ("DECIMAL(9,4)", "$v"), "~BAg=~", "Base64" },
    { OCIENT ("DOUBLE", "$v"), "~AYag~", "Base64" },
    { OCIENT ("DECIMAL(9,4)", "$v"), "{~scale~: 2, ~value~: ~BAg=~}", "Base64" },
    { LAT ("multiply(v, `2`)"), "~BAg=~", "Base64" },
    { LAT ("v"), "-Infinity", "NaN or Infinity" },
    { LAT ("w"), "[+Inf]", "NaN or Infinity" },
    { LAT ("v"), "-nan", "NaN or Infinity" },
    { LAT ("v"), "information", "expected a value" },
    { LAT ("truncate_time(v, `3`)"), "~soon~", "~soon~ does not fit TIMESTAMP" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = requote (cases[i][0]), *record = make_record (cases[i][1]);
      g_autofree char *reason = requote (cases[i][2]);

      pst_test_check_rows (text, record, reason);
    }
}

static void
test_words_are_not_base64 (void)
{
  static const char *const words[] = { "~none~", "~None~", "~NULL~", "~12kg~", "~n/a~" };

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    {
      g_autofree char *record = make_record (words[i]);
      g_autofree char *reason = pst_test_dup_rows (OCIENT ("INT", "$v"), record);

      g_assert_true (g_str_has_suffix (reason, "it is not a number"));
    }
}

/* Those about the sample, as “code: message” lines. */
static char *
list_hints (const char *text, const char *records)
{
  g_autoptr (PstPreview) preview = pst_test_preview (text, records);
  g_autoptr (PstDiagnostics) hints = pst_preview_diagnose (preview, NULL);
  GString *lines = g_string_new (NULL);

  for (guint i = 0; i < hints->len; i++)
    {
      const PstDiagnostic *hint = hints->pdata[i];

      g_string_append_printf (lines, "%s: %s\n", hint->code, hint->message);
    }
  return g_string_free (lines, FALSE);
}

static void
test_hints (void)
{
  /* The last is a pattern for the only hint, or empty. */
  static const char *const cases[][3] = {
    { SPEC ("auto", PLAIN), "1714557600", "time-in-1970: *1970-01-20T20:15:57.600Z*" },
    { SPEC ("auto", DAILY), "~20240105~", "time-in-1970: *" },
    { SPEC ("posix", PLAIN), "1714557600", "" },
    { SPEC ("auto", PLAIN), "~1970-01-20~", "" },
    { SPEC ("auto", PLAIN), "0", "" },
    { SPEC ("auto", PLAIN), "1714557600000} {~v~: 1714557600} {~v~: 0", "time-in-1970: *" },
    { DRUID ("BIGINT", "MILLIS_TO_TIMESTAMP(v) AS __time", ""), "1714557600", "time-in-1970: *" },
    { DRUID (DRUID_JSON, "MILLIS_TO_TIMESTAMP(JSON_VALUE(v, '$.t' RETURNING BIGINT)) AS __time",
             ""),
      "{~t~: 1714557600}", "time-in-1970: *" },
    { OCIENT ("TIMESTAMP", "$v"), "1714557600", "time-in-1970: *" },
    { LAT ("micros_to_timestamp(EXPLODE(v))"), "[1714557600000]", "time-in-1970: *" },
    /* Birthdays */
    { LAT ("millis_to_timestamp(v)"), "15000000000} {~v~: 515000000000", "" },

    { LAT ("v.level"), "~{\\~level\\~: 1}\\n~", "json-in-text: *parse_json*" },
    { LAT ("v.level"), "~{\\~level\\~: 1}~} {~v~: {~level~: 2}", "json-in-text: *" },
    { LAT ("v.level"), "~{see below}~", "missing-field: *" },
    { DRUID (DRUID_JSON, "JSON_VALUE(v, '$.log.level') AS level", ""),
      "{~log~: ~{\\~level\\~: 1}~}", "json-in-text: *PARSE_JSON*" },

    { DRUID ("VARCHAR", "CAST(v AS DOUBLE) AS rate", ""), "~BAg=~", "always-null: *Base64*" },
    { LAT ("to_number(v)"), "~BAg=~", "always-null: *Base64*" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = requote (cases[i][0]), *record = make_record (cases[i][1]);
      g_autoptr (GString) records = g_string_new (record);

      g_string_replace (records, "} {", "}\n{", 0);

      g_autofree char *hints = list_hints (text, records->str);

      if (!g_pattern_match_simple (cases[i][2], hints)
          || strchr (hints, '\n') != strrchr (hints, '\n'))
        {
          g_test_message ("%s on %s draws %s", text, record, hints);
          g_test_fail ();
        }
    }
}

static void
test_json_in_text_is_read (void)
{
  static const char *const cases[][2] = {
    { LAT ("v.a"), "~{\\~a\\~: 7}~" },
    { LAT ("v.a.b"), "{~a~: ~{\\~b\\~: 7}~}" },
    { LAT ("v.a[0]"), "~{\\~a\\~: [7]}~" },
    { LAT ("v | a"), "~{\\~a\\~: 7}~" },
    { LAT ("v[0]"), "~[7]~" },
    { LAT ("EXPLODE(v)"), "~[7]~" },
    { LAT ("EXPLODE(v[].a)"), "~[{\\~a\\~: 7}]~" },
    { LAT ("EXPLODE(v[].a.b)"), "[{~a~: ~{\\~b\\~: 7}~}]" },
    { OCIENT ("INT", "$v.a"), "~{\\~a\\~: 7}~" },
    { OCIENT ("INT", "EXPLODE_OUTER($v[].a)"), "~[{\\~a\\~: 7}]~" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = requote (cases[i][0]), *record = make_record (cases[i][1]);
      g_autofree char *fixed = pst_test_apply_hint (text, record, "json-in-text");

      pst_test_check_rows (fixed, record, "[[7]]");
    }
}

static void
test_truncation (void)
{
  static const char *const cases[][3] = {
    { LAT ("truncate_time(v, `6`)"), "~1969-12-31 23:59:59.999999999~",
      "1969-12-31T23:59:59.999999Z" },
    { LAT ("truncate_time(to_time(v), `0`)"), "~23:59:59.9~", "23:59:59" },
    { OCIENT ("TIMESTAMP", "TRUNCATE_TIME($v, 1)"), "1714557600987", "2024-05-01T10:00:00.900Z" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = requote (cases[i][0]), *record = make_record (cases[i][1]);
      g_autofree char *rows = g_strdup_printf ("[[\"%s\"]]", cases[i][2]);

      pst_test_check_rows (text, record, rows);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/causes/failures", test_failures);
  g_test_add_func ("/causes/words-are-not-base64", test_words_are_not_base64);
  g_test_add_func ("/causes/hints", test_hints);
  g_test_add_func ("/causes/json-in-text", test_json_in_text_is_read);
  g_test_add_func ("/causes/truncation", test_truncation);
  return g_test_run ();
}
