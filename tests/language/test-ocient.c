/* SPDX-License-Identifier: MIT */
#include "language/language.h"
#include "support/compiling.h"

#define FROM(format) "CREATE PIPELINE p SOURCE FILESYSTEM FILTER 'f' EXTRACT FORMAT " format " "
#define JSON(columns) FROM ("json") "INTO t SELECT " columns
#define CSV(options, columns) FROM ("csv " options) "INTO t SELECT " columns
#define KAFKA(columns)                                                                             \
  "CREATE PIPELINE p SOURCE KAFKA BOOTSTRAP_SERVERS 'h:1' TOPIC 't' EXTRACT FORMAT json INTO t "   \
  "SELECT " columns

static const PstTestFault faults[] = {
  { JSON ("$a AS a $b AS b"), "syntax", "", "," },
  { JSON ("'open AS a"), "syntax", "'open AS a" },
  { JSON ("$a AS a, $b AS A"), "duplicate-column", "A" },
  { JSON ("UPER($a) AS a"), "unknown-function", "UPER", "UPPER" },
  { JSON ("UPPER($a, 1) AS a"), "argument-count", "UPPER($a, 1)" },
  { JSON ("$1 AS a"), "wrong-selector", "$1" },
  { CSV ("", "$0 AS a"), "bad-argument", "$0" },
  { JSON ("$a AS a WHERE EXPLODE_OUTER($b[]) = 'x'"), "misplaced-explode", "EXPLODE_OUTER($b[])" },
  { JSON ("METADATA('topic') AS a"), "bad-metadata", "METADATA('topic')" },
  { KAFKA ("METADATA('filename') AS a"), "bad-metadata", "METADATA('filename')" },
  { JSON ("METADATA('header', 1, 1) AS a"), "bad-metadata", "METADATA('header', 1, 1)" },
  { CSV ("NUM_HEADER_LINE 1", "$1 AS a"), "unknown-key", "NUM_HEADER_LINE", "NUM_HEADER_LINES" },
  { JSON ("$a AS View"), "needs-quotes", "View", "\"view\"" },
  { JSON ("$b.type AS a"), "needs-quotes", "type", "\"type\"" },
  { JSON ("$_id AS a"), "needs-quotes", "_id", "\"_id\"" },
  { "CREATE TABLE t (a INT, balance INT);" JSON ("$a AS a"), "needs-quotes", "balance",
    "\"balance\"" },
  { "CREATE TABLE t (a DECIMAL);" JSON ("$a AS a"), "vendor-differs", "DECIMAL" },
  { JSON ("DECIMAL($a, 40, 2) AS a"), "vendor-differs", "DECIMAL($a, 40, 2)" },
  { JSON ("$a::DECIMAL(32,0) AS a"), "vendor-differs", "$a::DECIMAL(32,0)" },
  { JSON ("ARRAY_SORT($a[]) AS a"), "vendor-differs", "$a[]", "DOUBLE[]($a[])" },
  { JSON ("ARRAY_LENGTH($a) AS a"), "vendor-differs", "$a", "$a[]" },
  { JSON ("EXPLODE_OUTER($a.b) AS a"), "vendor-differs", "$a.b", "$a.b[]" },
  { JSON ("CASE WHEN TRUE THEN $a ELSE ARRAY[] END AS a"), "vendor-differs", "$a", "$a[]" },
  { JSON ("SUBNET($a, 8) AS a"), "vendor-differs", "$a", "IPV4($a)" },
  { "CREATE CONTINUOUS PIPELINE p SOURCE S3 BUCKET 'b' FILTER 'f' SORT_BY 'created' "
    "EXTRACT FORMAT json INTO t SELECT $a AS a",
    "vendor-differs", "SORT_BY" },
  { JSON ("$a AS a") "; START PIPELINE p ERROR FILE_ERROR FAIL", "vendor-only", "FILE_ERROR FAIL" },
  { JSON ("$a AS a") "; ALTER PIPELINE p RENAME TO q", "vendor-only", "ALTER" },
  { JSON ("ST_POINT($a) <-> ST_POINT($b) AS a"), "vendor-only", "ST_POINT($a) <-> ST_POINT($b)" },
  { JSON ("ST_CENTROID($a, TRUE) AS a"), "vendor-only", "ST_CENTROID($a, TRUE)" },
  { JSON ("DAYS(1) AS a"), "argument-type", "DAYS(1)" },
  { JSON ("CHAR(DAYS(1)) AS a"), "argument-type", "DAYS(1)" },
  { JSON ("$a[].b[INT($i)] AS a"), "wrong-selector", "INT($i)" },
  { JSON ("TO_NUMBER($a, 'RN') AS a"), "bad-argument", "'RN'" },
  { JSON ("CONVERT_LOCAL_TIMESTAMP_TO_UTC($a, 'GMT+2') AS a"), "bad-argument", "'GMT+2'" },
  { "CREATE TABLE t (a INT, b DATE DEFAULT 'x');" JSON ("$a AS a"), "missing-column", "t" },
  { "CREATE TABLE t (a INT);" JSON ("$a AS b"), "unknown-column", "b" },
  { "CREATE TABLE t (a INT, b INT NOT NULL);" JSON ("$a AS a"), "missing-column", "t" },
  { "CREATE TABLE t (a INT\x0fNOT NULL);" JSON ("$a AS a"), "syntax", "\x0f" },
  { JSON ("$a AS a") "; CREATE INDEX i ON 't", "syntax", "'t" },
  { JSON ("$a AS a") "; CREATE INDEX i ON t (a CREATE TABLE t (a INT)", "syntax", "(" },
  { JSON ("$a AS a") "; CREATE INDEX i ON t [a)", "syntax", "[" },
};

