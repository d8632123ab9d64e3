/* SPDX-License-Identifier: MIT */
/* A record's fields, as its inputFormat gives them. */

#include "language/sql/druid.h"
#include "transform/ingest/envelope.h"
#include "transform/ingest/query.h"
#include "transform/ingest/storing.h"

static const PstKey flatten_keys[] = { { "useFieldDiscovery", PST_KEY_BOOLEAN },
                                       { "fields", PST_KEY_ARRAY },
                                       { NULL } };
static const PstKey field_keys[] = {
  { "name", PST_KEY_TEXT, PST_KEY_REQUIRED },
  { "type", PST_KEY_TEXT, PST_KEY_REQUIRED, "root path jq tree" },
  { "expr", PST_KEY_TEXT },
  { "nodes", PST_KEY_TEXTS },
  { NULL },
};

static PstExpr *
follow (PstArena *arena, PstSpan span, const PstValue *step, const PstValue *end)
{
  PstExpr *path = pst_expr_new (arena, PST_EXPR_CURRENT, span, NULL, 0);

  for (; step < end && step->kind != PST_NULL; step++)
    {
      PstExpr *next = pst_expr_new_leaf (
          arena, step->kind == PST_STRING ? PST_EXPR_FIELD : PST_EXPR_INDEX, span, *step);

      path = path->kind == PST_EXPR_CURRENT
                 ? next
                 : pst_expr_new_binary (arena, PST_EXPR_CHAIN, path, next);
    }
  if (step == end)
    return path;

  PstExpr *each = follow (arena, span, step + 1, end);

  path = pst_expr_new_binary (arena, PST_EXPR_PROJECT, path, each);
  return each->kind == PST_EXPR_PROJECT || each->kind == PST_EXPR_FLATTEN
             ? pst_expr_new_unary (arena, PST_EXPR_FLATTEN, span, path)
             : path;
}

static PstExpr *
follow_nodes (PstBuilder *builder, const PstSetting *nodes)
{
  PstValue keys = pst_setting_to_value (nodes, builder->arena);

  if (keys.kind == PST_ARRAY && keys.length > 0 && keys.length < PST_MAX_NESTING / 4)
    return follow (builder->arena, nodes->span, keys.items, keys.items + keys.length);
  pst_build_error (builder, nodes->span, "wrong-type", _ ("this must list from 1 to %d keys"),
                   PST_MAX_NESTING / 4 - 1);
  return pst_build_stand_in (builder, nodes->span);
}

static PstExpr *
report_fault (PstBuilder *builder, const PstSetting *text, const PstQuery *query, gboolean is_jq)
{
  gsize start = (gsize) (query->fault - text->snippet->text);
  PstSpan span = pst_snippet_span (text->snippet, start, text->snippet->length);

  if (query->is_vendors)
    return pst_build_unavailable_value (builder, text->value.text, span);
  if (query->lacking)
    pst_build_error (
        builder, pst_snippet_span (text->snippet, start, start + strcspn (query->lacking, "/")),
        "druid-rejects",
        _ ("Druid’s jq has no function “%s” (its name, and the number of its arguments), so the "
           "whole task would fail; compute this in a transform or in SQL"),
        query->lacking);
  else
    pst_build_error (builder, *query->fault ? span : text->span, "syntax",
                     *query->fault ? _ ("from here on, this is not %s")
                                   : _ ("this %s expression is not finished"),
                     is_jq ? "jq" : "JsonPath");
  return pst_build_stand_in (builder, text->span);
}

static void
warn_of_vain_test (PstBuilder *builder, const PstSetting *text, const char *end)
{
  gsize place = (gsize) (end - text->snippet->text);
  PstDiagnostic *hint =
      pst_build_warning (builder, text->span, "always-true",
                         _ ("Druid takes a missing member for a null one, so a test that it exists "
                            "holds for every object; compare it with null"));

  if (!memchr (text->snippet->text, '!', place))
    pst_build_fix (hint, text->snippet, place, place, " != null");
}

static gboolean
has_one_value (PstValue steps)
{
  for (guint i = 0; i < steps.length; i++)
    if (steps.items[i].kind == PST_NULL)
      return FALSE;
  return steps.kind == PST_ARRAY;
}

static PstExpr *
compile_query (PstBuilder *builder, const PstSetting *text, gboolean is_jq)
{
  PstArena *arena = builder->arena;
  PstQuery query = (is_jq ? pst_jq_compile : pst_json_path_compile) (text->snippet->text, arena);
  PstExpr *plain, *call;

  if (!query.function)
    return report_fault (builder, text, &query, is_jq);
  if (query.vain_test_end)
    warn_of_vain_test (builder, text, query.vain_test_end);
  plain = query.steps.length > 0 ? follow (arena, text->span, query.steps.items,
                                           query.steps.items + query.steps.length)
                                 : NULL;
  if (plain && !is_jq && has_one_value (query.steps))
    return plain;
  call = pst_build_setting (
      builder, query.function, text->span,
      pst_expr_new_leaf (arena, query.key.kind == PST_NULL ? PST_EXPR_CURRENT : PST_EXPR_FIELD,
                         text->span, query.key),
      text->value, query.compiled);
  call->likeness = plain;
  return call;
}

