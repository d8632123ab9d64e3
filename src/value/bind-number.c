/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "value/bind-private.h"
#include "value/digits-private.h"
#include "value/text.h"

/* Before the point; 0.01 has -1. */
static gint64
count_whole_digits (const PstDigits *digits)
{
  return digits->length > 0 ? digits->length + digits->exponent : 0;
}

/* Whether all its digits past `scale` places after the point are zeroes. */
static gboolean
fits_scale (const PstDigits *digits, guint scale)
{
  for (gint64 i = MAX (count_whole_digits (digits) + scale, 0); i < digits->length; i++)
    if (pst_digits_get (digits, i) != 0)
      return FALSE;
  return TRUE;
}

/* With exactly `scale` digits after the point, which must be enough. */
static PstValue
spell_with_scale (const PstDigits *digits, guint scale, PstArena *arena)
{
  gint64 n_whole = count_whole_digits (digits);
  char *text = pst_arena_alloc (arena, (gsize) MAX (n_whole, 1) + scale + strlen ("-."));
  char *out = text;

  if (digits->negative && digits->length > 0)
    *out++ = '-';
  for (gint64 i = MIN (n_whole - 1, 0); i < n_whole + scale; i++)
    {
      if (i == n_whole)
        *out++ = '.';
      *out++ = (char) ('0' + (i < 0 ? 0 : pst_digits_get (digits, i)));
    }
  return pst_decimal (text, (gsize) (out - text));
}

/* Without padding, it has to be unlike a word. */
static gboolean
looks_like_base64 (PstValue text)
{
  guint length = text.length, n_capitals = 0;

  while (length > 0 && text.length - length < 2 && text.text[length - 1] == '=')
    length--;
  for (guint i = 0; i < length; i++)
    {
      if (!g_ascii_isalnum (text.text[i]) && text.text[i] != '+' && text.text[i] != '/')
        return FALSE;
      n_capitals += i > 0 && g_ascii_isupper (text.text[i]);
    }
  if (length == 0 || text.length % 4 != 0)
    return FALSE;
  /* A small number starts with zero bits, which are an A. */
  return length < text.length
         || (n_capitals > 0 && (n_capitals < length - 1 || text.text[0] == 'A'));
}

const char *
pst_explain_base64_number (PstValue value)
{
  /* Debezium's decimals of no fixed scale are objects. */
  if (pst_value_get (value, "scale").kind != PST_NULL)
    value = pst_value_get (value, "value");
  if (value.kind != PST_STRING || !looks_like_base64 (value))
    return NULL;
  return _ ("it looks like a number in Base64; for digits, set decimal.handling.mode=string in "
            "Debezium, or decimal.format=NUMERIC in Kafka Connect");
}

G_GNUC_NO_INLINE static const char *
explain_non_number (PstValue value)
{
  const char *base64 = pst_explain_base64_number (value);

  if (value.kind == PST_STRING && value.length > 1 && g_ascii_isdigit (value.text[value.length - 1])
      && memchr (value.text, ',', value.length))
    return _ ("it is not a number; write a decimal point, and no commas");
  return base64 ? base64 : _ ("it is not a number");
}

static inline const char *
convert_to_number (PstValue *value, PstArena *arena)
{
  if (value->kind == PST_BOOLEAN)
    *value = pst_integer (value->boolean);
  else if (value->kind == PST_STRING)
    {
      PstValue text = pst_bind_trim (*value);

      if (text.length > 0 && pst_number_parse (text.text, text.length, arena, value))
        return NULL;
      return explain_non_number (text);
    }
  return pst_value_is_number (*value) ? NULL : explain_non_number (*value);
}

static const char *
convert_to_finite_number (PstValue *value, PstArena *arena)
{
  if (value->kind == PST_DOUBLE && !isfinite (value->real))
    return _ ("it is not a finite number");
  return convert_to_number (value, arena);
}

