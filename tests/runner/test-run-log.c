/* SPDX-License-Identifier: MIT */
#include "runner/run-log.h"

static void
keep_cb (const char *sentence, gpointer lines)
{
  g_ptr_array_add (lines, g_strdup (sentence));
}

/* Each tenth of a second of an hour has a failure; then all is well for as long, and one more
 * comes.
 */
static void
test_flood (void)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  PstRunObserver observer = { .warn = keep_cb, .data = lines };
  PstRunReport report = { .recent_failure = (char *) "a:1: t: why" };
  PstRunLog log = { 0 };
  gint64 now = 1;
  guint64 n_told = 0;

  for (; now < 2 * G_TIME_SPAN_HOUR; now += G_TIME_SPAN_SECOND / 10)
    {
      report.totals.n_set_aside += now < G_TIME_SPAN_HOUR;
      pst_run_log_update (&log, &report, &observer, now);
      g_assert_cmpuint (lines->len, >, 0);
    }
  g_assert_cmpuint (lines->len, >=, 60);
  g_assert_cmpuint (lines->len, <=, 70);
  for (guint i = 0; i < lines->len; i++)
    n_told += g_ascii_strtoull (lines->pdata[i], NULL, 10);
  g_assert_cmpuint (n_told, ==, report.totals.n_set_aside);

  report.totals.n_set_aside++;
  pst_run_log_update (&log, &report, &observer, now);
  g_assert_cmpstr (lines->pdata[lines->len - 1], ==,
                   "1 record failed, and is set aside in _penstock_errors: a:1: t: why");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/run-log/flood", test_flood);
  return g_test_run ();
}
