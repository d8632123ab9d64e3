/* SPDX-License-Identifier: MIT */
/* Puts into words what the evaluator noticed. Fixes are cut from the file's own text, which is
 * escaped already. */

#include <glib/gi18n.h>

#include "language/drift-advice.h"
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
        case PST_NOTICE_DRIFT:
        case PST_NOTICE_DRIFT_BY_NULLS:
        case PST_NOTICE_DRIFT_BY_FILTER:
          pst_advise_on_drift (plan, notice, diagnostics);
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
