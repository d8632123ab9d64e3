/* SPDX-License-Identifier: MIT */
#include "transform/jmespath/jackson.h"

#include <glib/gi18n.h>
#include <math.h>

#include "transform/difference.h"
#include "transform/druid/java.h"
#include "transform/functions/characters.h"
#include "value/arithmetic.h"
#include "value/number.h"
#include "value/text.h"

#define MAX_EXACT_WHOLE 0x1p53

static PstValue
mark (PstValue number, PstValueFlags how)
{
  if (number.kind != PST_DOUBLE)
    number.head = pst_value_head (number.kind, how, number.length);
  return number;
}

gboolean
pst_jackson_is_double (PstValue number)
{
  if (number.kind != PST_DECIMAL || (number.flags & PST_VALUE_JACKSON_DOUBLE))
    return number.kind == PST_DOUBLE || (number.flags & PST_VALUE_JACKSON_DOUBLE);
  return number.flags & PST_VALUE_JACKSON_LONG
             ? !pst_number_to_integer (number, &(gint64){ 0 })
             : memchr (number.text, '.', number.length) || pst_jackson_has_exponent (number);
}

static double
to_double (PstValue number)
{
  /* An integer has no negative zero. */
  return number.kind == PST_INTEGER
             ? (double) number.integer
             : pst_number_to_double (number) + (pst_jackson_is_double (number) ? -0.0 : 0.0);
}

PstValue
pst_jackson_find_rounded (PstValue value)
{
  PstValue found = pst_null ();

  if (value.kind == PST_DECIMAL && !pst_jackson_is_short (value) && pst_jackson_is_double (value)
      && pst_number_compare (value, pst_double (pst_number_to_double (value))) != 0)
    return value;
  for (guint i = 0; value.kind >= PST_ARRAY && i < value.length && found.kind == PST_NULL; i++)
    found = pst_jackson_find_rounded (value.kind == PST_ARRAY ? value.items[i]
                                                              : value.members[i].value);
  return found;
}

void
pst_jackson_report_rounded (PstEvaluator *evaluator, const PstExpr *expr, PstValue ours,
                            PstValue theirs)
{
  g_autofree char *exact = pst_value_describe (ours);
  g_autofree char *rounded = pst_value_describe (theirs);

  PST_DIFFERS (evaluator, expr,
               _ ("LAT’s library would make %s of %s, whose digits are all kept here"), rounded,
               exact);
}

PstValue
pst_jackson_from_double (double real, PstArena *arena)
{
  PstValue number = pst_double (real);

  if (fabs (real) < MAX_EXACT_WHOLE && real == trunc (real) && !(real == 0 && signbit (real)))
    number = pst_integer ((gint64) real);
  else if (isfinite (real) && real != 0)
    pst_type_try_bind (pst_type_simple (PST_TYPE_DECIMAL), &number, arena);
  return mark (number, PST_VALUE_JACKSON_DOUBLE);
}

PstValue
pst_jackson_check_double (PstCall *call, PstValue exact, double (*function) (double))
{
  if (G_LIKELY (pst_jackson_is_short (call->args[0])) && pst_number_sign (exact) != 0)
    return mark (exact, PST_VALUE_JACKSON_DOUBLE);

  double real = function (to_double (call->args[0]));

  if (pst_number_compare (exact, pst_double (real)) != 0)
    pst_jackson_report_rounded (call->evaluator, call->expr, exact, pst_double (real));
  else if (real == 0)
    return pst_jackson_from_double (real, call->arena);
  return mark (exact, PST_VALUE_JACKSON_DOUBLE);
}

int
pst_jackson_compare (PstValue a, PstValue b)
{
  return a.kind == PST_STRING ? pst_java_compare_texts (a, b)
                              : pst_java_compare_doubles (to_double (a), to_double (b));
}

/* An int, a long or a double: the library's nodes are equal only within their class. */
static int
classify (PstValue number)
{
  if (pst_jackson_is_double (number))
    return 2;
  return (number.flags & PST_VALUE_JACKSON_LONG)
         || (number.kind == PST_INTEGER && number.integer != (gint32) number.integer);
}

gboolean
pst_jackson_equal (PstValue a, PstValue b, gboolean is_strict)
{
  if (pst_value_is_number (a) && pst_value_is_number (b))
    {
      if (is_strict && classify (a) != classify (b))
        return FALSE;
      return is_strict && !pst_jackson_is_double (a) ? pst_value_equal (a, b)
                                                     : pst_jackson_compare (a, b) == 0;
    }
  if (a.kind < PST_ARRAY || a.kind != b.kind || a.length != b.length)
    return pst_value_equal (a, b);
  /* Seeking each key of a large object would take too long, so its numbers are compared exactly. */
  if (a.kind == PST_OBJECT && a.length > 4 * PST_FEW_MEMBERS)
    return pst_value_equal (a, b);
  for (guint i = 0; i < a.length; i++)
    {
      const PstMember *other =
          a.kind == PST_OBJECT ? pst_value_find_member (b, a.members[i].key) : NULL;

      if (a.kind == PST_ARRAY
              ? !pst_jackson_equal (a.items[i], b.items[i], is_strict)
              : !other || !pst_jackson_equal (a.members[i].value, other->value, is_strict))
        return FALSE;
    }
  return TRUE;
}

