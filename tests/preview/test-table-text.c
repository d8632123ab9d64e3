/* SPDX-License-Identifier: MIT */

#include "preview/column-profile.h"
#include "preview/table-text.h"
#include "runner/proposal.h"
#include "support/shop.h"

#define ONE_COLUMN "{\"transform\": {\"tables\": {\"t\": {\"columns\": {\"v\": \"v\"}}}}}"

static void
test_exports (void)
{
  g_autoptr (PstPreview) preview = pst_shop_preview (PST_DIALECT_LAT);
  const PstPreviewTable *table = pst_preview_get_table (preview, 0);
  g_autoptr (GArray) order = pst_table_sort_rows (table, 0, TRUE);
  g_autoptr (GString) csv = pst_table_write_csv (table, order);
  g_autoptr (GString) json = pst_table_write_json (table, NULL);

  g_string_replace (csv, "\r", "", 0);
  g_assert_cmpstr (csv->str, ==, "n,who,tag\n4,'=DI,e\n1,ANN,a\n1,ANN,b\n");
  g_assert_true (
      g_pattern_match_simple ("[*{\"n\":1,\"who\":\"ANN\",\"tag\":\"a\"},*\"=DI\"*]*", json->str));
}

static void
test_sorting_is_exact_and_puts_nulls_last (void)
{
  static const guint rising[] = { 4, 3, 2, 0, 1 }, falling[] = { 0, 2, 3, 4, 1 };
  g_autoptr (PstPreview) preview = pst_test_preview (
      ONE_COLUMN,
      "{\"v\": 18446744073709551617}{}{\"v\": 18446744073709551616}{\"v\": 10}{\"v\": 9.5}");
  g_autoptr (GArray) up = pst_table_sort_rows (pst_preview_get_table (preview, 0), 0, FALSE);
  g_autoptr (GArray) down = pst_table_sort_rows (pst_preview_get_table (preview, 0), 0, TRUE);

  g_assert_cmpmem (up->data, up->len * sizeof (guint), rising, sizeof rising);
  g_assert_cmpmem (down->data, down->len * sizeof (guint), falling, sizeof falling);
}

static void
test_ddl_loads_the_rows_that_it_describes (void)
{
  const char *text =
      "{\"transform\": {\"tables\": {\"select\": {\"columns\": {\"\\\"A b\\\"\": \"a\", "
      "\"d\": \"d\", \"xs\": \"xs\", \"z\": \"z\", \"o\": \"o\"}}}}}";
  g_autoptr (PstPreview) preview = pst_test_preview (
      text,
      "{\"a\": 1, \"d\": 123456.789, \"xs\": [1], \"o\": {\"k\": 1}}{\"d\": 18446744073709551617}");
  g_autofree char *ddl = pst_propose_ddl (pst_preview_get_plan (preview), &pst_ocient_system,
                                          pst_preview_get_sample (preview));
  g_autoptr (PstDiagnostics) diagnostics = pst_diagnostics_new ();
  g_autoptr (PstPlan) plan =
      pst_compile (text, strlen (text), &(PstCompileOptions){ .schema = ddl }, diagnostics);

  g_test_message ("%s", ddl);
  g_assert_nonnull (plan);

  g_autoptr (PstPreview) typed =
      pst_preview_new (plan, pst_preview_get_sample (preview), NULL, NULL, NULL);

  g_assert_true (pst_preview_get_table (typed, 0)->columns[0].declared);
  g_assert_cmpuint (pst_preview_get_table (typed, 0)->n_rows, ==, 2);
}

static void
assert_profile (const char *records, const char *expected)
{
  g_autoptr (PstPreview) preview = pst_test_preview (ONE_COLUMN, records);
  PstColumnProfile profile = pst_profile_column (pst_preview_get_table (preview, 0), 0);
  g_autofree char *text = pst_column_profile_describe (&profile);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_profiles (void)
{
  g_autoptr (GString) numbers = g_string_new (NULL);

  for (guint i = 1; i <= 24; i++)
    g_string_append_printf (numbers, "{\"v\": %u}", i);
  assert_profile (numbers->str, "1 to 24");
  assert_profile ("{\"v\": \"b\"}{\"v\": \"a\"}{\"v\": \"a\"}{\"v\": \"a\"}{}",
                  "75%: \"a\", 25%: \"b\"");
  assert_profile ("{\"v\": 1}{\"v\": 1}", "only 1");
  assert_profile ("{}", "");
  g_assert_cmpuint (pst_percent (1, 1000), ==, 1);
  g_assert_cmpuint (pst_percent (999, 1000), ==, 99);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/table-text/exports", test_exports);
  g_test_add_func ("/table-text/sorting", test_sorting_is_exact_and_puts_nulls_last);
  g_test_add_func ("/table-text/ddl", test_ddl_loads_the_rows_that_it_describes);
  g_test_add_func ("/table-text/profiles", test_profiles);
  return g_test_run ();
}
