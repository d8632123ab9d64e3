/* SPDX-License-Identifier: MIT */
#pragma once

#include "assist/fields.h"

/* How a dialect reaches a field. The texts are not yet escaped for a pipeline.json. */

/* `base` is an array that the field lies in, from whose item to start; or NULL for the record. */
char *pst_field_write_path (const PstField *field, const PstField *base, PstDialect dialect);
/* Converts `expression`, which gives the field's value, to the type that the sample suggests. */
char *pst_field_write_cast (const PstField *field, const char *expression, PstDialect dialect);
/* `order_id` for `orderId`. It is added to the set `taken`, which owns it, and is unique there. */
const char *pst_field_name_column (const PstField *field, const PstField *base, GHashTable *taken);
/* A top-level field's type after Druid's EXTEND. */
const char *pst_field_get_druid_type (const PstField *field);
