/* SPDX-License-Identifier: MIT */
/* Ocient's DDL, for its deployments and exports. */

#include "language/writing.h"
#include "target/schemas.h"

static char *
write_name (const char *name)
{
  return pst_write_name (PST_DIALECT_OCIENT, name);
}

/* It has no JSON, and a column that has shown no value yet most likely holds text. */
static char *
write_type (const PstType *type)
{
  PstTypeKind kind = pst_type_get_kind (type);
  g_autofree char *item = kind == PST_TYPE_ARRAY ? write_type (type->elements[0]) : NULL;

  if (item)
    return g_strconcat (item, "[]", NULL);
  return kind == PST_TYPE_ANY || kind == PST_TYPE_JSON ? g_strdup ("VARCHAR")
                                                       : pst_type_to_string (type);
}

const PstSqlSystem pst_ocient_system = {
  .name = "ocient",
  .n_name_parts = G_MAXUINT,
  .needs_types = TRUE,
  .write_name = write_name,
  .write_type = write_type,
};
