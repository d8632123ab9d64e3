/* SPDX-License-Identifier: MIT */
#include "assist/field-writing.h"

#include "language/writing.h"

static gboolean
is_scalar (const PstField *field)
{
  return !field->is_array && pst_type_get_kind (field->type) != PST_TYPE_JSON;
}

static const char *
name_druid_scalar (const PstField *field)
{
  PstTypeKind kind = pst_type_get_kind (field->type);

  if (kind == PST_TYPE_BIGINT || kind == PST_TYPE_TIMESTAMP || kind == PST_TYPE_DATE
      || kind == PST_TYPE_TIME)
    return "BIGINT";
  if (kind == PST_TYPE_DOUBLE || kind == PST_TYPE_DECIMAL)
    return "DOUBLE";
  return "VARCHAR";
}

const char *
pst_field_get_druid_type (const PstField *field)
{
  return is_scalar (field) ? name_druid_scalar (field) : "TYPE('COMPLEX<json>')";
}

static void
append_json_path (GString *out, const PstField *field)
{
  if (!field->parent->parent)
    return;
  append_json_path (out, field->parent);
  g_string_append_printf (
      out, g_regex_match_simple ("\\A\\w+\\z", field->name, 0, 0) ? ".%s" : "['%s']", field->name);
}

/* The path from the top field, or NULL for that itself. Druid's paths cannot go over the items of
 * an array, so they stop at it, and `*field` moves there. */
static GString *
find_druid_json_path (const PstField **field)
{
  *field = pst_field_find_array (*field) ? pst_field_find_array (*field) : *field;
  if (*field == pst_field_find_top (*field))
    return NULL;

  GString *path = g_string_new ("$");

  append_json_path (path, *field);
  return path;
}

static char *
write_druid_path (const PstField *field)
{
  g_autofree char *top = pst_write_name (PST_DIALECT_DRUID, pst_field_find_top (field)->name);
  g_autoptr (GString) path = find_druid_json_path (&field);

  if (!path)
    return g_steal_pointer (&top);

  g_autofree char *quoted = pst_write_sql_string (path->str);

  if (!is_scalar (field))
    return g_strdup_printf ("JSON_QUERY(%s, %s)", top, quoted);
  return g_strdup_printf ("JSON_VALUE(%s, %s RETURNING %s)", top, quoted,
                          name_druid_scalar (field));
}

static char *
write_native_path (const PstField *field)
{
  g_autofree char *top = pst_write_name (PST_DIALECT_DRUID_SPEC, pst_field_find_top (field)->name);
  g_autoptr (GString) path = find_druid_json_path (&field);

  if (!path)
    return g_steal_pointer (&top);
  g_string_replace (path, "\\", "\\\\", 0);
  g_string_replace (path, "'", "\\'", 0);
  return g_strdup_printf ("%s(%s, '%s')", is_scalar (field) ? "json_value" : "json_query", top,
                          path->str);
}

char *
pst_field_write_path (const PstField *field, const PstField *base, PstDialect dialect)
{
  gboolean is_sql = dialect == PST_DIALECT_OCIENT;

  if (dialect == PST_DIALECT_DRUID)
    return write_druid_path (field);
  if (dialect == PST_DIALECT_DRUID_SPEC)
    return write_native_path (field);
  if (field->position > 0)
    return g_strdup_printf (is_sql ? "$%u" : "[%u]", field->position - !is_sql);

  g_autofree char *name = pst_write_name (dialect, field->name);
  const char *brackets = is_sql && field->is_array ? "[]" : "";

  if (field->parent == base || !field->parent->parent)
    return g_strconcat (is_sql && !base ? "$" : "", name, brackets, NULL);

  g_autofree char *before = pst_field_write_path (field->parent, base, dialect);

  return g_strconcat (before, !is_sql && field->parent->is_array ? "[]." : ".", name, brackets,
                      NULL);
}

static const char *
choose_cast (const PstField *field, PstDialect dialect)
{
  static const char *const of_times[][3] = {
    [PST_DIALECT_LAT] = { NULL, "to_timestamp", "millis_to_timestamp" },
    [PST_DIALECT_OCIENT] = { NULL, "TIMESTAMP", "MILLIS_TO_TIMESTAMP" },
    [PST_DIALECT_DRUID] = { NULL, "TIME_PARSE", "MILLIS_TO_TIMESTAMP" },
    [PST_DIALECT_DRUID_SPEC] = { NULL },
  };
  static const char *const of_types[PST_TYPE_TUPLE + 1] = {
    [PST_TYPE_BOOLEAN] = "BOOLEAN",
    [PST_TYPE_BIGINT] = "BIGINT",
    [PST_TYPE_DECIMAL] = "DECIMAL",
    [PST_TYPE_DOUBLE] = "DOUBLE",
  };

  if (field->time_form != PST_TIME_NONE)
    return of_times[dialect][field->time_form];
  /* The vendor reads every field as text. */
  return dialect == PST_DIALECT_OCIENT ? of_types[pst_type_get_kind (field->type)] : NULL;
}

char *
pst_field_write_cast (const PstField *field, const char *expression, PstDialect dialect)
{
  const char *cast = is_scalar (field) ? choose_cast (field, dialect) : NULL;

  return cast ? g_strdup_printf ("%s(%s)", cast, expression) : g_strdup (expression);
}

static void
append_words (GString *out, const PstField *field, const PstField *base)
{
  gunichar previous = '_';

  if (field->parent != base && field->parent->parent)
    append_words (out, field->parent, base);
  for (const char *at = field->name; *at; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      if (g_unichar_isalnum (character))
        {
          if (out->len > 0
              && (!g_unichar_isalnum (previous)
                  || (g_unichar_isupper (character) && g_unichar_islower (previous))))
            g_string_append_c (out, '_');
          g_string_append_unichar (out, g_unichar_tolower (character));
        }
      previous = character;
    }
}

const char *
pst_field_name_column (const PstField *field, const PstField *base, GHashTable *taken)
{
  g_autoptr (GString) words = g_string_new (NULL);
  char *name;

  append_words (words, field, base);
  if (words->len == 0 || g_ascii_isdigit (words->str[0]))
    g_string_prepend (words, words->len > 0 ? "field_" : "field");
  name = g_strdup (words->str);
  for (guint n = 2; g_hash_table_contains (taken, name); n++)
    {
      g_free (name);
      name = g_strdup_printf ("%s_%u", words->str, n);
    }
  g_hash_table_add (taken, name);
  return name;
}
