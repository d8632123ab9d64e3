/* SPDX-License-Identifier: MIT */
/* Guessing keys changes no value and no error. */

#include "format/json/json-keys.h"
#include "format/json/json-parser.h"

#define PICK(random, array) (array)[g_rand_int_range (random, 0, G_N_ELEMENTS (array))]

/* Among them are keys that start alike, one that is another escaped, and two at the longest. */
static const char *const keys[] = { "a",
                                    "ab",
                                    "\\u0061",
                                    "",
                                    "größe",
                                    "a\\\":",
                                    "sixteen_letters__",
                                    "twenty_nine_letters_make_this",
                                    "twenty_nine_letters_make_this_" };
static const char *const scalars[] = { "1", "-2.50", "true", "null", "\"a\"", "\"\\\"a\\\":\"" };
static const char *const spaces[] = { "", "", "", "", "", " ", "\n  " };

/* With `n_ids`, keys are numbers, which come in too many forms to be remembered. */
static void
append_object (GString *out, GRand *random, guint depth, gint32 n_ids)
{
  g_string_append_c (out, '{');
  for (gint32 i = 0, n = g_rand_int_range (random, 0, 5); i < n; i++)
    {
      gint32 form = depth < 2 ? g_rand_int_range (random, 0, 4) : 0;

      g_string_append (out, i > 0 ? "," : "");
      if (n_ids > 0 && g_rand_boolean (random))
        g_string_append_printf (out, "\"%d\"", g_rand_int_range (random, 0, n_ids));
      else
        g_string_append_printf (out, "\"%s\"",
                                g_rand_int_range (random, 0, 3) ? keys[i] : PICK (random, keys));
      g_string_append_printf (out, "%s:", PICK (random, spaces));
      g_string_append (out, PICK (random, spaces));
      g_string_append (out, form == 3 ? "[0," : "");
      if (form >= 2)
        append_object (out, random, depth + 1, n_ids);
      else
        g_string_append (out, PICK (random, scalars));
      g_string_append (out, form == 3 ? "]" : "");
    }
  g_string_append_c (out, '}');
}

static void
damage (GString *text, GRand *random)
{
  gsize at = (gsize) g_rand_int_range (random, 0, (gint32) text->len);

  if (g_rand_boolean (random))
    g_string_truncate (text, at + 1);
  else
    text->str[at] = PICK (random, "\"\\:,}] \xff");
}

static void
select_path (PstSelection *selection, const char *outer, const char *inner, PstArena *arena)
{
  PstExpr *left = pst_expr_new_leaf (arena, PST_EXPR_FIELD, (PstSpan){ 0 }, pst_cstring (outer));
  PstExpr *right = inner
                       ? pst_expr_new_leaf (arena, PST_EXPR_FIELD, left->span, pst_cstring (inner))
                       : pst_expr_new (arena, PST_EXPR_CURRENT, left->span, NULL, 0);

  pst_selection_add (selection, pst_expr_new_binary (arena, PST_EXPR_CHAIN, left, right), arena);
}

/* Returns whether the text is good. */
static gboolean
compare_readings (const GString *text, const PstSelection *plain, const PstSelection *guessing)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autofree char *bytes = g_memdup2 (text->str, text->len);
  PstJsonError expected_error = { 0 }, error = { 0 };
  PstValue expected, value;
  gboolean is_good = pst_json_parse (bytes, text->len, plain, arena, &expected, &expected_error);

  g_assert_cmpint (pst_json_parse (bytes, text->len, guessing, arena, &value, &error), ==, is_good);
  g_assert_true (pst_value_identical (value, expected));
  g_assert_cmpuint (error.offset, ==, expected_error.offset);
  g_assert_cmpstr (error.message, ==, expected_error.message);
  return is_good;
}

static void
compare_streams (gboolean whole, gint32 n_ids, guint n_records)
{
  g_autoptr (PstArena) arena = pst_arena_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) text = g_string_new (NULL);
  PstSelection *plain = pst_selection_new (arena);
  guint n_good = 0;

  select_path (plain, "a", "ab", arena);
  select_path (plain, "ab", NULL, arena);
  select_path (plain, "größe", "a", arena);
  select_path (plain, "twenty_nine_letters_make_this", NULL, arena);
  plain->whole = whole;

  PstSelection guessing = *plain;

  guessing.key_memory = pst_key_memory_new ();
  for (guint i = 0; i < n_records; i++)
    {
      append_object (g_string_truncate (text, 0), random, 0, n_ids);
      if (i % 4 == 0)
        damage (text, random);
      n_good += compare_readings (text, plain, &guessing);
    }
  g_assert_cmpuint (n_good, >=, n_records * 3 / 4);
  g_assert_cmpuint (n_good, <, n_records);
  g_assert_nonnull (pst_key_memory_begin (guessing.key_memory)->inner);
  pst_key_memory_free (guessing.key_memory);
}

static void
test_selected (void)
{
  compare_streams (FALSE, 0, 5000);
}

static void
test_whole (void)
{
  compare_streams (TRUE, 0, 5000);
}

/* Enough for the memory to fill, and to be emptied. */
static void
test_ids (void)
{
  compare_streams (FALSE, 100000, 15000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json-keys/selected", test_selected);
  g_test_add_func ("/json-keys/whole", test_whole);
  g_test_add_func ("/json-keys/ids", test_ids);
  return g_test_run ();
}
