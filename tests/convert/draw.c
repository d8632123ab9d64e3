/* SPDX-License-Identifier: MIT */
/* draw DIALECT SEED COUNT prints random pipelines, each with records for it, as JSON Lines. */

#include <stdio.h>
#include <stdlib.h>

#include "language/writing.h"
#include "support/grammar.h"

int
main (int argc, char **argv)
{
  PstDialect dialect;

  if (argc != 4 || !pst_dialect_from_name (argv[1], &dialect))
    return EXIT_FAILURE;

  g_autoptr (GRand) rand = g_rand_new_with_seed ((guint32) g_ascii_strtoull (argv[2], NULL, 10));

  for (guint64 n = g_ascii_strtoull (argv[3], NULL, 10); n > 0; n--)
    {
      g_autofree char *pipeline = pst_make_pipeline (rand, dialect);
      g_autofree char *records =
          pst_make_records (rand, (guint) g_rand_int_range (rand, 1, 9), n % 4 == 0);
      g_autofree char *first = pst_write_json_string (pipeline);
      g_autofree char *second = pst_write_json_string (records);

      printf ("[%s, %s]\n", first, second);
    }
  return EXIT_SUCCESS;
}
