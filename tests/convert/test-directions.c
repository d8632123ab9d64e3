/* SPDX-License-Identifier: MIT */
/* Random pipelines in every direction: the same rows, or a refusal. PENSTOCK_CASES runs more. */

#include <stdio.h>

#include "convert/convert.h"
#include "preview/compare/comparison.h"
#include "support/compiling.h"
#include "support/grammar.h"

#define SEED 20310509
#define N_CASES 300

typedef struct
{
  PstDialect from;
  PstDialect to;
  guint max_percent_refused;
} Direction;

static PstSample *
make_sample (const char *records)
{
  g_auto (GStrv) lines = g_strsplit (records, "\n", -1);
  g_autoptr (PstOrigin) origin = pst_origin_new_file ("records", 0);
  PstSample *sample = pst_sample_new ();

  for (guint i = 0; *lines[i]; i++)
    pst_sample_add (sample, NULL, &(PstRecord){ lines[i], strlen (lines[i]), origin, i, i + 1 });
  return sample;
}

static PstPreview *
preview (const char *text, PstSample *sample)
{
  g_autoptr (PstPlan) plan = pst_test_compile (text);

  return pst_preview_new (plan, sample, &(PstPreviewOptions){ .now = pst_test_now () }, NULL, NULL);
}

static gboolean
compiles (const char *text)
{
  g_autoptr (PstDiagnostics) diagnostics = pst_diagnostics_new ();
  g_autoptr (PstPlan) plan =
      pst_compile (text, strlen (text), &(PstCompileOptions){ 0 }, diagnostics);

  return plan != NULL;
}

/* NULL for a refusal, which must have a place. `*assumes` is whether anything was left unshown. */
static char *
convert (const char *text, PstDialect to, const PstSample *sample, gboolean *assumes)
{
  g_autoptr (PstDiagnostics) diagnostics = pst_diagnostics_new ();
  char *converted = pst_convert (
      text, &(PstConvertOptions){ to, &(PstCompileOptions){ 0 }, sample, pst_test_now () },
      diagnostics);

  g_assert_cmpint (converted == NULL, ==, pst_diagnostics_have_errors (diagnostics));
  *assumes = FALSE;
  for (guint i = 0; i < diagnostics->len; i++)
    {
      const PstDiagnostic *diagnostic = diagnostics->pdata[i];

      g_assert_cmpuint (diagnostic->span.end, >, 0);
      g_assert_cmpuint (diagnostic->span.end, <=, strlen (text));
      *assumes |= strstr (diagnostic->message, "no record has shown") != NULL;
    }
  return converted;
}

static void
check_same_rows (const char *text, const char *converted, PstSample *sample, const char *records)
{
  g_autoptr (PstPreview) before = preview (text, sample);
  g_autoptr (PstPreview) after = preview (converted, sample);
  g_autoptr (PstComparison) comparison = pst_comparison_new (before, after);
  g_autoptr (GString) report = g_string_new (NULL);

  if (pst_comparison_has_same_rows (comparison))
    return;
  pst_comparison_append_text (report, comparison, 8);
  fprintf (stderr, "%s\nbecame\n%s\non\n%s%s\n", text, converted, records, report->str);
  g_test_fail ();
}

static void
test_direction (gconstpointer data)
{
  const Direction *direction = data;
  const char *asked = g_getenv ("PENSTOCK_CASES");
  guint n_cases = asked ? (guint) g_ascii_strtoull (asked, NULL, 10) : N_CASES;
  g_autoptr (GRand) rand = g_rand_new_with_seed (SEED + direction->from);
  guint n_tried[2] = { 0 }, n_refused[2] = { 0 };

  while (n_tried[0] + n_tried[1] < n_cases)
    {
      gboolean mixed = g_rand_boolean (rand);
      g_autofree char *text = pst_make_pipeline (rand, direction->from);
      g_autofree char *records =
          pst_make_records (rand, (guint) g_rand_int_range (rand, 1, 9), mixed);
      g_autoptr (PstSample) sample = make_sample (records);
      gboolean assumes;

      if (!compiles (text))
        continue;

      g_autofree char *informed = convert (text, direction->to, sample, &assumes);
      g_autofree char *blind = convert (text, direction->to, NULL, &assumes);

      n_tried[mixed]++;
      n_refused[mixed] += informed == NULL;
      if (informed)
        check_same_rows (text, informed, sample, records);
      /* With no records to go by, its assumptions must be fair to fields that keep to one kind.
       * Only Druid's types have to be guessed. */
      if (blind && (!assumes || (informed && !mixed && direction->to != PST_DIALECT_DRUID)))
        check_same_rows (text, blind, sample, records);
    }
  g_test_message ("%s to %s: refused %u of %u, and %u of %u on fields of mixed kinds",
                  pst_dialect_get_name (direction->from), pst_dialect_get_name (direction->to),
                  n_refused[0], n_tried[0], n_refused[1], n_tried[1]);
  g_assert_cmpuint (100 * n_refused[0], <=, direction->max_percent_refused * n_tried[0]);
}

int
main (int argc, char **argv)
{
  static const Direction directions[] = {
    { PST_DIALECT_LAT, PST_DIALECT_OCIENT, 15 }, { PST_DIALECT_LAT, PST_DIALECT_DRUID, 30 },
    { PST_DIALECT_OCIENT, PST_DIALECT_LAT, 30 }, { PST_DIALECT_OCIENT, PST_DIALECT_DRUID, 15 },
    { PST_DIALECT_DRUID, PST_DIALECT_LAT, 45 },  { PST_DIALECT_DRUID, PST_DIALECT_OCIENT, 10 },
  };

  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (directions); i++)
    {
      g_autofree char *path =
          g_strdup_printf ("/directions/%s/%s", pst_dialect_get_name (directions[i].from),
                           pst_dialect_get_name (directions[i].to));

      g_test_add_data_func (path, &directions[i], test_direction);
    }
  return g_test_run ();
}
