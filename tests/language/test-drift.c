/* SPDX-License-Identifier: MIT */
#include "support/compiling.h"

#define LAT(a, b)                                                                                  \
  "{\"transform\": {\"tables\": {\"t\": {\"columns\": {\"a\": \"EXPLODE(" a ")\", \"b\": "         \
  "\"EXPLODE(" b ")\"}}}}}"
#define SQL(a, b)                                                                                  \
  "CREATE PIPELINE p SOURCE FILESYSTEM FILTER 'f' EXTRACT FORMAT json INTO t SELECT "              \
  "EXPLODE_OUTER(" a ") AS a, EXPLODE_OUTER(" b ") AS b"

#define DRIFTS "explode-drift"
/* In records, ' stands for ". */
#define GAP "{'xs': [{'a': 1}, {'a': 2, 'b': 3, 'ok': true}]}"
#define TAIL "{'xs': [{'a': 1, 'b': 3, 'ok': true}, {'a': 2}]}"
#define FULL "{'xs': [{'a': 1, 'b': 4}, {'a': 2, 'b': 3, 'ok': true}]}"
#define MENDED "[[1,null],[2,3]]"

static const struct
{
  const char *text;
  const char *record;
  const char *rows;
  const char *mended_rows; /* after the quick fix */
} cases[] = {
  { LAT ("xs[].a", "xs[].b"), GAP, DRIFTS, MENDED },
  { LAT ("xs[].a", "xs[*].b"), GAP, DRIFTS, MENDED },
  { LAT ("xs[].a", "xs[?a].b"), GAP, DRIFTS, MENDED },
  { LAT ("xs.a", "xs.b"), GAP, DRIFTS, MENDED },
  { LAT ("map(&a, xs)", "(xs[].b)"), GAP, DRIFTS, MENDED },
  { LAT ("xs[].a", "xs | [].b"), GAP, DRIFTS, MENDED },
  { LAT ("xs[].a", "xs[].b | @"), GAP, DRIFTS, MENDED },
  { LAT ("xs[].a", "xs[].b | [*]"), GAP, DRIFTS, MENDED },
  { LAT ("xs[].a", "xs[].b[]"), GAP, DRIFTS, MENDED },
  { LAT ("xs[].a", "map(&b, xs)[]"), GAP, MENDED },
  { LAT ("xs[].a", "xs[].b || `[]`"), GAP, DRIFTS, MENDED },
  { LAT ("xs[].a", "not_null(none, to_array(xs[].b))"), GAP, DRIFTS, MENDED },
  { LAT ("xs[].a", "map(&@, xs[].b)"), GAP, DRIFTS, MENDED },
  { LAT ("xs[].a", "{k: xs[].b}.k"), GAP, DRIFTS },
  { LAT ("xs[].a", "xs[?ok].b"), FULL, DRIFTS, MENDED },
  { LAT ("xs[].a", "xs[?ok] | [].b"), FULL, DRIFTS, MENDED },
  { LAT ("xs[].a", "map(&b, xs[?ok])"), FULL, DRIFTS, MENDED },
  { LAT ("o.xs[*].a", "o.xs[*].b"), "{'o': " GAP "}", DRIFTS, MENDED },
  { LAT ("os[].xs[].a", "os[].xs[].b"), "{'os': [" GAP ", " TAIL "]}", DRIFTS,
    "[[1,null],[2,3],[1,3],[2,null]]" },
  { LAT ("os[].xs[].a", "os[].xs[].b"), "{'os': [" TAIL ", " TAIL "]}", DRIFTS,
    "[[1,3],[2,null],[1,3],[2,null]]" },
  { LAT ("reverse(xs[].a)", "reverse(xs[].b)"), TAIL, DRIFTS, "[[2,null],[1,3]]" },
  { LAT ("keys(o)", "o.*.b"), "{'o': {'p': {}, 'q': {'b': 3}}}", DRIFTS,
    "[[\"p\",null],[\"q\",3]]" },
  { LAT ("keys(o)", "o.*"), "{'o': {'p': null, 'q': 3}}", "[[\"p\",null],[\"q\",3]]" },
  { LAT ("[p, q][].a", "[p, q][].b"), "{'p': {'a': 1}, 'q': {'a': 2, 'b': 3}}", DRIFTS, MENDED },
  { LAT ("tokenize(s)", "tokenize(s)[].to_number(@)"), "{'s': 'x 3'}", DRIFTS,
    "[[\"x\",null],[\"3\",3]]" },
  /* The arrays are of one length, and neither has a gap where the other has. */
  { LAT ("xs[].a", "xs[].b"), "{'xs': [{'a': 1}, {'b': 3}]}", DRIFTS, "[[1,null],[null,3]]" },
  { LAT ("[xs[].a, ys[].a][]", "[xs[].b, ys[].b][]"), "{'xs': [{'a': 1}], 'ys': [{'b': 3}]}",
    DRIFTS },
  { LAT ("xs[].a", "sort(xs[].b)"), FULL, DRIFTS },
  { LAT ("xs[].a", "xs[1:].b"), FULL, DRIFTS },
  { LAT ("xs[].a", "reverse(xs)[].b"), FULL, DRIFTS },
  { LAT ("os[].id", "os[].xs[].a"), "{'os': [{'id': 7, 'xs': [{'a': 1}, {'a': 2}]}, {'id': 8}]}",
    DRIFTS },

  { LAT ("xs[].a", "xs[].b"), TAIL, "[[1,3],[2,null]]" },
  { LAT ("xs[].a", "xs[?ok].b"), TAIL, "[[1,3],[2,null]]" },
  { LAT ("xs[].a", "xs[].none"), GAP, "[[1,null],[2,null]]" },
  { LAT ("xs[].a", "map(&none, xs[?ok])"), GAP, "[[1,null],[2,null]]" },
  { LAT ("xs[].b", "xs[].ok"), GAP, "[[3,true]]" },
  { LAT ("xs[?ok].a", "xs[?ok].b"), FULL, "[[2,3]]" },
  { LAT ("xs[?b].a", "xs[].b"), GAP, "[[2,3]]" },
  { LAT ("xs[].a", "sort(xs[].a)"), FULL, "[[1,1],[2,2]]" },
  { LAT ("sort_by(xs, &b)[].a", "sort(xs[].b)"), FULL, "[[2,3],[1,4]]" },
  { LAT ("reverse(xs[].a)", "reverse(xs[].b)"), GAP, "[[2,3],[1,null]]" },
  { LAT ("xs[].a", "ys[].b"), "{'xs': [{'a': 1}, {'a': 2}], 'ys': [{}, {'b': 3}]}",
    "[[1,3],[2,null]]" },
  { LAT ("os[].id", "os[].xs[].a"), "{'os': [{'id': 7, 'xs': [{'a': 1}, {'a': 2}]}]}",
    "[[7,1],[null,2]]" },
  { LAT ("xs[].not_null(p, `[0]`)[]", "xs[].not_null(q, `[0]`)[]"), "{'xs': [{}, {'q': [3]}]}",
    "[[0,0],[0,3]]" },

  { SQL ("$xs[].a", "$xs[!].b"), GAP, DRIFTS, MENDED },
  { SQL ("$xs.a", "$xs.b"), GAP, DRIFTS, MENDED },
  { SQL ("$xs[].a", "ARRAY_COMPACT($xs[].b)"), GAP, DRIFTS, MENDED },
  { SQL ("INT[]($xs[].a)", "INT[](ARRAY_COMPACT(INT[]($xs[].b)))"), GAP, DRIFTS, MENDED },
  { SQL ("$xs[].a", "ARRAY_CAP(COALESCE($xs[!].b, ARRAY[0]), 5)"), GAP, DRIFTS, MENDED },
  { SQL ("$xs[].a", "FILTER($xs[].b, (x INT) -> x < 4)"), FULL, DRIFTS, MENDED },
  { SQL ("$xs[].a", "TRANSFORM(FILTER($xs[], x -> x.ok), x -> x.b)"), FULL, DRIFTS, MENDED },
  { SQL ("$os[_].xs[].a", "$os[_].xs[!].b"), "{'os': [" TAIL ", " TAIL "]}", DRIFTS },
  { SQL ("$xs[].a", "ARRAY_SORT($xs[].b)"), FULL, DRIFTS },
  { SQL ("$xs[].a", "ARRAY_DISTINCT($xs[].b)"), "{'xs': [{'b': 1}, {'b': 1}, {'b': 2}]}", DRIFTS },
  { SQL ("$xs[].a", "ARRAY_CAT(ARRAY[0], $xs[].b)"), FULL, DRIFTS },
  { SQL ("$xs[].a", "ZIP_WITH($xs[!].b, ARRAY[1], (x, y) -> x + y)"), GAP, DRIFTS },

  { SQL ("$xs[].a", "$xs[].b"), GAP, MENDED },
  { SQL ("$xs[!].a", "$xs[!].b"), TAIL, "[[1,3],[2,null]]" },
  { SQL ("$xs[].a", "ARRAY_CAT($xs[].b, ARRAY[0])"), FULL, "[[1,4],[2,3],[null,0]]" },
  { SQL ("TRANSFORM(FILTER($xs[], x -> x.ok), x -> x.a)", "$xs[!].b"), GAP, "[[2,3]]" },
};

