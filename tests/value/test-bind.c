/* SPDX-License-Identifier: MIT */
#include <math.h>

#include "format/json/json-parser.h"
#include "value/text.h"
#include "value/type.h"

#define TYPE(name) (&(const PstType){ .kind = PST_TYPE_##name })
#define DECIMAL(p, s) (&(const PstType){ PST_TYPE_DECIMAL, (p), (s) })
#define BINARY(n) (&(const PstType){ PST_TYPE_BINARY, (n) })
#define ARRAY(element)                                                                             \
  (&(const PstType){ PST_TYPE_ARRAY, 0, 0, 1, (const PstType *const[]){ (element) } })
#define PAIR(a, b)                                                                                 \
  (&(const PstType){ PST_TYPE_TUPLE, 0, 0, 2, (const PstType *const[]){ (a), (b) } })

/* Values are JSON. A result that starts with `!` is a part of the reason for a failure. */
typedef struct
{
  const PstType *type;
  const char *value;
  const char *result;
} Case;

static const Case integers[] = {
  { TYPE (TINYINT), "-128", "-128" },
  { TYPE (TINYINT), "128", "!128 does not fit TINYINT: the range is -128 to 127" },
  { TYPE (SMALLINT), "-32769", "!-32768 to 32767" },
  { TYPE (INT), "2147483647", "2147483647" },
  { TYPE (INT), "2147483648", "!range" },
  { TYPE (BIGINT), "-9223372036854775808", "-9223372036854775808" },
  { TYPE (BIGINT), "9223372036854775808", "!range" },
  { TYPE (BIGINT), "1e999999999999999999999", "!range" },
  { TYPE (INT), "1.200e2", "120" },
  { TYPE (INT), "1.5", "!not a whole number" },
  { TYPE (INT), "\" +007 \"", "7" },
  { TYPE (INT), "\"1,000\"", "!no commas" },
  { TYPE (INT), "\"\"", "!not a number" },
  { TYPE (INT), "true", "1" },
  { TYPE (INT), "[1]", "!not a number" },
  { TYPE (INT), "null", "null" },
  { 0 },
};

static const Case fractions[] = {
  { DECIMAL (5, 2), "1.5", "1.50" },
  { DECIMAL (5, 2), "-999.99", "-999.99" },
  { DECIMAL (5, 2), "100", "100.00" },
  { DECIMAL (5, 2), "1000", "!DECIMAL(5,2): it has too many digits before" },
  { DECIMAL (5, 2), "1.005", "!too many digits after" },
  { DECIMAL (5, 2), "1.0100000", "1.01" },
  { DECIMAL (5, 2), "-0.0", "0.00" },
  { DECIMAL (5, 2), "0e99", "0.00" },
  { DECIMAL (5, 2), "12345e-2", "123.45" },
  { DECIMAL (5, 2), "0.00102E+5", "102.00" },
  { DECIMAL (5, 2), "1e-999999999999999999999", "!after the point" },
  { DECIMAL (5, 2), "\"\"", "!not a number" },
  { DECIMAL (3, 3), "\"-.007\"", "-0.007" },
  { DECIMAL (3, 3), "1", "!before the point" },
  { DECIMAL (3, 0), "1e2", "100" },
  { DECIMAL (38, 18), "18446744073709551615.5", "18446744073709551615.500000000000000000" },
  { TYPE (DECIMAL), "\"0.12345678901234567890123\"", "0.12345678901234567890123" },
  { TYPE (DOUBLE), "0.1000000000000000000001", "0.1" },
  { TYPE (DOUBLE), "1e309", "!too large" },
  { TYPE (DOUBLE), "\"-inf\"", "\"-Infinity\"" },
  { TYPE (DOUBLE), "\"NaN\"", "\"NaN\"" },
  { TYPE (FLOAT), "0.123456789", "0.12345679" },
  { TYPE (FLOAT), "1e39", "!too large" },
  /* Just above the middle between two floats; as a double it would be the middle itself. */
  { TYPE (FLOAT), "1.00000005960464477539062500001", "1.0000001" },
  { 0 },
};

