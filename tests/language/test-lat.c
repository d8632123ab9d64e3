/* SPDX-License-Identifier: MIT */
#include "language/language.h"
#include "support/compiling.h"

#define COLUMN(expression) "{'transform': {'tables': {'t': {'columns': {'c': '" expression "'}}}}}"

/* In these texts ' stands for a double quote, and ^ for a single one. */
static char *
requote (const char *text)
{
  return g_strdelimit (g_strdelimit (g_strdup (text), "'", '"'), "^", '\'');
}

static const PstTestFault faults[] = {
  { "{'transform': {} 'version': 2}", "syntax", "", "," },
  { "{'transform' {}}", "syntax", "", ":" },
  { "{transform: {}}", "syntax", "transform", "'transform'" },
  { "{^transform^: {}}", "syntax", "^transform^", "'transform'" },
  { "{“transform”: {}}", "syntax", "“transform”", "'transform'" },
  { "{'workers': True}", "syntax", "True", "true" },
  { "{\u00a0'transform': {}}", "syntax", "\u00a0", " " },
  { "{'transform': {]}", "syntax", "]", "}" },
  { "{'transform': {}", "syntax", "{" },
  { "{'transform': {}} /* more", "syntax", "/*" },
  { "{'version': 2, 'version': 2}", "duplicate-key", "'version'" },
  { "{'version': 3, 'transform': {}}", "unknown-value", "3" },
  { "{'transfrom': {}}", "unknown-key", "'transfrom'", "transform" },
  { "{'source': {'type': 'kafak'}}", "unknown-value", "'kafak'", "kafka" },
  { "{'transform': {'filter': 'a'}}", "unknown-key", "'filter'" },
  { "{'transform': {'schema': 's'}}", "missing-key", "'schema'" },
  { "{'transform': {'tables': {'a.b.c.d': {}}}}", "bad-name", "'a.b.c.d'" },
  { "{'transform': {'tables': {'t': {'columns': {'a': 'a', 'A': 'a'}}}}}", "duplicate-column",
    "'A'" },
  { "{'transform': {'tables': {'t': {'filter': 'EXPLODE(a)'}}}}", "misplaced-explode",
    "EXPLODE(a)" },
  { "{'sink': {}, 'transform': {}}", "sink", "'sink'" },
  { COLUMN ("tokenize(a, ^\\s^)"), "syntax", "\\", "\\\\" },
  { COLUMN ("\\'\\u00e9\\ud83d\\ude00\\' == 3"), "bare-literal", "3", "`3`" },
  { COLUMN ("user-agent"), "syntax", "user-agent", "\\'user-agent\\'" },
  { COLUMN ("a = b"), "syntax", "=", "==" },
  { COLUMN ("a AND b"), "syntax", "AND", "&&" },
  { COLUMN ("a == `web`"), "syntax", "`web`", "^web^" },
  { COLUMN ("a."), "syntax", "." },
  { COLUMN ("explode(a)"), "unknown-function", "explode", "EXPLODE" },
  { COLUMN ("length(a, b)"), "argument-count", "length(a, b)" },
  { COLUMN ("sort_by(a, b)"), "argument-type", "b" },
  { COLUMN ("matches(a, ^(^)"), "bad-argument", "^(^" },
  { COLUMN ("to_timestamp(a, ^HH^)"), "bad-argument", "^HH^" },
  { COLUMN ("a[].EXPLODE(b)"), "misplaced-explode", "EXPLODE(b)" },
  { COLUMN ("EXPLODE(EXPLODE(b))"), "misplaced-explode", "EXPLODE(EXPLODE(b))" },
};

static void
test_faults (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (faults); i++)
    {
      g_autofree char *text = requote (faults[i].text);
      g_autofree char *underlined = requote (faults[i].underlined);
      g_autofree char *fix = faults[i].fix ? requote (faults[i].fix) : NULL;

      pst_test_assert_fault (&(PstTestFault){ text, faults[i].code, underlined, fix });
    }
}

