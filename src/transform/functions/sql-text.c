/* SPDX-License-Identifier: MIT */
/* Druid counts a text's UTF-16 units, and Ocient its characters. The functions that count tell
 * them apart by the IN_UNITS bit of their variant. */

#include "transform/functions/characters.h"
#include "transform/functions/letter-case.h"
#include "transform/functions/sql.h"

enum
{
  IN_UNITS = 1 << 0,
  AT_START = 1 << 1,
  AT_END = 1 << 2,
};

static gint64
measure (const PstCall *call, PstValue text)
{
  gint64 n = pst_text_count_characters (text);

  for (guint i = 0; i < text.length && (call->variant & IN_UNITS); i++)
    n += (guchar) text.text[i] >= 0xf0;
  return n;
}

/* The byte where position `n`, from 0, starts. `*inside` is whether that is in mid-character. */
static gsize
seek (const PstCall *call, PstValue text, gint64 n, gboolean *inside)
{
  gsize at = 0;

  for (; at < text.length && n > 0; at = (gsize) (g_utf8_next_char (text.text + at) - text.text))
    n -= 1 + ((call->variant & IN_UNITS) && (guchar) text.text[at] >= 0xf0);
  *inside = n < 0;
  return at;
}

/* Half a character becomes a question mark, as it does when Java writes it. */
static PstValue
cut (PstCall *call, PstValue text, gint64 start, gint64 end)
{
  gboolean split_first, split_last;
  gsize from = seek (call, text, MAX (start, 0), &split_first);
  gsize to = seek (call, text, MAX (end, 0), &split_last) - (split_last ? 4 : 0);

  if (end <= start)
    return pst_cstring ("");
  if (!split_first && !split_last)
    return pst_string (text.text + from, to - from);

  char *copy = pst_arena_alloc (call->arena, to - from + 2);

  copy[0] = copy[to - from + (gsize) split_first] = '?';
  memcpy (copy + split_first, text.text + from, to - from);
  return pst_string (copy, to - from + (gsize) split_first + (gsize) split_last);
}

static gint64
get_count (const PstCall *call, guint index)
{
  return CLAMP (call->args[index].integer, -(gint64) G_MAXUINT32, (gint64) G_MAXUINT32);
}

static PstValue
run_length (PstCall *call)
{
  return pst_integer (measure (call, call->args[0]));
}

static PstValue
run_octet_length (PstCall *call)
{
  return pst_integer (call->args[0].kind == PST_BYTES
                          ? call->args[0].length
                          : pst_call_stringify (call, call->args[0]).length);
}

static PstValue
run_druid_substring (PstCall *call)
{
  gint64 start = get_count (call, 1) - 1;
  gint64 length = call->n_args > 2 ? get_count (call, 2) : -1;

  if (start < 0)
    return pst_call_fail (call, call->args[1], _ ("positions count from 1"));
  if (start >= measure (call, call->args[0]))
    return pst_null ();
  return cut (call, call->args[0], start, length < 0 ? G_MAXUINT32 : start + length);
}

static PstValue
run_ocient_substring (PstCall *call)
{
  PstValue whole = call->args[0];
  gint64 start = get_count (call, 1) - 1;
  gint64 end = call->n_args > 2 ? start + get_count (call, 2) : G_MAXUINT32;

  if (end < start)
    return pst_call_fail (call, call->args[2], _ ("the length cannot be negative"));
  if (whole.kind != PST_BYTES)
    return cut (call, pst_call_stringify (call, whole), start, end);
  start = CLAMP (start, 0, whole.length);
  return pst_bytes (whole.text + start, (gsize) (CLAMP (end, start, whole.length) - start));
}

/* In Ocient a negative count leaves out so many from the other end. */
static PstValue
run_side (PstCall *call)
{
  gint64 length = measure (call, call->args[0]);
  gint64 n = get_count (call, 1);

  if (n < 0 && (call->variant & IN_UNITS))
    return pst_call_fail (call, call->args[1], _ ("the length cannot be negative"));
  n += n < 0 ? length : 0;
  return call->variant & AT_START ? cut (call, call->args[0], 0, n)
                                  : cut (call, call->args[0], length - n, length);
}

