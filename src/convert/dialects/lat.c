/* SPDX-License-Identifier: MIT */
/* JMESPath's projections drop nulls. So a phrase for an array that keeps them has the plainer one
 * as its `loose` form. */

#include "convert/translation.h"
#include "language/writing.h"
#include "value/text.h"

#define ARRAY PST_OR_NULL (PST_TAKES_ARRAY)

static gboolean
is_item (const PstPhrase *phrase)
{
  return (phrase->flags & PST_PHRASE_ITEM) != 0;
}

static const PstPhrase *
write_key (PstConversion *self, PstValue key)
{
  const char *name = pst_arena_strndup (self->arena, key.text, key.length);

  return pst_phrase_word (self, strlen (name) == key.length
                                    ? pst_emitter_quote_name (self->emitter, name)
                                    : pst_emitter_keep (self->emitter, pst_value_to_json (key)));
}

static const PstPhrase *
select_key (PstConversion *self, const PstExpr *field, const PstPhrase *subject,
            gboolean maps_arrays)
{
  const PstPhrase *key = write_key (self, field->value);
  const PstPhrase *object =
      subject ? pst_convert_known (self, subject, &pst_trait_not_array) : NULL;
  PstPhrase *path;

  if (!subject || (is_item (subject) && !maps_arrays))
    path = pst_phrase (self, OPERAND, "%1", key);
  else if (!object && !maps_arrays)
    path = pst_phrase (self, PIPE, "%<1 | %2", subject, key);
  else
    {
      path = pst_phrase (self, OPERAND, "%>1.%2", maps_arrays ? subject : object, key);
      path->flags |= object ? subject->flags & PST_PHRASE_DOTTED : PST_PHRASE_DOTTED;
    }
  return pst_phrase_giving (path, subject ? PST_KINDS_ALL : pst_convert_get_field_kinds (self));
}

/* In `a.b[0]` the brackets belong to `b`, also where `a` is an array. */
static const PstPhrase *
before_bracket (PstConversion *self, const PstPhrase *subject)
{
  return is_item (subject)
             ? pst_phrase_word (self, "")
             : pst_phrase (self, OPERAND, subject->flags & PST_PHRASE_DOTTED ? "(%1)" : "%>1",
                           subject);
}

static const PstPhrase *
select_index (PstConversion *self, const PstExpr *index, const PstPhrase *subject)
{
  return pst_phrase (
      self, OPERAND, "%1[%2]", before_bracket (self, subject),
      pst_phrase_word (self, pst_emitter_keep (self->emitter, pst_value_to_text (index->value))));
}

static PstPhrase *
as_compact (PstPhrase *array)
{
  array->flags |= PST_PHRASE_COMPACT;
  return pst_phrase_giving (array, ARRAY);
}

static const PstPhrase *
drop_nulls (PstConversion *self, const PstPhrase *array)
{
  if (array->loose || (array->flags & PST_PHRASE_COMPACT))
    return array->loose ? array->loose : array;
  return as_compact (pst_phrase (self, PROJECTION, "%1[*]", before_bracket (self, array)));
}

/* `[]` ends the projections before it. It keeps nulls, unless a step follows. */
static PstPhrase *
open_inner_arrays (PstConversion *self, const PstPhrase *array)
{
  return pst_phrase_giving (pst_phrase (self, PROJECTION, is_item (array) ? "[]" : "%<1[]", array),
                            ARRAY);
}

static const PstPhrase *
flatten (PstConversion *self, const PstExpr *expr, const PstPhrase *array)
{
  PstPhrase *flat = open_inner_arrays (self, array);

  flat->array = open_inner_arrays (self, array->loose ? array->loose : array);
  return flat;
}

static const PstPhrase *
translate_for_item (PstConversion *self, const PstExpr *each)
{
  PstPhrase *item = pst_phrase_giving (pst_phrase_word (self, "@"), PST_KINDS_ALL);

  item->flags = PST_PHRASE_ITEM;
  return pst_convert_for_item (self, each, item);
}

/* What may follow a projection's dot and mean the same: a key, with more steps or none. */
static gboolean
can_follow_dot (const PstPhrase *body)
{
  g_autofree char *text = pst_phrase_render (body, NULL, NULL);

  return body->binding == PST_BINDS_OPERAND && (g_ascii_isalpha (*text) || strchr ("_\"", *text));
}

