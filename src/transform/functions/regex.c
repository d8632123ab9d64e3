/* SPDX-License-Identifier: MIT */
#include "transform/functions/regex.h"

#include <glib/gi18n.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/cacheline.h"
#include "transform/functions/regex-syntax.h"
#include "value/bounds.h"

#define MAX_PATTERN_SIZE 65536

/* PCRE2's match limit holds anew for each place where a match may start, and counts no simple
 * repeats, so alone it allows a time that is the square or the cube of a text's length. It is
 * trusted with a short text and few steps. Any other search runs with a callout that counts. */
#define SHORT_TEXT 2048
#define FEW_STEPS 10000
#define MAX_STEPS_PER_BYTE 1024

/* Of a replacement: one plain byte, or a group. */
typedef struct
{
  int group; /* negative for a byte */
  char byte;
} Piece;

struct PstRegex
{
  pcre2_code *code;
  pcre2_code *counting; /* compiled when it is first needed; `code` if callouts do not fit */
  GString *translated;
  guint32 n_groups;
  GArray *replacement; /* of Piece */
};

typedef struct
{
  pcre2_match_data *data;
  pcre2_match_context *context;
  pcre2_match_context *counting_context;
  pcre2_jit_stack *stack;
} Matcher;

G_DEFINE_QUARK (pst_regex_error, pst_regex_error)

static void
free_matcher (gpointer data)
{
  Matcher *matcher = data;

  pcre2_match_data_free (matcher->data);
  pcre2_match_context_free (matcher->context);
  pcre2_match_context_free (matcher->counting_context);
  pcre2_jit_stack_free (matcher->stack);
  g_free (matcher);
}

static void *
allocate (size_t size, void *unused)
{
  return pst_alloc_aligned (size);
}

static void
release (void *memory, void *unused)
{
  g_aligned_free (memory);
}

/* All threads read a compiled pattern, and each writes its match data, so they share no cache line.
 */
static pcre2_general_context *
new_aligned_memory (void)
{
  return pcre2_general_context_create (allocate, release, NULL);
}

static Matcher *
get_matcher (guint n_groups)
{
  static GPrivate key = G_PRIVATE_INIT (free_matcher);
  Matcher *matcher = g_private_get (&key);

  if (G_UNLIKELY (matcher == NULL))
    {
      matcher = g_new0 (Matcher, 1);
      matcher->context = pcre2_match_context_create (NULL);
      matcher->stack =
          pcre2_jit_stack_create (PST_MIB / 32, PST_MAX_REGEX_MEMORY_MIB * PST_MIB, NULL);
      pcre2_jit_stack_assign (matcher->context, NULL, matcher->stack);
      pcre2_set_match_limit (matcher->context, FEW_STEPS);
      pcre2_set_heap_limit (matcher->context, PST_MAX_REGEX_MEMORY_MIB * 1024);
      matcher->counting_context = pcre2_match_context_copy (matcher->context);
      g_private_set (&key, matcher);
    }
  if (G_UNLIKELY (matcher->data == NULL || pcre2_get_ovector_count (matcher->data) <= n_groups))
    {
      pcre2_general_context *memory = new_aligned_memory ();

      pcre2_match_data_free (matcher->data);
      matcher->data = pcre2_match_data_create (n_groups + 1, memory);
      pcre2_general_context_free (memory);
    }
  return matcher;
}

static pcre2_code *
get_counting_code (const PstRegex *shared)
{
  PstRegex *regex = (PstRegex *) shared;

  if (g_once_init_enter (&regex->counting))
    {
      guint32 options;
      gsize offset;
      int status;

      pcre2_pattern_info (regex->code, PCRE2_INFO_ARGOPTIONS, &options);

      pcre2_code *code = pcre2_compile ((PCRE2_SPTR) regex->translated->str, regex->translated->len,
                                        options | PCRE2_AUTO_CALLOUT, &status, &offset, NULL);

      if (code)
        pcre2_jit_compile (code, PCRE2_JIT_COMPLETE);
      g_once_init_leave (&regex->counting, code ? code : regex->code);
    }
  return regex->counting;
}

