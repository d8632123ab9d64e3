/* SPDX-License-Identifier: MIT */
/* An input is a sample file, or a saved test, which holds records in the same way. */

#include "fuzz/targets.h"
#include "source/sample/sample-file.h"
#include "testing/test-file.h"

static void
check_same_record (const PstRecord *a, const PstRecord *b)
{
  g_assert_true (!a->bytes == !b->bytes);
  g_assert_cmpmem (a->bytes, a->length, b->bytes, b->length);
  g_assert_true (a->offset == b->offset && a->line == b->line);
  g_assert_cmpstr (a->problem, ==, b->problem);
  g_assert_cmpstr (a->origin->name, ==, b->origin->name);
  pst_fuzz_check_same (a->timestamp, b->timestamp);
  pst_fuzz_check_same (a->key, b->key);
  pst_fuzz_check_same (a->headers, b->headers);
}

static void
check_saving (const PstSample *sample)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) saved = pst_sample_serialize (sample);
  g_autoptr (PstSample) opened = pst_sample_parse (saved, "saved", &error);
  g_autoptr (GBytes) again = NULL;

  g_assert_no_error (error);
  again = pst_sample_serialize (opened);
  g_assert_true (g_bytes_equal (saved, again));
  for (guint i = 0; i < pst_sample_get_length (sample); i++)
    check_same_record (&pst_sample_get (sample, i)->record, &pst_sample_get (opened, i)->record);
}

static void
check_as_test (PstValue text)
{
  g_autoptr (PstTestFile) test = pst_test_file_parse ("/a.pstest", text.text, text.length);

  pst_fuzz_check_outcome (test->expected, test->diagnostics, test->text);
}

void
pst_fuzz_samples (PstValue input, PstArena *arena)
{
  g_autoptr (GBytes) text = g_bytes_new_static (input.text, input.length);
  g_autoptr (GError) error = NULL;
  g_autoptr (PstSample) sample = pst_sample_parse (text, "sample", &error);

  if (g_utf8_validate (input.text, input.length, NULL))
    check_as_test (input);
  if (!sample)
    {
      pst_fuzz_check_message (error->message);
      return;
    }
  check_saving (sample);
}
