/* SPDX-License-Identifier: MIT */
/* Ocient's DDL, for its deployments and exports. */

#include "language/writing.h"
#include "target/schemas.h"

#define USUAL_SCALE 9

static char *
write_name (const char *name)
{
  return pst_write_name (PST_DIALECT_OCIENT, name);
}

/* A DECIMAL needs its sizes. One with more digits than Ocient has is an id, or else a measure. */
static char *
write_decimal (const PstType *type)
{
  if (type->precision == 0)
    return g_strdup_printf ("DECIMAL(%d,%d)", PST_OCIENT_MAX_DIGITS, USUAL_SCALE);
  return type->precision <= PST_OCIENT_MAX_DIGITS
             ? pst_type_to_string (type)
             : g_strdup (type->scale > 0 ? "DOUBLE" : "VARCHAR");
}

/* It has no JSON, and a column that has shown no value yet most likely holds text. */
static char *
write_type (const PstType *type)
{
  PstTypeKind kind = pst_type_get_kind (type);
  g_autofree char *item = kind == PST_TYPE_ARRAY ? write_type (type->elements[0]) : NULL;

  if (item && type->precision > 0)
    return g_strdup_printf ("MATRIX[%u][%u]", type->precision, type->elements[0]->precision);
  if (item)
    return g_strconcat (item, "[]", NULL);
  if (kind == PST_TYPE_DECIMAL)
    return write_decimal (type);
  return kind == PST_TYPE_ANY || kind == PST_TYPE_JSON ? g_strdup ("VARCHAR")
                                                       : pst_type_to_string (type);
}

/* All the digits there are, so that later values fit too. */
static const PstType *
leave_room (const PstType *digits, PstArena *arena)
{
  guint whole = digits->precision - digits->scale;
  PstType roomy = { PST_TYPE_DECIMAL, PST_OCIENT_MAX_DIGITS };

  if (digits->precision > PST_OCIENT_MAX_DIGITS)
    roomy = *digits;
  else if (digits->scale > 0 || whole <= PST_OCIENT_MAX_DIGITS - USUAL_SCALE)
    roomy.scale = MAX (digits->scale, MIN (USUAL_SCALE, PST_OCIENT_MAX_DIGITS - whole));
  return pst_arena_memdup (arena, &roomy, sizeof roomy);
}

static const PstType *
refine (const PstType *seen, const PstType *digits, const PstType *written, PstArena *arena)
{
  PstTypeKind kind = pst_type_get_kind (seen);
  gboolean is_array = written && written->kind == PST_TYPE_ARRAY;

  /* Text cannot be ordered as an address, and a sized type holds whatever its expression gives. */
  if (written
      && (written->precision > 0
          || (written->kind >= PST_TYPE_UUID && written->kind <= PST_TYPE_POLYGON)
          || written->kind == PST_TYPE_TUPLE))
    return written;
  if (is_array && kind == PST_TYPE_JSON)
    return written;
  if (kind == PST_TYPE_ARRAY)
    return pst_type_array_of (
        refine (seen->elements[0], digits, is_array ? written->elements[0] : NULL, arena), arena);
  return kind == PST_TYPE_DECIMAL
                 || (kind == PST_TYPE_BIGINT && pst_type_get_kind (written) == PST_TYPE_DECIMAL)
             ? leave_room (digits, arena)
             : seen;
}

const PstSqlSystem pst_ocient_system = {
  .name = "ocient",
  .n_name_parts = G_MAXUINT,
  .needs_types = TRUE,
  .write_name = write_name,
  .write_type = write_type,
  .refine = refine,
};
