/* SPDX-License-Identifier: MIT */
#include "value/time-pattern-private.h"

#include <glib/gi18n.h>

typedef struct
{
  PstTimePattern *pattern;
  const char *start;
  const char *at;
  const char *end;
  GError **error;
} Compiler;

/* Bit n is set if a letter may be written n times. */
#define TIMES(least, most) ((2U << (most)) - (1U << (least)))
#define ANY_WIDTH TIMES (1, PST_MAX_FIELD_WIDTH)

typedef struct
{
  char letter;
  PstTimeField field;
  guint counts;
} Letter;

static const Letter letters[] = {
  { 'G', PST_FIELD_ERA, TIMES (1, 5) },
  { 'u', PST_FIELD_YEAR, ANY_WIDTH },
  { 'y', PST_FIELD_YEAR_OF_ERA, ANY_WIDTH },
  { 'Y', PST_FIELD_WEEK_YEAR, ANY_WIDTH },
  { 'Q', PST_FIELD_QUARTER, TIMES (1, 5) },
  { 'q', PST_FIELD_QUARTER, TIMES (1, 5) },
  { 'M', PST_FIELD_MONTH, TIMES (1, 5) },
  { 'L', PST_FIELD_MONTH, TIMES (1, 5) },
  { 'w', PST_FIELD_WEEK, TIMES (1, 2) },
  { 'W', PST_FIELD_WEEK_OF_MONTH, TIMES (1, 1) },
  { 'D', PST_FIELD_DAY_OF_YEAR, TIMES (1, 3) },
  { 'd', PST_FIELD_DAY, TIMES (1, 2) },
  { 'E', PST_FIELD_WEEKDAY, TIMES (1, 5) },
  { 'e', PST_FIELD_WEEKDAY_FROM_SUNDAY, TIMES (1, 5) },
  { 'c', PST_FIELD_WEEKDAY_FROM_SUNDAY, TIMES (1, 1) | TIMES (3, 5) },
  { 'a', PST_FIELD_HALF_DAY, TIMES (1, 1) },
  { 'H', PST_FIELD_HOUR, TIMES (1, 2) },
  { 'k', PST_FIELD_HOUR_1_24, TIMES (1, 2) },
  { 'K', PST_FIELD_HOUR_0_11, TIMES (1, 2) },
  { 'h', PST_FIELD_HOUR_1_12, TIMES (1, 2) },
  { 'm', PST_FIELD_MINUTE, TIMES (1, 2) },
  { 's', PST_FIELD_SECOND, TIMES (1, 2) },
  { 'S', PST_FIELD_NANO, TIMES (1, 9) },
  { 'n', PST_FIELD_NANO, ANY_WIDTH },
  { 'A', PST_FIELD_MILLI_OF_DAY, ANY_WIDTH },
  { 'N', PST_FIELD_NANO_OF_DAY, ANY_WIDTH },
  { 'X', PST_FIELD_OFFSET, TIMES (1, 5) },
  { 'x', PST_FIELD_OFFSET, TIMES (1, 5) },
  { 'Z', PST_FIELD_OFFSET, TIMES (1, 5) },
  { 'O', PST_FIELD_OFFSET, TIMES (1, 1) | TIMES (4, 4) },
  { 'V', PST_FIELD_ZONE, TIMES (2, 2) },
  { 'z', PST_FIELD_ZONE, TIMES (1, 4) },
};

static const Letter *
find_letter (char letter)
{
  for (gsize i = 0; i < G_N_ELEMENTS (letters); i++)
    if (letters[i].letter == letter)
      return &letters[i];
  return NULL;
}

static PstTimeElement
number (PstTimeField field, guint min_width, guint max_width)
{
  return (PstTimeElement){
    .kind = PST_ELEMENT_NUMBER, .field = field, .min_width = min_width, .max_width = max_width
  };
}

static PstTimeElement
styled (PstTimeElementKind kind, PstTimeField field, guint count)
{
  PstTimeElement element = { .kind = kind, .field = field, .style = PST_NAME_SHORT };

  if (count >= 4)
    element.style = count == 4 ? PST_NAME_FULL : PST_NAME_INITIAL;
  return element;
}

/* Java lets `yyyy` grow after a plus sign. No year of ours needs that, so its width is fixed. */
static PstTimeElement
year (PstTimeField field, guint count)
{
  PstTimeElement element =
      number (field, count, count == 1 || count == 3 ? PST_MAX_FIELD_WIDTH : count);

  element.century_from = count == 2 ? 2000 : 0;
  return element;
}

/* `count` is that of the letter X. */
static PstTimeElement
offset (guint count, const char *zero)
{
  return (PstTimeElement){
    .kind = PST_ELEMENT_OFFSET,
    .field = PST_FIELD_OFFSET,
    .min_width = count == 1 ? 1 : 2,
    .max_width = count <= 3 ? 2 : 3,
    .colons = count == 3 || count == 5,
    .text = zero,
  };
}