static const struct
{
  const char *text;
  const char *records;
  const char *rows; /* or a part of the reason why a record fails */
} cases[] = {
  { JSON ("$a AS a, $b.c AS c, $\"O-k\" AS o, $z.y AS z"),
    "{\"a\":1.50,\"b\":{\"c\":true},\"O-k\":\"é\"}", "[[1.50,true,\"é\",null]]" },
  { JSON ("$a AS a"), "{\"a\":{\"b\":[1,null]}}", "[[{\"b\":[1,null]}]]" },
  { JSON ("$a[] AS a, $a[2] AS b, $a[!] AS c, $a[9] AS d"), "{\"a\":[1,2,null]}",
    "[[[1,2,null],2,[1,2],null]]" },
  { JSON ("$a[].b AS b, $a[].c[] AS c, $a[_].c[] AS d"),
    "{\"a\":[{\"b\":1,\"c\":[1]},{\"c\":[2,3]}]}", "[[[1,null],[[1],[2,3]],[1,2,3]]]" },
  { JSON ("$a[0] AS a, $a[INT($i)] AS b, $a[INT($i) + 1] AS c, $a[-INT($i)] AS d"),
    "{\"a\":[5,6],\"i\":2}", "[[null,6,null,null]]" },
  { "/* a /* SELECT */ b */ connect to jdbc:ocient://h:4050/db; SET SCHEMA s;"
    "CREATE TABLE u AS (SELECT 1); EXPLAIN PIPELINE p; ALTER TABLE v RENAME TO w;"
    "CREATE TABLE t (m MATRIX[1][2], at TIMESTAMP TIME KEY BUCKET(1, DAY) NOT NULL DEFAULT '0');"
    "ALTER TABLE s.t ADD COLUMN a INT;" JSON ("$m[] AS m, $a AS a") " START FOREGROUND",
    "{\"m\":[[1,2]],\"a\":\"3\"}", "[[[[1.0,2.0]],3,\"1970-01-01T00:00:00.000Z\"]]" },
  { "CREATE TRANSACTIONAL PIPELINE p START FOREGROUND SOURCE FILESYSTEM FILTER 'f' "
    "EXTRACT FORMAT json INTO t SELECT $a AS a",
    "{\"a\":1}", "[[1]]" },
  { "CREATE TABLE t (m MATRIX[1][2]);" JSON ("$m AS m"), "{\"m\":\"[[1]]\"}", "it has 1 item" },
  { JSON ("TO_DATE($a, 'CC YYY') AS a, TO_DATE($b, 'CC YY') AS b, TO_DATE($c, 'CC IY IW') AS c"),
    "{\"a\":\"19 031\",\"b\":\"19 31\",\"c\":\"19 30 02\"}",
    "[[\"2031-01-01\",\"1831-01-01\",\"1830-01-11\"]]" },
  { JSON ("DATE($a) AS a, TIMESTAMP($a) AS b"), "{\"a\":\"2031:05:09 10:00:00\"}",
    "[[\"2031-05-09\",\"2031-05-09T10:00:00.000Z\"]]" },
  { JSON ("TO_TIMESTAMP($a) - SECONDS(1) / 4 AS a, 2 * DAYS($a) + TO_TIMESTAMP($a, 6) AS b"),
    "{\"a\":\"1\"}", "[[\"1970-01-01T00:00:00.750Z\",\"1970-01-03T00:00:00.000001Z\"]]" },
  { JSON ("LEFT_SHIFT($a, 63) AS a"), "{\"a\":1}", "64 bits" },
  { JSON ("TO_NUMBER($a, '9G999') AS a"), "{\"a\":\"1,5\"}", "not a number of the pattern" },
  { JSON ("TO_NUMBER($a, '99D9') AS a"), "{\"a\":\"1.25\"}", "not a number of the pattern" },
  { JSON ("ST_LINEFROMEWKT($a) AS a"), "{\"a\":\"LINESTRING(0 0,1 1)\"}", "SRID" },
  { JSON ("ST_POLYGON(POINT[]($a[]), ARRAY[ST_LINESTRING($b)]) AS a"),
    "{\"a\":[\"POINT(0 0)\",\"POINT(9 0)\",\"POINT(0 9)\",\"POINT(0 0)\"],\"b\":\"LINESTRING(1 1,1 "
    "2,2 1,1 1)\"}",
    "[[\"POLYGON((0 0,9 0,0 9,0 0),(1 1,1 2,2 1,1 1))\"]]" },
  { JSON ("ST_POLYGON($a) AS a"), "{\"a\":\"LINESTRING(0 0,1 1)\"}", "does not end" },
  { JSON ("$a.{x,y} AS a"), "{\"a\":{\"y\":2,\"x\":1}}", "[[[1,2]]]" },
  { JSON ("INT(EXPLODE_OUTER($a[])) + 1 AS a, EXPLODE_OUTER($b[]) AS b"),
    "{\"a\":[1,2],\"b\":[\"x\"]} {\"a\":[]}", "[[2,\"x\"],[3,null],[null,null]]" },
  { JSON ("TRANSFORM($a[], (x INT) -> x * INT($k)) AS a"), "{\"a\":[1,2],\"k\":10}",
    "[[[10,20]]]" },
  { JSON ("$a AS a WHERE INT($a) > 9"), "{\"a\":10} {\"a\":9} {}", "[[10]]" },
  { JSON ("INT($a) AS a"), "{\"a\":2147483648}", "2147483647" },
  { JSON ("INT($a) AS a"), "{\"a\":3.7}", "whole" },
  { JSON ("ST_FORCECCW($a) AS a"), "{\"a\":\"POLYGON((0 0,0 9,9 0,0 0),(1 1,2 1,1 2,1 1))\"}",
    "[[\"POLYGON((0 0,9 0,0 9,0 0),(1 1,1 2,2 1,1 1))\"]]" },
  { JSON ("TO_TIMESTAMP($a, 'DD Mon YY HH12:MI PM') AS a, TO_DATE($b, 'dd.MM.yyyy', 'java') AS b"),
    "{\"a\":\"03 Feb 70 01:05 PM\",\"b\":\"29.02.2024\"}",
    "[[\"1970-02-03T13:05:00.000Z\",\"2024-02-29\"]]" },
  { JSON ("TO_DATE($a, 'YYYY-MM-DD') AS a"), "{\"a\":\"2023-02-29\"}", "29" },
  { CSV ("NUM_HEADER_LINES 1",
         "METADATA('header', 1, 2) AS h, METADATA('LINE_NUMBER') AS n, METADATA('record') AS r, "
         "METADATA('hive_partition', 'day') AS d, METADATA('filename') AS f, "
         "METADATA('file_modified_timestamp') AS m"),
    "a,b\r\n1,\"2\"\r\n",
    "[[\"b\",2,\"1,\\\"2\\\"\",\"7\",\"/in/day=7/records\",\"1970-01-02T00:00:00.000Z\"]]" },
  { CSV ("HEADERS ['id', 'tags']", "$id AS i, $tags[] AS t"), "1,\"[a,b]\"",
    "[[\"1\",[\"a\",\"b\"]]]" },
  { "CREATE TABLE t (a DECIMAL(4,1), b BOOLEAN, c INT[], d UUID);" JSON (
        "$a AS a, $b AS b, $c[] AS c, $d AS d"),
    "{\"a\":1.5,\"b\":\"yes\",\"c\":[1]}", "[[1.5,true,[1],null]]" },
  { "CREATE TABLE t (a TINYINT);" JSON ("$a AS a"), "{\"a\":128}", "127" },
  { "CREATE TABLE t (a INT NOT NULL DEFAULT 7);" JSON ("$a AS a"), "{}", "NULL" },
  { "CREATE TABLE t (a INT NOT NULL DEFAULT 7);" JSON ("COALESCE($a, DEFAULT) AS a"), "{}",
    "[[7]]" },
  { "CREATE TABLE t (a INT NOT NULL DEFAULT 7);" FROM (
        "json COLUMN_DEFAULT_IF_NULL true") "INTO t SELECT $a AS a",
    "{}", "[[7]]" },
  { "CREATE PIPELINE FUNCTION twice(x INT) LANGUAGE SQL RETURNS INT AS $$ x * 2 $$;" JSON (
        "twice(twice($a)) AS a"),
    "{\"a\":3}", "[[12]]" },
  { "CREATE PIPELINE FUNCTION f(x INT) LANGUAGE GROOVY RETURNS INT AS $$ x.it's $$;" JSON (
        "f($a) AS a, $a AS b"),
    "{\"a\":3}", "[[null,3]]" },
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
  pst_test_assert_survives_cuts ("ocient/pipeline.sql");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/ocient/faults", test_faults);
  g_test_add_func ("/ocient/rows", test_rows);
  g_test_add_func ("/ocient/cuts", test_cuts);
  return g_test_run ();
}
