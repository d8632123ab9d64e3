/* SPDX-License-Identifier: MIT */
/* Keeps docs/functions.md equal to the function table. With PENSTOCK_UPDATE=1 it rewrites it. */

#include "transform/function.h"

static const struct
{
  PstVocabulary vocabulary;
  const char *title;
} dialects[] = {
  { PST_IN_LAT, "pipeline.json" },
  { PST_IN_OCIENT, "Ocient SQL" },
  { PST_IN_DRUID, "Druid SQL" },
  { PST_IN_NATIVE, "Druid’s native expressions" },
};

static void
append_cell (GString *page, const char *text, gboolean as_code)
{
  g_autoptr (GString) cell = g_string_new (text);
  const char *open = strchr (text, '`') ? "`` " : "`", *close = strchr (text, '`') ? " ``" : "`";

  g_string_replace (cell, "|", "\\|", 0);
  g_string_append_printf (page, " %s%s%s |", as_code ? open : "", cell->str, as_code ? close : "");
}

static void
append_function (GString *page, const PstFunction *function)
{
  g_autofree char *signature = function->flags & PST_OPERATOR
                                   ? g_strdup (function->name)
                                   : pst_function_dup_signature (function);
  g_autoptr (GString) help = g_string_new (function->help);

  g_string_replace (help, "[", "\\[", 0);
  g_string_replace (help, "<", "\\<", 0);
  if (function->aliases)
    g_string_append_printf (help, ". Also `%s`", function->aliases);
  if (function->twin && g_ascii_isalpha (*function->twin) && !strchr (function->twin, ' '))
    g_string_append_printf (help, ". Native: `%s`", function->twin);
  if (function->flags & PST_OURS)
    g_string_append (help, " †");
  g_string_append_c (page, '|');
  append_cell (page, signature, TRUE);
  append_cell (page, help->str, FALSE);
  append_cell (page, function->example, TRUE);
  append_cell (page, function->example_result, TRUE);
  g_string_append_c (page, '\n');
}

static void
append_group (GString *page, const PstFunctionGroup *group, PstVocabulary vocabulary,
              const char **last_title)
{
  for (const PstFunction *function = group->functions; function->name; function++)
    {
      if (!(function->vocabularies & vocabulary))
        continue;
      if (g_strcmp0 (*last_title, group->title) != 0)
        g_string_append_printf (page, "\n### %s\n\n| Function | Gives | Example | Result |\n%s\n",
                                group->title, "|---|---|---|---|");
      *last_title = group->title;
      append_function (page, function);
    }
}

static void
test_reference_is_current (void)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "..", "docs", "functions.md", NULL);
  g_autofree char *written = NULL;
  g_autoptr (GString) page = g_string_new (
      "# Functions\n\n"
      "This page is generated from the function table, and the tests run each example, with the\n"
      "clock at 2030-01-02T03:04:05Z. Results are shown as JSON. † marks a function that the\n"
      "vendor is not known to have. “Also” lists other names for the same function. You can\n"
      "[add your own](own-functions.md).\n");

  for (guint i = 0; i < G_N_ELEMENTS (dialects); i++)
    {
      const char *last_title = NULL;

      g_string_append_printf (page, "\n## %s\n", dialects[i].title);
      if (dialects[i].vocabulary == PST_IN_NATIVE)
        g_string_append (page,
                         "\nThey also have each function of Druid SQL that lists a native name.\n");
      for (const PstFunctionGroup *group = pst_function_groups (); group->title; group++)
        append_group (page, group, dialects[i].vocabulary, &last_title);
    }
  if (g_getenv ("PENSTOCK_UPDATE"))
    g_assert_true (g_file_set_contents (path, page->str, -1, NULL));
  g_assert_true (g_file_get_contents (path, &written, NULL, NULL));
  if (!g_str_equal (written, page->str))
    g_test_fail_printf ("docs/functions.md is stale: run this test with PENSTOCK_UPDATE=1");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/reference/is-current", test_reference_is_current);
  return g_test_run ();
}