static PstTimeElement
make_element (char letter, PstTimeField field, guint count)
{
  switch (letter)
    {
    case 'u':
    case 'y':
    case 'Y':
      return year (field, count);
    case 'G':
    case 'E':
    case 'a':
      return styled (PST_ELEMENT_NAME, field, count);
    case 'e':
    case 'c':
    case 'W':
      return count <= 2 ? number (field, count, count)
                        : styled (PST_ELEMENT_NAME, PST_FIELD_WEEKDAY, count);
    case 'w':
      return number (field, count, 2);
    case 'D':
      return number (field, count, count == 1 ? PST_MAX_FIELD_WIDTH : 3);
    case 'n':
    case 'A':
    case 'N':
      return number (field, count, PST_MAX_FIELD_WIDTH);
    case 'S':
      return (PstTimeElement){
        .kind = PST_ELEMENT_FRACTION, .field = field, .min_width = count, .max_width = count
      };
    case 'X':
      return offset (count, "Z");
    case 'x':
      return offset (count, NULL);
    case 'Z':
      if (count == 4)
        return styled (PST_ELEMENT_GMT_OFFSET, field, count);
      return count == 5 ? offset (5, "Z") : offset (2, NULL);
    case 'O':
      return styled (PST_ELEMENT_GMT_OFFSET, field, count);
    case 'V':
      return styled (PST_ELEMENT_ZONE_ID, field, count);
    case 'z':
      return styled (PST_ELEMENT_ZONE_NAME, field, count);
    default:
      return count <= 2 ? number (field, count, count == 1 ? PST_MAX_FIELD_WIDTH : 2)
                        : styled (PST_ELEMENT_NAME, field, count);
    }
}

static gboolean G_GNUC_PRINTF (3, 4)
    fail (const Compiler *compiler, const char *at, const char *format, ...)
{
  g_autofree char *problem = NULL;
  va_list args;

  va_start (args, format);
  problem = g_strdup_vprintf (format, args);
  va_end (args);
  g_set_error (compiler->error, PST_TIME_ERROR, PST_TIME_ERROR_PATTERN,
               _ ("At character %ld of the pattern: %s"),
               g_utf8_pointer_to_offset (compiler->start, at) + 1, problem);
  return FALSE;
}

static guint
take_run (Compiler *compiler, char letter)
{
  guint count = 0;

  for (; compiler->at < compiler->end && *compiler->at == letter; compiler->at++)
    count++;
  return count;
}

static gboolean
fail_letter (const Compiler *compiler, const char *at)
{
  if (strchr ("BFgv", *at) != NULL)
    return fail (compiler, at, _ ("Java’s pattern letter “%c” is not supported"), *at);
  return fail (compiler, at,
               _ ("“%c” is not a pattern letter; to match it as text, put it in single quotes"),
               *at);
}

static gboolean
compile_field (Compiler *compiler)
{
  const char *source = compiler->at;
  guint padded_to = take_run (compiler, 'p');
  const char *first = compiler->at;
  const Letter *letter;
  PstTimeElement element;
  guint count;

  if (first == compiler->end || !g_ascii_isalpha (*first))
    return fail (compiler, source, _ ("“p” pads a field, and must be followed by one"));
  letter = find_letter (*first);
  if (letter == NULL)
    return fail_letter (compiler, first);
  count = take_run (compiler, *first);
  if (count > PST_MAX_FIELD_WIDTH || (letter->counts & (1U << count)) == 0)
    return fail (compiler, first, _ ("“%.*s” is not a form of the %s"), (int) MIN (count, 24),
                 first, _ (pst_time_fields[letter->field].name));

  element = make_element (*first, letter->field, count);
  element.padded_to = padded_to;
  pst_time_pattern_add (compiler->pattern, element, source, compiler->at - source);
  return TRUE;
}

static gboolean
compile_quoted (Compiler *compiler)
{
  const char *opening = compiler->at++;
  g_autoptr (GString) text = g_string_new (NULL);

  for (; compiler->at < compiler->end; compiler->at++)
    {
      if (*compiler->at == '\'' && (++compiler->at == compiler->end || *compiler->at != '\''))
        {
          if (text->len == 0)
            g_string_append_c (text, '\'');
          pst_time_pattern_add_literal (compiler->pattern, text->str, text->len);
          return TRUE;
        }
      g_string_append_c (text, *compiler->at);
    }
  return fail (compiler, opening, _ ("this quote is never closed"));
}

static gboolean compile_section (Compiler *compiler);

/* As in Java, the end of the pattern closes a section that is still open. */
static gboolean
compile_optional (Compiler *compiler)
{
  guint opened = pst_time_pattern_open_optional (compiler->pattern);

  compiler->at++;
  if (!compile_section (compiler))
    return FALSE;
  pst_time_pattern_close_optional (compiler->pattern, opened);
  if (compiler->at < compiler->end)
    compiler->at++;
  return TRUE;
}

static gboolean
compile_piece (Compiler *compiler)
{
  const char *at = compiler->at;

  if (g_ascii_isalpha (*at))
    return compile_field (compiler);
  if (*at == '\'')
    return compile_quoted (compiler);
  if (*at == '[')
    return compile_optional (compiler);
  if (*at == '{' || *at == '}' || *at == '#')
    return fail (compiler, at, _ ("“%c” is reserved; to match it as text, put it in single quotes"),
                 *at);
  compiler->at = g_utf8_next_char (at);
  pst_time_pattern_add_literal (compiler->pattern, at, compiler->at - at);
  return TRUE;
}

static gboolean
compile_section (Compiler *compiler)
{
  while (compiler->at < compiler->end && *compiler->at != ']')
    if (!compile_piece (compiler))
      return FALSE;
  return TRUE;
}

PstTimePattern *
pst_time_pattern_new_java (const char *text, gsize length, GError **error)
{
  g_autoptr (PstTimePattern) pattern = pst_time_pattern_new (PST_WEEKS_US);
  Compiler compiler = { pattern, text, text, text + length, error };

  if (!pst_time_pattern_check_size (length, error) || !compile_section (&compiler))
    return NULL;
  if (compiler.at < compiler.end)
    {
      fail (&compiler, compiler.at, _ ("“]” closes no optional section"));
      return NULL;
    }
  pst_time_pattern_finish (pattern);
  return g_steal_pointer (&pattern);
}
