/* SPDX-License-Identifier: MIT */
/* A native spec's columns and filters are objects that refer to each other, so it has few edits. */

#include "language/druid-spec/druid-spec.h"
#include "language/dialects/dialects.h"

static const PstKeySet *const *
get_key_sets (void)
{
  return pst_druid_spec_key_sets;
}

static PstPlaceKind
classify (const PstJsonWalk *walk)
{
  if (!pst_json_walk_is_in_value (walk))
    return pst_json_walk_is_under (walk, 1, "consumerProperties") ? PST_PLACE_OTHER : PST_PLACE_KEY;
  if (pst_json_walk_is_under (walk, 0, "dimensions dimension column fieldName")
      || (pst_json_walk_is_under (walk, 0, "name")
          && pst_json_walk_is_under (walk, 1, "dimensions")))
    return PST_PLACE_FIELD;
  return pst_json_walk_is_under (walk, 0, "expression") ? PST_PLACE_EXPRESSION : PST_PLACE_OTHER;
}

static PstCursorPlace
find_place (const char *text, guint offset)
{
  return pst_json_find_place (text, offset, classify);
}

static char *
write_path (const PstField *field, const PstField *base)
{
  g_autofree char *top = pst_json_write_name (pst_field_find_top (field)->name);
  g_autoptr (GString) path = pst_druid_find_json_path (&field);

  if (!path)
    return g_steal_pointer (&top);
  g_string_replace (path, "\\", "\\\\", 0);
  g_string_replace (path, "'", "\\'", 0);
  return g_strdup_printf ("%s(%s, '%s')", pst_field_is_scalar (field) ? "json_value" : "json_query",
                          top, path->str);
}

/* NULL for text, which needs none. */
static const char *
name_dimension_type (const PstField *field)
{
  const char *sql = pst_druid_name_input_type (field);

  return g_str_equal (sql, "VARCHAR")  ? NULL
         : g_str_equal (sql, "BIGINT") ? "long"
         : g_str_equal (sql, "DOUBLE") ? "double"
                                       : "auto";
}

static gboolean
ends_dimensions (const PstJsonWalk *walk)
{
  return pst_json_walk_is_at (walk, ']') && pst_json_walk_is_under (walk, 0, "dimensions")
         && pst_json_walk_is_under (walk, 1, "dimensionsSpec");
}

/* A dimension is a whole field, so for a nested one it is all the JSON that holds it. */
static PstEdit
add_dimension (PstTokens *tokens, const PstRoute *route, const PstNewColumn *column)
{
  const PstPlan *plan = pst_tokens_get_plan (tokens);
  const PstField *top = pst_field_find_top (column->field);
  g_autofree char *name = pst_write_json_string (top->name);
  const char *type = name_dimension_type (top);
  PstJsonWalk walk;

  pst_json_walk_init (&walk, plan->text);
  while (!ends_dimensions (&walk))
    if (!pst_json_walk_next (&walk))
      return (PstEdit){ 0 };

  char before = plan->text[walk.previous.start];
  const char *gap = before == '[' ? "" : before == ',' ? " " : ", ";

  return (PstEdit){ pst_span (walk.previous.end, walk.previous.end),
                    type ? g_strdup_printf ("%s{\"type\": \"%s\", \"name\": %s}", gap, type, name)
                         : g_strconcat (gap, name, NULL) };
}

/* The name may also stand alone in its string, or within a path, so only a plain one is sure. */
static PstEdit
rename_field (PstTokens *tokens, const PstExpr *field, const char *name)
{
  PstEdit edit = pst_rename_field_in_place (tokens, field, name);

  if (!g_str_equal (edit.text, name) || edit.span.end - edit.span.start != field->value.length)
    g_clear_pointer (&edit.text, g_free);
  return edit;
}

const PstDialectClass pst_dialect_druid_spec = {
  .name = "druid-spec",
  .file_name = "pipeline.json",
  .written_as = PST_DIALECT_DRUID,
  .vocabulary = PST_IN_DRUID,
  .native_functions = pst_native_functions,
  .get_key_sets = get_key_sets,
  .is_json = TRUE,
  .compile = pst_druid_spec_compile,
  .parse_expression = pst_druid_spec_parse_expression,
  .find_place = find_place,
  .write_name = pst_json_write_name,
  .write_path = write_path,
  .add_column = add_dimension,
  .rename_field = rename_field,
};
