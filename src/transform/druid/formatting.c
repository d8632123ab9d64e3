/* SPDX-License-Identifier: MIT */
/* Java's Formatter, as far as it applies to Druid's values. */

#include <math.h>

#include "transform/druid/java.h"
#include "transform/druid/table.h"
#include "transform/evaluator.h"
#include "transform/functions/letter-case.h"
#include "transform/functions/sql-text.h"
#include "value/arithmetic.h"
#include "value/number.h"
#include "value/text.h"

#define MAX_WIDTH 9999
#define MAX_PRECISION 300
#define FLAGS "-#+ 0,(<"

typedef struct
{
  gint64 index; /* from 1; or 0 for the next argument */
  char flags[sizeof FLAGS + 1];
  gint64 width;     /* or 0 */
  gint64 precision; /* or -1 */
  char conversion;
} Specifier;

/* Halves round up, judged on the shortest decimal that stands for the double. */
static void
append_real (GString *out, double real, int precision, char conversion, PstArena *arena)
{
  int exponent = 0;
  PstValue number =
      pst_java_parse_decimal (pst_java_to_string (pst_double (fabs (real)), arena), arena);

  precision = conversion == 'g' ? MAX (precision, 1) - 1 : precision;
  if (conversion != 'f' && real != 0)
    {
      exponent = (int) floor (log10 (fabs (real)));
      pst_number_round (number, precision - exponent, PST_ROUND_HALF_AWAY, arena, &number);
      exponent += pst_number_to_double (number) >= pow (10, exponent + 1);
    }
  if (conversion == 'g' && exponent >= -4 && exponent <= precision)
    {
      conversion = 'f';
      precision -= exponent;
    }
  if (conversion != 'f')
    {
      const char *scale = pst_arena_printf (arena, "1e%d", -exponent);

      pst_number_multiply (number, pst_decimal (scale, strlen (scale)), arena, &number);
    }

  PstType fixed = { PST_TYPE_DECIMAL, PST_MAX_EXACT_DIGITS, (guint) precision };
  const char *reason;

  pst_number_round (number, precision, PST_ROUND_HALF_AWAY, arena, &number);
  pst_type_bind (&fixed, number, arena, &number, &reason);
  pst_value_append_text (out, number);
  if (conversion != 'f')
    g_string_append_printf (out, "e%+03d", exponent);
}

static void
append_number (GString *out, PstValue number, const Specifier *specifier, PstArena *arena)
{
  double real = pst_number_to_double (number);
  gboolean negative = signbit (real) && !isnan (real);
  gboolean in_brackets = negative && strchr (specifier->flags, '(');

  g_string_append (out, isnan (real)                     ? ""
                        : in_brackets                    ? "("
                        : negative                       ? "-"
                        : strchr (specifier->flags, '+') ? "+"
                        : strchr (specifier->flags, ' ') ? " "
                                                         : "");

  gsize start = out->len;

  if (number.kind == PST_INTEGER)
    g_string_append_printf (out, "%" G_GUINT64_FORMAT,
                            negative ? -(guint64) number.integer : (guint64) number.integer);
  else if (isfinite (real))
    append_real (out, real,
                 specifier->precision < 0 ? 6 : (int) MIN (specifier->precision, MAX_PRECISION),
                 g_ascii_tolower (specifier->conversion), arena);
  else
    g_string_append (out, isnan (real) ? "NaN" : "Infinity");
  for (gssize at = (gssize) strspn (out->str + start, "0123456789") - 3;
       at > 0 && strchr (specifier->flags, ','); at -= 3)
    g_string_insert_c (out, (gssize) start + at, ',');
  g_string_append (out, in_brackets ? ")" : "");
  while (isfinite (real) && strchr (specifier->flags, '0') && (gint64) out->len < specifier->width)
    g_string_insert_c (out, (gssize) start, '0');
}

static void
append_bits (GString *out, gint64 bits, const Specifier *specifier)
{
  gboolean is_octal = specifier->conversion == 'o';

  g_string_append (out, !strchr (specifier->flags, '#') ? "" : is_octal ? "0" : "0x");
  g_string_append_printf (
      out, is_octal ? "%0*llo" : "%0*llx",
      strchr (specifier->flags, '0') ? MAX ((int) specifier->width - (int) out->len, 0) : 0,
      (unsigned long long) bits);
}