static const Case texts[] = {
  { TYPE (BOOLEAN), "\" Yes\"", "true" },
  { TYPE (BOOLEAN), "\"OFF\"", "false" },
  { TYPE (BOOLEAN), "1", "true" },
  { TYPE (BOOLEAN), "2", "!none of true" },
  { TYPE (BOOLEAN), "\"\"", "!none of true" },
  { TYPE (VARCHAR), "1.50", "\"1.50\"" },
  { TYPE (VARCHAR), "{\"a\": [1]}", "\"{\\\"a\\\":[1]}\"" },
  { TYPE (VARBINARY), "\"0XdeAD\"", "\"0xdead\"" },
  { TYPE (VARBINARY), "\"\"", "\"0x\"" },
  { TYPE (VARBINARY), "\"abc\"", "!hex" },
  { TYPE (VARBINARY), "\"zz\"", "!hex" },
  { BINARY (2), "\"00ff\"", "\"0x00ff\"" },
  { BINARY (2), "\"00\"", "!BINARY(2): it has 1 byte" },
  { TYPE (UUID), "\"{00112233445566778899AABBCCDDEEFF}\"",
    "\"00112233-4455-6677-8899-aabbccddeeff\"" },
  { TYPE (UUID), "\"00112233-4455-6677-8899-aabbccddeeff\"",
    "\"00112233-4455-6677-8899-aabbccddeeff\"" },
  { TYPE (UUID), "\"0011223-34455-6677-8899-aabbccddeeff\"", "!hex digits" },
  { TYPE (IPV4), "\"192.0.2.1\"", "\"192.0.2.1\"" },
  { TYPE (IPV4), "\"192.0.2.010\"", "!not an IPv4" },
  { TYPE (IPV4), "\"192.0.2.1\\u0000x\"", "!not an IPv4" },
  { TYPE (IPV4), "\"::1\"", "!not an IPv4" },
  { TYPE (IP), "\"2001:DB8:0:0:0:0:0:1\"", "\"2001:db8::1\"" },
  { TYPE (IP), "\"192.0.2\"", "!IPv6" },
  { TYPE (JSON), "{\"a\": 1}", "{\"a\":1}" },
  { 0 },
};

static const Case times[] = {
  { TYPE (TIMESTAMP), "\"2031-05-09 14:30:00.123456789+02:00\"",
    "\"2031-05-09T12:30:00.123456789Z\"" },
  { TYPE (TIMESTAMP), "1700000000123", "\"2023-11-14T22:13:20.123Z\"" },
  { TYPE (TIMESTAMP), "\"1700000000123\"", "\"2023-11-14T22:13:20.123Z\"" },
  { TYPE (TIMESTAMP), "-0.000001", "\"1969-12-31T23:59:59.999999999Z\"" },
  { TYPE (TIMESTAMP), "0.0000001", "!finer than a nanosecond" },
  { TYPE (TIMESTAMP), "1700000000123456", "!outside the years" },
  { TYPE (TIMESTAMP), "\"1700000000\"", "!neither" },
  { TYPE (TIMESTAMP), "\"01/02/2031\"", "!neither" },
  { TYPE (DATE), "\"2032-02-29\"", "\"2032-02-29\"" },
  { TYPE (DATE), "\"2031-02-29\"", "!not a real date" },
  { TYPE (DATE), "-86400000", "\"1969-12-31\"" },
  { TYPE (DATE), "20310509", "!milliseconds since 1970, which gives 1970-01-01T05:38" },
  { TYPE (DATE), "\"2031-05-09T00:00:01Z\"", "!would be lost" },
  { TYPE (TIME), "\"23:59:59.5\"", "\"23:59:59.500\"" },
  { TYPE (TIME), "61000", "\"00:01:01\"" },
  { TYPE (TIME), "86400000", "!neither" },
  { TYPE (TIME), "\"12:00:00+02:00\"", "!neither" },
  { 0 },
};

static const Case shapes[] = {
  { TYPE (POINT), "\" point ( 4.90  -0.0 ) \"", "\"POINT(4.9 0)\"" },
  { TYPE (POINT), "\"SRID=4326;POINT(190 100)\"", "\"POINT(10 80)\"" },
  { TYPE (POINT), "\"POINT(180 -45)\"", "\"POINT(180 -45)\"" },
  { TYPE (POINT), "\"POINT(12 -90)\"", "\"POINT(0 -90)\"" },
  { TYPE (POINT), "\"point empty\"", "\"POINT EMPTY\"" },
  { TYPE (POINT), "\"POINT(1 2 3)\"", "!more than two" },
  { TYPE (POINT), "\"SRID=3857;POINT(1 2)\"", "!4326" },
  { TYPE (POINT), "\"POINT(1, 2)\"", "!such as POINT" },
  { TYPE (POINT), "\"POINT(1 2) x\"", "!such as POINT" },
  { TYPE (POINT), "\"POINT(1e999 2)\"", "!such as POINT" },
  { TYPE (LINESTRING), "\"LineString(0 0, 1.5 1)\"", "\"LINESTRING(0 0,1.5 1)\"" },
  { TYPE (LINESTRING), "\"LINESTRING(0 0)\"", "\"LINESTRING(0 0)\"" },
  { TYPE (LINESTRING), "\"POINT(0 0)\"", "!such as LINESTRING" },
  { TYPE (POLYGON), "\"POLYGON ((0 0, 9 0, 9 9, 0 0), (5 1, 8 4, 8 1, 5 1))\"",
    "\"POLYGON((0 0,9 0,9 9,0 0),(5 1,8 4,8 1,5 1))\"" },
  { TYPE (POLYGON), "\"POLYGON((0 0,1 0,1 1,0 1))\"", "!does not end" },
  { TYPE (POLYGON), "\"POLYGON((0 0,1 0,0 0))\"", "!four points" },
  { 0 },
};

