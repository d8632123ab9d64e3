/* SPDX-License-Identifier: MIT */
/* Warns of a password or a key that stands in the pipeline's own text. */

#include <glib/gi18n.h>

#include "source/source.h"

static void
check_secret (const PstPlan *plan, const char *secret, const char *variable,
              PstDiagnostics *diagnostics)
{
  g_autofree char *fix = g_strdup_printf ("${env:%s}", variable);

  if (!secret || !*secret || strstr (secret, "${"))
    return;

  g_autofree char *escaped = g_regex_escape_string (secret, -1);
  g_autofree char *pattern =
      g_strdup_printf ("(?i:secret|password)[^\\n,]*?[\"']\\K%s(?=[\"'])", escaped);
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int start, end;

  if (regex && g_regex_match (regex, plan->text, 0, &match)
      && g_match_info_fetch_pos (match, 0, &start, &end))
    pst_diagnostic_set_fix (
        pst_diagnose_warning (
            diagnostics, pst_span (start, end), "written-secret",
            _ ("whoever reads this file has this secret; %s takes it from the environment"), fix),
        pst_span (start, end), fix);
}

void
pst_sources_check_secrets (const PstPlan *plan, PstDiagnostics *diagnostics)
{
  for (guint i = 0; i < plan->streams->len; i++)
    {
      const PstSourceSpec *source = &((const PstStream *) plan->streams->pdata[i])->source;

      check_secret (plan, source->s3.secret_access_key, "AWS_SECRET_ACCESS_KEY", diagnostics);
      check_secret (plan, source->http.password, "HTTP_PASSWORD", diagnostics);
      for (guint j = 0; j < source->kafka.n_properties; j++)
        if (g_str_has_suffix (source->kafka.properties[j].name, ".password"))
          check_secret (plan, source->kafka.properties[j].value, "KAFKA_PASSWORD", diagnostics);
    }
}