/* FALSE if the conversion does not suit the value. */
static gboolean
convert (GString *out, PstValue value, const Specifier *specifier, PstCall *call)
{
  char conversion = g_ascii_tolower (specifier->conversion);

  value = pst_java_value (value.kind == PST_DOUBLE ? pst_double (value.real) : value, call->arena);
  if (conversion == 'b')
    value = pst_boolean (value.kind != PST_NULL && (value.kind != PST_BOOLEAN || value.boolean));
  if (strchr ("sb", conversion) || value.kind == PST_NULL)
    {
      PstValue text =
          value.kind == PST_NULL ? pst_cstring ("null") : pst_java_to_string (value, call->arena);

      text = specifier->precision >= 0 ? pst_call_cut (call, text, 0, specifier->precision) : text;
      g_string_append_len (out, text.text, text.length);
    }
  else if (strchr ("xo", conversion) && value.kind == PST_INTEGER
           && !strpbrk (specifier->flags, "+ ("))
    append_bits (out, value.integer, specifier);
  else if (conversion == 'd' ? value.kind == PST_INTEGER
                             : strchr ("feg", conversion) && value.kind == PST_DOUBLE)
    append_number (out, value, specifier, call->arena);
  else
    return FALSE;
  return TRUE;
}

static gint64
read_count (const char **at)
{
  gint64 count = 0;

  for (; g_ascii_isdigit (**at); (*at)++)
    count = MIN (count * 10 + (**at - '0'), MAX_WIDTH);
  return count;
}

/* From after the percent sign to its conversion. */
static Specifier
read_specifier (const char **at)
{
  Specifier specifier = { .precision = -1 };

  if (g_ascii_isdigit (**at) && **at != '0' && (*at)[strspn (*at, G_CSET_DIGITS)] == '$')
    {
      specifier.index = read_count (at);
      (*at)++;
    }
  for (gsize i = 0; **at && strchr (FLAGS, **at) && !strchr (specifier.flags, **at); i++)
    specifier.flags[i] = *(*at)++;
  specifier.width = read_count (at);
  if (**at == '.' && g_ascii_isdigit ((*at)[1]))
    {
      (*at)++;
      specifier.precision = read_count (at);
    }
  specifier.conversion = **at;
  return specifier;
}

static gboolean
is_legal (const Specifier *specifier)
{
  static const struct
  {
    const char *conversions, *flags;
    gboolean has_precision;
  } legal[] = { { "sSbB", "-<", TRUE },    { "cC", "-<" },       { "d", "-+ 0,(<" },
                { "oxX", "-#+ 0(<" },      { "f", FLAGS, TRUE }, { "eE", "-#+ 0(<", TRUE },
                { "gG", "-+ 0,(<", TRUE }, { "%", "-" },         { "n", "" } };
  const char *flags = specifier->flags;

  if (!specifier->conversion || (strpbrk (flags, "-0") && specifier->width == 0)
      || (strchr (flags, '+') && strchr (flags, ' '))
      || (strchr (flags, '-') && strchr (flags, '0')))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (legal); i++)
    if (strchr (legal[i].conversions, specifier->conversion))
      return !flags[strspn (flags, legal[i].flags)]
             && (legal[i].has_precision || specifier->precision < 0);
  return FALSE;
}

static gboolean
append_piece (GString *out, PstCall *call, const Specifier *specifier, gint64 index)
{
  g_autoptr (GString) piece = g_string_new (NULL);

  if (specifier->conversion && strchr ("aAhHtT", specifier->conversion))
    pst_call_fail (call, call->args[0], _ ("only Druid itself has %%%c"), specifier->conversion);
  if (!is_legal (specifier))
    return FALSE;
  if (strchr ("%n", specifier->conversion))
    g_string_append_c (piece, specifier->conversion == 'n' ? '\n' : '%');
  else if (index < 1 || index >= call->n_args
           || !convert (piece, call->args[index], specifier, call))
    return FALSE;
  for (gint64 n = pst_java_measure_text (pst_string (piece->str, piece->len)); n < specifier->width;
       n++)
    g_string_insert_c (piece, strchr (specifier->flags, '-') ? -1 : 0, ' ');
  if (g_ascii_isupper (specifier->conversion))
    pst_append_upper_case (out, pst_string (piece->str, piece->len));
  else
    g_string_append_len (out, piece->str, (gssize) piece->len);
  return pst_call_reserve (call, out->len);
}

static gboolean
fill_format (GString *out, PstCall *call)
{
  const char *format = pst_arena_strndup (call->arena, call->args[0].text, call->args[0].length);
  gint64 n_used = 0, index = 0;

  for (const char *at = format; at < format + call->args[0].length; at++)
    if (*at != '%')
      g_string_append_c (out, *at);
    else
      {
        at++;

        Specifier specifier = read_specifier (&at);

        if (!strchr ("%n", specifier.conversion) && !strchr (specifier.flags, '<'))
          index = specifier.index > 0 ? specifier.index : ++n_used;
        if (!append_piece (out, call, &specifier, index))
          return FALSE;
      }
  return TRUE;
}

