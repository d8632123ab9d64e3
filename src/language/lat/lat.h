/* SPDX-License-Identifier: MIT */
#pragma once

#include "language/builder.h"

/* Builds the plan of a pipeline.json (docs/lat.md). */
void pst_lat_compile (PstBuilder *builder);
