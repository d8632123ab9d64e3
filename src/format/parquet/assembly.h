/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/parquet/column.h"

/* Takes the next row's entries from `columns`, which are the schema's leaves, and packs them into
 * `row`. FALSE if it exceeds the limit for a record; the file's error tells of worse. */
gboolean pst_parquet_assemble (const PstParquetNode *root, PstParquetColumn *columns, GString *row);