/* Where the format does not suit the values, Druid lists them after it. */
static PstValue
run_format (PstCall *call)
{
  GString *out = pst_call_get_buffer (call);

  for (guint i = 1; i < call->n_args; i++)
    pst_druid_check_writable (call, call->args[i]);
  if (call->n_args > 1 && fill_format (out, call))
    return pst_call_finish_buffer (call);
  if (call->n_args > 1)
    pst_evaluator_notice (call->evaluator, call->expr, PST_NOTICE_UNFILLED_FORMAT);
  g_string_truncate (out, 0);
  for (guint i = 0; i < call->n_args && pst_call_reserve (call, out->len); i++)
    {
      g_autoptr (GString) piece = g_string_new (i > 0 ? "; " : "");

      convert (piece, call->args[i], &(Specifier){ .precision = -1, .conversion = 's' }, call);
      g_string_append_len (out, piece->str, (gssize) piece->len);
    }
  return pst_call_finish_buffer (call);
}

enum
{
  BINARY_BYTES,
  DECIMAL_BYTES,
  DECIMAL_COUNT,
};

static PstValue
run_human_readable (PstCall *call)
{
  static const char *const units[][7] = {
    { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" },
    { "B", "KB", "MB", "GB", "TB", "PB", "EB" },
    { "", "K", "M", "G", "T", "P", "E" },
  };
  PstValue precision = call->n_args > 1 ? call->args[1] : pst_integer (2);
  gint64 step = call->variant == BINARY_BYTES ? 1024 : 1000;
  gint64 whole = pst_druid_to_long (call->args[0], call->arena);
  PstValue size = pst_integer (whole);
  GString *out = pst_call_get_buffer (call);
  guint unit = 0;

  if (pst_druid_to_number (call->args[0], call->arena).kind == PST_NULL)
    return pst_druid_null (PST_DRUID_STRING);
  if (pst_druid_type_of (call->args[0]) > PST_DRUID_DOUBLE)
    return pst_call_fail (call, call->args[0], _ ("this takes a number; cast the value to one"));
  if (precision.kind != PST_INTEGER || precision.integer < 0 || precision.integer > 3)
    return pst_call_fail (call, precision, _ ("the number of places must be from 0 to 3"));
  /* In decimal units only the last division keeps its fraction. */
  for (; whole <= -step || whole >= step; whole /= step, unit++)
    size =
        pst_double ((call->variant == BINARY_BYTES ? pst_number_to_double (size) : (double) whole)
                    / (double) step);
  append_number (out, size, &(Specifier){ .precision = precision.integer, .conversion = 'f' },
                 call->arena);
  g_string_append_printf (out, "%s%s", *units[call->variant][unit] ? " " : "",
                          units[call->variant][unit]);
  return pst_call_finish_buffer (call);
}

#define READABLE(sql, native)                                                                      \
  BOTH ("HUMAN_READABLE_" sql "_FORMAT", "human_readable_" native "_format"),                      \
      TAKES (NUMBER ("number"), NUMBER ("places", PST_OPTIONAL)), PST_TYPE_VARCHAR, STRICT,        \
      run_human_readable, NULL

const PstFunction pst_druid_formatting_functions[] = {
  { BOTH ("STRING_FORMAT", "format"),
    TAKES (TEXT ("format"), ANY ("value", PST_OPTIONAL | PST_REPEATED | PST_NULLABLE)),
    PST_TYPE_VARCHAR, NULLS | STRICT, run_format, NULL, PST_IN_UNITS,
    N_ ("Fills a format, as Java’s String.format() does"),
    "STRING_FORMAT('%-3s%,d %.2f %.1e', 'n', 1234, 1.005, 9960.0)", "\"n  1,234 1.01 1.0e+04\"" },
  { READABLE ("BINARY_BYTE", "binary_byte"), BINARY_BYTES,
    N_ ("A number of bytes as text, in units such as KiB and MiB"),
    "HUMAN_READABLE_BINARY_BYTE_FORMAT(1536)", "\"1.50 KiB\"" },
  { READABLE ("DECIMAL_BYTE", "decimal_byte"), DECIMAL_BYTES,
    N_ ("A number of bytes as text, in units such as KB and MB"),
    "HUMAN_READABLE_DECIMAL_BYTE_FORMAT(2500000, 1)", "\"2.5 MB\"" },
  { READABLE ("DECIMAL", "decimal"), DECIMAL_COUNT,
    N_ ("A count as short text, with a suffix such as K or M"),
    "HUMAN_READABLE_DECIMAL_FORMAT(-1000, 0)", "\"-1 K\"" },
  { 0 },
};