static PstValue
find (PstCall *call, PstValue text, PstValue sought, gint64 from)
{
  gboolean inside;
  gssize found = pst_text_find (text, sought, seek (call, text, MAX (from, 1) - 1, &inside));

  return pst_integer (found < 0 ? 0 : measure (call, pst_string (text.text, (gsize) found)) + 1);
}

static PstValue
run_strpos (PstCall *call)
{
  return find (call, call->args[0], call->args[1], 1);
}

static PstValue
run_position (PstCall *call)
{
  return find (call, call->args[1], call->args[0], call->n_args > 2 ? get_count (call, 2) : 1);
}

static PstValue
run_pad (PstCall *call)
{
  PstValue text = call->args[0];
  PstValue pad = call->n_args > 2 ? call->args[2] : pst_cstring (" ");
  gint64 missing = get_count (call, 1) - measure (call, text);
  gint64 pad_length = measure (call, pad);
  GString *out = pst_call_get_buffer (call);

  if (missing <= 0 || pad_length == 0)
    return cut (call, text, 0, get_count (call, 1));
  if (!pst_call_reserve (call, (guint64) (missing / pad_length) * pad.length))
    return pst_null ();
  for (; missing >= pad_length; missing -= pad_length)
    g_string_append_len (out, pad.text, pad.length);
  pad = cut (call, pad, 0, missing);
  g_string_append_len (out, pad.text, pad.length);
  g_string_insert_len (out, call->variant & AT_START ? -1 : 0, text.text, text.length);
  return pst_call_finish_buffer (call);
}

static gboolean
is_among (PstCall *call, PstValue characters, const char *character)
{
  return pst_call_take_steps (call, characters.length / 8)
         && pst_text_find (
                characters,
                pst_string (character, (gsize) (g_utf8_next_char (character) - character)), 0)
                >= 0;
}

static PstValue
run_trim (PstCall *call)
{
  PstValue unwanted = call->n_args > 1 ? call->args[1] : pst_cstring (" ");
  const char *start = call->args[0].text;
  const char *end = start + call->args[0].length;

  while ((call->variant & AT_START) && start < end && is_among (call, unwanted, start))
    start = g_utf8_next_char (start);
  while ((call->variant & AT_END) && start < end
         && is_among (call, unwanted, g_utf8_prev_char (end)))
    end = g_utf8_prev_char (end);
  return pst_string (start, (gsize) (end - start));
}

/* A null reaches it only where it is to be skipped. */
static PstValue
run_concat (PstCall *call)
{
  GString *out = pst_call_get_buffer (call);

  for (guint i = 0; i < call->n_args && pst_call_reserve (call, out->len); i++)
    if (call->args[i].kind != PST_NULL)
      g_string_append_len (out, call->args[i].text, call->args[i].length);
  return pst_call_finish_buffer (call);
}

static PstValue
run_letter_case (PstCall *call)
{
  (call->variant ? pst_append_upper_case : pst_append_lower_case) (pst_call_get_buffer (call),
                                                                   call->args[0]);
  return pst_call_finish_buffer (call);
}

static PstValue
run_reverse (PstCall *call)
{
  return pst_text_reverse (call->args[0], call->arena);
}

static PstValue
run_replace (PstCall *call)
{
  PstValue text = call->args[0];
  PstValue old = call->args[1];
  GString *out = pst_call_get_buffer (call);
  gsize at = 0;

  for (gssize found; old.length > 0 && (found = pst_text_find (text, old, at)) >= 0
                     && pst_call_reserve (call, out->len);
       at = (gsize) found + old.length)
    g_string_append_len (g_string_append_len (out, text.text + at, found - (gssize) at),
                         call->args[2].text, call->args[2].length);
  g_string_append_len (out, text.text + at, (gssize) (text.length - at));
  return pst_call_finish_buffer (call);
}

static PstValue
run_repeat (PstCall *call)
{
  PstValue text = call->args[0];
  GString *out = pst_call_get_buffer (call);
  gint64 times = get_count (call, 1);

  if (times < 1 || !pst_call_reserve (call, (guint64) times * text.length))
    return pst_null ();
  for (; times > 0 && text.length > 0; times--)
    g_string_append_len (out, text.text, text.length);
  return pst_call_finish_buffer (call);
}