/* What a search takes at most if it never goes back. */
static gint64
count_linear_steps (const PstRegexScan *scan)
{
  return (gint64) scan->text.length
         * (gint64) MIN (scan->regex->translated->len + 1, MAX_STEPS_PER_BYTE);
}

static int
count_cb (pcre2_callout_block *block, void *data)
{
  PstRegexScan *scan = data;

  scan->n_steps += 1 + MAX ((gint64) block->current_position - scan->position, 0) / 4;
  scan->position = (gint64) block->current_position;
  return scan->n_steps > PST_MAX_REGEX_STEPS ? PCRE2_ERROR_MATCHLIMIT : 0;
}

static int
run (const PstRegexScan *scan, const pcre2_code *code, pcre2_match_data *data,
     pcre2_match_context *context)
{
  return pcre2_match (code, (PCRE2_SPTR) scan->text.text, scan->text.length, scan->next,
                      PCRE2_NO_UTF_CHECK, data, context);
}

static int
match_counting (PstRegexScan *scan, const Matcher *matcher)
{
  const pcre2_code *code = get_counting_code (scan->regex);

  if (!scan->counts)
    scan->n_steps = -count_linear_steps (scan);
  scan->counts = TRUE;
  pcre2_set_match_limit (matcher->counting_context,
                         code == scan->regex->code ? PST_MAX_REGEX_STEPS : G_MAXINT32);
  pcre2_set_callout (matcher->counting_context, count_cb, scan);
  return run (scan, code, matcher->data, matcher->counting_context);
}

static int
match (PstRegexScan *scan)
{
  Matcher *matcher = get_matcher (scan->regex->n_groups);
  int status = scan->text.length <= SHORT_TEXT && !scan->counts
                   ? run (scan, scan->regex->code, matcher->data, matcher->context)
                   : PCRE2_ERROR_MATCHLIMIT;

  scan->bounds = pcre2_get_ovector_pointer (matcher->data);
  return G_UNLIKELY (status == PCRE2_ERROR_MATCHLIMIT) ? match_counting (scan, matcher) : status;
}

gboolean
pst_regex_parse_flags (PstValue letters, PstRegexFlags *flags, GError **error)
{
  static const char in_bit_order[] = "ismxq";

  *flags = 0;
  for (guint i = 0; i < letters.length; i++)
    {
      const char *known = memchr (in_bit_order, letters.text[i], sizeof in_bit_order - 1);

      if (known == NULL)
        {
          g_set_error (error, PST_REGEX_ERROR, PST_REGEX_ERROR_FLAGS,
                       _ ("“%.*s” is not a flag; the flags are i, s, m, x and q"),
                       g_utf8_skip[(guchar) letters.text[i]], letters.text + i);
          return FALSE;
        }
      *flags |= 1U << (known - in_bit_order);
    }
  return TRUE;
}

static pcre2_code *
compile (PstValue pattern, PstRegexFlags flags, GString *translated, GError **error)
{
  g_autoptr (GArray) origins = g_array_new (FALSE, FALSE, sizeof (guint));
  guint32 options = PCRE2_UTF | (flags & PST_REGEX_IGNORE_CASE ? PCRE2_CASELESS : 0);
  PCRE2_UCHAR problem[256];
  pcre2_code *code;
  gsize offset;
  int status;

  if (!pst_regex_translate (pattern, flags, translated, origins, error))
    return NULL;

  pcre2_general_context *memory = new_aligned_memory ();
  pcre2_compile_context *context = pcre2_compile_context_create (memory);

  code = pcre2_compile ((PCRE2_SPTR) translated->str, translated->len, options, &status, &offset,
                        context);
  pcre2_compile_context_free (context);
  pcre2_general_context_free (memory);
  if (code != NULL)
    return code;

  /* PCRE2 points at a misplaced quantifier, but just past any other fault. */
  if (offset > 0 && status != PCRE2_ERROR_QUANTIFIER_INVALID)
    offset--;
  pcre2_get_error_message (status, problem, sizeof problem);
  pst_regex_fail_at (pattern, offset < origins->len ? g_array_index (origins, guint, offset) : 0,
                     (const char *) problem, error);
  return NULL;
}

