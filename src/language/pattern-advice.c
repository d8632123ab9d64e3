/* SPDX-License-Identifier: MIT */
#include "language/pattern-advice.h"

#include <glib/gi18n.h>

typedef enum
{
  JAVA = 1 << 0,
  JODA = 1 << 1,
  NATIVE = 1 << 2,
} Family;

static const struct
{
  Family families;
  const char *mistake; /* matches just the wrong letters */
  const char *fix;
  const char *message;
} slips[] = {
  { JAVA, "\\A[^w]*?\\KYYYY(?![^w]*w)", "yyyy",
    N_ ("YYYY is the week-based year, which is wrong around New Year; yyyy is the year") },
  { JAVA | JODA, "[yYud][-/.]?\\Kmm(?!:)|(?<![Hhk:])mm(?=[-/.]?[dyYu])", "MM",
    N_ ("mm is the minute; MM is the month") },
  { JAVA | JODA, "[Hhk]:?\\KMM(?!M)", "mm", N_ ("MM is the month; mm is the minute") },
  { JAVA | JODA, "M[-/.]?\\KDD(?!D)|(?<!D)DD(?=[-/.]?M)", "dd",
    N_ ("DD is the day of the year; dd is the day of the month") },
  { NATIVE, "HH(?:12|24)?:\\KMM", "MI", N_ ("MM is the month; MI is the minute") },
};

static gboolean
says_java (const PstExpr *expr)
{
  return expr->kind == PST_EXPR_LITERAL && expr->value.kind == PST_STRING
         && pst_text_equal (expr->value, pst_cstring ("java"));
}

void
pst_advise_on_time_pattern (PstBuilder *builder, const PstExpr *call)
{
  const PstExpr *pattern = call->n_operands > 1 ? call->operands[1] : NULL;
  Family family = builder->vocabulary == PST_IN_DRUID ? JODA : JAVA;

  if (!pattern || pattern->kind != PST_EXPR_LITERAL
      || !g_regex_match_simple ("time|date", call->function->name, G_REGEX_CASELESS, 0))
    return;
  if (builder->vocabulary == PST_IN_OCIENT && !says_java (call->operands[call->n_operands - 1]))
    family = NATIVE;

  g_autofree char *written = g_strndup (builder->plan->text + pattern->span.start,
                                        pattern->span.end - pattern->span.start);

  for (guint i = 0; i < G_N_ELEMENTS (slips); i++)
    {
      g_autoptr (GRegex) regex =
          slips[i].families & family ? g_regex_new (slips[i].mistake, 0, 0, NULL) : NULL;
      g_autoptr (GMatchInfo) match = NULL;
      int start, end;

      if (!regex || !g_regex_match (regex, written, 0, &match)
          || !g_match_info_fetch_pos (match, 0, &start, &end))
        continue;

      PstSpan span = pst_span (pattern->span.start + start, pattern->span.start + end);

      pst_diagnostic_set_fix (
          pst_build_warning (builder, span, "time-pattern", "%s", _ (slips[i].message)), span,
          slips[i].fix);
    }
}
