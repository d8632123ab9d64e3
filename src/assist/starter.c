/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>

#include "assist/starter-private.h"
#include "language/sql/druid.h"
#include "value/arena-lists.h"

static GHashTable *
new_names (const PstSketch *sketch)
{
  return pst_arena_adopt (sketch->arena,
                          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                          (GDestroyNotify) g_hash_table_unref);
}

/* A field of the record's own table that is named like its id; or else the first that is always
 * there. */
static const PstField *
find_key (const PstFields *fields)
{
  static const char *const names[] = { "^(?i:_?id|uuid)$", "(_id|Id|ID)$", "" };

  for (guint n = 0; n < G_N_ELEMENTS (names); n++)
    for (guint i = 0; i < fields->root->children->len; i++)
      {
        const PstField *field = fields->root->children->pdata[i];

        if (!field->is_array && field->children->len == 0
            && g_regex_match_simple (names[n], field->name, 0, 0)
            && (*names[n] || field->n_records == fields->n_records))
          return field;
      }
  return NULL;
}

static const char *
write_value (const PstSketch *sketch, const PstField *field)
{
  g_autofree char *path = pst_field_write_path (field, NULL, sketch->dialect);

  return pst_sketch_keep (sketch, pst_field_write_cast (field, path, sketch->dialect));
}

/* The way to an array's items, past the items of outer arrays that lack it. */
static char *
write_items (const PstField *array, PstDialect dialect)
{
  const PstField *outer = array->parent;

  while (outer && !outer->is_array)
    outer = outer->parent;
  if (!outer)
    return pst_field_write_path (array, NULL, dialect);

  g_autofree char *before = write_items (outer, dialect);
  g_autofree char *path = pst_field_write_path (array, outer, dialect);
  int length = (int) (strlen (before) - (g_str_has_suffix (before, "[]") ? strlen ("[]") : 0));

  return g_strdup_printf (dialect == PST_DIALECT_LAT ? "%.*s[].%s[]" : "%.*s[!].%s", length, before,
                          path);
}

/* Ocient's selector gives a level for each array on the way. */
static const char *
flatten_selector (const PstSketch *sketch, const PstField *array, const char *selector)
{
  for (const PstField *outer = array->parent; outer; outer = outer->parent)
    if (outer->is_array)
      selector = pst_arena_printf (sketch->arena, "FLATTEN(%s)", selector);
  return selector;
}

/* Unlike a projection, map() keeps the items that lack the field, so the columns stay in step. */
static const char *
write_exploded (const PstSketch *sketch, const PstField *field, const PstField *array)
{
  g_autofree char *items = write_items (array, sketch->dialect);
  g_autofree char *path = pst_field_write_path (field, array, sketch->dialect);
  g_autofree char *exploded =
      sketch->dialect == PST_DIALECT_LAT
          ? g_strdup_printf ("EXPLODE(map(&%s, %s))", path, items)
          : g_strdup_printf (
              "EXPLODE_OUTER(%s)",
              flatten_selector (sketch, array,
                                pst_arena_printf (sketch->arena, "%s.%s", items, path)));

  return pst_sketch_keep (sketch, pst_field_write_cast (field, exploded, sketch->dialect));
}

static PstSketchTable
new_table (const PstSketch *sketch, const char *name)
{
  return (PstSketchTable){ name, NULL,
                           pst_arena_new_array (sketch->arena, sizeof (PstSketchColumn)) };
}

static void
add_column (PstSketchTable *table, const char *name, const char *expression)
{
  g_array_append_vals (table->columns, &(PstSketchColumn){ name, expression }, 1);
}

/* A Druid statement fills one table, so there the arrays stay whole. */
static gboolean
has_table (const PstSketch *sketch, const PstField *field)
{
  return field->is_array && field->children->len > 0 && sketch->dialect != PST_DIALECT_DRUID;
}

/* A column for each value under `field`, up to its arrays. An array within an array is a column as
 * well as a table, since only the column tells which item held it. */
