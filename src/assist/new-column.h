/* SPDX-License-Identifier: MIT */
#pragma once

#include "assist/fields.h"

/* The edit of the plan's text that adds the field as the route's last column. Free its text,
 * which is NULL if there is no column for it to follow. */
PstEdit pst_field_add_column (const PstField *field, const PstPlan *plan, const PstRoute *route);