static void
test_cases (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *record = g_strdelimit (g_strdup (cases[i].record), "'", '"');

      pst_test_check_rows (cases[i].text, record, cases[i].rows);
      if (!cases[i].mended_rows)
        continue;

      g_autofree char *mended = pst_test_apply_hint (cases[i].text, record, DRIFTS);

      pst_test_check_rows (mended, record, cases[i].mended_rows);
    }
}

static void
test_fix_takes_a_record_without_the_array (void)
{
  g_autofree char *mended = pst_test_apply_hint (
      LAT ("xs[].a", "xs[].b"), "{\"xs\": [{\"a\": 1}, {\"a\": 2, \"b\": 3}]}", DRIFTS);

  pst_test_check_rows (mended, "{}", "[[null,null]]");
}

/* Both values of an item are its position, so a row is right if they are equal. */
static void
check_random_record (const char *text, GRand *random)
{
  g_autoptr (GString) record = g_string_new ("{\"xs\": [{}");
  g_autoptr (GArray) as = g_array_new (FALSE, FALSE, sizeof (int));
  g_autoptr (GArray) bs = g_array_new (FALSE, FALSE, sizeof (int));
  int length = g_rand_int_range (random, 1, 200);

  for (int i = 0; i < length; i++)
    {
      gboolean has_a = g_rand_int_range (random, 0, 4) > 0;
      gboolean has_b = has_a != (g_rand_int_range (random, 0, length) == 0);

      g_string_append_printf (record, ", {\"%s\": %d, \"%s\": %d}", has_a ? "a" : "p", i,
                              has_b ? "b" : "q", i);
      g_array_append_vals (as, &i, has_a);
      g_array_append_vals (bs, &i, has_b);
    }

  g_autofree char *rows = pst_test_dup_rows (text, g_string_append (record, "]}")->str);
  gboolean drifts = FALSE;

  for (guint i = 0; i < MIN (as->len, bs->len); i++)
    drifts |= g_array_index (as, int, i) != g_array_index (bs, int, i);
  g_assert_cmpint (strstr (rows, DRIFTS) != NULL, ==, drifts);
  g_assert_cmpint (rows[0] == '[', ==, !drifts);
}

static void
test_long_arrays (void)
{
  static const char *const texts[] = {
    LAT ("xs[].a", "xs[].b"),
    LAT ("xs[?a != `null`].a", "map(&b, xs) | [*]"),
    SQL ("$xs[!].a", "ARRAY_COMPACT($xs[].b)"),
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < 300; i++)
    check_random_record (texts[i % G_N_ELEMENTS (texts)], random);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/drift/cases", test_cases);
  g_test_add_func ("/drift/fix-without-the-array", test_fix_takes_a_record_without_the_array);
  g_test_add_func ("/drift/long-arrays", test_long_arrays);
  return g_test_run ();
}
