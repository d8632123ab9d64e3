/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

#include "language/language.h"

/* The options of every command that compiles: --schema, --plugins and --vendor-function. */
extern const GOptionEntry pst_compile_entries[];

/* Loads the plug-ins and reads the schema, once. FALSE after printing what is wrong. */
gboolean pst_prepare_to_compile (void);
PstCompileOptions pst_get_compile_options (const char *path);