static PstValue
fold (PstCall *call, PstValue text)
{
  GString *out = pst_call_get_buffer (call);

  for (const char *at = text.text; at < text.text + text.length; at = g_utf8_next_char (at))
    g_string_append_unichar (out, g_unichar_tolower (g_unichar_toupper (g_utf8_get_char (at))));
  return pst_call_finish_buffer (call);
}

/* `variant` is whether to ignore case. */
static PstValue
run_contains (PstCall *call)
{
  const PstValue *args = call->args;

  return pst_boolean (pst_text_find (call->variant ? fold (call, args[0]) : args[0],
                                     call->variant ? fold (call, args[1]) : args[1], 0)
                      >= 0);
}

static PstValue
run_split (PstCall *call)
{
  return pst_text_split (call->args[0], call->args[1], call);
}

static PstValue
run_split_part (PstCall *call)
{
  PstValue parts = run_split (call);
  gint64 n = get_count (call, 2);

  if (n == 0)
    return pst_call_fail (call, call->args[2], _ ("positions count from 1"));
  n += n < 0 ? (gint64) parts.length : -1;
  return n >= 0 && n < parts.length ? parts.items[n] : pst_cstring ("");
}

#define TO_TEXT PST_TYPE_VARCHAR, NULLS
#define TO_WHOLE PST_TYPE_BIGINT, NULLS
#define TO_TRUTH PST_TYPE_BOOLEAN, NULLS
#define PADDING                                                                                    \
  {                                                                                                \
    TEXT ("text"), WHOLE ("length"), TEXT ("pad", PST_OPTIONAL)                                    \
  }
#define TRIMMING                                                                                   \
  {                                                                                                \
    TEXT ("text"), TEXT ("characters", PST_OPTIONAL)                                               \
  }
#define COUNTING                                                                                   \
  {                                                                                                \
    TEXT ("text"), WHOLE ("length")                                                                \
  }
#define SEARCHING                                                                                  \
  {                                                                                                \
    TEXT ("text"), TEXT ("sought")                                                                 \
  }

