/* SPDX-License-Identifier: MIT */
#pragma once

#include "value/value.h"

/* In a function's path, a key with any of these is written as `['key']`. */
#define PST_JSON_PATH_MARKS ".[]'\""

/* A path such as `$.a['b c'][0]`, as an array of steps: a string for a key, and an integer
 * for an index. FALSE if it is not of that form. */
gboolean pst_json_path_parse (PstValue text, PstArena *arena, PstValue *steps);