/* The start of a projection over the items that are not null. People write `[]` for `[*]`. */
static const PstPhrase *
start_projection (PstConversion *self, const PstProjection *projection)
{
  const PstPhrase *array = projection->array;

  if (projection->flattens_first)
    return open_inner_arrays (self, array->loose ? array->loose : array);
  if (array->array)
    return array->array;
  if (array->loose || pst_convert_is_refuted (self, array, &pst_trait_flat))
    return pst_phrase (self, PROJECTION, "%1[*]",
                       before_bracket (self, array->loose ? array->loose : array));
  return open_inner_arrays (self, pst_convert_assumed (self, array, &pst_trait_flat));
}

static const PstPhrase *
project (PstConversion *self, const PstProjection *projection)
{
  const PstPhrase *array = projection->array;
  const PstPhrase *body = projection->each ? translate_for_item (self, projection->each) : NULL;

  if (projection->condition)
    {
      const PstPhrase *passing =
          pst_phrase (self, PROJECTION, "%1[?%2]", before_bracket (self, array),
                      pst_convert_if_true (self, translate_for_item (self, projection->condition)));

      if (!body)
        return passing;

      const PstPhrase *loose =
          can_follow_dot (body)
              ? pst_phrase (self, PROJECTION, "%1.%2", passing, body)
              : pst_phrase_lacking (self, projection->expr, _ ("filtering and then this"));

      return pst_convert_keep_nulls_by_assumption (self, projection->expr,
                                                   as_compact (pst_phrase_copy (self, loose)));
    }
  if (!body)
    return array;

  PstPhrase *mapped = pst_phrase (self, AND, "%<1 && map(&%2, %1)",
                                  pst_convert_assumed (self, array, &pst_trait_array), body);

  if (pst_convert_is_plain_path (projection->each) && can_follow_dot (body))
    mapped->loose = as_compact (
        pst_phrase (self, PROJECTION, "%1.%2", start_projection (self, projection), body));
  else if (projection->flattens_first)
    return pst_phrase_lacking (self, projection->expr, _ ("this projection"));
  return mapped;
}

/* to_string() writes a double as Java does, and any result of abs() is one. */
static const PstPhrase *
write_as_text (PstConversion *self, const PstPhrase *value, const PstPhrase *model)
{
  return model->origin && pst_convert_is_plain_path (model->origin)
                 && pst_convert_known (self, model, &pst_trait_printable)
             ? pst_convert_write_call (self, "to_string", &value, 1)
             : pst_phrase_giving (pst_phrase (self, OPERAND, "concat(%1, '')", value),
                                  PST_TAKES_STRING);
}

static const PstPhrase *
cast (PstConversion *self, const PstType *type, const PstPhrase *value, const PstPhrase *model)
{
  const char *function =
      type->kind == PST_TYPE_DATE   ? "to_date"
      : type->kind == PST_TYPE_TIME ? "to_time"
      : type->kind == PST_TYPE_TIMESTAMP
          ? (pst_convert_known (self, model, &pst_trait_number) ? "millis_to_timestamp"
                                                                : "to_timestamp")
      : pst_convert_is_number_type (type) && model->kinds == pst_trait_timestamp.kinds
          ? "timestamp_to_millis"
      : pst_convert_is_number_type (type) && !pst_convert_known (self, model, &pst_trait_number)
          ? "to_number"
          : NULL;

  if (type->kind == PST_TYPE_VARCHAR && !pst_convert_known (self, model, &pst_trait_text)
      && (self->from->converts_text || pst_convert_is_refuted (self, model, &pst_trait_text)))
    return pst_convert_pass_nulls (self, write_as_text (self, value, model), &value, 1);
  return function ? pst_convert_write_call (self, function, &value, 1) : value;
}

const PstConvertDialect pst_convert_lat = {
  .concat_skips_nulls = TRUE,
  .time_patterns = PST_TIME_PATTERNS_JAVA,
  .translate_logic = pst_convert_jmespath_logic,
  .paths = { select_key, select_index, flatten, project, drop_nulls },
  .cast = cast,
};