static const Case lists[] = {
  { ARRAY (TYPE (INT)), "[\"1\", null, 2.0]", "[1,null,2]" },
  { ARRAY (TYPE (INT)), "[1, \"x\"]", "!INT[]: at item 2, \"x\" does not fit INT" },
  { ARRAY (TYPE (INT)), "1", "!not an array" },
  { ARRAY (TYPE (INT)), "\"\"", "[]" },
  { ARRAY (TYPE (INT)), "\"[ ]\"", "[]" },
  { ARRAY (TYPE (INT)), "\"{1, NULL,3}\"", "[1,null,3]" },
  { ARRAY (TYPE (INT)), "\"[1],[2]\"", "!not a list" },
  { ARRAY (TYPE (INT)), "\"[\"", "!not a list" },
  { ARRAY (ARRAY (TYPE (INT))), "\"[[1,2],[],[3]]\"", "[[1,2],[],[3]]" },
  { ARRAY (TYPE (VARCHAR)), "\"['a,]', O'Neil, 'it''s', 'null', '']\"",
    "[\"a,]\",\"O'Neil\",\"it's\",\"null\",\"\"]" },
  { ARRAY (TYPE (VARCHAR)), "\"['\\\\u00e9\\\\ud83d\\\\ude00\\\\n']\"", "[\"é😀\\n\"]" },
  { ARRAY (TYPE (VARCHAR)), "\"['\\\\ud83d']\"", "!not a list" },
  { ARRAY (TYPE (VARCHAR)), "\"['a]\"", "!not a list" },
  { ARRAY (TYPE (VARCHAR)), "\"['a'b]\"", "!not a list" },
  { ARRAY (NULL), "\"[1.50, true, '1']\"", "[1.50,true,\"1\"]" },
  { ARRAY (TYPE (LINESTRING)), "\"[LINESTRING(0 0, 1 1)]\"", "[\"LINESTRING(0 0,1 1)\"]" },
  { PAIR (TYPE (INT), TYPE (VARCHAR)), "[\"1\", 2]", "[1,\"2\"]" },
  { PAIR (TYPE (INT), TYPE (VARCHAR)), "\"(1,a)\"", "[1,\"a\"]" },
  { PAIR (TYPE (INT), TYPE (VARCHAR)), "\"(1,a,b)\"", "!TUPLE<<INT,VARCHAR>>: it has 3 items" },
  { 0 },
};

static PstValue
parse (const char *json, PstArena *arena)
{
  PstJsonError error;
  PstValue value;

  g_assert_true (pst_json_parse (json, strlen (json), NULL, arena, &value, &error));
  return value;
}

static void
assert_binds (const PstType *type, PstValue value, const char *expected, PstArena *arena)
{
  g_autofree char *json = NULL;
  const char *reason = NULL;
  PstValue bound, again;

  if (!pst_type_bind (type, value, arena, &bound, &reason))
    {
      if (expected[0] != '!' || !strstr (reason, expected + 1))
        g_assert_cmpstr (reason, ==, expected);
      return;
    }
  json = pst_value_to_json (bound);
  g_assert_cmpstr (json, ==, expected);
  g_assert_true (pst_type_bind (type, bound, arena, &again, &reason));
  g_assert_true (pst_value_equal (again, bound));
}

static void
test_cases (gconstpointer cases)
{
  g_autoptr (PstArena) arena = pst_arena_new ();

  for (const Case *c = cases; c->type; c++)
    assert_binds (c->type, parse (c->value, arena), c->result, arena);
}