const PstFunction pst_sql_text_functions[] = {
  { "||",
    NULL,
    PST_IN_ANY_SQL,
    { TEXT ("left"), TEXT ("right") },
    TO_TEXT | PST_OPERATOR,
    run_concat,
    NULL,
    0,
    N_ ("Joins two texts; NULL if either is NULL"),
    "'a' || 1",
    "\"a1\"" },
  { "CONCAT",
    NULL,
    PST_IN_DRUID,
    { TEXT ("text", PST_REPEATED) },
    TO_TEXT,
    run_concat,
    NULL,
    0,
    N_ ("Joins texts; NULL if any is NULL"),
    "CONCAT('x', 1.0, 'y')",
    "\"x1.0y\"" },
  { "CONCAT",
    NULL,
    PST_IN_OCIENT,
    { TEXT ("text", PST_REPEATED | PST_NULLABLE) },
    TO_TEXT,
    run_concat,
    NULL,
    0,
    N_ ("Joins texts, and skips NULLs"),
    "CONCAT('x', NULL, 2)",
    "\"x2\"" },
  { "TEXTCAT",
    NULL,
    PST_IN_DRUID,
    { TEXT ("left"), TEXT ("right") },
    TO_TEXT,
    run_concat,
    NULL,
    0,
    N_ ("Joins two texts; NULL if either is NULL"),
    "TEXTCAT('pen', 'stock')",
    "\"penstock\"" },
  { "LENGTH",
    "CHAR_LENGTH CHARACTER_LENGTH STRLEN",
    PST_IN_DRUID,
    { TEXT ("text") },
    TO_WHOLE,
    run_length,
    NULL,
    IN_UNITS,
    N_ ("The number of UTF-16 units"),
    "LENGTH('a😀')",
    "3" },
  { "LENGTH",
    "CHAR_LENGTH CHARACTER_LENGTH",
    PST_IN_OCIENT,
    { TEXT ("text") },
    TO_WHOLE,
    run_length,
    NULL,
    0,
    N_ ("The number of characters"),
    "LENGTH('a😀')",
    "2" },
  { "OCTET_LENGTH",
    NULL,
    PST_IN_OCIENT,
    { ANY ("value") },
    TO_WHOLE,
    run_octet_length,
    NULL,
    0,
    N_ ("The number of bytes"),
    "OCTET_LENGTH('ø')",
    "2" },
  { "LOWER",
    NULL,
    PST_IN_ANY_SQL,
    { TEXT ("text") },
    TO_TEXT,
    run_letter_case,
    NULL,
    FALSE,
    N_ ("The text in lower case"),
    "LOWER('ÅS')",
    "\"ås\"" },
  { "UPPER",
    NULL,
    PST_IN_ANY_SQL,
    { TEXT ("text") },
    TO_TEXT,
    run_letter_case,
    NULL,
    TRUE,
    N_ ("The text in upper case"),
    "UPPER('zoë')",
    "\"ZOË\"" },
  { "REVERSE",
    NULL,
    PST_IN_ANY_SQL,
    { TEXT ("text") },
    TO_TEXT,
    run_reverse,
    NULL,
    0,
    N_ ("The text backwards"),
    "REVERSE('flow')",
    "\"wolf\"" },
  { "SUBSTRING",
    "SUBSTR",
    PST_IN_DRUID,
    { TEXT ("text"), WHOLE ("from"), WHOLE ("length", PST_OPTIONAL) },
    TO_TEXT,
    run_druid_substring,
    NULL,
    IN_UNITS,
    N_ ("A part, counted from 1; NULL if it starts past the end"),
    "SUBSTRING('penstock', 4, 3)",
    "\"sto\"" },
  { "SUBSTRING",
    "SUBSTR",
    PST_IN_OCIENT,
    { ANY ("value"), WHOLE ("from"), WHOLE ("length", PST_OPTIONAL) },
    PST_TYPE_ANY,
    NULLS,
    run_ocient_substring,
    NULL,
    0,
    N_ ("A part of a text or of bytes, counted from 1"),
    "SUBSTRING('penstock' FROM 4 FOR 3)",
    "\"sto\"" },
  { "LEFT", NULL, PST_IN_DRUID, COUNTING, TO_TEXT, run_side, NULL, AT_START | IN_UNITS,
    N_ ("The start of a text"), "LEFT('penstock', 3)", "\"pen\"" },
  { "LEFT", NULL, PST_IN_OCIENT, COUNTING, TO_TEXT, run_side, NULL, AT_START,
    N_ ("The start of a text"), "LEFT('penstock', -5)", "\"pen\"" },
  { "RIGHT", NULL, PST_IN_DRUID, COUNTING, TO_TEXT, run_side, NULL, IN_UNITS,
    N_ ("The end of a text"), "RIGHT('penstock', 5)", "\"stock\"" },
  { "RIGHT", NULL, PST_IN_OCIENT, COUNTING, TO_TEXT, run_side, NULL, 0, N_ ("The end of a text"),
    "RIGHT('penstock', 5)", "\"stock\"" },
  { "STRPOS", NULL, PST_IN_DRUID, SEARCHING, TO_WHOLE, run_strpos, NULL, IN_UNITS,
    N_ ("The position of a text’s first occurrence, counted from 1; 0 if there is none"),
    "STRPOS('😀b', 'b')", "3" },
  { "STRPOS", NULL, PST_IN_OCIENT, SEARCHING, TO_WHOLE, run_strpos, NULL, 0,
    N_ ("The position of a text’s first occurrence, counted from 1; 0 if there is none"),
    "STRPOS('😀b', 'b')", "2" },
  { "POSITION",
    NULL,
    PST_IN_DRUID,
    { TEXT ("sought"), TEXT ("text"), WHOLE ("from", PST_OPTIONAL) },
    TO_WHOLE,
    run_position,
    NULL,
    IN_UNITS,
    N_ ("The position of a text’s first occurrence, counted from 1; 0 if there is none"),
    "POSITION('a' IN 'banana' FROM 3)",
    "4" },
  { "POSITION",
    NULL,
    PST_IN_OCIENT,
    { TEXT ("sought"), TEXT ("text") },
    TO_WHOLE,
    run_position,
    NULL,
    0,
    N_ ("The position of a text’s first occurrence, counted from 1; 0 if there is none"),
    "POSITION('x' IN 'banana')",
    "0" },
  { "CONTAINS_STRING", NULL, PST_IN_DRUID, SEARCHING, TO_TRUTH, run_contains, NULL, FALSE,
    N_ ("Whether a text holds another"), "CONTAINS_STRING('Dam', 'da')", "false" },
  { "ICONTAINS_STRING", NULL, PST_IN_DRUID, SEARCHING, TO_TRUTH, run_contains, NULL, TRUE,
    N_ ("Whether a text holds another, ignoring case"), "ICONTAINS_STRING('Dam', 'da')", "true" },
  { "STARTSWITH", NULL, PST_IN_OCIENT, SEARCHING, TO_TRUTH, pst_run_starts_with, NULL, 0,
    N_ ("Whether the text starts with another"), "STARTSWITH('penstock', 'pen')", "true" },
  { "ENDSWITH", NULL, PST_IN_OCIENT, SEARCHING, TO_TRUTH, pst_run_ends_with, NULL, 0,
    N_ ("Whether the text ends with another"), "ENDSWITH('penstock', 'pen')", "false" },
  { "TRIM", "BTRIM", PST_IN_ANY_SQL, TRIMMING, TO_TEXT, run_trim, NULL, AT_START | AT_END,
    N_ ("Removes spaces, or other characters, from both ends"), "TRIM(BOTH '-+' FROM '+-a-b-')",
    "\"a-b\"" },
  { "LTRIM", NULL, PST_IN_ANY_SQL, TRIMMING, TO_TEXT, run_trim, NULL, AT_START,
    N_ ("Removes spaces, or other characters, from the start"), "LTRIM('007', '0')", "\"7\"" },
  { "RTRIM", NULL, PST_IN_ANY_SQL, TRIMMING, TO_TEXT, run_trim, NULL, AT_END,
    N_ ("Removes spaces, or other characters, from the end"), "RTRIM(' a ')", "\" a\"" },
  { "LPAD", NULL, PST_IN_DRUID, PADDING, TO_TEXT, run_pad, NULL, AT_START | IN_UNITS,
    N_ ("Pads at the start, or cuts, to a length"), "LPAD('7', 3, '0')", "\"007\"" },
  { "LPAD", NULL, PST_IN_OCIENT, PADDING, TO_TEXT, run_pad, NULL, AT_START,
    N_ ("Pads at the start, or cuts, to a length"), "LPAD('7', 4, 'ab')", "\"aba7\"" },
  { "RPAD", NULL, PST_IN_DRUID, PADDING, TO_TEXT, run_pad, NULL, IN_UNITS,
    N_ ("Pads at the end, or cuts, to a length"), "RPAD('penstock', 3)", "\"pen\"" },
  { "RPAD", NULL, PST_IN_OCIENT, PADDING, TO_TEXT, run_pad, NULL, 0,
    N_ ("Pads at the end, or cuts, to a length"), "RPAD('a', 3, '.')", "\"a..\"" },
  { "REPLACE",
    NULL,
    PST_IN_ANY_SQL,
    { TEXT ("text"), TEXT ("old"), TEXT ("new") },
    TO_TEXT,
    run_replace,
    NULL,
    0,
    N_ ("Replaces every occurrence of a text"),
    "REPLACE('a.b.c', '.', '/')",
    "\"a/b/c\"" },
  { "REPEAT",
    NULL,
    PST_IN_DRUID,
    { TEXT ("text"), WHOLE ("times") },
    TO_TEXT,
    run_repeat,
    NULL,
    0,
    N_ ("The text repeated that many times; NULL if the count is less than 1"),
    "REPEAT('ab', 2)",
    "\"abab\"" },
  { "SPLIT_PART",
    NULL,
    PST_IN_OCIENT,
    { TEXT ("text"), TEXT ("delimiter"), WHOLE ("position") },
    TO_TEXT,
    run_split_part,
    NULL,
    0,
    N_ ("Splits a text and gives one part: 1 is the first, and -1 the last"),
    "SPLIT_PART('a/b/c', '/', 2)",
    "\"b\"" },
  { "SPLIT_TO_ARRAY",
    "STRING_TO_ARRAY",
    PST_IN_OCIENT,
    { TEXT ("text"), TEXT ("delimiter") },
    PST_TYPE_ARRAY,
    NULLS,
    run_split,
    NULL,
    0,
    N_ ("Splits a text at a delimiter"),
    "SPLIT_TO_ARRAY('a,,b', ',')",
    "[\"a\",\"\",\"b\"]" },
  { 0 },
};
