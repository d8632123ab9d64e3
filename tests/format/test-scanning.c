/* SPDX-License-Identifier: MIT */
/* Each search by vectors finds what its plain loop finds. */

#include "format/delimited/delimited-private.h"
#include "format/json/json-keys.h"

#define N_TEXTS 4000
#define MAX_LENGTH 130

static PstKeyMemory *memory;

typedef void (*Check) (const char *at, const char *end);

/* Letters, with a few bytes of any value and a few that the searches seek. The text fills its
 * allocation, so that a sanitizer sees a read past its end. */
static char *
make_text (GRand *random, gint32 length)
{
  static const char marks[] = "}}}{\"\\\n\r ,;\x7f\x80";
  char *text = g_malloc ((gsize) length);

  memset (text, 'a', (gsize) length);
  for (gint32 n = g_rand_int_range (random, 0, 8); n > 0; n--)
    {
      gint32 at = g_rand_int_range (random, 0, length);

      text[at] = marks[g_rand_int_range (random, 0, sizeof marks)];
      if (at + 1 < length && g_rand_boolean (random))
        text[at + 1] = (char) g_rand_int (random);
    }
  return text;
}

static void
test_from_every_start (gconstpointer data)
{
  const Check *check = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < N_TEXTS; i++)
    {
      gint32 length = g_rand_int_range (random, 1, MAX_LENGTH);
      g_autofree char *text = make_text (random, length);

      for (const char *at = text; at < text + length; at++)
        (*check) (at, text + length);
    }
}

static void
check_possible_end (const char *at, const char *end)
{
  gssize expected = pst_json_find_possible_end_by (1, at, end) - at;

  g_assert_cmpint (pst_json_find_possible_end_by (16, at, end) - at, ==, expected);
  g_assert_cmpint (pst_json_find_possible_end_by (32, at, end) - at, ==, expected);
}

/* Given one byte, these three searches take their plain loops. */
static void
check_plain_text (const char *at, const char *end)
{
  const char *stop = at;

  while (stop < end && pst_json_skip_plain_text (stop, stop + 1) != stop)
    stop++;
  g_assert_cmpint (pst_json_skip_plain_text (at, end) - at, ==, stop - at);
}

static void
check_field_end (const char *at, const char *end)
{
  const char *stop = at;

  while (stop < end && pst_find_either_or_line_end (stop, stop + 1, ',', '"') != stop)
    stop++;
  g_assert_cmpint (pst_find_either_or_line_end (at, end, ',', '"') - at, ==, stop - at);
}

static void
check_marks (const char *at, const char *end)
{
  const char *middle = at + (end - at) / 2;
  guint expected = 0;

  for (const char *byte = middle; byte < end && byte - middle < PST_MARK_WIDTH; byte++)
    expected |= pst_mark_unplain_bytes (byte, byte, byte + 1, ';', '}') << (byte - middle);
  g_assert_cmphex (pst_mark_unplain_bytes (at, middle, end, ';', '}'), ==, expected);
}

static void
check_known_key (const char *at, const char *end)
{
  static const char letters[] = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
  guint length = 1 + (guint) (end - at) * 7 % PST_KNOWN_KEY_SIZE;
  const PstKnownKey *key =
      pst_key_memory_ensure (memory, pst_key_memory_begin (memory), letters, length);

  g_assert_cmpint (pst_known_key_is_at (key, at, end), ==,
                   length <= end - at && memcmp (at, letters, length) == 0);
}

int
main (int argc, char **argv)
{
  static const Check checks[] = { check_possible_end, check_plain_text, check_field_end,
                                  check_marks, check_known_key };

  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/scanning/possible-end", &checks[0], test_from_every_start);
  g_test_add_data_func ("/scanning/plain-text", &checks[1], test_from_every_start);
  g_test_add_data_func ("/scanning/field-end", &checks[2], test_from_every_start);
  g_test_add_data_func ("/scanning/marks", &checks[3], test_from_every_start);
  g_test_add_data_func ("/scanning/known-key", &checks[4], test_from_every_start);
  memory = pst_key_memory_new ();
  return g_test_run ();
}