static void
test_kinds_that_json_lacks (void)
{
  g_autoptr (PstArena) arena = pst_arena_new ();

  assert_binds (DECIMAL (3, 2), pst_double (0.1), "0.10", arena);
  assert_binds (DECIMAL (3, 2), pst_double (0.1 + 0.2), "!after the point", arena);
  assert_binds (TYPE (DECIMAL), pst_double (NAN), "!finite", arena);
  assert_binds (TYPE (BIGINT), pst_double (INFINITY), "!finite", arena);
  assert_binds (TYPE (BIGINT), pst_timestamp (1, 0), "!not a number", arena);
  assert_binds (TYPE (TIMESTAMP), pst_double (1.1), "\"1970-01-01T00:00:00.001100Z\"", arena);
  assert_binds (TYPE (TIMESTAMP), pst_double (NAN), "!outside", arena);
  assert_binds (TYPE (TIMESTAMP), pst_date (1), "\"1970-01-02T00:00:00.000Z\"", arena);
  assert_binds (TYPE (TIME), pst_timestamp (1, 0), "!date would be lost", arena);
  assert_binds (TYPE (IP), pst_bytes ("\xc0\x00\x02\x01", 4), "\"192.0.2.1\"", arena);
}

/* A number fits DECIMAL(p,s) just when it is a whole count of 10^-s, below 10^p. */
static void
test_decimals_against_integers (void)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (int i = 0; i < 20000; i++)
    {
      int mantissa = g_rand_int_range (random, -120, 120) * (i % 3 == 0 ? 100 : 1);
      int exponent = g_rand_int_range (random, -6, 3);
      int precision = g_rand_int_range (random, 1, 7);
      int scale = g_rand_int_range (random, 0, precision + 1);
      gint64 millionths = mantissa * llround (pow (10, exponent + 6));
      gint64 unit = llround (pow (10, 6 - scale));
      gboolean fits =
          millionths % unit == 0 && ABS (millionths / unit) < llround (pow (10, precision));
      PstValue number =
          parse (pst_arena_printf (arena, "%.2fe%d", mantissa / 100.0, exponent + 2), arena);
      const char *reason;
      PstValue bound;

      g_assert_cmpint (pst_type_bind (DECIMAL (precision, scale), number, arena, &bound, &reason),
                       ==, fits);
      g_assert_true (!fits || pst_value_equal (bound, number));
    }
}

/* Under the sanitizers this finds reads past the end of a text. */
static void
test_texts_cut_short (void)
{
  const Case *const tables[] = { integers, fractions, texts, times, shapes, lists };
  g_autoptr (PstArena) arena = pst_arena_new ();

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const Case *c = tables[i]; c->type; c++)
      {
        PstValue whole = parse (c->value, arena);

        for (guint length = 1; whole.kind == PST_STRING && length <= whole.length; length++)
          {
            g_autofree char *text = g_memdup2 (whole.text, length);
            const char *reason = NULL;
            PstValue bound;

            if (!pst_type_bind (c->type, pst_string (text, length), arena, &bound, &reason))
              g_assert_nonnull (strstr (reason, " does not fit "));
          }
      }
}

static void
test_widen (void)
{
  static const char *const cases[][2] = {
    { "[null]", "ANY" },
    { "[1, null, 2]", "BIGINT" },
    { "[1, 2.5]", "DECIMAL" },
    { "[18446744073709551615]", "DECIMAL" },
    { "[\"a\", 1]", "JSON" },
    { "[{}]", "JSON" },
    { "[[], [1, null], [2.5], []]", "DECIMAL[]" },
    { "[[]]", "ANY[]" },
    { "[[1], [\"a\"]]", "JSON" },
    { "[[[1]]]", "JSON" },
    { "[[1], 1]", "JSON" },
    { "[true, [true]]", "JSON" },
  };
  g_autoptr (PstArena) arena = pst_arena_new ();

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      PstValue values = parse (cases[i][0], arena);
      const PstType *type = NULL;
      g_autofree char *name = NULL;

      for (guint j = 0; j < values.length; j++)
        type = pst_type_widen (type, values.items[j], arena);
      name = pst_type_to_string (type);
      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/bind/integers", integers, test_cases);
  g_test_add_data_func ("/bind/fractions", fractions, test_cases);
  g_test_add_data_func ("/bind/texts", texts, test_cases);
  g_test_add_data_func ("/bind/times", times, test_cases);
  g_test_add_data_func ("/bind/shapes", shapes, test_cases);
  g_test_add_data_func ("/bind/lists", lists, test_cases);
  g_test_add_func ("/bind/kinds-that-json-lacks", test_kinds_that_json_lacks);
  g_test_add_func ("/bind/decimals-against-integers", test_decimals_against_integers);
  g_test_add_func ("/bind/texts-cut-short", test_texts_cut_short);
  g_test_add_func ("/type/widen", test_widen);
  return g_test_run ();
}