/* NULL for the root field of its own name. */
static PstExpr *
read_flattened (PstBuilder *builder, const PstSetting *field)
{
  gboolean is_tree = pst_settings_has_choice (field, "type", "tree");
  const PstSetting *given = pst_settings_find (field, is_tree ? "nodes" : "expr");

  if (!pst_settings_find (field, "type") || pst_settings_has_choice (field, "type", "root"))
    return given ? pst_expr_new_leaf (builder->arena, PST_EXPR_FIELD,
                                      pst_build_strip_quotes (builder, given->span), given->value)
                 : NULL;
  if (given)
    return is_tree ? follow_nodes (builder, given)
                   : compile_query (builder, given, pst_settings_has_choice (field, "type", "jq"));
  pst_build_error (builder, pst_setting_get_label (field), "missing-key", _ ("%s needs “%s”"),
                   _ ("a field of flattenSpec"), is_tree ? "nodes" : "expr");
  return NULL;
}

void
pst_druid_read_flatten_spec (PstDruidInput *input, PstSetting *flatten)
{
  PstBuilder *builder = input->builder;

  pst_settings_check (builder, flatten, &(PstKeySet){ "flattenSpec", flatten_keys });
  input->flatten = flatten;
  input->flattened = pst_arena_adopt (builder->arena, g_hash_table_new (g_str_hash, g_str_equal),
                                      (GDestroyNotify) g_hash_table_unref);

  const PstSetting *fields = pst_settings_find (flatten, "fields");

  for (guint i = 0; fields && i < fields->children->len && !pst_builder_is_exhausted (builder); i++)
    {
      PstSetting *field = fields->children->pdata[i];

      if (!field->snippet && pst_setting_expect (builder, field, PST_KEY_OBJECT))
        pst_settings_check (builder, field,
                            &(PstKeySet){ N_ ("a field of flattenSpec"), field_keys });
      field->name = field->snippet ? field->value.text : pst_settings_get_text (field, "name");
      if (field->name
          && !g_hash_table_insert (input->flattened, (gpointer) field->name,
                                   read_flattened (builder, field)))
        pst_build_error (builder, field->span, "duplicate-key", _ ("“%s” is given twice"),
                         field->name);
    }
}

/* A field that is not discovered can still be read by its name. */
static PstExpr *
select_member (const PstDruidInput *input, const char *name, PstSpan span)
{
  PstExpr *flattened = input->flattened ? g_hash_table_lookup (input->flattened, name) : NULL;

  return flattened
             ? flattened
             : pst_expr_new_leaf (input->builder->arena, PST_EXPR_FIELD, span, pst_cstring (name));
}

static PstExpr *
read_as (PstSqlParser *parser, PstExpr *value, PstExpr *delimiter, PstSpan span,
         const PstType *type)
{
  PstExpr *read = pst_sql_operate (parser, "EXTERN", span, value, delimiter, NULL);

  read->type = type;
  return read;
}

PstExpr *
pst_druid_select_field (PstSqlParser *parser, const PstDruidInput *input, const char *name,
                        PstSpan span, PstExpr **delimiter)
{
  PstBuilder *builder = input->builder;
  PstExpr *field = select_member (input, name, span);
  gboolean is_enveloped = input->envelope && pst_envelope_may_have (input->envelope, name);

  *delimiter = input->list_delimiter && *input->list_delimiter
                   ? pst_sql_build_literal (parser, span, pst_cstring (input->list_delimiter), NULL)
                   : NULL;
  if (*delimiter && (input->tries_numbers || is_enveloped))
    field = read_as (parser, field, g_steal_pointer (delimiter), span, NULL);
  if (input->tries_numbers)
    field = pst_build_setting (builder, &pst_try_number_function, span, field, pst_null (), NULL);
  if (!is_enveloped)
    return field;
  if (g_strcmp0 (name, input->envelope->key_name) == 0 && !input->envelope->key_format
      && !input->envelope->key_regex)
    return pst_build_unavailable_value (builder, name, span);
  return pst_build_setting (
      builder, &pst_envelope_function, span, field,
      pst_array ((PstValue[]){ pst_cstring (name), input->envelope_settings }, 2), input->envelope);
}

PstExpr *
pst_druid_read_field (PstSqlParser *parser, const PstDruidInput *input, const char *name,
                      PstSpan span, const PstType *type)
{
  PstExpr *delimiter, *field = pst_druid_select_field (parser, input, name, span, &delimiter);

  return read_as (parser, field, delimiter, span, type);
}
