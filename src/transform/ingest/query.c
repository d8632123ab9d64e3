/* SPDX-License-Identifier: MIT */
#include "transform/ingest/query.h"

#include <glib/gi18n.h>

#include "transform/difference.h"
#include "value/number.h"

gpointer
pst_query_fail (PstQueryScanner *self)
{
  if (!self->query.fault)
    self->query.fault = self->at;
  self->at += strlen (self->at);
  return NULL;
}

gpointer
pst_query_leave_to_vendor (PstQueryScanner *self)
{
  self->query.is_vendors |= !self->query.fault;
  return pst_query_fail (self);
}

char
pst_query_peek (PstQueryScanner *self)
{
  while (g_ascii_isspace (*self->at))
    self->at++;
  return *self->at;
}

gboolean
pst_query_accept (PstQueryScanner *self, const char *symbol)
{
  gsize length = strlen (symbol);
  gboolean is_word = g_ascii_isalpha (pst_query_peek (self));

  if (strncmp (self->at, symbol, length) != 0
      || (is_word && (g_ascii_isalnum (self->at[length]) || self->at[length] == '_')))
    return FALSE;
  self->at += length;
  return TRUE;
}

void
pst_query_expect (PstQueryScanner *self, const char *symbol)
{
  if (!pst_query_accept (self, symbol))
    pst_query_fail (self);
}

PstValue
pst_query_read_number (PstQueryScanner *self)
{
  char *end;
  PstValue number;

  if (!g_ascii_isdigit (pst_query_peek (self) == '-' ? self->at[1] : *self->at))
    return pst_null ();
  g_ascii_strtod (self->at, &end);
  if (!pst_number_parse (self->at, (gsize) (end - self->at), self->arena, &number))
    return pst_null ();
  self->at = end;
  return number;
}

static gunichar
read_unit (PstQueryScanner *self)
{
  gunichar unit = 0;

  for (int i = 0; i < 4; i++)
    if (g_ascii_isxdigit (*self->at))
      unit = unit << 4 | (gunichar) g_ascii_xdigit_value (*self->at++);
    else
      pst_query_fail (self);
  return unit;
}

void
pst_query_read_escape (PstQueryScanner *self, GString *out)
{
  static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
  char letter = *self->at;
  gunichar character;

  self->at += letter != '\0';
  if (letter != 'u')
    {
      g_string_append_c (out, letter && strchr (letters, letter)
                                  ? meanings[strchr (letters, letter) - letters]
                                  : letter);
      return;
    }
  character = read_unit (self);
  if (character >> 10 == 0xd800 >> 10 && g_str_has_prefix (self->at, "\\u"))
    {
      self->at += 2;
      character = 0x10000 + ((character & 0x3ff) << 10 | (read_unit (self) & 0x3ff));
    }
  g_string_append_unichar (out, g_unichar_validate (character) ? character : '?');
}

PstValue
pst_call_fail_task (PstCall *call, PstValue value, const char *reason)
{
  if (!pst_call_has_failed (call))
    PST_DIFFERS (call->evaluator, call->expr,
                 _ ("Druid’s whole task would fail, where only the record fails here: %s"), reason);
  return pst_call_fail (call, value, "%s", reason);
}
