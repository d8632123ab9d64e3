/* SPDX-License-Identifier: MIT */
#include "language/language.h"
#include "support/compiling.h"

#define EXTERN(format, columns)                                                                    \
  " FROM TABLE(EXTERN('{\"type\":\"inline\",\"data\":\"x\"}', '" format "')) EXTEND (" columns ")" \
  " "
#define INPUT                                                                                      \
  EXTERN ("{\"type\":\"json\"}", "t VARCHAR, s VARCHAR, n BIGINT, d DOUBLE, a VARCHAR ARRAY")
#define SELECT(columns, rest) "INSERT INTO x SELECT " columns INPUT rest " PARTITIONED BY ALL"
#define NESTED(columns)                                                                            \
  "INSERT INTO x SELECT " columns EXTERN ("{\"type\":\"json\"}",                                   \
                                          "o TYPE('COMPLEX<json>')") "PARTITIONED BY ALL"
#define EPOCH "\"1970-01-01T00:00:00.000Z\","
#define TIME "TIME_PARSE(t) AS __time"

static const PstTestFault faults[] = {
  { SELECT ("S", ""), "unknown-column", "S", "s" },
  { SELECT ("n + 1", ""), "druid-rejects", "n + 1" },
  { SELECT ("s, n AS s", ""), "duplicate-column", "s" },
  { SELECT ("s AS __time", ""), "time-column", "s" },
  { SELECT ("s, n", "GROUP BY s"), "not-grouped", "n" },
  { SELECT ("s", "WHERE SUM(n) > 1"), "misplaced-aggregate", "SUM(n)" },
  { SELECT ("s", "ORDER BY s"), "druid-rejects", "ORDER" },
  { "INSERT INTO x SELECT s" INPUT "PARTITIONED BY DAY", "time-column", "PARTITIONED BY DAY" },
  { "INSERT INTO x SELECT " TIME INPUT "PARTITIONED BY DAY CLUSTERED BY 1 DESC", "druid-rejects",
    "DESC" },
  { "INSERT INTO x WITH unused AS (SELECT \x0f) SELECT s" INPUT "PARTITIONED BY ALL", "syntax",
    "\x0f" },
  { "INSERT INTO x WITH e AS (SELECT \x0f) SELECT * FROM e PARTITIONED BY ALL", "syntax", "\x0f" },
  { NESTED ("JSON_VALUE(o, '$[\"a\"]') AS v"), "bad-argument", "'$[\"a\"]'" },
  { NESTED ("JSON_VALUE(o, '$.\"a\"') AS v"), "bad-argument", "'$.\"a\"'" },
  { NESTED ("JSON_VALUE(o, '$.a[*]') AS v"), "bad-argument", "'$.a[*]'" },
};