PstRegex *
pst_regex_new (PstValue pattern, PstRegexFlags flags, GError **error)
{
  g_autoptr (GString) translated = g_string_new (NULL);
  pcre2_code *code;
  PstRegex *regex;

  if (pattern.length > MAX_PATTERN_SIZE)
    {
      g_set_error (error, PST_REGEX_ERROR, PST_REGEX_ERROR_PATTERN,
                   _ ("The regular expression is longer than the limit of %d bytes"),
                   MAX_PATTERN_SIZE);
      return NULL;
    }
  code = compile (pattern, flags, translated, error);
  if (code == NULL)
    return NULL;

  /* Where there is no JIT, PCRE2 interprets the pattern, under the same limits. */
  pcre2_jit_compile (code, PCRE2_JIT_COMPLETE);
  regex = g_new0 (PstRegex, 1);
  regex->code = code;
  regex->translated = g_steal_pointer (&translated);
  regex->replacement = g_array_new (FALSE, FALSE, sizeof (Piece));
  pcre2_pattern_info (code, PCRE2_INFO_CAPTURECOUNT, &regex->n_groups);
  return regex;
}

void
pst_regex_free (PstRegex *regex)
{
  if (regex->counting != regex->code)
    pcre2_code_free (regex->counting);
  pcre2_code_free (regex->code);
  g_string_free (regex->translated, TRUE);
  g_array_unref (regex->replacement);
  g_free (regex);
}

gboolean
pst_regex_matches_empty (const PstRegex *regex)
{
  return match (&(PstRegexScan){ .regex = regex, .text = pst_cstring ("") }) >= 0;
}

guint
pst_regex_count_groups (const PstRegex *regex)
{
  return regex->n_groups;
}

/* After a `$`; negative if no group is named. A number takes digits for as long as there is such a
 * group, so that `$10` is group 1 and a zero unless there are ten. */
static int
take_group (const PstRegex *regex, const char **at, const char *end)
{
  const char *close = *at < end && **at == '{' ? memchr (*at, '}', end - *at) : NULL;
  int group = -1;

  if (close != NULL)
    {
      g_autofree char *name = g_strndup (*at + 1, close - *at - 1);

      *at = close + 1;
      return pcre2_substring_number_from_name (regex->code, (PCRE2_SPTR) name);
    }
  for (; *at < end && g_ascii_isdigit (**at); (*at)++)
    {
      int longer = MAX (group, 0) * 10 + (**at - '0');

      if (longer > (int) regex->n_groups)
        break;
      group = longer;
    }
  return group;
}

gboolean
pst_regex_set_replacement (PstRegex *regex, PstValue replacement, GError **error)
{
  const char *end = replacement.text + replacement.length;

  for (const char *at = replacement.text; at < end;)
    {
      const char *start = at++;
      Piece piece = { .group = -1, .byte = *start };

      if (*start == '$')
        piece.group = take_group (regex, &at, end);
      else if (*start == '\\' && at < end)
        piece.byte = *at++;

      if (*start == '$' ? piece.group < 0 : *start == '\\' && at == start + 1)
        {
          g_set_error (error, PST_REGEX_ERROR, PST_REGEX_ERROR_REPLACEMENT,
                       *start == '$' ? _ ("At character %ld of the replacement: “$” names no group "
                                          "of the regular expression; a plain dollar sign is “\\$”")
                                     : _ ("At character %ld of the replacement: nothing follows "
                                          "the backslash; a plain one is “\\\\”"),
                       g_utf8_pointer_to_offset (replacement.text, start) + 1);
          return FALSE;
        }
      g_array_append_val (regex->replacement, piece);
    }
  return TRUE;
}

gboolean
pst_regex_is_found (const PstRegex *regex, PstValue text)
{
  return match (&(PstRegexScan){ regex, text }) >= 0;
}

