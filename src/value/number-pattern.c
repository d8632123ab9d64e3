/* SPDX-License-Identifier: MIT */
#include "value/number-pattern.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#include "value/bind-private.h"
#include "value/number.h"
#include "value/text.h"

/* What a text may hold. */
typedef struct
{
  guint n_digits[2]; /* before and after the point */
  gboolean has_point;
  gboolean has_groups;
  gboolean has_sign;
  gboolean has_brackets;
  gboolean has_currency;
} Shape;

static gboolean
accept (PstValue *rest, const char *code)
{
  gsize length = strlen (code);

  if (rest->length < length || g_ascii_strncasecmp (rest->text, code, length) != 0)
    return FALSE;
  *rest = pst_string (rest->text + length, rest->length - length);
  return TRUE;
}

static gboolean
read_shape (PstValue rest, Shape *shape, GError **error)
{
  *shape = (Shape){ 0 };
  while (rest.length > 0)
    if (accept (&rest, "9") || accept (&rest, "0"))
      shape->n_digits[shape->has_point]++;
    else if (!shape->has_point && (accept (&rest, ".") || accept (&rest, "D")))
      shape->has_point = TRUE;
    else if (!shape->has_point && (accept (&rest, ",") || accept (&rest, "G")))
      shape->has_groups = TRUE;
    else if (accept (&rest, "SG") || accept (&rest, "S") || accept (&rest, "MI")
             || accept (&rest, "PL"))
      shape->has_sign = TRUE;
    else if (accept (&rest, "PR"))
      shape->has_brackets = TRUE;
    else if (accept (&rest, "L") || accept (&rest, "$"))
      shape->has_currency = TRUE;
    else if (!accept (&rest, "FM") && !accept (&rest, " "))
      {
        g_set_error (
            error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
            _ ("“%.*s” cannot stand here in a number’s pattern, which has 9 and 0 for digits, "
               "G or a comma between groups, one D or point, S, MI, PL, SG or PR for the "
               "sign, and L for a currency"),
            (int) (g_utf8_next_char (rest.text) - rest.text), rest.text);
        return FALSE;
      }
  return TRUE;
}

gboolean
pst_number_pattern_check (PstValue pattern, GError **error)
{
  return read_shape (pattern, &(Shape){ 0 }, error);
}

/* Takes what may stand before or after the digits. `*sign` is NUL until there is one. */
static void
skip_affixes (PstValue *rest, const Shape *shape, gboolean takes_sign, char *sign)
{
  while ((*rest = pst_bind_trim (*rest)).length > 0)
    if (takes_sign && !*sign && (accept (rest, "-") || accept (rest, "+")))
      *sign = rest->text[-1];
    else if (!shape->has_currency
             || g_unichar_type (g_utf8_get_char (rest->text)) != G_UNICODE_CURRENCY_SYMBOL)
      return;
    else
      *rest = pst_string (g_utf8_next_char (rest->text),
                          rest->length - (gsize) g_utf8_skip[(guchar) *rest->text]);
}

/* FALSE if there are too many. */
static gboolean
copy_digits (PstValue *rest, gboolean has_groups, guint most, GString *out)
{
  gsize start = out->len;

  for (; rest->length > 0; *rest = pst_string (rest->text + 1, rest->length - 1))
    if (g_ascii_isdigit (*rest->text))
      g_string_append_c (out, *rest->text);
    /* With fewer than two digits after it, or two at the end, a comma is a decimal one. */
    else if (!has_groups || *rest->text != ',' || out->len == start || rest->length < 4
             || !g_ascii_isdigit (rest->text[1]) || !g_ascii_isdigit (rest->text[2])
             || !(g_ascii_isdigit (rest->text[3]) || rest->text[3] == ','))
      break;
  return out->len - start <= most;
}

static gboolean
read_number (PstValue rest, const Shape *shape, PstArena *arena, PstValue *number)
{
  g_autoptr (GString) digits = g_string_new (NULL);
  char sign = '\0';

  rest = pst_bind_trim (rest);
  if (shape->has_brackets && rest.length > 1 && rest.text[rest.length - 1] == '>'
      && accept (&rest, "<"))
    {
      sign = '-';
      rest.length--;
    }
  skip_affixes (&rest, shape, TRUE, &sign);
  if (!copy_digits (&rest, shape->has_groups, shape->n_digits[0], digits)
      || (shape->has_point && accept (&rest, ".")
          && !copy_digits (&rest, FALSE, shape->n_digits[1], g_string_append_c (digits, '.'))))
    return FALSE;
  skip_affixes (&rest, shape, shape->has_sign, &sign);
  g_string_prepend (digits, sign == '-' ? "-" : "");
  return rest.length == 0
         && pst_number_parse (pst_arena_strdup (arena, digits->str), digits->len, arena, number);
}

gboolean
pst_number_pattern_parse (PstValue pattern, PstValue text, PstArena *arena, PstValue *number,
                          GError **error)
{
  Shape shape;

  if (!read_shape (pattern, &shape, error))
    return FALSE;
  if (read_number (text, &shape, arena, number))
    return TRUE;

  g_autofree char *given = pst_value_describe (text);
  g_autofree char *wanted = pst_value_describe (pattern);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("%s is not a number of the pattern %s"), given, wanted);
  return FALSE;
}
