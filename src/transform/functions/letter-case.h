/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* Unicode's full case mappings, the same in every locale. */
void pst_append_upper_case (GString *out, PstValue text);
void pst_append_lower_case (GString *out, PstValue text);
