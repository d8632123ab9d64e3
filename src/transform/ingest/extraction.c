/* SPDX-License-Identifier: MIT */
/* The extraction functions of native filters. */

#include <glib/gi18n.h>
#include <math.h>

#include "transform/difference.h"
#include "transform/druid/java.h"
#include "transform/druid/joda.h"
#include "transform/druid/values.h"
#include "transform/functions/letter-case.h"
#include "transform/ingest/matching.h"

/* The byte at which so many UTF-16 units end. */
static guint
find_unit (PstValue text, gint64 n_units)
{
  const char *at = text.text;

  for (; n_units > 0 && at < text.text + text.length; at = g_utf8_next_char (at))
    n_units -= 1 + ((guint8) *at >= 0xf0);
  return (guint) (at - text.text);
}

static PstValue
take_substring (const PstExtraction *self, PstValue text)
{
  guint start = find_unit (text, self->index);
  guint end = self->length < 0 ? text.length : find_unit (text, self->index + self->length);

  return start < text.length ? pst_string (text.text + start, end - start) : pst_null ();
}

static PstValue
take_bucket (const PstExtraction *self, PstValue text, PstArena *arena)
{
  PstValue number = pst_java_parse_double (pst_java_trim (text), arena);

  if (number.kind == PST_NULL)
    return number;

  double edge = floor ((number.real - self->offset) / self->size) * self->size + self->offset;
  gint64 whole = pst_druid_truncate (edge);

  return pst_java_to_string ((double) whole == edge ? pst_integer (whole) : pst_double (edge),
                             arena);
}

static PstValue
format_time (const PstExtraction *self, PstValue value, PstCall *call)
{
  static const PstZone utc;
  PstValue time = value.kind == PST_STRING && !self->pattern ? pst_java_parse_long (value) : value;

  if (time.kind == PST_INTEGER)
    time = pst_period_add (pst_timestamp (0, 0), (PstPeriod){ .millis = 1 }, time.integer, &utc);
  else
    time = value.kind == PST_STRING ? pst_druid_parse_time (value, &utc) : pst_null ();
  if (time.kind != PST_NULL && (self->grain.months || self->grain.days || self->grain.millis))
    time = pst_period_round (time, self->grain, pst_null (), &utc, FALSE);
  if (time.kind == PST_NULL)
    return pst_call_fail (call, value, _ ("%s is no time of the format “%s”"),
                          pst_value_show (value, call->arena), "iso");
  if (!self->pattern)
    return pst_java_to_string (time, call->arena);
  pst_time_pattern_format (self->pattern, time, &self->zone, pst_call_get_buffer (call), NULL);
  return pst_call_finish_buffer (call);
}

static PstValue
surround (const PstExtraction *self, PstValue text, PstCall *call)
{
  GString *out = pst_call_get_buffer (call);

  g_string_append_len (out, self->before.text, self->before.length);
  g_string_append_len (out, text.text, text.length);
  g_string_append_len (out, self->after.text, self->after.length);
  return pst_call_finish_buffer (call);
}

static PstValue
look_up (const PstExtraction *self, PstValue text, PstCall *call)
{
  PstRegexScan scan = { self->search.regex, text };
  const PstMember *member;

  if (text.kind != PST_NULL && self->kind == PST_EXTRACT_GROUP && pst_regex_next (&scan, call))
    return pst_regex_get_group (&scan, (guint) self->index);
  if (text.kind != PST_NULL && (member = pst_value_find_member (self->map, text))
      && member->value.kind != PST_NULL)
    return pst_java_to_string (member->value, call->arena);
  return self->keeps_missed ? text : self->missed;
}

PstValue
pst_extraction_apply (const PstExtraction *self, PstValue value, PstCall *call)
{
  PstValue text = pst_java_to_string (value, call->arena);

  if (self->kind == PST_EXTRACT_GROUP || self->kind == PST_EXTRACT_LOOKUP)
    return look_up (self, text, call);
  text = text.kind == PST_NULL ? self->missed : text;
  if (text.kind == PST_NULL || !pst_call_go_through (call, text))
    return pst_null ();
  switch (self->kind)
    {
    case PST_EXTRACT_FOUND:
      return pst_search_finds (&self->search, text, call) ? text : pst_null ();
    case PST_EXTRACT_SUBSTRING:
      return take_substring (self, text);
    case PST_EXTRACT_LENGTH:
      return pst_java_to_string (pst_integer (pst_java_measure_text (text)), call->arena);
    case PST_EXTRACT_FORMAT:
      return surround (self, text, call);
    case PST_EXTRACT_BUCKET:
      return take_bucket (self, text, call->arena);
    case PST_EXTRACT_TIME:
      return format_time (self, value, call);
    default:
      (self->kind == PST_EXTRACT_UPPER ? pst_append_upper_case
                                       : pst_append_lower_case) (pst_call_get_buffer (call), text);
      return pst_call_finish_buffer (call);
    }
}