const char *
pst_bind_integer (const PstType *type, PstValue *value, PstArena *arena)
{
  static const gint64 maxima[] = {
    [PST_TYPE_TINYINT] = G_MAXINT8,
    [PST_TYPE_SMALLINT] = G_MAXINT16,
    [PST_TYPE_INT] = G_MAXINT32,
    [PST_TYPE_BIGINT] = G_MAXINT64,
  };
  gint64 max = maxima[type->kind];
  gint64 integer;
  const char *why;
  PstDigits digits;

  if (value->kind == PST_INTEGER && value->integer >= -max - 1 && value->integer <= max)
    return NULL;

  why = convert_to_finite_number (value, arena);
  if (why)
    return why;
  if (pst_number_to_integer (*value, &integer) && integer >= -max - 1 && integer <= max)
    {
      *value = pst_integer (integer);
      return NULL;
    }

  pst_digits_init (&digits, *value);
  if (!fits_scale (&digits, 0))
    return _ ("it is not a whole number");
  return pst_arena_printf (arena, _ ("the range is %lld to %lld"), (long long) (-max - 1),
                           (long long) max);
}

const char *
pst_bind_decimal (const PstType *type, PstValue *value, PstArena *arena)
{
  const char *why = convert_to_finite_number (value, arena);
  gint64 max_whole = (gint64) type->precision - type->scale;
  PstDigits digits;

  if (why)
    return why;
  if (type->precision == 0)
    {
      if (value->kind == PST_DOUBLE)
        {
          PstValue text = pst_value_stringify (*value, arena);

          *value = pst_decimal (text.text, text.length);
        }
      return NULL;
    }

  pst_digits_init (&digits, *value);
  if (digits.length > 0 && count_whole_digits (&digits) > max_whole)
    return _ ("it has too many digits before the point");
  if (!fits_scale (&digits, type->scale))
    return _ ("it has too many digits after the point, and would have to be rounded");
  if (value->kind != PST_INTEGER || type->scale > 0)
    *value = spell_with_scale (&digits, type->scale, arena);
  return NULL;
}

static gboolean
parse_non_finite (PstValue text, double *real)
{
  gboolean negative = text.length > 0 && text.text[0] == '-';

  if (pst_bind_is_word (text, "nan"))
    {
      *real = NAN;
      return TRUE;
    }
  if (negative || (text.length > 0 && text.text[0] == '+'))
    text = pst_string (text.text + 1, text.length - 1);
  *real = negative ? -INFINITY : INFINITY;
  return pst_bind_is_word (text, "inf") || pst_bind_is_word (text, "infinity");
}

static locale_t
get_c_locale (void)
{
  static locale_t locale;

  if (g_once_init_enter (&locale))
    g_once_init_leave (&locale, newlocale (LC_ALL_MASK, "C", NULL));
  return locale;
}

/* Not by way of a double, which would round twice. */
static float
round_to_float (PstValue number, PstArena *arena)
{
  if (number.kind == PST_INTEGER)
    return (float) number.integer;
  if (number.kind == PST_DOUBLE)
    return (float) number.real;
  return strtof_l (pst_arena_strndup (arena, number.text, number.length), NULL, get_c_locale ());
}

const char *
pst_bind_real (const PstType *type, PstValue *value, PstArena *arena)
{
  gboolean single = type->kind == PST_TYPE_FLOAT;
  const char *why;
  double real;

  if (value->kind == PST_STRING && value->length > 0
      && !g_ascii_isdigit (value->text[value->length - 1])
      && parse_non_finite (pst_bind_trim (*value), &real))
    *value = pst_double (real);
  why = convert_to_number (value, arena);
  if (why)
    return why;

  real = single ? round_to_float (*value, arena) : pst_number_to_double (*value);
  if (isinf (real) && !(value->kind == PST_DOUBLE && isinf (value->real)))
    return _ ("it is too large");
  *value = pst_double (real);
  value->flags = single ? PST_VALUE_SINGLE : 0;
  return NULL;
}
