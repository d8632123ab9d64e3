/* SPDX-License-Identifier: MIT */
#include "value/arithmetic.h"

#include <math.h>

#include "value/digits-private.h"

/* Enough for the product of two operands, and for a dividend padded to give a full quotient. */
#define CAPACITY (2 * PST_MAX_EXACT_DIGITS + PST_QUOTIENT_DIGITS + 4)

/* The digits times ten to the exponent. */
typedef struct
{
  gboolean negative;
  int exponent;
  int length;              /* with no leading zero, so 0 for zero */
  guint8 digits[CAPACITY]; /* the least significant first */
} Exact;

static gboolean
is_within_limit (gint64 length, gint64 exponent)
{
  return MAX (length + exponent, 0) + MAX (-exponent, 0) <= PST_MAX_EXACT_DIGITS;
}

static gboolean
exact_init (Exact *exact, PstValue number)
{
  PstDigits digits;

  pst_digits_init (&digits, number);
  if (!is_within_limit (digits.length, digits.exponent))
    return FALSE;

  exact->negative = digits.negative;
  exact->exponent = (int) digits.exponent;
  exact->length = (int) digits.length;
  for (int i = 0; i < exact->length; i++)
    exact->digits[i] = (guint8) pst_digits_get (&digits, digits.length - 1 - i);
  return TRUE;
}

static int
digit_at (const Exact *exact, int index)
{
  return index >= 0 && index < exact->length ? exact->digits[index] : 0;
}

static void
drop_leading_zeroes (Exact *exact)
{
  while (exact->length > 0 && exact->digits[exact->length - 1] == 0)
    exact->length--;
}

/* Lowering the exponent appends zeroes; raising it cuts digits off. */
static void
set_exponent (Exact *exact, int exponent)
{
  int shift = exact->exponent - exponent;

  exact->exponent = exponent;
  if (exact->length == 0 || exact->length + shift <= 0)
    {
      exact->length = 0;
      return;
    }
  if (shift > 0)
    {
      memmove (exact->digits + shift, exact->digits, (gsize) exact->length);
      memset (exact->digits, 0, (gsize) shift);
    }
  else
    memmove (exact->digits, exact->digits - shift, (gsize) exact->length - (gsize) -shift);
  exact->length += shift;
}

static gboolean
exact_finish (const Exact *exact, PstArena *arena, PstValue *number)
{
  if (!is_within_limit (exact->length, exact->exponent))
    return FALSE;

  int highest = exact->length > 0 ? MAX (exact->length + exact->exponent - 1, 0) : 0;
  int lowest = MIN (exact->exponent, 0);
  char *text = pst_arena_alloc (arena, (gsize) (highest - lowest) + 3);
  gsize length = 0;

  if (exact->negative && exact->length > 0)
    text[length++] = '-';
  for (int power = highest; power >= lowest; power--)
    {
      if (power == -1)
        text[length++] = '.';
      text[length++] = (char) ('0' + digit_at (exact, power - exact->exponent));
    }
  return pst_number_parse (text, length, arena, number);
}

/* The next three ignore signs and exponents. */

static gboolean
is_smaller (const Exact *a, const Exact *b)
{
  if (a->length != b->length)
    return a->length < b->length;
  for (int i = a->length - 1; i >= 0; i--)
    if (a->digits[i] != b->digits[i])
      return a->digits[i] < b->digits[i];
  return FALSE;
}

/* Adds `b`, times `factor` and moved `shift` places up, to `a`, which must not go below zero. */
static void
add_multiple (Exact *a, const Exact *b, int factor, int shift)
{
  int length = MAX (a->length, b->length + shift) + 1;
  int carry = 0;

  for (int i = 0; i < length; i++)
    {
      int sum = digit_at (a, i) + factor * digit_at (b, i - shift) + carry;

      carry = sum < 0 ? -1 : sum / 10;
      a->digits[i] = (guint8) (sum - carry * 10);
    }
  a->length = length;
  drop_leading_zeroes (a);
}