static PstPlan *
compile (const char *quoted)
{
  g_autofree char *text = requote (quoted);

  return pst_test_compile (text);
}

static void
test_names (void)
{
  g_autoptr (PstPlan) plan =
      compile ("\xef\xbb\xbf// a comment\r\n{'transform': {'database': 'DB', 'schema': '\\'My\\'', "
               "'topics': {"
               "'x.Y': {'tables': {'T': {'columns': {'Qty': 'a', '\\'Qty\\'': 'a',}}, "
               "'S.\\'a.B\\'': {'columns': {'a': 'a'}}}},"
               "/* another */ 'z': {'tables': {'db.\\'My\\'.t': {'columns': {'b': 'b'}}}}}},}");
  const PstTable *table = pst_plan_find_table (plan, "db.My.t");
  guint index;

  g_assert_cmpuint (plan->tables->len, ==, 2);
  g_assert_nonnull (pst_plan_find_stream (plan, "x.Y"));
  g_assert_cmpstr (pst_table_get_short_name (plan->tables->pdata[1]), ==, "a.B");
  g_assert_cmpuint (table->columns->len, ==, 3);
  g_assert_true (pst_table_find_column (table, "qty", &index) && index == 0);
  g_assert_true (pst_table_find_column (table, "Qty", &index) && index == 1);
}

static void
test_rows (void)
{
  static const char *const cases[][3] = {
    { COLUMN ("upper_case(EXPLODE(a))"), "{'a': ['x', null, 'y']}", "[['X'],[null],['Y']]" },
    { COLUMN ("EXPLODE(a).b"), "{'a': [{'b': 1}, {}]}", "[[1],[null]]" },
    { COLUMN ("EXPLODE(a)"), "{'a': []}", "[[null]]" },
    { COLUMN ("EXPLODE(a)"), "{'a': 'x'}", "[['x']]" },
    { COLUMN ("a.b.c"), "{'a': [{'b': [{'c': 1}]}, {'b': {'c': 2}}]}", "[[[1,2]]]" },
    { COLUMN ("!a.b"), "{'a': {'b': false}}", "[[true]]" },
    { COLUMN ("a.length(@)"), "{'a': [[1], [2]]}", "[[2]]" },
    { COLUMN ("^\\\\\\\\s^"), "{}", "[['\\\\s']]" },
    { COLUMN ("a"), "{'a': 123456789012345678901234567890.10}",
      "[[123456789012345678901234567890.10]]" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = requote (cases[i][0]);
      g_autofree char *record = requote (cases[i][1]);
      g_autofree char *expected = requote (cases[i][2]);
      g_autofree char *rows = pst_test_dup_rows (text, record);

      g_assert_cmpstr (rows, ==, expected);
    }
}

static void
test_depth (void)
{
  static const char *const openers[] = { "(", "[", "!", "a.", "a[*].", "abs(", "a||" };

  for (guint i = 0; i < G_N_ELEMENTS (openers); i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (PstDiagnostics) diagnostics = pst_diagnostics_new ();
      const PstExpr *expr;

      for (guint n = 0; n < 100000; n++)
        g_string_append (text, openers[i]);
      g_assert_null (pst_compile_expression (PST_DIALECT_LAT, text->str, &(PstCompileOptions){ 0 },
                                             &expr, diagnostics));
      g_assert_cmpstr (((PstDiagnostic *) diagnostics->pdata[0])->code, ==, "too-deep");
    }
}

static void
test_cut_short (void)
{
  pst_test_assert_survives_cuts ("orders/pipeline.json");
  pst_test_assert_survives_cuts ("s3/pipeline.json");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lat/faults", test_faults);
  g_test_add_func ("/lat/names", test_names);
  g_test_add_func ("/lat/rows", test_rows);
  g_test_add_func ("/lat/depth", test_depth);
  g_test_add_func ("/lat/cut-short", test_cut_short);
  return g_test_run ();
}
