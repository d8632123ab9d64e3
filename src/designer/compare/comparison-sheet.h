/* SPDX-License-Identifier: MIT */
#pragma once

#include "designer/compare/sheet.h"
#include "preview/compare/comparison.h"

/* A heading for each table, and under it the columns, fates and rows that differ. */
PstSheet *pst_comparison_sheet_new (const PstComparison *comparison);
