/* SPDX-License-Identifier: MIT */
#include "language/field.h"

const PstField *
pst_field_find_top (const PstField *field)
{
  while (field->parent->parent)
    field = field->parent;
  return field;
}

const PstField *
pst_field_find_array (const PstField *field)
{
  const PstField *outermost = NULL;

  for (field = field->parent; field; field = field->parent)
    if (field->is_array)
      outermost = field;
  return outermost;
}

gboolean
pst_field_is_scalar (const PstField *field)
{
  return !field->is_array && pst_type_get_kind (field->type) != PST_TYPE_JSON;
}