/* Java also takes space around a number, a letter for its type, hexadecimal and two words. */
G_GNUC_NO_INLINE static PstValue
parse_as_java (PstValue text, PstArena *arena)
{
  PstValue number = pst_java_parse_double (text = pst_java_trim (text), arena);

  if (number.kind == PST_NULL || pst_number_parse (text.text, text.length, arena, &number)
      || pst_number_parse (text.text, text.length - 1, arena, &number))
    return number;
  return pst_jackson_from_double (number.real, arena);
}

PstValue
pst_jackson_to_number (PstCall *call, PstValue text)
{
  PstValue number;

  if (!pst_number_parse (text.text, text.length, call->arena, &number)
      && (number = parse_as_java (text, call->arena)).kind == PST_NULL)
    return number;
  if (G_LIKELY (number.kind != PST_DOUBLE && pst_jackson_is_short (number)))
    return mark (number, PST_VALUE_JACKSON_LONG);

  double real = pst_number_to_double (number);
  gboolean is_whole = real == rint (real);
  PstValue theirs = !is_whole ? pst_double (real)
                              : pst_integer (real >= 0x1p63    ? G_MAXINT64
                                             : real <= -0x1p63 ? G_MININT64
                                                               : (gint64) real);

  if ((isinf (real) || !pst_jackson_is_short (number)) && pst_number_compare (number, theirs) != 0)
    pst_jackson_report_rounded (call->evaluator, call->expr, number, theirs);
  return mark (number, is_whole ? PST_VALUE_JACKSON_LONG : PST_VALUE_JACKSON_DOUBLE);
}

static void
append_string (GString *out, PstValue string)
{
  gsize start = out->len;

  pst_value_append_json (out, string);
  /* Its hex digits are capitals. */
  for (gsize i = start; i < out->len; i++)
    if (out->str[i] == '\\' && out->str[++i] == 'u')
      out->str[i + 4] = g_ascii_toupper (out->str[i + 4]);
}

/* Java writes a short decimal from 0.001 to under 10,000,000 as it is, but for its last zeroes. */
static gboolean
is_written_plain (PstValue number)
{
  if (number.kind != PST_DECIMAL || !pst_jackson_is_short (number)
      || !pst_jackson_is_double (number))
    return FALSE;

  const char *digits = number.text + (*number.text == '-');
  const char *point = memchr (number.text, '.', number.length);

  return point && point - digits <= 7
         && (*digits != '0' || number.text + number.length - point <= 4
             || memcmp (point, ".000", 4) != 0);
}

static PstValue
write_number (PstValue number, PstArena *arena)
{
  gint64 whole;

  if (G_LIKELY (is_written_plain (number)))
    {
      while (number.text[number.length - 1] == '0' && number.text[number.length - 2] != '.')
        number.length--;
      return pst_string (number.text, number.length);
    }
  if (pst_jackson_is_double (number))
    return pst_java_to_string (pst_double (pst_number_to_double (number)), arena);
  return pst_value_stringify (pst_number_to_integer (number, &whole) ? pst_integer (whole) : number,
                              arena);
}

gboolean
pst_jackson_writes_plainly (PstValue number)
{
  g_autoptr (PstArena) arena = pst_arena_new ();

  return pst_text_equal (write_number (number, arena), pst_value_stringify (number, arena));
}

static void
append_number (PstCall *call, GString *out, PstValue number)
{
  if (pst_jackson_find_rounded (number).kind != PST_NULL)
    {
      pst_jackson_report_rounded (call->evaluator, call->expr, number,
                                  pst_double (pst_number_to_double (number)));
      pst_value_append_text (out, number);
    }
  else if (number.kind == PST_DOUBLE && !isfinite (number.real))
    append_string (out, write_number (number, call->arena));
  else
    pst_value_append_text (out, write_number (number, call->arena));
}

static void
append_json (PstCall *call, GString *out, PstValue value)
{
  if (pst_value_is_number (value))
    append_number (call, out, value);
  else if (value.kind == PST_STRING)
    append_string (out, value);
  else if (value.kind < PST_ARRAY)
    pst_value_append_json (out, value);
  else
    {
      g_string_append_c (out, value.kind == PST_ARRAY ? '[' : '{');
      for (guint i = 0; i < value.length; i++)
        {
          g_string_append (out, i > 0 ? "," : "");
          if (value.kind == PST_OBJECT)
            {
              append_string (out, value.members[i].key);
              g_string_append_c (out, ':');
            }
          append_json (call, out,
                       value.kind == PST_ARRAY ? value.items[i] : value.members[i].value);
        }
      g_string_append_c (out, value.kind == PST_ARRAY ? ']' : '}');
    }
}

PstValue
pst_jackson_to_string (PstCall *call, PstValue value)
{
  if (value.kind < PST_ARRAY && !pst_value_is_number (value))
    return pst_call_stringify (call, value);
  if (!pst_call_reserve (call, pst_value_weigh (value, 2, PST_MAX_COMPUTED_SIZE)))
    return pst_cstring ("");
  append_json (call, pst_call_get_buffer (call), value);
  return pst_call_has_failed (call) ? pst_cstring ("") : pst_call_finish_buffer (call);
}

gboolean
pst_jackson_lacks_call (const PstExpr *expr, gpointer unused)
{
  return expr->kind == PST_EXPR_CALL
         && g_strv_contains ((const char *[]){ "add", "subtract", "multiply", "divide", NULL },
                             expr->function->name);
}
