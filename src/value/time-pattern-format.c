/* SPDX-License-Identifier: MIT */
#include "value/time-pattern-private.h"

#include <glib/gi18n.h>

typedef struct
{
  GString *out;
  PstWeekRule rule;
  guint available; /* the fields that the value has */
  gint64 days;
  gint64 nanos_of_day;
  gint64 seconds; /* since 1970 UTC */
  const PstZone *zone;
  int offset;
} Writer;

static void
put_number (GString *out, gint64 number, guint width)
{
  char digits[PST_MAX_FIELD_WIDTH + 2];
  char *const end = digits + sizeof digits;
  char *first = end;

  if (number < 0)
    g_string_append_c (out, '-');
  for (gint64 left = ABS (number); left > 0 || end - first < width; left /= 10)
    *--first = (char) ('0' + left % 10);
  g_string_append_len (out, first, end - first);
}

static void
put_fraction (GString *out, gint64 nanos, const PstTimeElement *element)
{
  guint width = 9;

  for (; width > element->max_width || (width > element->min_width && nanos % 10 == 0); width--)
    nanos /= 10;
  put_number (out, nanos, width);
}

static void
put_offset (GString *out, int offset, const PstTimeElement *form, guint hour_width)
{
  int seconds = form->max_width < 3 ? ABS (offset) / 60 * 60 : ABS (offset);
  guint parts = 1;

  if (seconds == 0 && form->text != NULL)
    {
      g_string_append (out, form->text);
      return;
    }
  g_string_append_c (out, offset < 0 && seconds > 0 ? '-' : '+');
  put_number (out, seconds / 3600, hour_width);
  seconds %= 3600;
  for (int unit = 60; unit > 0 && (parts < form->min_width || seconds > 0); unit /= 60, parts++)
    {
      if (form->colons)
        g_string_append_c (out, ':');
      put_number (out, seconds / unit, 2);
      seconds %= unit;
    }
}

static void
put_gmt_offset (const Writer *writer, PstNameStyle style)
{
  guint width = style == PST_NAME_FULL ? 2 : 1;
  PstTimeElement form = { .min_width = width, .max_width = 3, .colons = TRUE, .text = "" };

  g_string_append (writer->out, "GMT");
  put_offset (writer->out, writer->offset, &form, width);
}

static void
put_zone (const Writer *writer, const PstTimeElement *element)
{
  static const PstTimeElement form = {
    .min_width = 2, .max_width = 3, .colons = TRUE, .text = "Z"
  };
  const char *text = writer->zone->id;

  if (element->kind == PST_ELEMENT_ZONE_NAME)
    {
      const char *abbreviation = pst_zone_get_abbreviation (writer->zone, writer->seconds);
      const PstZoneName *name = pst_zone_name_find (abbreviation, writer->offset);

      /* Any other abbreviation could be read back as another zone: China's is CST. */
      if (name != NULL)
        text = element->style == PST_NAME_FULL ? name->full : name->abbreviation;
    }
  if (text != NULL)
    g_string_append (writer->out, text);
  else
    put_offset (writer->out, writer->offset, &form, 2);
}

static void
put_local_field (const Writer *writer, const PstTimeElement *element)
{
  gint64 value =
      pst_time_field_get (element->field, writer->days, writer->nanos_of_day, writer->rule);

  if (element->kind == PST_ELEMENT_NAME)
    {
      PstValue name = pst_time_field_get_name (element->field, value, element->style);

      g_string_append_len (writer->out, name.text, name.length);
    }
  else if (element->kind == PST_ELEMENT_FRACTION)
    put_fraction (writer->out, value, element);
  else
    put_number (writer->out, element->century_from ? ABS (value) % 100 : value, element->min_width);
}

static void
put_field (const Writer *writer, const PstTimeElement *element)
{
  gsize start = writer->out->len;

  if (element->kind == PST_ELEMENT_OFFSET)
    put_offset (writer->out, writer->offset, element, 2);
  else if (element->kind == PST_ELEMENT_GMT_OFFSET)
    put_gmt_offset (writer, element->style);
  else if (element->field == PST_FIELD_ZONE)
    put_zone (writer, element);
  else
    put_local_field (writer, element);

  while (writer->out->len - start < element->padded_to)
    g_string_insert_c (writer->out, (gssize) start, ' ');
}

/* Returns the first element whose field the value lacks, or NULL. */
static const PstTimeElement *
put_elements (const Writer *writer, const PstTimeElement *element, const PstTimeElement *end)
{
  for (; element < end; element++)
    if (element->kind == PST_ELEMENT_LITERAL)
      g_string_append_len (writer->out, element->text, element->length);
    else if (element->kind == PST_ELEMENT_OPTIONAL)
      {
        gsize start = writer->out->len;

        if (put_elements (writer, element + 1, element + 1 + element->length) != NULL)
          g_string_truncate (writer->out, start);
        element += element->length;
      }
    else if (writer->available & (1U << element->field))
      put_field (writer, element);
    else
      return element;
  return NULL;
}

static void
set_value (Writer *writer, PstValue value)
{
  if (value.kind == PST_DATE)
    {
      writer->available = PST_DATE_FIELDS;
      writer->days = value.days;
    }
  else if (value.kind == PST_TIME)
    {
      writer->available = PST_CLOCK_FIELDS;
      writer->nanos_of_day = value.nanos_of_day;
    }
  else
    {
      writer->available = G_MAXUINT;
      writer->seconds = value.seconds;
      writer->offset = pst_zone_get_offset (writer->zone, value.seconds);
      value.seconds += writer->offset;
      writer->days = pst_timestamp_get_date (value).days;
      writer->nanos_of_day = pst_timestamp_get_time (value).nanos_of_day;
    }
}

gboolean
pst_time_pattern_format (const PstTimePattern *pattern, PstValue value, const PstZone *zone,
                         GString *out, GError **error)
{
  Writer writer = { .out = out, .rule = pattern->week_rule, .zone = zone };
  const PstTimeElement *lacking;

  set_value (&writer, value);
  lacking =
      put_elements (&writer, pst_time_pattern_begin (pattern), pst_time_pattern_end (pattern));
  if (lacking != NULL)
    g_set_error (error, PST_TIME_ERROR, PST_TIME_ERROR_PATTERN,
                 value.kind == PST_DATE ? _ ("A date has no %s (%s)")
                                        : _ ("A time of day has no %s (%s)"),
                 _ (pst_time_fields[lacking->field].name), lacking->source);
  return lacking == NULL;
}

gboolean
pst_time_pattern_names_zone (const PstTimePattern *pattern)
{
  for (const PstTimeElement *at = pst_time_pattern_begin (pattern);
       at < pst_time_pattern_end (pattern); at++)
    if (at->kind == PST_ELEMENT_ZONE_NAME)
      return TRUE;
  return FALSE;
}