gboolean
pst_regex_next (PstRegexScan *scan, PstCall *call)
{
  gint64 n_paid = MAX (scan->n_steps, 0);
  int status = scan->next <= scan->text.length && !pst_call_has_failed (call) ? match (scan)
                                                                              : PCRE2_ERROR_NOMATCH;

  if (status >= 0)
    {
      /* As in Java, the search goes on one character after an empty match. */
      scan->next = scan->bounds[1];
      if (scan->bounds[0] == scan->next)
        scan->next +=
            scan->next < scan->text.length ? g_utf8_skip[(guchar) scan->text.text[scan->next]] : 1;
    }
  else if (status == PCRE2_ERROR_MATCHLIMIT)
    pst_call_fail (call, scan->text,
                   _ ("The regular expression exceeded its match limit of %d steps"),
                   PST_MAX_REGEX_STEPS);
  else if (status != PCRE2_ERROR_NOMATCH)
    pst_call_fail (call, scan->text,
                   _ ("The regular expression exceeded its depth limit of %d MiB for backtracking"),
                   PST_MAX_REGEX_MEMORY_MIB);
  if (G_UNLIKELY (scan->n_steps > n_paid))
    pst_call_take_steps (call, scan->n_steps - n_paid);
  return status >= 0;
}

PstValue
pst_regex_get_group (const PstRegexScan *scan, guint group)
{
  const gsize *bounds = scan->bounds + (gsize) 2 * group;

  if (group > scan->regex->n_groups || bounds[0] == PCRE2_UNSET)
    return pst_null ();
  return pst_string (scan->text.text + bounds[0], bounds[1] - bounds[0]);
}

static gboolean
add_piece (GString *pieces, PstValue text, gsize start, gsize end, PstCall *call)
{
  PstValue piece = pst_string (text.text + start, end - start);

  g_string_append_len (pieces, (const char *) &piece, sizeof piece);
  return pst_call_reserve (call, pieces->len);
}

PstValue
pst_regex_split (const PstRegex *regex, PstValue text, PstCall *call)
{
  PstRegexScan scan = { .regex = regex, .text = text };
  GString *pieces = pst_call_get_buffer (call);
  gsize start = 0;

  while (pst_regex_next (&scan, call))
    {
      if (scan.bounds[1] > 0 && !add_piece (pieces, text, start, scan.bounds[0], call))
        break;
      start = scan.bounds[1];
    }
  if (pst_call_has_failed (call) || !add_piece (pieces, text, start, text.length, call))
    return pst_null ();
  return pst_array (pst_arena_memdup (call->arena, pieces->str, pieces->len),
                    pieces->len / sizeof (PstValue));
}

static gboolean
append_replacement (const PstRegexScan *scan, GString *out, PstCall *call)
{
  const GArray *pieces = scan->regex->replacement;

  for (guint i = 0; i < pieces->len; i++)
    {
      const Piece *piece = &g_array_index (pieces, Piece, i);
      PstValue group;

      if (piece->group < 0)
        {
          g_string_append_c (out, piece->byte);
          continue;
        }
      group = pst_regex_get_group (scan, piece->group);
      if (!pst_call_reserve (call, out->len + group.length))
        return FALSE;
      g_string_append_len (out, group.text, group.length);
    }
  return pst_call_reserve (call, out->len);
}

PstValue
pst_regex_replace (const PstRegex *regex, PstValue text, PstCall *call)
{
  PstRegexScan scan = { .regex = regex, .text = text };
  GString *out = pst_call_get_buffer (call);
  gsize copied = 0;

  while (pst_regex_next (&scan, call))
    {
      g_string_append_len (out, text.text + copied, (gssize) (scan.bounds[0] - copied));
      copied = scan.bounds[1];
      if (!append_replacement (&scan, out, call))
        break;
    }
  if (pst_call_has_failed (call))
    return pst_null ();
  if (scan.next == 0)
    return text;
  g_string_append_len (out, text.text + copied, (gssize) (text.length - copied));
  return pst_call_finish_buffer (call);
}
