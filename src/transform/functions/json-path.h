/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* A path such as `$.a['b c'][0]`, as an array of steps: a string for a key, an integer for an
 * index, and null for `[*]`. FALSE if it is not of that form. */
gboolean pst_json_path_parse (PstValue text, PstArena *arena, PstValue *steps);
