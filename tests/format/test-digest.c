/* SPDX-License-Identifier: MIT */
#include "format/digest.h"

#define SIZE 9001

static char *
make_text (GRand *random)
{
  char *text = g_malloc (SIZE);

  for (gsize i = 0; i < SIZE; i++)
    text[i] = (char) g_rand_int_range (random, '0', '9' + 1);
  return text;
}

static void
test_pieces_do_not_matter (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree char *text = make_text (random);

  for (gint32 most = 2; most < SIZE; most *= 2)
    {
      PstDigester digester = { 0 };

      while (digester.length < SIZE)
        {
          gsize length = (gsize) g_rand_int_range (random, 0, most);

          pst_digester_add (&digester, text + digester.length,
                            MIN (length, SIZE - digester.length));
          g_assert_true (pst_digest_equal (pst_digester_get (&digester),
                                           pst_digest_of (text, digester.length)));
        }
    }
}

static void
test_edits_show (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autofree char *text = make_text (random);
  PstDigest original = pst_digest_of (text, SIZE);

  for (gsize i = 0; i < SIZE; i++)
    {
      /* The same lane, where a plain sum would miss an exchange. */
      gsize other = i + 64 < SIZE ? i + 64 : i % 64;

      text[i]++;
      g_assert_false (pst_digest_equal (original, pst_digest_of (text, SIZE)));
      text[other]--;
      g_assert_false (pst_digest_equal (original, pst_digest_of (text, SIZE)));
      text[i]--;
      text[other]++;
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/digest/pieces-do-not-matter", test_pieces_do_not_matter);
  g_test_add_func ("/digest/edits-show", test_edits_show);
  return g_test_run ();
}