static void
add_columns (const PstSketch *sketch, PstSketchTable *table, const PstField *field,
             const PstField *array, GHashTable *names)
{
  for (guint i = 0; i < field->children->len; i++)
    {
      const PstField *child = field->children->pdata[i];
      gboolean has_objects = child->children->len > 0;

      if (has_objects && !child->is_array)
        add_columns (sketch, table, child, array, names);
      else if (has_table (sketch, child) && !array)
        continue;
      else if (sketch->dialect == PST_DIALECT_DRUID && child->time_form != PST_TIME_NONE
               && !child->is_array && child->n_records == sketch->fields->n_records
               && g_hash_table_add (names, g_strdup (PST_DRUID_TIME_COLUMN)))
        g_array_prepend_vals (
            table->columns,
            &(PstSketchColumn){ PST_DRUID_TIME_COLUMN, write_value (sketch, child) }, 1);
      else
        add_column (table, pst_field_name_column (child, array, names),
                    array ? write_exploded (sketch, child, array) : write_value (sketch, child));
    }
}

static void
add_child_table (PstSketch *sketch, const PstField *array, GHashTable *table_names)
{
  PstField owner = { sketch->name, .parent = sketch->fields->root };
  PstField named = *array;
  const PstField *key = find_key (sketch->fields);
  GHashTable *names = new_names (sketch);
  g_autofree char *items = write_items (array, sketch->dialect);

  named.parent = &owner;

  PstSketchTable table = new_table (sketch, pst_field_name_column (&named, NULL, table_names));

  table.filter = sketch->dialect == PST_DIALECT_LAT
                     ? pst_arena_printf (sketch->arena, "length(%s || `[]`) > `0`", items)
                     : pst_arena_printf (sketch->arena, "ARRAY_LENGTH(%s) > 0",
                                         flatten_selector (sketch, array, items));
  if (key)
    {
      named = *key;
      named.parent = strlen (key->name) <= strlen ("uuid") ? &owner : key->parent;
      add_column (&table, pst_field_name_column (&named, NULL, names), write_value (sketch, key));
    }
  add_columns (sketch, &table, array, array, names);
  g_array_append_val (sketch->tables, table);
}

static void
add_tables (PstSketch *sketch)
{
  GHashTable *table_names = new_names (sketch);

  sketch->name = pst_field_name_column (
      &(PstField){ sketch->stream->name, .parent = sketch->fields->root }, NULL, table_names);

  PstSketchTable table = new_table (sketch, sketch->name);

  add_columns (sketch, &table, sketch->fields->root, NULL, new_names (sketch));
  if (table.columns->len > 0)
    g_array_append_val (sketch->tables, table);
  for (guint i = 0; i < sketch->fields->all->len; i++)
    if (has_table (sketch, sketch->fields->all->pdata[i]))
      add_child_table (sketch, sketch->fields->all->pdata[i], table_names);
}

char *
pst_starter_write (PstPlan *probe, PstSample *sample, PstDialect dialect, GError **error)
{
  g_autoptr (PstPreview) preview = pst_preview_new (probe, sample, NULL, NULL, NULL);
  g_autoptr (PstFields) fields = pst_fields_new_unread (preview);
  g_autoptr (GArray) tables = g_array_new (FALSE, FALSE, sizeof (PstSketchTable));
  PstSketch sketch = { dialect, probe->streams->pdata[0], fields, fields->arena, NULL, tables };
  const char *problem =
      pst_sample_get_length (sample) > 0 ? pst_preview_get_record (preview, 0)->problem : NULL;

  if (dialect == PST_DIALECT_DRUID && sketch.stream->source.kind == PST_SOURCE_KAFKA)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                 _ ("Druid’s SQL cannot read from Kafka."));
  else if (dialect == PST_DIALECT_DRUID && sketch.stream->format.kind == PST_FORMAT_XML)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, _ ("Druid cannot read XML."));
  else if (fields->all->len == 0 && problem)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("The records cannot be read: %s"),
                 problem);
  else if (fields->all->len == 0)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                 _ ("No record of “%s” is an object with fields."), sketch.stream->name);
  else
    {
      add_tables (&sketch);
      return pst_sketch_write (&sketch);
    }
  return NULL;
}