static void
increment (Exact *exact)
{
  static const Exact one = { .length = 1, .digits = { 1 } };

  add_multiple (exact, &one, 1, 0);
}

static void
exact_round (Exact *exact, int exponent, PstRounding rounding)
{
  int n_cut = exponent - exact->exponent;
  gboolean inexact = FALSE;

  if (n_cut <= 0)
    return;
  for (int i = 0; i < MIN (n_cut, exact->length); i++)
    inexact |= digit_at (exact, i) != 0;

  gboolean away = (rounding == PST_ROUND_HALF_AWAY && digit_at (exact, n_cut - 1) >= 5)
                  || (rounding == PST_ROUND_FLOOR && inexact && exact->negative)
                  || (rounding == PST_ROUND_CEILING && inexact && !exact->negative);

  set_exponent (exact, exponent);
  if (away)
    increment (exact);
}

static gboolean
has_double (PstValue a, PstValue b)
{
  return a.kind == PST_DOUBLE || b.kind == PST_DOUBLE;
}

static gboolean
are_integers (PstValue a, PstValue b)
{
  return a.kind == PST_INTEGER && b.kind == PST_INTEGER;
}

gboolean
pst_number_add (PstValue a, PstValue b, PstArena *arena, PstValue *sum)
{
  gint64 integer;

  if (are_integers (a, b) && !__builtin_add_overflow (a.integer, b.integer, &integer))
    *sum = pst_integer (integer);
  else if (has_double (a, b))
    *sum = pst_double (pst_number_to_double (a) + pst_number_to_double (b));
  else
    {
      Exact left;
      Exact right;

      if (!exact_init (&left, a) || !exact_init (&right, b))
        return FALSE;
      set_exponent (&left, MIN (left.exponent, right.exponent));
      set_exponent (&right, left.exponent);

      gboolean swap = is_smaller (&left, &right);
      Exact *larger = swap ? &right : &left;

      add_multiple (larger, swap ? &left : &right, left.negative == right.negative ? 1 : -1, 0);
      return exact_finish (larger, arena, sum);
    }
  return TRUE;
}

gboolean
pst_number_subtract (PstValue a, PstValue b, PstArena *arena, PstValue *difference)
{
  return pst_number_add (a, pst_number_negate (b, arena), arena, difference);
}

gboolean
pst_number_multiply (PstValue a, PstValue b, PstArena *arena, PstValue *product)
{
  gint64 integer;

  if (are_integers (a, b) && !__builtin_mul_overflow (a.integer, b.integer, &integer))
    *product = pst_integer (integer);
  else if (has_double (a, b))
    *product = pst_double (pst_number_to_double (a) * pst_number_to_double (b));
  else
    {
      Exact left;
      Exact right;
      Exact total;

      if (!exact_init (&left, a) || !exact_init (&right, b))
        return FALSE;
      total.negative = left.negative != right.negative;
      total.exponent = left.exponent + right.exponent;
      total.length = 0;
      for (int i = 0; i < right.length; i++)
        add_multiple (&total, &left, right.digits[i], i);
      return exact_finish (&total, arena, product);
    }
  return TRUE;
}

/* Long division, cut off after the dividend's last digit. */
static void
divide_digits (const Exact *dividend, const Exact *divisor, Exact *quotient)
{
  Exact rest;

  rest.length = 0;
  quotient->length = dividend->length;
  for (int i = dividend->length - 1; i >= 0; i--)
    {
      memmove (rest.digits + 1, rest.digits, (gsize) rest.length++);
      rest.digits[0] = dividend->digits[i];
      drop_leading_zeroes (&rest);
      for (quotient->digits[i] = 0; !is_smaller (&rest, divisor); quotient->digits[i]++)
        add_multiple (&rest, divisor, -1, 0);
    }
  drop_leading_zeroes (quotient);
}

