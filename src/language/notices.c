/* SPDX-License-Identifier: MIT */
/* Puts into words what the evaluator noticed. Fixes are cut from the file's own text, which is
 * escaped already. */

#include <glib/gi18n.h>

#include "language/writing.h"

static void
explain_projection (const PstPlan *plan, const PstNotice *notice, PstDiagnostics *diagnostics)
{
  PstSpan array = notice->expr->operands[0]->span;
  int length = (int) (array.end - array.start);
  gboolean is_sql = !pst_plan_get_dialect_class (plan)->is_jmespath;
  PstDiagnostic *diagnostic = pst_diagnose_warning (
      diagnostics, notice->expr->span, is_sql ? "vendor-differs" : "implicit-projection",
      is_sql ? _ ("“%.*s” is an array, so here the dot applies to each item; write %.*s[], which "
                  "the vendor’s system needs")
             : _ ("“%.*s” is an array, so the dot applies to each item; write %.*s[] to "
                  "say so, for plain JMESPath gives null here"),
      length, plan->text + array.start, length, plan->text + array.start);

  pst_diagnostic_set_fix (diagnostic, pst_span (array.end, array.end), "[]");
}

/* map() keeps the nulls that a projection drops. */
static char *
rewrite_as_map (const char *text, const PstExpr *projection)
{
  PstSpan each = projection->operands[1]->span;
  guint32 start = projection->span.start;
  guint32 end = each.start;

  if (each.start == each.end || each.end != projection->span.end)
    return NULL;
  while (end > start && (text[end - 1] == '.' || text[end - 1] == ' '))
    end--;
  return g_strdup_printf ("map(&%.*s, %.*s || `[]`)", (int) (each.end - each.start),
                          text + each.start, (int) (end - start), text + start);
}

static void
explain_drift (const PstPlan *plan, const PstNotice *notice, PstDiagnostics *diagnostics)
{
  const PstExpr *projection = notice->expr->operands[0];
  g_autofree char *fix = rewrite_as_map (plan->text, projection);
  PstDiagnostic *diagnostic =
      pst_diagnose_warning (diagnostics, notice->expr->span, "explode-drift",
                            ngettext ("in %llu record this drops nulls, so later values land on "
                                      "the wrong rows; %s keeps their places",
                                      "in %llu records this drops nulls, so later values land on "
                                      "the wrong rows; %s keeps their places",
                                      notice->n_records),
                            (unsigned long long) notice->n_records, fix ? fix : "map()");

  if (fix)
    pst_diagnostic_set_fix (diagnostic, projection->span, fix);
}

void
pst_explain_notices (const PstPlan *plan, const GArray *notices, PstDiagnostics *diagnostics)
{
  for (guint i = 0; i < notices->len; i++)
    {
      const PstNotice *notice = &g_array_index (notices, PstNotice, i);

      switch (notice->kind)
        {
        case PST_NOTICE_IMPLICIT_PROJECTION:
          explain_projection (plan, notice, diagnostics);
          break;
        case PST_NOTICE_EXPLODE_DRIFT:
          explain_drift (plan, notice, diagnostics);
          break;
        case PST_NOTICE_UNORDERED:
          pst_diagnose_warning (diagnostics, notice->expr->span, "unordered",
                                _ ("%s orders only numbers, and gives null for these values; "
                                   "to_number() reads a number from text"),
                                notice->expr->function->name);
          break;
        }
    }
}
