/* SPDX-License-Identifier: MIT */
/* Java's Formatter, as far as it applies to Druid's values. */

#include <math.h>

#include "transform/functions/characters.h"
#include "transform/functions/letter-case.h"
#include "transform/functions/sql.h"
#include "value/arithmetic.h"
#include "value/number.h"
#include "value/text.h"

#define MAX_WIDTH 9999

typedef struct
{
  gint64 index; /* from 1; or 0 for the next argument */
  char flags[8];
  gint64 width;
  gint64 precision; /* or -1 */
  char conversion;
} Specifier;

/* Halves round up, judged on the shortest decimal that stands for the double. */
static void
append_real (GString *out, double real, int precision, char conversion, PstArena *arena)
{
  char digits[PST_NUMBER_TEXT_SIZE];
  int exponent = 0;
  PstValue number = pst_decimal (digits, pst_double_format (fabs (real), FALSE, digits));

  if (conversion != 'f' && real != 0)
    {
      exponent = (int) floor (log10 (fabs (real)));
      pst_number_round (number, precision - exponent, PST_ROUND_HALF_AWAY, arena, &number);
      exponent += pst_number_to_double (number) >= pow (10, exponent + 1);

      const char *scale = pst_arena_printf (arena, "1e%d", -exponent);

      pst_number_multiply (number, pst_decimal (scale, strlen (scale)), arena, &number);
    }

  PstType fixed = { PST_TYPE_DECIMAL, PST_MAX_EXACT_DIGITS, (guint) precision };
  const char *reason;

  pst_number_round (number, precision, PST_ROUND_HALF_AWAY, arena, &number);
  pst_type_bind (&fixed, number, arena, &number, &reason);
  pst_value_append_text (out, number);
  if (conversion != 'f')
    g_string_append_printf (out, "%c%+03d", conversion, exponent);
}

static void
append_number (GString *out, PstValue number, const Specifier *specifier, PstArena *arena)
{
  double real = pst_number_to_double (number);
  gboolean negative = signbit (real);
  gboolean in_brackets = negative && strchr (specifier->flags, '(');

  g_string_append (out, in_brackets                      ? "("
                        : negative                       ? "-"
                        : strchr (specifier->flags, '+') ? "+"
                        : strchr (specifier->flags, ' ') ? " "
                                                         : "");

  gsize start = out->len;

  if (number.kind == PST_INTEGER)
    g_string_append_printf (out, "%" G_GUINT64_FORMAT,
                            negative ? -(guint64) number.integer : (guint64) number.integer);
  else if (isfinite (real))
    append_real (out, real, specifier->precision < 0 ? 6 : (int) MIN (specifier->precision, 300),
                 specifier->conversion, arena);
  else
    g_string_append (out, isnan (real) ? "NaN" : "Infinity");
  for (gssize at = (gssize) strspn (out->str + start, "0123456789") - 3;
       at > 0 && strchr (specifier->flags, ','); at -= 3)
    g_string_insert_c (out, (gssize) start + at, ',');
  g_string_append (out, in_brackets ? ")" : "");
  while (strchr (specifier->flags, '0') && (gint64) out->len < specifier->width)
    g_string_insert_c (out, (gssize) start, '0');
}

/* FALSE if the conversion does not suit the value. */
static gboolean
convert (GString *out, PstValue value, const Specifier *specifier, PstCall *call)
{
  char conversion = specifier->conversion;

  if (g_ascii_tolower (conversion) == 'b')
    value = pst_boolean (value.kind != PST_NULL && (value.kind != PST_BOOLEAN || value.boolean));
  else if (value.kind == PST_BOOLEAN || value.kind == PST_TIMESTAMP || value.kind == PST_DECIMAL)
    value = pst_druid_to_number (value, call->arena);
  if (strchr ("sSbB", conversion) || value.kind == PST_NULL)
    {
      PstValue text = value.kind == PST_DOUBLE ? pst_druid_to_text (value, call->arena)
                                               : pst_call_stringify (call, value);

      if (specifier->precision >= 0 && specifier->precision < pst_text_count_characters (text))
        text.length =
            (guint32) (g_utf8_offset_to_pointer (text.text, specifier->precision) - text.text);
      if (g_ascii_isupper (conversion))
        pst_append_upper_case (out, text);
      else
        g_string_append_len (out, text.text, text.length);
    }
  else if (strchr ("xXo", conversion) && value.kind == PST_INTEGER)
    g_string_append_printf (out,
                            conversion == 'o'   ? "%0*llo"
                            : conversion == 'x' ? "%0*llx"
                                                : "%0*llX",
                            strchr (specifier->flags, '0') ? (int) specifier->width : 0,
                            (unsigned long long) value.integer);
  else if (conversion == 'd' ? value.kind == PST_INTEGER
                             : strchr ("feE", conversion) && value.kind == PST_DOUBLE)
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

  if ((*at)[strspn (*at, "0123456789")] == '$')
    {
      specifier.index = read_count (at);
      (*at)++;
    }
  for (gsize i = 0; i + 1 < sizeof specifier.flags && **at && strchr ("-+ 0,(", **at); i++)
    specifier.flags[i] = *(*at)++;
  specifier.width = read_count (at);
  if (**at == '.')
    {
      (*at)++;
      specifier.precision = read_count (at);
    }
  specifier.conversion = **at;
  return specifier;
}

