/* SPDX-License-Identifier: MIT */
#pragma once

#include "preview/preview.h"

/* Fills in `changed` for `columns`, which are the table's own. `before` is of the same sample. */
void pst_mark_changes (const PstPreviewTable *table, PstPreviewColumn *columns,
                       const PstPreviewTable *before, PstArena *arena);