static gboolean
divide_exactly (PstValue a, PstValue b, PstArena *arena, PstValue *quotient)
{
  Exact left;
  Exact right;
  Exact result;

  if (!exact_init (&left, a) || !exact_init (&right, b))
    return FALSE;

  /* A dividend longer than the usual precision keeps all of its own. */
  int precision = MAX (PST_QUOTIENT_DIGITS, left.length);

  set_exponent (&left, left.exponent - (precision + 1 + right.length - left.length));
  divide_digits (&left, &right, &result);
  result.negative = left.negative != right.negative;
  result.exponent = result.length > 0 ? left.exponent - right.exponent : 0;
  exact_round (&result, result.exponent + result.length - precision, PST_ROUND_HALF_AWAY);

  int n_zeroes = 0;

  while (n_zeroes < result.length && result.digits[n_zeroes] == 0)
    n_zeroes++;
  set_exponent (&result, result.exponent + n_zeroes);
  return exact_finish (&result, arena, quotient);
}

gboolean
pst_number_divide (PstValue a, PstValue b, PstArena *arena, PstValue *quotient)
{
  g_return_val_if_fail (pst_number_sign (b) != 0, FALSE);

  if (are_integers (a, b) && b.integer > 0 && a.integer % b.integer == 0)
    *quotient = pst_integer (a.integer / b.integer);
  else if (has_double (a, b))
    *quotient = pst_double (pst_number_to_double (a) / pst_number_to_double (b));
  else
    return divide_exactly (a, b, arena, quotient);
  return TRUE;
}

gboolean
pst_number_divide_to (PstValue a, PstValue b, guint places, PstArena *arena, PstValue *quotient)
{
  Exact left;
  Exact right;
  Exact result;

  g_return_val_if_fail (places <= PST_QUOTIENT_DIGITS, FALSE);

  if (!exact_init (&left, a) || !exact_init (&right, b))
    return FALSE;
  set_exponent (&left, right.exponent - (int) places);
  divide_digits (&left, &right, &result);
  result.negative = left.negative != right.negative;
  result.exponent = -(int) places;
  return exact_finish (&result, arena, quotient);
}

gboolean
pst_number_round (PstValue number, int places, PstRounding rounding, PstArena *arena,
                  PstValue *rounded)
{
  Exact exact;

  *rounded = number;
  if ((number.kind == PST_INTEGER && places >= 0)
      || (number.kind == PST_DOUBLE && !isfinite (number.real)))
    return TRUE;
  if (!exact_init (&exact, number))
    return FALSE;

  exact_round (&exact, -CLAMP (places, -CAPACITY, CAPACITY), rounding);
  if (exact.length == 0)
    exact.exponent = MIN (exact.exponent, 0);
  if (!exact_finish (&exact, arena, rounded))
    return FALSE;
  if (number.kind == PST_DOUBLE)
    *rounded = pst_double (pst_number_to_double (*rounded));
  return TRUE;
}

PstValue
pst_number_negate (PstValue number, PstArena *arena)
{
  if (number.kind == PST_DOUBLE)
    {
      number.real = -number.real;
      return number;
    }
  if (number.kind == PST_INTEGER)
    return number.integer == G_MININT64 ? pst_decimal ("9223372036854775808", 19)
                                        : pst_integer (-number.integer);
  if (number.text[0] == '-')
    return pst_decimal (number.text + 1, number.length - 1);
  if (pst_number_sign (number) == 0)
    return number;

  char *text = pst_arena_alloc (arena, number.length + 1);

  text[0] = '-';
  memcpy (text + 1, number.text, number.length);
  return pst_decimal (text, number.length + 1);
}

int
pst_number_sign (PstValue number)
{
  return pst_number_compare (number, number.kind == PST_DOUBLE ? pst_double (0) : pst_integer (0));
}
