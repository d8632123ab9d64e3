/* SPDX-License-Identifier: MIT */
#include "support/compiling.h"

#define TWO(options)                                                                               \
  "CREATE PIPELINE p SOURCE FILESYSTEM FILTER 'f' EXTRACT FORMAT csv " options                     \
  " INTO t SELECT $1 AS a, $2 AS b"
#define AB_CD "[[\"a\",\"b\"],[\"c\",\"d\"]]"

static const struct
{
  const char *text;
  const char *records;
  const char *rows; /* or a part of the reason why a record fails */
} cases[] = {
  { TWO (""), "a,b\nc,d", AB_CD },
  { TWO (""), "\xef\xbb\xbf\"a\",b\r\n\r\nc,\"d\"\r\n\r\n", AB_CD },
  { TWO (""), "a,b\rc,d\r", AB_CD },
  { TWO (""), "\"a,\"\"b\",\"c\r\nd\"\n", "[[\"a,\\\"b\",\"c\\r\\nd\"]]" },
  { TWO (""), "5\" disk,\n", "[[\"5\\\" disk\",null]]" },
  { TWO ("NUM_HEADER_LINES 2"), "x,y\n\"x\ny\",z\na,b\nc,d\n", AB_CD },
  { TWO ("FIELD_DELIMITER '||' RECORD_DELIMITER ';'"), "a||b;c||d", AB_CD },
  { TWO ("FIELD_DELIMITER e'\\t'"), "a\tb\nc\td", AB_CD },
  { TWO ("TRIM_WHITESPACE true"), " a , \"b\" \nc,\td", AB_CD },
  { TWO ("COMMENT_CHAR '#'"), "# x,\"y\na,b\nc,d", AB_CD },
  { TWO ("NULL_STRINGS ['NA'] EMPTY_FIELD_AS_NULL false"), "NA,\n", "[[null,\"\"]]" },
  { TWO ("ESCAPE_CHAR '\\'"), "\"a\\\"\",b", "[[\"a\\\"\",\"b\"]]" },
  { TWO ("CHARSET_NAME 'windows-1252'"), "\x80,\xe9", "[[\"€\",\"é\"]]" },
  { TWO (""), "\xe9,b", "UTF-8" },
  { TWO (""), "a,\"b\nc,d\n", "quote" },
  { "{\"extract\": {\"g\": {\"record_type\": \"delimited\", \"headers\": [\"x\", \"y\"], "
    "\"num_header_lines\": 1}}, \"transform\": {\"file_groups\": {\"g\": {\"tables\": {\"t\": "
    "{\"columns\": {\"a\": \"x\", \"b\": \"y\"}}}}}}}",
    "x,y\na,b\nc,d", AB_CD },
};

static void
test_rows (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    pst_test_check_rows (cases[i].text, cases[i].records, cases[i].rows);
}

static void
test_unclosed_quote_spares_later_lines (void)
{
  g_autoptr (PstPreview) preview = pst_test_preview (TWO (""), "a,\"b\nc,d\ne,f\n");

  g_assert_cmpuint (pst_preview_get_table (preview, 0)->n_failed, ==, 1);
  g_assert_cmpuint (pst_preview_get_table (preview, 0)->n_rows, ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/delimited/rows", test_rows);
  g_test_add_func ("/delimited/unclosed-quote", test_unclosed_quote_spares_later_lines);
  return g_test_run ();
}