static gboolean
append_argument (GString *out, PstCall *call, const Specifier *specifier, gint64 index)
{
  g_autoptr (GString) piece = g_string_new (NULL);

  if (!specifier->conversion || !strchr ("sSbBdxXofeE", specifier->conversion))
    pst_call_fail (call, call->args[0],
                   _ ("a %% must be followed by one of s, b, d, x, o, f, e, n and %%"));
  else if (index >= call->n_args)
    pst_call_fail (call, call->args[0], _ ("the format needs more arguments"));
  else if (!convert (piece, call->args[index], specifier, call))
    pst_call_fail (call, call->args[index], _ ("%%%c does not take a value of this type"),
                   specifier->conversion);
  for (gint64 n = pst_text_count_characters (pst_string (piece->str, piece->len));
       n < specifier->width; n++)
    g_string_insert_c (piece, strchr (specifier->flags, '-') ? -1 : 0, ' ');
  g_string_append_len (out, piece->str, (gssize) piece->len);
  return pst_call_reserve (call, out->len);
}

static PstValue
run_format (PstCall *call)
{
  const char *format = pst_arena_strndup (call->arena, call->args[0].text, call->args[0].length);
  GString *out = pst_call_get_buffer (call);
  gint64 n_used = 0;

  for (const char *at = format; at < format + call->args[0].length;)
    {
      char character = *at++;

      if (character != '%')
        g_string_append_c (out, character);
      else if (*at == '%' || *at == 'n')
        g_string_append_c (out, *at++ == 'n' ? '\n' : '%');
      else
        {
          Specifier specifier = read_specifier (&at);

          if (!append_argument (out, call, &specifier,
                                specifier.index > 0 ? specifier.index : ++n_used))
            return pst_null ();
          at++;
        }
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
  gint64 precision = call->n_args > 1 ? call->args[1].integer : 2;
  double step = call->variant == BINARY_BYTES ? 1024 : 1000;
  double size = (double) call->args[0].integer;
  GString *out = pst_call_get_buffer (call);
  guint unit = 0;

  if (precision < 0 || precision > 3)
    return pst_call_fail (call, call->args[1], _ ("the number of places must be from 0 to 3"));
  for (; fabs (size) >= step; unit++)
    size /= step;
  append_number (out, unit > 0 ? pst_double (size) : call->args[0],
                 &(Specifier){ .precision = precision, .conversion = 'f' }, call->arena);
  g_string_append_printf (out, "%s%s", *units[call->variant][unit] ? " " : "",
                          units[call->variant][unit]);
  return pst_call_finish_buffer (call);
}

#define READABLE(name)                                                                             \
  "HUMAN_READABLE_" name "_FORMAT", NULL, PST_IN_DRUID,                                            \
      { WHOLE ("number"), WHOLE ("places", PST_OPTIONAL) }, PST_TYPE_VARCHAR, NULLS,               \
      run_human_readable, NULL

const PstFunction pst_druid_formatting_functions[] = {
  { "STRING_FORMAT",
    NULL,
    PST_IN_DRUID,
    { TEXT ("format"), ANY ("value", PST_OPTIONAL | PST_REPEATED | PST_NULLABLE) },
    PST_TYPE_VARCHAR,
    NULLS,
    run_format,
    NULL,
    0,
    N_ ("Fills a format, as Java’s String.format() does"),
    "STRING_FORMAT('%-3s%,d %.2f %.1e', 'n', 1234, 1.005, 9960.0)",
    "\"n  1,234 1.01 1.0e+04\"" },
  { READABLE ("BINARY_BYTE"), BINARY_BYTES,
    N_ ("A number of bytes as text, in units such as KiB and MiB"),
    "HUMAN_READABLE_BINARY_BYTE_FORMAT(1536)", "\"1.50 KiB\"" },
  { READABLE ("DECIMAL_BYTE"), DECIMAL_BYTES,
    N_ ("A number of bytes as text, in units such as KB and MB"),
    "HUMAN_READABLE_DECIMAL_BYTE_FORMAT(2500000, 1)", "\"2.5 MB\"" },
  { READABLE ("DECIMAL"), DECIMAL_COUNT, N_ ("A count as short text, with a suffix such as K or M"),
    "HUMAN_READABLE_DECIMAL_FORMAT(-1000, 0)", "\"-1 K\"" },
  { 0 },
};
