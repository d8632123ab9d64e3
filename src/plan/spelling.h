/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* The candidate that `word` most likely misspells, or NULL if none is close. */
const char *pst_nearest_name (const char *word, const char *const *candidates);
