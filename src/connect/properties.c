/* SPDX-License-Identifier: MIT */
#include "connect/properties.h"

#include <glib/gi18n.h>

#include "connect/error.h"
#include "format/input.h"
#include "value/arena-lists.h"

#define BLANKS " \t\f"
#define UNIT_DIGITS 4

static const char letters[] = "tnrf";
static const char escaped[] = "\t\n\r\f";

static const char *
skip_line_end (const char *at)
{
  return at + (g_str_has_prefix (at, "\r\n") ? 2 : *at != '\0');
}

/* Java writes what is not ASCII as UTF-16, a \u for each unit. NULL if it is not that. */
static const char *
take_units (const char *at, GString *out)
{
  g_autoptr (GArray) units = g_array_new (FALSE, FALSE, sizeof (gunichar2));

  for (; g_str_has_prefix (at, "\\u"); at += strlen ("\\u") + UNIT_DIGITS)
    {
      g_autofree char *digits = g_strndup (at + strlen ("\\u"), UNIT_DIGITS);
      guint64 unit;

      if (strlen (digits) < UNIT_DIGITS
          || !g_ascii_string_to_unsigned (digits, 16, 1, G_MAXUINT16, &unit, NULL))
        return NULL;
      g_array_append_vals (units, &(gunichar2){ (gunichar2) unit }, 1);
    }

  g_autofree char *text =
      g_utf16_to_utf8 ((const gunichar2 *) units->data, units->len, NULL, NULL, NULL);

  return text && g_string_append (out, text) ? at : NULL;
}

/* Up to one of `stops` that is not escaped, and without blanks at its end, which Kafka drops. */
static const char *
take_text (const char *at, const char *stops, PstArena *arena, const char **text)
{
  g_autoptr (GString) out = g_string_new (NULL);
  gsize kept = 0;

  while (at && !strchr (stops, *at))
    {
      gboolean is_blank = strchr (BLANKS, *at) != NULL;

      if (*at != '\\')
        g_string_append_c (out, *at++);
      else if (strchr ("\r\n", at[1]))
        {
          at = skip_line_end (at + 1);
          at += strspn (at, BLANKS);
          continue;
        }
      else if (at[1] == 'u')
        at = take_units (at, out);
      else
        {
          const char *letter = strchr (letters, at[1]);

          g_string_append_c (out, letter ? escaped[letter - letters] : at[1]);
          at += 2;
        }
      kept = is_blank ? kept : out->len;
    }
  *text = pst_arena_strndup (arena, out->str, kept);
  return at;
}

static const char *
take_property (const char *at, PstArena *arena, PstProperty *property)
{
  if (!(at = take_text (at, "=:\r\n" BLANKS, arena, &property->name)))
    return NULL;
  at += strspn (at, BLANKS);
  at += *at == '=' || *at == ':';
  return take_text (at + strspn (at, BLANKS), "\r\n", arena, &property->value);
}

GArray *
pst_properties_parse (const char *text, gsize length, PstArena *arena, GError **error)
{
  GArray *properties = pst_arena_new_array (arena, sizeof (PstProperty));
  const char *at = text + (g_str_has_prefix (text, PST_UTF8_BOM) ? strlen (PST_UTF8_BOM) : 0);
  const char *fault;

  if (!g_utf8_validate_len (text, length, &fault))
    {
      pst_source_fail (error, PST_SOURCE_ERROR_SETTINGS,
                       _ ("line %u is not UTF-8 text; save the file as UTF-8"),
                       pst_text_locate (text, (gsize) (fault - text)).line);
      return NULL;
    }
  while (*at)
    {
      const char *line = at;
      PstProperty property = { 0 };

      at += strspn (at, BLANKS);
      if (strchr ("#!\r\n", *at))
        at += strcspn (at, "\r\n");
      else if (!(at = take_property (at, arena, &property)))
        {
          pst_source_fail (
              error, PST_SOURCE_ERROR_SETTINGS,
              _ ("line %u has a \\u that stands for no character; write a backslash as \\\\"),
              pst_text_locate (text, (gsize) (line - text)).line);
          return NULL;
        }
      at = skip_line_end (at);
      property.name_span = pst_span ((gsize) (line - text), (gsize) (at - text));
      if (property.name)
        g_array_append_val (properties, property);
    }
  return properties;
}

const PstProperty *
pst_properties_find (const PstProperty *properties, guint n_properties, const char *name)
{
  name = pst_property_resolve_alias (name);
  for (guint i = n_properties; i-- > 0;)
    if (g_str_equal (pst_property_resolve_alias (properties[i].name), name))
      return &properties[i];
  return NULL;
}

void
pst_properties_append (GString *text, const char *name, const char *value)
{
  g_string_append_printf (text, "%s=", name);
  for (const char *c = value; *c; c++)
    if (strchr (escaped, *c))
      g_string_append_printf (text, "\\%c", letters[strchr (escaped, *c) - escaped]);
    else
      g_string_append_printf (text, "%s%c",
                              *c == '\\' || (*c == ' ' && (c == value || !c[1])) ? "\\" : "", *c);
  g_string_append_c (text, '\n');
}