static const struct
{
  const char *text;
  const char *records;
  const char *rows; /* or a part of the reason why a record fails */
} cases[] = {
  { SELECT ("s, n / 2 AS h, d / 2 AS e, n > 1 AS b", ""), "{\"s\":1,\"n\":\"7\",\"d\":7}",
    "[[" EPOCH "\"1\",3,3.5,1]]" },
  { SELECT ("n", ""), "{\"n\":\"seven\"}", "does not fit" },
  { SELECT (TIME, ""), "{\"t\":\"2020-01-02T03:04:05.6789+01:00\"}",
    "[[\"2020-01-02T02:04:05.678Z\"]]" },
  { SELECT (TIME, ""), "{\"t\":\"soon\"}", "\"soon\" does not fit TIMESTAMP" },
  { SELECT (TIME ", COUNT(*) AS c", "GROUP BY 1"), "{\"t\":\"soon\"}",
    "\"soon\" does not fit TIMESTAMP" },
  { SELECT ("s, u.v", "CROSS JOIN UNNEST(a) AS u(v) WHERE v <> 'y'"),
    "{\"s\":\"k\",\"a\":[\"x\",\"y\",\"z\"]} {\"a\":[]} {}",
    "[[" EPOCH "\"k\",\"x\"],[" EPOCH "\"k\",\"z\"]]" },
  { SELECT ("v, w", "CROSS JOIN UNNEST(a) AS u(v) CROSS JOIN UNNEST(ARRAY[1, 2]) AS q(w)"),
    "{\"a\":[\"x\",\"y\"]}",
    "[[" EPOCH "\"x\",1],[" EPOCH "\"x\",2],[" EPOCH "\"y\",1],[" EPOCH "\"y\",2]]" },
  { SELECT ("s, COUNT(*) AS c, COUNT(n) AS k, SUM(n) AS t, MIN(n) AS l, MAX(n) AS g, AVG(d) AS m",
            "GROUP BY 1"),
    "{\"s\":\"a\",\"n\":1,\"d\":1} {} {\"s\":\"a\",\"n\":4,\"d\":2} {\"s\":\"a\"}",
    "[[" EPOCH "\"a\",3,2,5,1,4,1.5],[" EPOCH "null,1,0,null,null,null,null]]" },
  { SELECT ("TIME_FLOOR(TIME_PARSE(t), 'PT1H') AS __time, SUM(n) * 2 AS n",
            "GROUP BY 1 HAVING COUNT(*) > 1"),
    "{\"t\":\"2020-01-01T01:10Z\",\"n\":1} {\"t\":\"2020-01-01T01:50Z\",\"n\":2} "
    "{\"t\":\"2020-01-01T02:00Z\"}",
    "[[\"2020-01-01T01:00:00.000Z\",6]]" },
  { "INSERT INTO x WITH e AS (SELECT n + 1 AS m" INPUT
    "WHERE n > 0) SELECT m * m AS q FROM (SELECT * FROM e WHERE m < 4) PARTITIONED BY ALL",
    "{\"n\":0} {\"n\":2} {\"n\":3}", "[[" EPOCH "9]]" },
  { "INSERT INTO x SELECT *" EXTERN ("{\"type\":\"json\",\"flattenSpec\":{\"fields\":[{\"type\":"
                                     "\"path\",\"name\":\"b\",\"expr\":\"$.a.b[1]\"}]}}",
                                     "b BIGINT, c VARCHAR") "PARTITIONED BY ALL",
    "{\"a\":{\"b\":[1,2]},\"c\":\"x\"}", "[[" EPOCH "2,\"x\"]]" },
  { "INSERT INTO x SELECT *" EXTERN ("{\"type\":\"csv\",\"findColumnsFromHeader\":true}",
                                     "b BIGINT, a VARCHAR") "PARTITIONED BY ALL",
    "a,b\nx,1\n", "[[" EPOCH "1,\"x\"]]" },
  { "INSERT INTO x SELECT * FROM TABLE(EXTERN('{\"type\":\"inline\",\"data\":\"x\"}', "
    "'{\"type\":\"tsv\",\"columns\":[\"a\",\"b\"]}', '[{\"name\":\"b\",\"type\":\"long\"}]')) "
    "PARTITIONED BY ALL",
    "x\t1\n", "[[" EPOCH "1]]" },
  { NESTED (
        "JSON_VALUE(o, '$[''it''s'']') AS v, JSON_VALUE(o, '$.a (b)') AS w, JSON_PATHS(o) AS p"),
    "{\"o\":{\"it's\":\"x\",\"a (b)\":\"y\"}}",
    "[[" EPOCH "\"x\",\"y\",[\"$['it's']\",\"$.a (b)\"]]]" },
  { "SET sqlTimeZone = 'Europe/Oslo';" SELECT (TIME, ""), "{\"t\":\"2020-01-01T01:00\"}",
    "[[\"2020-01-01T00:00:00.000Z\"]]" },
};

static void
test_faults (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (faults); i++)
    pst_test_assert_fault (&faults[i]);
}

static void
test_rows (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    pst_test_check_rows (cases[i].text, cases[i].records, cases[i].rows);
}

static void
test_cuts (void)
{
  pst_test_assert_survives_cuts ("druid/pipeline.sql");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/druid/faults", test_faults);
  g_test_add_func ("/druid/rows", test_rows);
  g_test_add_func ("/druid/cuts", test_cuts);
  return g_test_run ();
}
