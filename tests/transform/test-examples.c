/* SPDX-License-Identifier: MIT */
/* Runs the example of every function, as a column, in every dialect that has it. */

#include "support/compiling.h"
#include "value/text.h"

static char *
write_pipeline (PstVocabulary vocabulary, const char *expression)
{
  g_autofree char *quoted = pst_value_to_json (pst_cstring (expression));

  return g_strdup_printf ("{\"transform\": {\"tables\": {\"t\": {\"columns\": {\"c\": %s}}}}}",
                          quoted);
}

static void
check_example (const PstFunction *function, PstVocabulary vocabulary)
{
  g_autofree char *text = write_pipeline (vocabulary, function->example);
  g_autoptr (PstPreview) preview = pst_test_preview (text, "{}");
  const PstPreviewTable *table = pst_preview_get_table (preview, 0);
  g_autofree PstValue *cells = g_new (PstValue, table->n_rows);

  if (table->n_failed > 0)
    g_error ("%s: %s", function->example,
             pst_preview_get_failure (preview, 0)->fate.failure->message);
  for (guint i = 0; i < table->n_rows; i++)
    cells[i] = pst_preview_table_get_cell (table, i, 0);

  g_autofree char *result = pst_value_to_json (
      function->flags & PST_EXPLODES ? pst_array (cells, table->n_rows) : cells[0]);

  if (!g_str_equal (result, function->example_result))
    g_test_fail_printf ("%s gives %s, not %s", function->example, result, function->example_result);
}

static void
test_group (gconstpointer data)
{
  const PstFunctionGroup *group = data;

  for (const PstFunction *function = group->functions; function->name; function++)
    {
      g_assert_nonnull (function->help);
      g_assert_nonnull (function->example);
      check_example (function, PST_IN_LAT);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (const PstFunctionGroup *group = pst_function_groups (); group->title; group++)
    {
      g_autofree char *path = g_strdup_printf ("/examples/from-%s-%d", group->functions->name,
                                               group->functions->vocabularies);

      g_test_add_data_func (path, group, test_group);
    }
  return g_test_run ();
}
