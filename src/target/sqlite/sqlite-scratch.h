/* SPDX-License-Identifier: MIT */
#pragma once

#include "target/target.h"

/* As a PstTargetClass's `try_loads`. `path` is "" while there is no file. */
gboolean pst_sqlite_try_loads (const char *path, const PstScratchWork *work, GError **error);
